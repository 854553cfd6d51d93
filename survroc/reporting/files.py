"""The report as the files that a journal asks for."""

from collections.abc import Iterable
from pathlib import Path
from string import ascii_uppercase

import pandas as pd

from survroc.arguments import FilePath
from survroc.output.files import check_destination, write_whole
from survroc.output.workbook import as_workbook
from survroc.plotting.saving import figure_bytes
from survroc.reporting.page import Page
from survroc.reporting.section import Figure, Plot, Table, drawing

_FORMATS = ("pdf", "tiff")
_PREFIX = "report-"  # so that a roc.pdf of the user's own is safe
_OVERVIEW = "panels"
_WORKBOOK = f"{_PREFIX}tables.xlsx"


def check_folder(folder: FilePath) -> Path:
    """Raise unless the folder exists or could be made."""
    path = Path(folder).expanduser()
    if path.exists() and not path.is_dir():
        raise ValueError(f"Cannot write into {folder}: it is a file. Name a folder.")
    return path


def write_files(page: Page, folder: FilePath, inputs: Iterable[FilePath] = ()) -> list[Path]:
    """Write every figure and the workbook. Nothing is written until all have been made."""
    from survroc.plotting.lettered import Part, draw_lettered

    path = check_folder(folder)
    figures = page.blocks(Figure)
    main = [one for one in figures if one.is_main]
    parts = [Part(one.plot, one.n_panels, one.width, one.height) for one in main]
    plots: dict[str, Plot] = {one.name: one.plot for one in figures}
    plots[_OVERVIEW] = lambda ax: draw_lettered(parts)

    contents = {}
    for name, plot in plots.items():
        with drawing(plot) as drawn:
            for format in _FORMATS:
                contents[path / f"{_PREFIX}{name}.{format}"] = figure_bytes(drawn, format)
    contents[path / _WORKBOOK] = _workbook(page, figures, main)

    path.mkdir(parents=True, exist_ok=True)
    for target in contents:
        check_destination(target, inputs)
    for target, content in contents.items():
        write_whole(target, content)
    return list(contents)


def _workbook(page: Page, figures: list[Figure], main: list[Figure]) -> bytes:
    """Return a sheet for each table, with every digit, and one of all the legends."""
    tables = page.blocks(Table)
    legends = {table.name: table.caption for table in tables}
    legends |= {f"{_PREFIX}{figure.name}": figure.caption for figure in figures}
    lettered = zip(ascii_uppercase, main, strict=False)
    legends[f"{_PREFIX}{_OVERVIEW}"] = " ".join(f"({key}) {one.caption}" for key, one in lettered)
    sheets = {table.name: table.exact for table in tables}
    sheets["Legends"] = pd.DataFrame(legends.items(), columns=["sheet or file", "legend"])
    return as_workbook(sheets)
