import numpy as np
from scipy.special import expit
from scipy.stats import binomtest, norm

from survroc.inference.shares import share_interval
from survroc.inference.uncertainty import Influence
from tests.definitions import close


def limits(estimate, se, trials=20):
    error = Influence(np.array([estimate]), np.array([[se]]))
    found = share_interval(error.estimate, error.interval(0.9), np.array([trials]), 0.9, logit=True)
    return found.low.item(), found.high.item()


def test_a_share_of_0_or_1_has_clopper_and_pearsons_interval():
    for successes in (0, 20):
        close(limits(successes / 20, 0), binomtest(successes, 20).proportion_ci(0.9))


def test_an_estimate_near_1_for_its_error_does_not_get_the_whole_range():
    close(limits(0.9999, 0.01), [0.9999 * 0.05 ** (1 / 20), 1])
    close(limits(0.9999, 0.01, trials=10_000), [0.9999 - 0.016448536, 1], 1e-9)
    close(limits(0.0001, 0.01, trials=10_000), [0, 0.0001 + 0.016448536], 1e-9)


def test_one_failure_in_twenty_keeps_its_logit():
    low, high = limits(0.95, (0.95 * 0.05 / 19) ** 0.5)
    margin = norm.ppf(0.95) / (19 * 0.95 * 0.05) ** 0.5
    close([low, high], expit([np.log(19) - margin, np.log(19) + margin]))


def test_what_is_not_estimated_has_no_limits():
    close(limits(np.nan, np.nan), [np.nan, np.nan])
    close(limits(1, np.nan)[0], np.nan)
