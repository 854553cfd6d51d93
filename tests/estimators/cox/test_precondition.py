import numpy as np
import pytest
from sklearn.linear_model import lars_path

from survroc.estimators.cox.precondition import precondition
from tests.definitions import close


def markers(seed, count=80, n=40):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, 4)) @ rng.normal(size=(4, n)) + rng.normal(size=(count, n))
    return x * rng.uniform(0.1, 10, (count, 1)) + 5, rng.normal(size=count) @ x


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("most", [1, 5, 25])
def test_the_markers_and_their_ratios_are_those_of_scikit_learns_lasso(seed, most):
    x, score = markers(seed)
    z = (x.T - x.mean(axis=1)) / x.std(axis=1)
    path = lars_path(z, score - score.mean(), method="lasso")[2].T
    too_many = np.argmax((np.abs(path[1:] + path[:-1]) > 1e-12).sum(axis=1) > most)
    expected = path[too_many] / x.std(axis=1)
    found = precondition(x, score, most)
    assert np.count_nonzero(found) == most
    close(found / np.abs(found).sum(), expected / np.abs(expected).sum(), 1e-8)
    close(np.polyfit(found @ x, score, 1)[0], 1)


def test_free_terms_stay_and_keep_their_balance():
    x, _ = markers(0)
    score = 0.01 * x[0] + 3 * x[7] / x[7].std()
    found = precondition(x, score, 1, n_free=1)
    assert np.flatnonzero(found).tolist() == [0, 7]
    close(found[[0, 7]], [0.01, 3 / x[7].std()])


def test_copies_and_more_room_than_patients():
    x, score = markers(1, n=12)
    x = np.vstack([x, 2 * x, -x])
    found = precondition(x, score, 50)
    assert np.count_nonzero(found) <= 11
    close(found @ x - (found @ x).mean(), score - score.mean(), 1e-6)
