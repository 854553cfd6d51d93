import numpy as np

from survroc.analyses.signature.permutation import compare_with_chance
from tests.definitions import close


def test_the_observed_auc_counts_as_one_shuffle_and_lost_shuffles_as_none():
    shuffled = np.tile(np.linspace(0.3, 0.7, 21)[:, None], 2)
    shuffled[:10, 1] = np.nan
    table = compare_with_chance(np.array([0.66, 0.9]), shuffled)
    close(table["p_value"], [4 / 22, 1 / 12])
    close(table[["chance_auc", "chance_high"]], [[0.5, 0.68], [0.6, 0.69]])
    assert table["n_permutations"].tolist() == [21, 11]
