"""R's own files, which can hold any object and are not read."""

import re


def refuse_r_file(content: bytes) -> None:
    """Raise, with the line of R that exports a table, if the unpacked bytes are R's."""
    if re.match(rb"RD[XAB][23]\n", content):
        raise ValueError(
            "this is an R workspace (.RData or .rda), which only R can open. Export its table "
            'there: name <- load("data.RData"); write.csv(get(name[1]), "data.csv")'
        )
    if re.match(rb"X\n\0\0\0[\x02\x03]|A\n[23]\n[0-9]{6}\n[0-9]{6}\n", content):
        raise ValueError(
            "this is an R object (.rds), which only R can open. Export its table there: "
            'write.csv(readRDS("data.rds"), "data.csv")'
        )
