"""Print the tables of docs/performance.md: python benchmarks/run.py [TABLE ...]"""

import argparse
import compileall
import importlib
import os
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import NamedTuple


class Table(NamedTuple):
    """A table's title, and the names of its module, header and function of rows."""

    title: str
    module: str
    header: str = "HEADER"
    rows: str = "rows"


TABLES = {
    "sizes": Table("The AUC at every size", "sizes"),
    "peers": Table("Beside the peers", "peers"),
    "performance": Table("Predicted risks", "performance"),
    "cox": Table("Cox models", "cox"),
    "groups": Table("Risk groups", "groups"),
    "report": Table("The report", "report"),
    "scaling": Table("Small and large", "scaling"),
    "shapes": Table("200,000 rows of other shapes", "scaling", "SHAPES_HEADER", "shape_rows"),
    "other": Table("Other jobs", "scaling", "NOTES_HEADER", "notes"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(TABLES)}")
    names = parser.parse_args().tables or list(TABLES)
    if unknown := [name for name in names if name not in TABLES]:
        parser.error(f"there is no table {unknown[0]!r}; choose from {', '.join(TABLES)}")

    # One thread for every library, which each reads when it is first imported.
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ |= {"MPLBACKEND": "agg", "TQDM_DISABLE": "1"}

    from measure import print_table

    import survroc

    compileall.compile_dir(Path(survroc.__file__).parent, quiet=1)  # as pip does, for the peers
    warnings.simplefilter("ignore", survroc.SurvrocWarning)
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            start, table = time.perf_counter(), TABLES[name]
            module = importlib.import_module(table.module)
            rows = getattr(module, table.rows)(Path(folder))
            print_table(table.title, getattr(module, table.header), rows)
            print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)


if __name__ == "__main__":
    main()
