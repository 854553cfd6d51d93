"""Tell what kind of file this is from its content, and open it."""

import pandas as pd

from survroc.input.files.layout import find_separator
from survroc.input.files.options import ReadOptions
from survroc.input.files.r_objects import refuse_r_file
from survroc.input.files.records import (
    Records,
    is_cut_within_quotes,
    split_records,
    unify_line_ends,
)
from survroc.input.files.source import Source, decode, read_bytes
from survroc.input.files.spss_stata_sas import read_data_file
from survroc.input.files.workbook import is_workbook, read_sheet


def open_file(source: Source, options: ReadOptions) -> Records | pd.DataFrame:
    """Read a source once. Only a file that stores its own types is already a table."""
    content = read_bytes(source)
    refuse_r_file(content)
    if is_workbook(content):
        return read_sheet(content, options.sheet)
    table = read_data_file(content, options)
    if table is not None:
        return table
    if options.sheet is not None:
        raise ValueError("this is text, not a workbook, so it has no sheets. Leave out `sheet`.")
    text = unify_line_ends(decode(content, options.encoding))
    del content  # it can be gigabytes
    records = split_records(text, options.separator or find_separator(text, options.header))
    if is_cut_within_quotes(text, records):
        raise ValueError(
            'a quotation mark (") on the last line is opened and never closed. The file may be '
            "truncated; otherwise remove the mark."
        )
    return records
