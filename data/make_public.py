"""Write the public tables in this folder. Needs Rscript, with the survival package."""

import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from lifelines.datasets import load_gbsg2

HERE = Path(__file__).parent


def gbsg2() -> pd.DataFrame:
    source = load_gbsg2()
    table = pd.DataFrame(
        {
            "days": source["time"],
            "event": source["cens"],
            "hormone_therapy": source["horTh"],
            "age": source["age"],
            "menopause": source["menostat"],
            "size_mm": source["tsize"],
            "grade": source["tgrade"].map({"I": 1, "II": 2, "III": 3}),
            "nodes": source["pnodes"],
            "progesterone": source["progrec"],
            "oestrogen": source["estrec"],
        }
    )
    node_stage = 1 + (table["nodes"] > 0).astype(int) + (table["nodes"] > 3)
    return table.assign(npi=(0.02 * table["size_mm"] + table["grade"] + node_stage).round(2))


def from_r(name: str) -> pd.DataFrame:
    script = f"write.csv(survival::{name}, row.names = FALSE)"
    return pd.read_csv(io.BytesIO(subprocess.check_output(["Rscript", "-e", script])))


def rotterdam() -> pd.DataFrame:
    source = from_r("rotterdam")
    recurred = source["recur"] == 1
    died_first = ~recurred & (source["death"] == 1)
    return pd.DataFrame(
        {
            "id": source["pid"],
            "days": source["dtime"].where(died_first, source["rtime"]),
            "event": (recurred | died_first).astype(int),
            "outcome": np.select([recurred, died_first], ["recurrence", "death"], "censored"),
            "surgery_year": source["year"],
            "hormone_therapy": source["hormon"].map({0: "no", 1: "yes"}),
            "chemotherapy": source["chemo"].map({0: "no", 1: "yes"}),
            "age": source["age"],
            "menopause": source["meno"].map({0: "Pre", 1: "Post"}),
            "size": source["size"].map({"<=20": "small", "20-50": "medium", ">50": "large"}),
            "grade": source["grade"],
            "nodes": source["nodes"],
            "progesterone": source["pgr"],
            "oestrogen": source["er"],
        }
    )


def pbc() -> pd.DataFrame:
    source = from_r("pbc")
    score = (
        0.871 * np.log(source["bili"])
        - 2.53 * np.log(source["albumin"])
        + 0.039 * source["age"]
        + 2.38 * np.log(source["protime"])
        + 0.859 * source["edema"]
    )
    return pd.DataFrame(
        {
            "id": source["id"],
            "days": source["time"],
            "died": (source["status"] == 2).astype(int),
            "outcome": source["status"].map({0: "censored", 1: "transplant", 2: "death"}),
            "age": source["age"].round(4),
            "sex": source["sex"],
            "bilirubin": source["bili"],
            "albumin": source["albumin"],
            "protime": source["protime"],
            "edema": source["edema"],
            "ascites": source["ascites"].astype("Int64"),
            "stage": source["stage"].astype("Int64"),
            "mayo_score": score.round(4),
        }
    )


if __name__ == "__main__":
    patients = pbc()
    tables = {
        "gbsg2": gbsg2(),
        "pbc": patients[:312],
        "pbc_followed": patients[312:],
        "rotterdam": rotterdam(),
    }
    for name, table in tables.items():
        table.to_csv(HERE / f"{name}.csv", index=False, lineterminator="\n")
