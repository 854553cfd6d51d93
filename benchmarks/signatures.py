"""How well signatures predict in real cohorts, and whether the permutation test holds its level.

    python benchmarks/signatures.py         the five cohorts of MAIN
    python benchmarks/signatures.py all     every expression cohort of SurvSet
    python benchmarks/signatures.py level   the permutation test on simulated noise

The cohorts come from the package SurvSet (Drysdale 2022, arXiv:2203.03094), which names the study
behind each.
"""

import sys
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from cohorts import cohort
from measure import print_table
from SurvSet.data import SurvLoader

import survroc as sr

MAIN = ["nki70", "MCLcleaned", "NSBCD", "AML_Bull", "dataOvarian1"]
OTHERS = ["chop", "DBCD", "DLBCL", "gse1992", "gse3143", "gse4335", "vdv"]
CLINICAL = ["num_Age", "num_age", "num_size", "num_grade", "num_erlev"]
SPLITS = 20
RECIPES = {
    "Usual recipe": {"cap": False, "max_zeros": None},
    "Default": {},
    "Ridge": {"model": "ridge"},
    "Ridge, 20 genes": {"model": "ridge", "max_markers": 20},
}
HEADER = f"Cohort | Patients | Events | Genes | {' | '.join(RECIPES)}"
LEVEL_HEADER = "Cohorts of noise | Mean apparent AUC | Mean `cv_auc` | Share with p ≤ 0.05"
Row = list[str]


def held_out_aucs(table: pd.DataFrame, genes: list[str], seed: int) -> list[float]:
    """Fit each recipe on 70% of the patients; return its AUC in the others, 0.5 if it is empty.

    The AUC is the mean at the three quartiles of the cohort's event times.
    """
    horizons = table["time"][table["event"] == 1].quantile([0.25, 0.5, 0.75]).tolist()
    train = table.groupby("event").sample(frac=0.7, random_state=seed)
    test = table.drop(train.index)
    aucs = []
    for options in RECIPES.values():
        try:
            signature = sr.fit_signature("time", "event", genes, data=train, **options)
        except sr.NoMarkerError:
            aucs.append(0.5)
            continue
        roc = sr.survival_roc("time", "event", signature, data=test, times=horizons, method="ipcw")
        aucs.append(roc.auc.mean())
    return aucs


def comparison(names: list[str]) -> Iterator[Row]:
    means = []
    for name in names:
        table = SurvLoader().load_dataset(name)["df"].copy()
        genes = [gene for gene in table.filter(regex="^num_") if gene not in CLINICAL]
        means.append(np.mean([held_out_aucs(table, genes, seed) for seed in range(SPLITS)], axis=0))
        sizes = [len(table), int(table["event"].sum()), len(genes)]
        yield [name, *(f"{size:,}" for size in sizes), *(f"{auc:.3f}" for auc in means[-1])]
    gains = np.array(means) - np.array(means)[:, :1]
    yield ["**Mean**", "", "", "", *(f"{auc:.3f}" for auc in np.mean(means, axis=0))]
    yield ["Gain", "", "", "", "", *(f"{gain:+.3f}" for gain in gains.mean(axis=0)[1:])]
    yield ["Cohorts better", "", "", "", "", *map(str, (gains > 0).sum(axis=0)[1:])]


def level(n_cohorts: int = 200) -> Iterator[Row]:
    """Test the default recipe on 80 patients and 50 genes of noise, with 19 permutations each."""
    design = {"times": 1095, "n_folds": 2, "n_repeats": 1, "lasso_folds": 5}
    found = []
    for seed in range(n_cohorts):
        time, event, *_ = cohort(80, seed=seed)
        noise = pd.DataFrame(np.random.default_rng([seed, 1]).normal(size=(80, 50)))
        result = sr.validate_signature(time, event, noise, rng=seed, **design)
        summary, test = result.summary().iloc[0], result.permutation_test(19, rng=seed).iloc[0]
        found.append([summary["apparent_auc"], summary["cv_auc"], test["p_value"] <= 0.05])
    yield [str(n_cohorts), *(f"{mean:.3f}" for mean in np.nanmean(found, axis=0))]


if __name__ == "__main__":
    warnings.simplefilter("ignore", sr.SurvrocWarning)
    if sys.argv[1:] == ["level"]:
        print_table("The permutation test on noise", LEVEL_HEADER, level())
    else:
        names = MAIN + OTHERS if sys.argv[1:] == ["all"] else MAIN
        print_table("Held-out AUC", HEADER, comparison(names))
