"""DeLong's terms: the influence function of a binary AUC."""

import numpy as np

from survroc.arrays import Bools, Floats
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc.curves import placements, ratio


def delong_terms(ranking: Ranking, is_positive: Bools) -> Floats:
    """Return each subject's term in the error of a binary AUC (DeLong et al. 1988), by row."""
    is_case = is_positive[ranking.order]
    controls_below, cases_above = placements(ranking, is_case, ~is_case)
    terms = np.empty((1, len(is_positive)))
    for members, placement in [(is_case, controls_below), (~is_case, cases_above)]:
        shares = placement[members]
        size = np.float64(len(shares))
        terms[0, ranking.order[members]] = ratio(shares - shares.mean(), np.sqrt(size * (size - 1)))
    return terms
