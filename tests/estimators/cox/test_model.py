import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from survroc.estimators.cox.likelihood import Likelihood, RiskSets
from survroc.estimators.cox.model import NoEstimateError, fit_model
from survroc.estimators.cox.newton import fit_batch
from survroc.estimators.follow_up import time_order


@pytest.fixture
def ordered(pbc):
    """The times, the events and the table of pbc, in time order."""
    table = pbc.iloc[time_order(pbc["days"].to_numpy(float), pbc["died"].to_numpy())]
    return table["days"].to_numpy(float), table["died"].to_numpy() == 1, table


def by_definition(time, is_event, x, beta):
    """Efron's log likelihood, gradient and information, as plain loops."""
    log, gradient, information = 0.0, 0.0, 0.0
    for moment in np.unique(time[is_event]):
        tied = is_event & (time == moment)
        log += (beta @ x[:, tied]).sum()
        gradient += x[:, tied].sum(axis=1)
        for step in range(tied.sum()):
            weights = np.exp(beta @ x) * (time >= moment) * (1 - tied * step / tied.sum())
            mean = x @ weights / weights.sum()
            log -= np.log(weights.sum())
            gradient -= mean
            information += (x * weights) @ x.T / weights.sum() - np.outer(mean, mean)
    return log, gradient, information


@given(st.integers(0, 10**6), st.sampled_from([3, 10, 10**6]), st.booleans())
def test_the_likelihood_follows_its_definition(seed, distinct_times, leave_out):
    rng = np.random.default_rng(seed)
    time, status = rng.integers(distinct_times, size=25).astype(float), rng.integers(2, size=25)
    status[0] = 1
    order = time_order(time, status)
    time, is_event = time[order], status[order] == 1
    x, beta = rng.normal(size=(2, 25)), rng.normal(size=2)
    kept = (rng.random(25) < 0.7) | (order == 0) if leave_out else np.ones(25, dtype=bool)
    at = Likelihood(RiskSets.of(time, is_event, kept[None] if leave_out else None), beta[None] @ x)
    log, gradient, information = by_definition(time[kept], is_event[kept], x[:, kept], beta)
    assert_allclose(at.log[0], log, atol=1e-10)
    assert_allclose(x @ at.residual[0], gradient, atol=1e-10)
    assert_allclose(at.information(x[None])[0], information, atol=1e-10)


def test_a_fit_solved_by_algebra():
    # With r = exp(beta) the likelihood is r / (2r + 1) / (r + 1), highest at r = 1 / sqrt(2).
    fit = fit_model(np.array([1.0, 2, 3]), np.array([True, True, False]), np.array([[1.0, 0, 1]]))
    r = 0.5**0.5
    assert_allclose(fit.coefficients, np.log(r))
    assert_allclose(fit.covariance, 1 / (2 * r / (2 * r + 1) ** 2 + r / (r + 1) ** 2))
    hazard = np.array([0, 1 / (2 * r + 1), 1 / (2 * r + 1) + 1 / (r + 1)])
    times = np.array([0.5, 1, 2.5])
    assert_allclose(fit.risk(np.array([[0.0, 1]]), times), 1 - np.exp(-np.outer(hazard, [1, r])))
    assert_allclose(fit.cumulative_hazard(times), hazard * r ** (2 / 3))


def test_every_cutoff_of_a_strong_score_equals_coxph(ordered, frozen):
    time, is_event, table = ordered
    expected = {name: np.array(each, float) for name, each in frozen["cox"]["cutoffs"].items()}
    high = table["mayo_score"].to_numpy() > expected["cutoff"][:, None] + 1e-9
    fit = fit_batch(RiskSets.of(time, is_event), high[:, None].astype(float))
    assert np.isnan(expected["coefficient"]).sum() == 4  # where the groups' events do not overlap
    assert_allclose(fit.coefficients[:, 0], expected["coefficient"], rtol=1e-7)
    assert_allclose(fit.se[:, 0], expected["se"], rtol=1e-6)
    assert (fit.converged == ~np.isnan(expected["coefficient"])).all()


@pytest.mark.parametrize("n", [300, 3_000, 30_000])
@pytest.mark.parametrize("second", [2, 5, 40])
def test_a_rare_strong_marker_is_not_taken_for_separation(n, second):
    time, is_event, x = np.arange(n, dtype=float), np.ones(n, dtype=bool), np.zeros((1, n))
    x[0, [0, second]] = 1
    fit = fit_model(time, is_event, x)
    assert abs(x @ fit.likelihood.residual[0]) < 1e-9
    assert 2 < fit.coefficients[0] < 12


@pytest.mark.parametrize("start", [-40.0, 3.0, 500.0, np.nan])
def test_the_start_does_not_change_the_answer(ordered, start):
    time, is_event, table = ordered
    x = table[["mayo_score"]].to_numpy().T
    expected = fit_model(time, is_event, x).coefficients
    assert_allclose(fit_model(time, is_event, x, np.array([start])).coefficients, expected)


def test_stopping_early_still_checks_convergence(ordered):
    time, is_event, table = ordered
    x = np.array([table["bilirubin"], is_event], dtype=float)[:, None]
    sets = RiskSets.of(time, is_event)
    early, full = fit_batch(sets, x, gain=1e-2), fit_batch(sets, x)
    assert 1e-6 < abs(early.coefficients[0, 0] - full.coefficients[0, 0]) < 0.05
    assert early.converged.tolist() == [True, False]
    assert np.isnan(early.coefficients[1, 0])


@pytest.mark.parametrize(
    ("columns", "constant", "collinear", "separating"),
    [
        (["age", "albumin", "bilirubin", "age + 2 * albumin"], [], [[0, 1, 3]], []),
        (["age", "0 * age + 0.1"], [1], [], []),
        (["age", "-days", "albumin"], [], [], [[1]]),
        (["age", "died", "albumin"], [], [], [[1]]),
        (["albumin", "age", "age + 3 * died", "bilirubin"], [], [], [[1, 2]]),
        (["died", "age", "age * 1e6"], [], [[1, 2]], [[0]]),
    ],
)
def test_faults_name_the_columns_to_blame_and_no_others(
    ordered, columns, constant, collinear, separating
):
    time, is_event, table = ordered
    with pytest.raises(NoEstimateError) as caught:
        fit_model(time, is_event, np.array([table.eval(each) for each in columns], dtype=float))
    from_a_worker = pickle.loads(pickle.dumps(caught.value))
    assert from_a_worker.faults == (constant, collinear, separating)


def test_no_events_is_no_estimate():
    with pytest.raises(NoEstimateError):
        fit_model(np.arange(4.0), np.zeros(4, dtype=bool), np.arange(4.0)[None])


def test_the_error_of_the_hazard_equals_survfit(gbsg2, frozen):
    expected = frozen["cox"]["gbsg2"]
    columns = ["age", "hormone_therapy == 'yes'", "grade == 2", "grade == 3", "nodes"]
    x = np.array([gbsg2.eval(each) for each in columns], dtype=float)
    months, status = np.ceil(gbsg2["days"].to_numpy() / 30), gbsg2["event"].to_numpy()
    order = time_order(months, status)
    fit = fit_model(months[order], status[order] == 1, x[:, order])
    times = np.array(expected["times"], dtype=float)
    hazard = -np.log(expected["survival"])
    assert_allclose(fit.log_hazard_se(x[:, :5], times) * hazard, expected["hazard_se"], rtol=1e-7)
