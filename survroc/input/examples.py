"""The example tables, which come with the package."""

from pathlib import Path

import pandas as pd

from survroc.input.files.table import read_table
from survroc.messages import listing, quoted

_PACKAGE = Path(__file__).parents[1]
# The wheel carries data/ inside the package; in a clone it lies beside it.
_FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


def load_example(name: str) -> pd.DataFrame:
    """Return one of the example tables.

    Parameters
    ----------
    name : str
        "pbc" or "pbc_followed" (liver disease), "gbsg2" or "rotterdam" (breast cancer), or
        "simulated_lncrna", whose patients and genes are simulated, and its
        "simulated_lncrna_truth".

    Returns
    -------
    pandas.DataFrame
        One row for each patient. data/README.md describes the columns, and gives each table's
        origin and terms.

    References
    ----------
    pbc: Therneau and Grambsch (2000), Modeling Survival Data. gbsg2: Schumacher et al. (1994),
    Journal of Clinical Oncology 12, 2086-2093. rotterdam: Royston and Altman (2013), BMC Medical
    Research Methodology 13, 33.

    Examples
    --------
    >>> import survroc as sr
    >>> sr.load_example("pbc").shape
    (312, 13)
    """
    files = {path.stem: path for path in sorted(_FOLDER.glob("*.csv"))}
    if name not in files:
        raise ValueError(f"There is no example {quoted(name)}; choose from {listing(files)}.")
    return read_table(files[name])
