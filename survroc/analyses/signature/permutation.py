"""The cross-validated AUC that a whole pipeline reaches by chance."""

import numpy as np
import pandas as pd

from survroc.analyses.signature.folds import CrossValidator, fold_aucs
from survroc.arrays import Floats
from survroc.batches import run_batches

_ROUNDING = 1e-12  # AUCs this close are tied, and a tie counts against the signature


def shuffled_aucs(
    validator: CrossValidator, n_permutations: int, seed: int, n_jobs: int | None
) -> Floats:
    """Return the mean held-out AUCs on shuffled outcomes, as (permutations, horizons)."""
    # A seed for each, so that the answer does not depend on how the work is shared out.
    seeds = np.random.SeedSequence(seed).spawn(n_permutations)
    batches = [(validator, one) for one in seeds]
    return np.array(run_batches(_validate, batches, n_permutations, n_jobs, "Permutations"))


def _validate(validator: CrossValidator, seed: np.random.SeedSequence) -> Floats:
    generator = np.random.default_rng(seed)
    shuffled = validator.shuffled(generator)
    try:
        folds = [shuffled.run_fold(*split) for split in shuffled.splits(generator)]
    except ValueError as error:
        raise ValueError(f"With the outcomes shuffled: {error}") from error
    return fold_aucs(folds).mean().to_numpy()


def compare_with_chance(observed: Floats, shuffled: Floats) -> pd.DataFrame:
    """Return, for each horizon, what chance reaches and how often it reaches the observed AUC."""
    by_chance = pd.DataFrame(shuffled)
    n_usable = by_chance.count().to_numpy()
    n_as_good = np.count_nonzero(shuffled >= observed - _ROUNDING, axis=0)
    # The observed outcomes count as one of the orders, which makes the test exact (Phipson and
    # Smyth 2010), and the p-value never 0.
    p_value = np.where(np.isnan(observed), np.nan, (n_as_good + 1) / (n_usable + 1))
    return pd.DataFrame(
        {
            "cv_auc": observed,
            "chance_auc": by_chance.mean(),
            "chance_high": by_chance.quantile(0.95),
            "p_value": p_value,
            "n_permutations": n_usable,
        }
    )
