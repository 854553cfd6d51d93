"""Rules that choose a cutoff, for survival and binary curves alike."""

from collections.abc import Container

import numpy as np

from survroc.arrays import Floats

RULES = ("youden", "corner", "sensitivity", "specificity")
_TIE = 1e-12  # rates this close differ only by rounding


def is_rule(cutoff: object, at_least: float | None, levels: Container[object]) -> bool:
    """Whether a figure's `cutoff` names a rule (True is Youden's) and not a score or a level."""
    named = isinstance(cutoff, str) and cutoff not in levels
    return named or cutoff is True or at_least is not None


def check_rule(rule: str, at_least: float | None) -> None:
    """Raise unless the rule exists and has the target that it needs."""
    if rule not in RULES:
        raise ValueError(f"`rule={rule!r}` does not exist; choose from {', '.join(RULES)}.")
    if rule in ("youden", "corner"):
        if at_least is not None:
            raise ValueError(
                f"`at_least` does not apply to `rule={rule!r}`; use it with "
                "`rule='sensitivity'` or `rule='specificity'`."
            )
    elif at_least is None or not 0 <= at_least <= 1:
        raise ValueError(f"`rule={rule!r}` needs a {rule} from 0 to 1, such as `at_least=0.9`.")


def choose_cutoff(fpr: Floats, tpr: Floats, rule: str, at_least: float | None) -> int | None:
    """Return the best of the points of falling cutoffs (the lowest among ties), if any will do."""
    sensitivity, specificity = tpr, 1 - fpr
    if rule == "youden":
        merit = sensitivity + specificity
    elif rule == "corner":
        merit = -np.hypot(1 - sensitivity, 1 - specificity)
    else:
        needed, other = (tpr, specificity) if rule == "sensitivity" else (specificity, tpr)
        enough = needed >= (at_least or 0) - _TIE
        if not enough.any():
            return None
        # Among cutoffs that are equal in the other rate, more of the needed one is free.
        merit = np.where(enough & (other >= other[enough].max() - _TIE), needed, -np.inf)
    return int(np.flatnonzero(merit >= merit.max() - _TIE)[-1]) if len(merit) > 1 else None
