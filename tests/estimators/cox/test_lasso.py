import numpy as np
import pytest

from survroc.estimators.cox.lasso import free_coefficients, lasso_path
from survroc.estimators.cox.likelihood import Likelihood, RiskSets
from survroc.estimators.cox.model import fit_model
from survroc.estimators.cox.penalised import PenaltyPath
from survroc.estimators.follow_up import time_order
from tests.definitions import close, simulate


def test_the_path_and_its_cross_validation_equal_glmnet(frozen, simulated):
    expected = frozen["glmnet"]
    rows = time_order(simulated["time"].to_numpy(), simulated["event"].to_numpy())
    data = simulated.iloc[rows]
    x, fold = data.filter(regex=r"^g\d").to_numpy().T, np.take(expected["fold"], rows)
    path = lasso_path(data["time"].to_numpy(), data["event"].to_numpy() == 1, x, fold)
    shared = min(len(path.penalties), len(expected["penalties"]))
    assert shared > 25
    close(path.penalties[:shared], expected["penalties"][:shared])
    close(path.coefficients[:shared], expected["coefficients"][:shared], 1e-6)
    assert (
        (path.coefficients[1:shared] == 0) == np.equal(expected["coefficients"][1:shared], 0)
    ).all()
    close(path.deviance[:shared], expected["deviance"][:shared], 1e-5)
    close(path.deviance_se[:shared], expected["deviance_se"][:shared], 1e-5)


def test_the_rules_for_the_penalty():
    deviance, se = np.array([9, 7.9, 7.2, 7, 7.1]), np.array([9, 9, 0.1, 0.3, 0.1])
    path = PenaltyPath(np.geomspace(1, 0.1, 5), np.zeros((5, 1)), deviance, se)
    assert (path.choose("min"), path.choose("1se")) == (3, 2)


def test_the_path_is_optimal_with_more_markers_than_patients_and_a_duplicate():
    time, event, score = simulate(60, digits=1)
    rows = time_order(time, event)
    x = np.vstack([score, score, np.random.default_rng(1).normal(size=(150, 60))])[:, rows]
    path = lasso_path(time[rows], event[rows] == 1, x, np.arange(60) % 4)
    assert len(path.penalties) > 10
    at = Likelihood(RiskSets.of(time[rows], event[rows] == 1), path.coefficients @ x)
    pull = at.residual @ x.T / 60 / x.std(axis=1) / path.penalties[:, None]
    close(pull[path.coefficients != 0], np.sign(path.coefficients[path.coefficients != 0]), 1e-4)
    assert np.abs(pull).max() < 1 + 1e-4


@pytest.mark.parametrize("most", [1, 2, 3, 5])
def test_the_path_ends_at_the_limit_even_if_markers_enter_together(most):
    time, event, score = simulate(300)
    rows = time_order(time, event)
    x = (score + 0.5 * np.random.default_rng(1).normal(size=(12, 300)))[:, rows]
    outcome = (time[rows], event[rows] == 1)
    free = np.count_nonzero(lasso_path(*outcome, x, np.arange(300) % 4).coefficients, axis=1)
    assert np.diff(free[:8]).max() > 1
    path = lasso_path(*outcome, x, np.arange(300) % 4, most=most)
    sizes = np.count_nonzero(path.coefficients, axis=1)
    assert sizes.max() == sizes[-1] == most
    again = lasso_path(*outcome, x, None, last=path.penalties[-1])
    close(again.coefficients[-1], path.coefficients[-1], 1e-5)


def test_the_path_starts_from_the_cox_model_of_its_free_terms():
    time, event, score = simulate(100)
    rows = time_order(time, event)
    x = np.vstack([score, np.random.default_rng(1).normal(size=(4, 100))])[:, rows]
    outcome = (time[rows], event[rows] == 1)
    expected = fit_model(*outcome, x[:2]).coefficients
    path = lasso_path(*outcome, x, np.arange(100) % 4, n_free=2)
    close(path.coefficients[0], [*expected, 0, 0, 0], 1e-6)
    assert path.coefficients[1, 2:].any()
    close(free_coefficients(*outcome, x[:2]), expected, 1e-6)
