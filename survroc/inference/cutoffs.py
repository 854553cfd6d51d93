"""Rules that choose a cutoff, for survival and binary curves alike."""

from collections.abc import Collection
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal, TypeAlias, get_args

import numpy as np

from survroc.arrays import Floats

RuleName: TypeAlias = Literal["youden", "corner", "sensitivity", "specificity"]
RULES = get_args(RuleName)
_TIE = 1e-12  # rates this close differ only by rounding


@dataclass(frozen=True)
class Rule:
    """A way to choose the best cutoff, with the rate that it must reach, if it needs one."""

    name: str
    at_least: float | None = None
    argument: str = field(default="rule", compare=False)  # in which the user named it

    def __post_init__(self) -> None:
        given = f"`{self.argument}={self.name!r}`"
        if self.name not in RULES:
            raise ValueError(f"{given} does not exist; choose from {', '.join(RULES)}.")
        if self.name in ("youden", "corner"):
            if self.at_least is not None:
                raise ValueError(f"`at_least` does not apply to {given}; {_use(self.argument)}")
        elif not isinstance(self.at_least, Real) or not 0 <= float(self.at_least) <= 1:
            raise ValueError(f"{given} needs a {self.name} from 0 to 1, such as `at_least=0.9`.")

    def choose(self, fpr: Floats, tpr: Floats) -> int | None:
        """Return the best point of falling cutoffs (the lowest among ties), if any will do."""
        if len(fpr) < 2:  # a constant score
            return None
        merit = self._merit(sensitivity=tpr, specificity=1 - fpr)
        if merit is None:
            return None
        return int(np.flatnonzero(merit >= merit.max() - _TIE)[-1])

    def _merit(self, sensitivity: Floats, specificity: Floats) -> Floats | None:
        if self.name == "youden":
            return sensitivity + specificity
        if self.at_least is None:
            return -np.hypot(1 - sensitivity, 1 - specificity)  # nearness to the corner
        needed, other = sensitivity, specificity
        if self.name == "specificity":
            needed, other = other, needed
        enough = needed >= self.at_least - _TIE
        if not enough.any():
            return None
        best = enough & (other >= other[enough].max() - _TIE)
        # Among cutoffs that are equal in the other rate, more of the needed one is free.
        return np.where(best, needed, -np.inf)


def as_rule(cutoff: object, at_least: float | None, levels: Collection[object]) -> Rule | None:
    """Return the rule that `cutoff` names (True is Youden's), or None for a fixed value.

    Text that is one of the score's own `levels` is a fixed value.
    """
    if cutoff is True:
        cutoff = "youden"
    if isinstance(cutoff, str) and cutoff not in map(str, levels):
        if len(levels) and cutoff not in RULES:
            raise ValueError(
                f"`cutoff={cutoff!r}` does not exist; give one of the score's categories "
                f"({', '.join(map(str, levels))}) or a rule ({', '.join(RULES)})."
            )
        return Rule(cutoff, at_least, argument="cutoff")
    if at_least is not None:
        raise ValueError(f"`at_least` applies only to a rule; {_use('cutoff')}")
    return None


def _use(argument: str) -> str:
    return f"use it with `{argument}='sensitivity'` or `{argument}='specificity'`."
