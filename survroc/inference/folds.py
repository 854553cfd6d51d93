"""Cross-validation folds."""

import numpy as np

from survroc.arrays import Ints


def stratified_folds(strata: Ints, n_folds: int, rng: np.random.Generator) -> Ints:
    """Shuffle each stratum and deal it round the folds; return each subject's fold."""
    shuffled = rng.permutation(len(strata))
    by_stratum = shuffled[np.argsort(strata[shuffled], kind="stable")]
    # Dealing goes on from one stratum to the next, so the folds differ by one subject at most.
    fold = np.empty(len(strata), dtype=np.intp)
    fold[by_stratum] = np.arange(len(strata)) % n_folds
    return fold
