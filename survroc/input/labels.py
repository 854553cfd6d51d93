"""Columns of labels: event codes, binary classes and cohorts."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survroc.arrays import CENSORED, COMPETING, EVENT, Ints
from survroc.input.numbers import read_number
from survroc.input.spelling import MISSING, folded, tidy
from survroc.messages import listing, quoted, warn

ABSENT = -1  # the code of a missing label

_TRUTH = {"true": 1.0, "false": 0.0}
_VITAL = {"dead": 1.0, "deceased": 1.0, "死亡": 1.0, "alive": 0.0, "living": 0.0, "存活": 0.0}


def _key(value: object) -> float | str | None:
    """Return what a label means, whatever its spelling: 1, "1.0", TRUE and "1:DEAD" are one."""
    text = folded(value)
    if text in MISSING:
        return None
    coded = re.match(r"([0-9]+) ?:\s*[^\W\d]", text)
    number = read_number(coded[1] if coded else text.replace(",", "."), ".")
    return _TRUTH.get(text, text) if number is None or np.isnan(number) else number


@dataclass(frozen=True)
class _Labels:
    """A column's distinct values."""

    name: str
    codes: Ints  # into `values`
    values: list[Any]
    keys: list[float | str | None]

    @classmethod
    def of(cls, column: pd.Series, synonyms: dict[str, float]) -> "_Labels":
        codes, values = _factorize(column)
        keys = [_key(value) for value in values]
        keys = [synonyms.get(key, key) if isinstance(key, str) else key for key in keys]
        return cls(quoted(column.name), codes, values, keys)

    @property
    def present(self) -> set[float | str]:
        return {key for key in self.keys if key is not None}

    def tally(self, keys: set[float | str]) -> str:
        """List these values, each with its count."""
        counts = np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]
        rows = zip(self.values, self.keys, counts, strict=True)
        pairs = sorted((quoted(value), count) for value, key, count in rows if key in keys)
        return listing(f"{value} (n = {count:,})" for value, count in pairs)

    def chosen(self, argument: str, wanted: Any, synonyms: dict[str, float]) -> set[float | str]:
        """Return the keys of the one or several values that an argument names."""
        keys = set()
        for value in wanted if pd.api.types.is_list_like(wanted) else [wanted]:
            key = _key(value)
            key = synonyms.get(key, key) if isinstance(key, str) else key
            if key is None or key not in self.present:
                raise ValueError(
                    f"`{argument}={quoted(value)}` does not occur in {self.name}, which holds "
                    f"{self.tally(self.present)}. Give one of these."
                )
            keys.add(key)
        return keys

    def recode(self, meaning: dict[float | str, int]) -> Ints:
        """Return each row's code: its key's `meaning`, 0 for any other, or `ABSENT`."""
        table = [ABSENT if key is None else meaning.get(key, 0) for key in self.keys]
        if table == [0, 1] and self.codes.dtype == np.int8:
            return self.codes
        return np.array([*table, ABSENT], dtype=np.int8).take(self.codes)


def _factorize(column: pd.Series) -> tuple[Ints, list[Any]]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        numbers = column.to_numpy()
        ones = numbers == 1
        if 0 < np.count_nonzero(ones) == np.count_nonzero(numbers) < len(ones):  # the usual case
            return ones.view(np.int8), [numbers.dtype.type(0), numbers.dtype.type(1)]
    codes, values = pd.factorize(column)
    return codes, list(values)


def to_status(column: pd.Series, event_value: Any, competing: Any) -> tuple[Ints, str]:
    """Return each row's status code, and a note if several values count as censored."""
    labels = _Labels.of(column, _VITAL)
    rivals = set() if competing is None else labels.chosen("competing", competing, _VITAL)
    if event_value is not None:
        events = labels.chosen("event_value", event_value, _VITAL)
    elif labels.present - rivals <= {0, 1} and 1 not in rivals:
        events = {1}
    else:
        raise ValueError(
            f"It is not clear which value of {labels.name} is the event: it holds "
            f"{labels.tally(labels.present)}. Name it with `event_value`."
        )
    if events & rivals:
        raise ValueError("`event_value` and `competing` name the same value; they must differ.")
    if labels.present and not events & labels.present:
        raise ValueError(
            f"{labels.name} has no events: it holds only {labels.tally(labels.present)}. "
            "Check the column, or name the event with `event_value`."
        )
    censored = labels.present - events - rivals
    note = f"counted as censored: {labels.tally(censored)}" if len(censored) > 1 else ""
    roles = ((censored, CENSORED), (events, EVENT), (rivals, COMPETING))
    return labels.recode({key: code for keys, code in roles for key in keys}), note


def to_classes(column: pd.Series, positive: Any) -> Ints:
    """Return 1 for each row of the positive class, 0 for the other, or `ABSENT`."""
    labels = _Labels.of(column, {})
    if len(labels.present) != 2:
        problem = "only one class" if len(labels.present) < 2 else "more than two classes"
        raise ValueError(
            f"{labels.name} has {problem}: {labels.tally(labels.present) or 'no values'}. "
            "A ROC curve needs rows of exactly two."
        )
    if positive is None and labels.present != {0, 1}:
        raise ValueError(
            f"It is not clear which value of {labels.name} is positive: it holds "
            f"{labels.tally(labels.present)}. Name it with `positive`."
        )
    keys = labels.chosen("positive", 1 if positive is None else positive, {})
    return labels.recode(dict.fromkeys(keys, 1))


def to_groups(column: pd.Series) -> tuple[Ints, list[Hashable]]:
    """Return each row's cohort, and the cohorts: in categorical order, or as first seen."""
    codes, values = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    labels = [tidy(value) if isinstance(value, str) else value for value in values.tolist()]
    groups = list(dict.fromkeys(label for label in labels if folded(label) not in MISSING))
    # Case can be meant (genotypes Aa and aa), so look-alikes are reported and not merged.
    spellings = pd.Series([folded(group).rstrip(".") for group in groups])
    if spellings.duplicated().any():
        alike = [groups[index] for index in np.flatnonzero(spellings.duplicated(keep=False))]
        warn(
            f"{quoted(column.name)} has values that look alike: {listing(map(quoted, alike))}. "
            "They are separate cohorts here; if they are one, spell them the same."
        )
    number = {group: index for index, group in enumerate(groups)}
    return np.array([number.get(label, ABSENT) for label in labels] + [ABSENT])[codes], groups
