import numpy as np
import pytest

from survroc.estimators.pairs import all_partners, concordant_partners


@pytest.mark.parametrize("n", [1, 2, 63, 64, 65, 128, 257, 1100])
@pytest.mark.parametrize("digits", [-1, 0, 2, 9])
@pytest.mark.parametrize("kind", [bool, float])
def test_equals_the_matrix_of_pairs_at_every_depth(n, digits, kind):
    rng = np.random.default_rng(n)
    level, scores = rng.integers(0, n // 3 + 1, n), rng.normal(size=(3, n)).round(digits)
    weights = (rng.random((3, n)) * (rng.random((3, n)) < 0.5)).astype(kind)
    comparable = np.tile(level[:, None] < level, (3, 1, 1))
    concordant = comparable * (np.sign(scores[:, :, None] - scores[:, None]) + 1) / 2
    for (later, earlier), pairs in [
        (all_partners(level, weights), comparable),
        (concordant_partners(level, weights, scores), concordant),
    ]:
        assert (later == pairs.sum(axis=2)).all()
        np.testing.assert_allclose(
            earlier, (weights[..., None] * 1.0 * pairs).sum(axis=1), atol=1e-10
        )
