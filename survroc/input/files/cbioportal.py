"""cBioPortal's expression matrices, which name each gene twice."""

import pandas as pd

from survroc.input.spelling import folded


def with_gene_names(matrix: pd.DataFrame) -> pd.DataFrame:
    """Return a matrix indexed by symbol without its column of Entrez ids, which is no patient.

    The id stands in for a blank symbol, and tells repeated symbols apart: ``PALM2 (114299)``.
    Any other matrix is returned as it is.
    """
    if not len(matrix.columns) or folded(matrix.columns[0]) != "entrez_gene_id":
        return matrix
    symbols = matrix.index
    is_repeated = symbols.duplicated(keep=False)
    names = []
    for symbol, entrez, repeats in zip(symbols, matrix.iloc[:, 0], is_repeated, strict=True):
        number = "no id" if pd.isna(entrez) else str(entrez).removesuffix(".0")
        if pd.isna(symbol) or symbol == "NA":
            names.append(number)
        else:
            names.append(f"{symbol} ({number})" if repeats else symbol)
    # A few genes repeat with their id as well.
    still_repeated = pd.Index(names).duplicated(keep=False).tolist()
    names = [
        f"{name} row {row}" if repeats else name
        for row, (name, repeats) in enumerate(zip(names, still_repeated, strict=True), start=1)
    ]
    return matrix.iloc[:, 1:].set_axis(names)
