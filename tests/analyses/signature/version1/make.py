"""Made these files, and their scores, with survroc at commit 1a26b28. Never remake them.

From a checkout of that commit: PYTHONPATH=. python PATH/TO/make.py
"""

import json
from pathlib import Path

import pandas as pd

import survroc as sr

if __name__ == "__main__":
    here = Path(__file__).parent
    pbc = sr.read_table("data/pbc.csv").dropna(subset="stage")
    pbc["stage"] = pd.Categorical.from_codes(
        pbc["stage"].astype(int) - 1, ["I", "II", "III", "IV"], ordered=True
    )
    names = ["=SUM(A1)", "'-x", "007", "NA", "年龄", "a,b", "#1", "1e3", 'say "a"', "version"]
    odd = pd.DataFrame({name: pbc["age"] ** (at / 5) for at, name in enumerate(names)})
    weights = {name: (-1) ** at / (at + 3) ** 7 for at, name in enumerate(names)}
    signatures = {
        "lasso": (sr.fit_signature("days", "died", ["age", "albumin", "bilirubin"], data=pbc), pbc),
        "ordered": (sr.fit_signature("days", "died", ["age", "stage"], data=pbc), pbc),
        "odd_names": (sr.Signature.from_coefficients(weights), odd),
    }
    expected = {}
    for name, (signature, table) in signatures.items():
        signature.save(here / f"{name}.csv")
        expected[name] = {
            "markers": list(signature.coefficients.index),
            "cutoff": signature.cutoff,
            "scores": signature.predict(table)[:40].tolist(),
        }
    (here / "expected.json").write_text(json.dumps(expected) + "\n")
