import numpy as np
import pytest

from survroc.estimators.cox.likelihood import Likelihood, RiskSets
from survroc.estimators.cox.ridge import ridge_path
from survroc.estimators.follow_up import time_order
from tests.definitions import close, simulate


def cohort(n, count):
    time, event, score = simulate(n, digits=1)
    rows = time_order(time, event)
    x = 0.4 * score + np.random.default_rng(1).normal(size=(count, n))
    return time[rows], event[rows] == 1, x[:, rows] * np.geomspace(1e-3, 1e3, count)[:, None]


@pytest.mark.parametrize(("name", "n_free"), [("ridge", 0), ("ridge_unpenalized", 2)])
def test_the_coefficients_equal_glmnets(frozen, simulated, name, n_free):
    expected = frozen["signature"][name]
    data = simulated.iloc[time_order(simulated["time"].to_numpy(), simulated["event"].to_numpy())]
    genes = [f"g{number}" for number in range(12, 0, -1)]
    time, is_event = data["time"].to_numpy(), data["event"].to_numpy() == 1
    path = ridge_path(time, is_event, data[genes].to_numpy().T, np.arange(120) % 5, n_free)
    (at,) = np.flatnonzero(np.isclose(path.penalties, expected["penalty"]))
    close(path.coefficients[at], [expected["coefficients"][gene] for gene in genes], 1e-5)


@pytest.mark.parametrize(("n", "count", "n_free"), [(60, 400, 0), (60, 400, 2), (2000, 3, 1)])
def test_the_path_is_optimal_and_passes_its_least_deviance(n, count, n_free):
    time, is_event, x = cohort(n, count)
    x[-1] = x[-2]
    x[:n_free] = np.random.default_rng(2).normal(size=(n_free, n)) + x[-1] / 2000
    path = ridge_path(time, is_event, x, np.arange(n) % 5, n_free)
    assert 0 < path.choose("min") < len(path.penalties) - 1
    sd = x.std(axis=1)
    gradient = (
        Likelihood(RiskSets.of(time, is_event), path.coefficients @ x).residual @ x.T / sd / n
    )
    pull = path.penalties[:, None] * path.coefficients * sd * count / (count - n_free)
    pull[:, :n_free] = 0
    close(gradient, pull, 5e-5)


def test_the_deviance_is_that_of_a_newton_fit_without_each_fold():
    time, is_event, x = cohort(80, 6)
    x, fold = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True), np.arange(80) % 4
    path = ridge_path(time, is_event, x, fold)

    def held_out(penalty):
        total = 0
        for train in fold != np.arange(4)[:, None]:
            sets, beta, cost = RiskSets.of(time[train], is_event[train]), np.zeros(6), penalty * 60
            for _ in range(10):
                at = Likelihood(sets, (beta @ x[:, train])[None])
                hessian = at.information(x[None, :, train])[0] + cost * np.eye(6)
                beta = beta + np.linalg.solve(hessian, x[:, train] @ at.residual[0] - cost * beta)
            total += Likelihood(RiskSets.of(time, is_event), (beta @ x)[None]).log[0] - at.log[0]
        return -2 * total / 80

    first, last = path.penalties[[0, -1]]
    close(path.deviance[-1] - path.deviance[0], held_out(last) - held_out(first), 1e-4)


def test_a_free_term_that_is_constant_gets_no_weight():
    time, is_event, x = cohort(60, 20)
    fold = np.arange(60) % 5
    path = ridge_path(time, is_event, np.vstack([np.zeros(60), x]), fold, n_free=1)
    assert not path.coefficients[:, 0].any()
    assert path.coefficients[path.choose("min"), 1:].all()
