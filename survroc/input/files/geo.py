"""GEO: series matrices, and the cells that describe a sample as ``key: value``."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from survroc.input.files.cells import Cells, tidy_cells, with_type
from survroc.input.files.dates import DateOrder
from survroc.input.files.formats import open_file
from survroc.input.files.frame import to_frame
from survroc.input.files.options import ReadOptions
from survroc.input.files.records import Records, Row
from survroc.input.files.source import Source, naming
from survroc.input.pairing import check_unique
from survroc.input.spelling import folded
from survroc.messages import counted, listing, quoted

_TITLE_LINES = 10  # that someone may have typed above the matrix
_PREFIX = "!sample_"
_CHARACTERISTICS = re.compile(r"characteristics(?:[ _.]ch([0-9]))?", re.IGNORECASE)
# A key can explain its codes in brackets: "os event (1: dead, 0: alive): 1".
_PAIR = re.compile(r"((?:\([^()]*\)|\[[^][]*\]|[^:])+?)\s*:\s*(.*)", re.DOTALL)
# These often say which samples are tumours.
_DESCRIPTIONS = {"title": "title", "source_name_ch1": "source_name"}


def read_geo(
    source: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
) -> pd.DataFrame:
    """Read a GEO series matrix as one row for each sample.

    Parameters
    ----------
    source : path, "-" or open file
        A file such as ``GSE12345_series_matrix.txt.gz``, also if it was cut down and saved in
        Excel. Or a table with a row for each sample and ``key: value`` cells, such as GEOquery's
        ``pData`` in R.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1.
    encoding : str, optional
        Default: whichever of UTF-8, UTF-16, GBK and cp1252 fits.
    date_order : {"dmy", "mdy", "ymd"}, optional
        How to read dates such as 03/08/2019, where their column does not show it.

    Returns
    -------
    pandas.DataFrame
        Indexed by accession. First come the characteristics, named by their keys and missing for
        a sample that lacks one; then `title` and `source_name`, if the file has them; then a
        column for each probe.

    Examples
    --------
    >>> import io, survroc as sr
    >>> matrix = '''!Sample_geo_accession,GSM1,GSM2
    ... !Sample_characteristics_ch1,os days: 410,os days: 1535
    ... ID_REF,GSM1,GSM2
    ... 1007_s_at,9.5,8.25'''
    >>> sr.read_geo(io.StringIO(matrix)).to_dict("list")
    {'os days': [410, 1535], '1007_s_at': [9.5, 8.25]}
    """
    options = ReadOptions(sheet=sheet, encoding=encoding, date_order=date_order)
    with naming(source):
        content = open_file(source, options)
        if isinstance(content, Records) and is_series_matrix(content):
            return read_series_matrix(content, options)
        table = to_frame(content, options) if isinstance(content, Records) else content
        described = [at for at in range(table.shape[1]) if _holds_pairs(table.iloc[:, at])]
        if not described:
            raise ValueError(
                "this is no GEO series matrix: it has no line that starts with !Sample_, and no "
                "cells such as 'age: 47'. Read an ordinary table with read_table."
            )
        return _add_keys(table, described, options)


def is_series_matrix(records: Records) -> bool:
    """Whether the file starts with lines that each hold one fact about every sample."""
    facts, _ = _preamble(records)
    # With samples in rows, the next cell is the next heading.
    return bool(facts) and not any(cell.startswith("!") for cell in facts[0][1][:1])


def read_series_matrix(records: Records, options: ReadOptions) -> pd.DataFrame:
    """Return the characteristics and the probes, with a row for each sample."""
    facts, table_start = _preamble(records)
    samples, probes = _samples_and_probes(records, dict(facts), table_start, options)
    rows = [(name, _one_each(name, cells, len(samples))) for name, cells in facts]
    columns = _by_key([row for row in rows if _CHARACTERISTICS.match(row[0])], options)
    for name, cells in rows:
        if name in _DESCRIPTIONS:
            columns.setdefault(_DESCRIPTIONS[name], tidy_cells(np.array(cells, dtype=object)))
    described = pd.DataFrame(columns, index=samples)
    return described if probes is None else pd.concat([described, probes], axis=1)


def with_characteristics(table: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """Add a column for each key in the columns that are named as GEO names its characteristics."""
    names = [str(name) for name in table.columns.tolist()]
    if options.text is True or not _CHARACTERISTICS.search("\n".join(names)):
        return table
    named = [at for at, name in enumerate(names) if _CHARACTERISTICS.search(name)]
    described = [at for at in named if _holds_pairs(table.iloc[:, at])]
    return _add_keys(table, described, options) if described else table


def _preamble(records: Records) -> tuple[list[tuple[str, Row]], int]:
    """Return the name and cells of each !Sample_ line, and the index of the first other record."""
    facts = []
    for index, line in enumerate(records.lines):
        if line.lower().startswith(_PREFIX):
            # GEO does not escape quotes within a cell, so the outer ones can still be there.
            name, *cells = (_unquoted(cell.strip()) for cell in records.cells(line))
            facts.append((name[len(_PREFIX) :].lower(), cells))
        elif not line.startswith(("!", "#")) and not records.is_blank(line):
            is_title = not facts and index < _TITLE_LINES and not any(records.cells(line)[1:])
            if not is_title:
                return facts, index
    return facts, len(records.lines)


def _unquoted(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _samples_and_probes(
    records: Records, facts: dict[str, Row], start: int, options: ReadOptions
) -> tuple[pd.Index, pd.DataFrame | None]:
    """Return the accessions, and the probes in their order. A sequencing series has no probes."""
    lines = records.lines
    end = next(
        (at for at, line in enumerate(lines) if line.startswith("!series_matrix_table_end")), None
    )
    if end is None and any(line.startswith("!series_matrix_table_begin") for line in lines[:start]):
        raise ValueError(
            "the series matrix lacks its last line, !series_matrix_table_end, so it may be "
            "truncated. Download it again; if you cut it down yourself, add that line."
        )
    table = [line for line in lines[start:end] if not records.is_blank(line)]
    heading = records.cells(table[0])[1:] if table else []
    accessions = facts.get("geo_accession", heading)
    samples = pd.Index([cell.strip() for cell in accessions if cell.strip()], name="geo_accession")
    if samples.empty:
        raise ValueError("the series matrix names no samples: it lacks !Sample_geo_accession.")
    check_unique(samples, "The series matrix")
    if len(table) < 2:
        return samples, None
    layout = replace(options, id=None, header=start + 1, text=False, transpose=True)
    probes = to_frame(replace(records, lines=lines[:end]), layout)
    if set(probes.index) != set(samples) or not probes.index.is_unique:
        unmatched = sorted(set(probes.index) ^ set(samples)) or ["one that repeats"]
        raise ValueError(
            "the samples above the probes are not those of !Sample_geo_accession: they differ in "
            f"{listing(unmatched, 3)}. Keep the same samples in both."
        )
    return samples, probes.loc[samples]


def _one_each(name: str, cells: Row, n_samples: int) -> Row:
    """Return a line's cell for each sample, or raise if they could belong to other samples."""
    if len(cells) < n_samples or any(cells[n_samples:]):
        raise ValueError(
            f"the line {quoted('!Sample_' + name)} has {counted(len(cells), 'cell')} for "
            f"{counted(n_samples, 'sample')}. The file may be truncated: download it again."
        )
    return cells[:n_samples]


def _holds_pairs(column: pd.Series) -> bool:
    """Whether most of a column's cells are ``key: value``."""
    if column.dtype.kind != "O":
        return False
    cells = column.dropna().tolist()
    return sum(": " in str(cell) for cell in cells) * 2 > len(cells)


def _add_keys(table: pd.DataFrame, positions: list[int], options: ReadOptions) -> pd.DataFrame:
    rows = [
        (str(table.columns[at]), ["" if pd.isna(cell) else str(cell) for cell in table.iloc[:, at]])
        for at in positions
    ]
    new = {key: cells for key, cells in _by_key(rows, options).items() if key not in table.columns}
    return pd.concat([table, pd.DataFrame(new, index=table.index)], axis=1)


def _by_key(rows: Sequence[tuple[str, Row]], options: ReadOptions) -> dict[str, Cells]:
    """Gather values under their keys. A key belongs to its cell: a sample can lack one."""
    names: dict[tuple[str, str], str] = {}
    values: dict[str, list[list[str]]] = {}
    for line_name, cells in rows:
        match = _CHARACTERISTICS.search(line_name)
        channel = (match and match[1]) or "1"
        for sample, cell in enumerate(cells):
            for key, value in _pairs(cell):
                if (folded(key), channel) not in names:
                    # In a two-colour array, the reference channel can use the same keys.
                    name = f"{key} (ch{channel})" if key in values else key
                    names[folded(key), channel] = name
                    values[name] = [[] for _ in cells]
                found = values[names[folded(key), channel]][sample]
                if value not in found:
                    found.append(value)
    columns = {}
    for name, by_sample in values.items():
        texts = tidy_cells(np.array(["; ".join(found) for found in by_sample], dtype=object))
        columns[name] = with_type(texts, options.decimal, options.date_order)
    return columns


def _pairs(cell: str) -> Iterable[tuple[str, str]]:
    """Yield the keys and values in a cell. Older series put several in one, or give no key."""
    parts = [part.strip() for part in re.split(r";(?![^()]*\))", cell) if part.strip()]
    if not all(_PAIR.fullmatch(part) for part in parts):
        parts = [cell.strip()]
    for part in parts:
        pair = _PAIR.fullmatch(part)
        yield (pair[1], pair[2]) if pair else ("characteristics", part)
