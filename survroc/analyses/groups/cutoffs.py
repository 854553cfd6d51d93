"""From the user's `cutoff` to the scores at which patients are split."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.analyses.groups.roc_cutoff import ROCCutoff
from survroc.analyses.roc.method import MethodName
from survroc.arguments import Times
from survroc.arrays import Floats
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.logrank import SMALLEST_SHARE, Splits
from survroc.inference.cutoffs import RULES, as_rule
from survroc.input.cohort import Cohort
from survroc.input.columns import each_of
from survroc.input.scores import Levels
from survroc.messages import listing, quoted

QUANTILES = {"median": 2, "tertiles": 3, "quartiles": 4}  # and the groups that each makes
LOGRANK, GIVEN, LEVELS = "logrank", "given", "levels"
MOST_GROUPS = 20


@dataclass(frozen=True)
class Cutter:
    """A checked way to cut one score. A group holds the scores above one cutoff, up to the next."""

    rule: str
    score_name: Hashable
    levels: Levels
    fixed: Floats | None = None  # the cutoffs, where no rule has to find them
    roc: ROCCutoff | None = None

    @classmethod
    def of(
        cls,
        cutoff: object,
        cohort: Cohort,
        years: Times | None,
        times: Times | None,
        at_least: float | None,
        method: MethodName | None,
    ) -> "Cutter":
        """Check `cutoff`, and the options that only the rules of a ROC curve have."""
        (name,) = cohort.scores
        levels = cohort.levels[name]
        is_word = isinstance(cutoff, str) and cutoff not in levels.names
        if is_word and cutoff not in (*QUANTILES, LOGRANK, *RULES):
            fixed = (
                f"a level ({listing(map(quoted, levels.names))})" if levels.names else "a number"
            )
            raise ValueError(
                f"`cutoff={cutoff!r}` does not exist. Give {fixed}, a list of them, None for a "
                f"group for each level, or one of {listing([*QUANTILES, LOGRANK, *RULES])}."
            )
        if cutoff is True or (is_word and cutoff in RULES):
            rule = as_rule(cutoff, at_least, levels.names)
            assert rule is not None
            return cls(
                rule.name, name, levels, roc=ROCCutoff.of(rule, method, cohort, years, times)
            )

        _refuse_roc_options(years=years, times=times, at_least=at_least, method=method)
        if is_word:
            return cls(str(cutoff), name, levels)
        if cutoff is None:
            return cls(LEVELS, name, levels, _between_levels(name, levels))
        return cls(GIVEN, name, levels, _given(cutoff, levels))

    @property
    def uses_outcomes(self) -> bool:
        """Whether the cutoff is picked to tell the outcomes apart, which flatters its p-value."""
        return self.rule == LOGRANK or self.roc is not None

    @property
    def label(self) -> str:
        """For tables: "median", or "youden (km)"."""
        return self.rule if self.roc is None else f"{self.rule} ({self.roc.method})"

    def group_names(self) -> list[Hashable]:
        """Name the groups, from the lowest scores."""
        if self.rule == LEVELS:
            return list(self.levels.names)
        count = QUANTILES.get(self.rule, 2) if self.fixed is None else len(self.fixed) + 1
        if count == 2:
            return ["low", "high"]
        if count == 3:
            return ["low", "middle", "high"]
        prefix = "Q" if self.rule == "quartiles" else "group "
        return [f"{prefix}{number}" for number in range(1, count + 1)]

    def choose(self, follow_up: FollowUp, score: Floats, where: str) -> Floats:
        """Return the rising cutoffs for these patients. `where` names them, for messages."""
        if self.fixed is not None:
            return self.fixed
        subject = f"{quoted(self.score_name)}{where}"
        if score.min() == score.max():
            raise ValueError(
                f"{subject} is {self.show(score[0])} for everyone, so it cannot split the patients."
            )
        if self.rule in QUANTILES:
            return self._quantiles(score, subject)
        if not follow_up.is_event.any():
            raise ValueError(f"There is no event{where}, so `cutoff={self.rule!r}` finds nothing.")
        if self.roc is None:
            return self._cutpoint(follow_up, score, subject)
        cutoff = self.roc.find(follow_up, pd.Series(score, name=self.score_name))
        if not score.min() <= cutoff < score.max():
            raise ValueError(
                f"No cutoff of {subject} meets `cutoff={self.rule!r}` and leaves patients on both "
                "sides. Lower `at_least`, or choose another horizon or rule."
            )
        return np.array([cutoff])

    def show(self, value: float) -> str:
        """Return a score or a cutoff as the user would type it."""
        return quoted(self.levels.label(float(value)))

    def _quantiles(self, score: Floats, subject: str) -> Floats:
        count = QUANTILES[self.rule]
        if count == 2:  # as Signature.cutoff; np.quantile can differ in the last digit
            cutoffs = np.array([np.median(score)])
        else:
            cutoffs = np.quantile(score, np.arange(1, count) / count)
        n_up_to = [np.count_nonzero(score <= cutoff) for cutoff in cutoffs]
        if np.diff([0, *n_up_to, len(score)]).all():
            return cutoffs
        if len(score) < count:
            raise ValueError(f"{subject} has too few patients for {count} groups.")
        raise self._too_tied(score, subject, f"`cutoff={self.rule!r}` leaves a group empty")

    def _cutpoint(self, follow_up: FollowUp, score: Floats, subject: str) -> Floats:
        splits = Splits.of(follow_up.time, follow_up.is_event, score).central()
        if not len(splits.cutoffs):
            problem = f"no cutpoint has {SMALLEST_SHARE:.0%} of them on each side"
            raise self._too_tied(score, subject, problem)
        return np.array([splits.best()])

    def _too_tied(self, score: Floats, subject: str, problem: str) -> ValueError:
        values, counts = np.unique(score, return_counts=True)
        commonest = int(counts.argmax())
        # The highest score has nobody above it, so there the cut goes just below.
        usable = values[min(commonest, len(values) - 2)]
        by_level = ", or `cutoff=None` for a group for each value" if len(values) <= 10 else ""
        return ValueError(
            f"{subject} is tied at {self.show(values[commonest])} for {counts[commonest]:,} of "
            f"{len(score):,} patients, so {problem}. Give the cutoff yourself, such as "
            f"`cutoff={self.show(usable)}`{by_level}."
        )


def _refuse_roc_options(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise ValueError(
                f"`{name}` applies only where `cutoff` is a rule of a ROC curve: {listing(RULES)}. "
                "For survival at some horizons, call .table(years=...) on the result."
            )


def _between_levels(name: Hashable, levels: Levels) -> Floats:
    """Return the cutoffs that part a category's levels, which count 1, 2, 3, ..."""
    if len(levels.names) > MOST_GROUPS:
        raise ValueError(
            f"`cutoff=None` makes a group for each value, and {quoted(name)} has "
            f"{len(levels.names):,}. For a score, give a cutoff, such as `cutoff='median'`."
        )
    return np.arange(1.0, len(levels.names))


def _given(cutoff: object, levels: Levels) -> Floats:
    if isinstance(cutoff, pd.DataFrame):
        raise ValueError("`cutoff` is a table. Give its number, as in table['cutoff'].iloc[0].")
    given = each_of(cutoff)
    cutoffs = np.unique([levels.number(one) for one in given]).astype(float)
    if len(cutoffs) < len(given) or not 0 < len(given) < MOST_GROUPS:
        raise ValueError(
            f"`cutoff` must list from 1 to {MOST_GROUPS - 1} different values, not "
            f"[{listing(map(quoted, given))}]."
        )
    return cutoffs
