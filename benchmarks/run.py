"""Print the tables of docs/performance.md: python benchmarks/run.py [peers|scaling|shapes|other]"""

import compileall
import os
import sys
import tempfile
import warnings
from pathlib import Path

if __name__ == "__main__":
    # One thread for every library, which each reads when it is first imported.
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ |= {"MPLBACKEND": "agg", "TQDM_DISABLE": "1"}

    import peers
    import scaling
    from measure import print_table

    import survroc

    compileall.compile_dir(Path(survroc.__file__).parent, quiet=1)  # as pip does, for the peers
    warnings.simplefilter("ignore", survroc.SurvrocWarning)
    tables = {
        "peers": ("Beside the peers", peers.HEADER, peers.rows),
        "scaling": ("Small and large", scaling.HEADER, scaling.rows),
        "shapes": ("A million rows of other shapes", scaling.SHAPES_HEADER, scaling.shape_rows),
        "other": ("Other jobs", "Job | Result", scaling.notes),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or tables:
            title, header, rows = tables[name]
            print_table(title, header, rows(Path(folder)))
