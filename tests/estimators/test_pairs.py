import numpy as np
import pytest

from survroc.estimators.pairs import all_pairs, concordant_pairs, score_orders


@pytest.mark.parametrize("n", [1, 2, 64, 143, 257, 700, 1500])
@pytest.mark.parametrize("digits", [0, 9])
def test_equals_the_matrix_of_pairs_at_every_depth(n, digits):
    rng = np.random.default_rng(n)
    level, score = rng.integers(0, n // 3 + 1, n), rng.normal(size=n).round(digits)
    first, second = rng.random((2, n))
    comparable = np.outer(first, second) * (level[:, None] < level)
    concordant = comparable * (np.sign(score[:, None] - score) + 1) / 2
    for found, matrix in [
        (all_pairs(level, first, second), comparable),
        (concordant_pairs(level, first, second, score_orders(score)), concordant),
    ]:
        np.testing.assert_allclose(found, [matrix.sum(axis=1), matrix.sum(axis=0)], atol=1e-10)
