"""Columns of labels: event codes, binary classes and cohorts."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from survroc.arguments import Values
from survroc.arrays import CENSORED, COMPETING, EVENT, Ints
from survroc.input.columns import each_of
from survroc.input.numbers import read_number
from survroc.input.spelling import MISSING, folded, tidy
from survroc.messages import listing, quoted, warn

ABSENT = -1  # the code of a missing label

Key = float | str  # what the spellings of one label share

_TRUTH = {"true": 1.0, "false": 0.0}
_SYNONYMS = {"deceased": "dead", "死亡": "dead", "living": "alive", "存活": "alive"}
_VITAL = {"dead": 1.0, "alive": 0.0}
# Under such a name 1 can mean either: CNSR is 1 for censored, and some files' Censor is 1 for dead.
_DOUBTFUL_NAME = re.compile(
    r"censor|(?<![a-z])cens(?![a-z])|cnsr|alive|living|survived|survivor|^survival$|free$"
    r"|^not?[ _.-]|删失|截尾|存活"
)
_WORD_FOR_NO_EVENT = re.compile(r"^(alive|living|censor|surviv|(no|not|none|without)\b)|free$")
_WORD_FOR_EVENT = re.compile(r"^(dead|death|died|yes|event|fail|relapse|recur|progress)")


@dataclass(frozen=True)
class _Label:
    """A value as a number, a word or both: 1, "1.0" and TRUE; "Dead"; "1:DECEASED"."""

    number: float | None
    word: str | None

    def names(self, other: "_Label") -> bool:
        """Whether the two share a part, and no part differs."""
        parts = [(self.number, other.number), (self.word, other.word)]
        shared = [ours == theirs for ours, theirs in parts if None not in (ours, theirs)]
        return bool(shared) and all(shared)


@lru_cache(maxsize=256)
def _read_label(spelling: str) -> _Label | None:
    text = folded(spelling)
    if text in MISSING:
        return None
    if coded := re.fullmatch(r"([0-9]+) ?: ?([^\W\d].*)", text):
        if coded[2] in MISSING:  # "9:Unknown"
            return None
        return _Label(float(coded[1]), _SYNONYMS.get(coded[2], coded[2]))
    number = _TRUTH.get(text, read_number(text.replace(",", "."), "."))
    if number is None or np.isnan(number):
        return _Label(None, _SYNONYMS.get(text, text))
    return _Label(number, None)


def _key(label: _Label, coded: set[_Label], meanings: Mapping[str, float]) -> Key:
    """Return a label's number, unless it has none or the column gives that number two words."""
    if label.number is None:
        assert label.word is not None
        for other in coded:
            if other.word == label.word:
                return _key(other, coded, meanings)
        return meanings.get(label.word, label.word)
    if label.word is not None and sum(other.number == label.number for other in coded) > 1:
        return f"{label.number:g}:{label.word}"
    return label.number


@dataclass(frozen=True)
class _Labels:
    """A column's distinct values."""

    name: str
    codes: Ints  # into the lists
    values: list[object]
    labels: list[_Label | None]  # None where the value spells a missing one

    @classmethod
    def of(cls, column: pd.Series) -> "_Labels":
        codes, values = _factorize(column)
        return cls(quoted(column.name), codes, values, [_read_label(str(one)) for one in values])

    def keyed(self, meanings: Mapping[str, float]) -> "_Keys":
        """Decide which values are the same. `meanings` gives the numbers that words stand for."""
        coded = {one for one in self.labels if one and None not in (one.number, one.word)}
        keys = [None if one is None else _key(one, coded, meanings) for one in self.labels]
        return _Keys(self, keys, meanings, {key for key in keys if key is not None})


@dataclass(frozen=True)
class _Keys:
    """A column's distinct values, each with what it means."""

    column: _Labels
    keys: list[Key | None]
    meanings: Mapping[str, float]
    present: set[Key]

    def tally(self, keys: set[Key]) -> str:
        """List these values, each with its count."""
        values = self.column.values
        counts = np.bincount(self.column.codes + 1, minlength=len(values) + 1)[1:]
        rows = zip(values, self.keys, counts, strict=True)
        pairs = sorted((quoted(value), count) for value, key, count in rows if key in keys)
        return listing(f"{value} (n = {count:,})" for value, count in pairs)

    def chosen(self, argument: str, wanted: Values) -> set[Key]:
        """Return the keys of the one or several values that an argument names."""
        chosen: set[Key] = set()
        for value in each_of(wanted):
            label = _read_label(str(value))
            found = set() if label is None else self._named_by(label)
            if not found:
                raise ValueError(
                    f"`{argument}={quoted(value)}` does not occur in {self.column.name}, which "
                    f"holds {self.tally(self.present)}. Give one of these."
                )
            chosen |= found
        return chosen

    def recode(self, code_of: Mapping[Key, int]) -> Ints:
        """Return each row's code: its key's, 0 for any other key, or `ABSENT`."""
        codes = self.column.codes
        table = [ABSENT if key is None else code_of.get(key, 0) for key in self.keys]
        if table == [0, 1] and codes.dtype == np.int8:
            return codes
        return np.array([*table, ABSENT], dtype=np.int8).take(codes)

    def _named_by(self, wanted: _Label) -> set[Key]:
        pairs = zip(self.column.labels, self.keys, strict=True)
        known = [(label, key) for label, key in pairs if label is not None and key is not None]
        named = {key for label, key in known if wanted.names(label)}
        if named or None not in (wanted.number, wanted.word):
            return named
        return {_key(wanted, set(), self.meanings)} & self.present  # 1 for "Dead", or the reverse


def _factorize(column: pd.Series) -> tuple[Ints, list[object]]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        numbers = column.to_numpy()
        ones = numbers == 1
        if 0 < np.count_nonzero(ones) == np.count_nonzero(numbers) < len(ones):  # the usual case
            return ones.view(np.int8), [numbers.dtype.type(0), numbers.dtype.type(1)]
    codes, values = pd.factorize(column)
    return codes, list(values)


def to_status(
    column: pd.Series, event_value: Values | None, competing: Values | None
) -> tuple[Ints, str]:
    """Return each row's status code, and a note if several values count as censored."""
    labels = _Labels.of(column)
    doubt = _doubt_that_1_is_the_event(column.name, labels)
    keys = labels.keyed({} if doubt else _VITAL)
    rivals = set() if competing is None else keys.chosen("competing", competing)
    if event_value is not None:
        events = keys.chosen("event_value", event_value)
    elif keys.present - rivals <= {0, 1} and 1 not in rivals and not doubt:
        events = {1}
    else:
        raise _unclear_event(keys, rivals, doubt)
    if events & rivals:
        raise ValueError("`event_value` and `competing` name the same value; they must differ.")
    if keys.present and not events & keys.present:
        raise ValueError(
            f"{labels.name} has no events: it holds only {keys.tally(keys.present)}. "
            "Check the column, or name the event with `event_value`."
        )
    censored = keys.present - events - rivals
    note = f"counted as censored: {keys.tally(censored)}" if len(censored) > 1 else ""
    roles = ((censored, CENSORED), (events, EVENT), (rivals, COMPETING))
    return keys.recode({key: code for members, code in roles for key in members}), note


def _doubt_that_1_is_the_event(name: Hashable, column: _Labels) -> str:
    """Return why the column's 0 and 1 may be the other way round, if they may."""
    numbered = [label for label in column.labels if label and label.number in (0, 1)]
    for label in numbered:
        word = label.word or ""
        is_no_event = bool(_WORD_FOR_NO_EVENT.search(word))
        is_event = bool(_WORD_FOR_EVENT.search(word)) and not is_no_event
        if (label.number == 1 and is_no_event) or (label.number == 0 and is_event):
            return "Its words do not say that 1 is the event."
    says_nothing = numbered and all(label.word in (None, "yes", "no") for label in numbered)
    if says_nothing and _DOUBTFUL_NAME.search(folded(name)):
        return "Under such a name, some files use 1 for the event and others for its absence."
    return ""


def _unclear_event(keys: _Keys, rivals: set[Key], doubt: str) -> ValueError:
    sentences = [
        f"It is not clear which value of {keys.column.name} is the event: it holds "
        f"{keys.tally(keys.present)}.",
        "Name it with `event_value`.",
        doubt,
    ]
    if len(keys.present - rivals) > 2:
        sentences.append(
            "If another value is a competing event, such as death from another cause, name it "
            "with `competing` where the analysis takes that: all other values count as censored."
        )
    return ValueError(" ".join(filter(None, sentences)))


def to_classes(column: pd.Series, positive: Values | None) -> Ints:
    """Return 1 for each row of the positive class, 0 for the other, or `ABSENT`."""
    labels = _Labels.of(column)
    keys = labels.keyed({})
    if len(keys.present) != 2:
        problem = "only one class" if len(keys.present) < 2 else "more than two classes"
        raise ValueError(
            f"{labels.name} has {problem}: {keys.tally(keys.present) or 'no values'}. "
            "A ROC curve needs rows of exactly two."
        )
    if positive is None and keys.present != {0, 1}:
        raise ValueError(
            f"It is not clear which value of {labels.name} is positive: it holds "
            f"{keys.tally(keys.present)}. Name it with `positive`."
        )
    positives = keys.chosen("positive", 1 if positive is None else positive)
    if len(positives) != 1:
        raise ValueError(f"`positive` must name one of {keys.tally(keys.present)}.")
    return keys.recode(dict.fromkeys(positives, 1))


def to_groups(column: pd.Series) -> tuple[Ints, list[Hashable]]:
    """Return each row's cohort, and the cohorts: in categorical order, or as first seen."""
    codes, values = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    labels = [tidy(value) if isinstance(value, str) else value for value in values.tolist()]
    groups = list(dict.fromkeys(label for label in labels if folded(label) not in MISSING))
    # Case can be meant (genotypes Aa and aa), so look-alikes are reported and not merged.
    spellings = [folded(group).rstrip(".") for group in groups]
    if len(set(spellings)) < len(groups):
        alike = pd.Index(groups)[pd.Index(spellings).duplicated(keep=False)]
        warn(
            f"{quoted(column.name)} has values that look alike: {listing(map(quoted, alike))}. "
            "They are kept apart here; if they are one, spell them the same."
        )
    code_of = {group: code for code, group in enumerate(groups)}
    new_codes = [code_of.get(label, ABSENT) for label in labels]
    return np.array([*new_codes, ABSENT])[codes], groups
