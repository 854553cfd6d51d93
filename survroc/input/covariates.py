"""Covariates as the columns of a model: numbers as they are, and levels against a reference.

An `Encoding` holds only names and text, so it can be written to a file and applied to any later
table, whatever that table's own categories are.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from survroc.arguments import Table
from survroc.arrays import Floats, Ints
from survroc.input.columns import as_frame, describe_cell, find_column
from survroc.input.labels import to_groups
from survroc.input.numbers import is_mostly_text, to_numbers
from survroc.input.scores import natural_order, plain_form
from survroc.input.spelling import folded, tidy
from survroc.messages import counted, listing, quoted, warn

_MOST_LEVELS = 100  # text with more distinct values is an id, a date or a note
_TRUTH = {"false": 0.0, "true": 1.0}


@dataclass(frozen=True)
class Term:
    """One covariate. Without `levels` it is a number."""

    name: Hashable
    levels: tuple[str, ...] = ()
    reference: str = ""

    @property
    def columns(self) -> tuple[str, ...]:
        """The level that each of its columns in the model stands for; "" for a number."""
        if not self.levels:
            return ("",)
        return tuple(level for level in self.levels if level != self.reference)

    def read(self, column: pd.Series) -> Floats:
        """Return a column's numbers, or the positions of its levels; NaN where missing."""
        if not self.levels:
            return to_numbers(column, " The model takes this covariate as a number.")
        codes, labels = to_groups(column)
        positions = []
        for code, label in enumerate(labels):
            position = _find_level(label, self.levels)
            if position is None:
                raise ValueError(
                    f"{describe_cell(column, int(np.argmax(codes == code)))}, a level that the "
                    f"model was not fitted on. It knows {listing(map(quoted, self.levels), 20)}. "
                    "Spell the level as one of these, or leave such patients out."
                )
            positions.append(position)
        return _recode(codes, positions)

    def expand(self, values: Floats) -> Floats:
        """Turn what `read` returns into this term's (columns, n) part of the model."""
        if not self.levels:
            return values[None]
        positions = np.array([self.levels.index(level) for level in self.columns])
        return np.where(np.isnan(values), np.nan, values == positions[:, None])


@dataclass(frozen=True)
class Encoding:
    """How a table's covariates become the columns of a model."""

    terms: tuple[Term, ...]

    @classmethod
    def learn(
        cls, terms: Sequence[Term], values: Sequence[Floats], references: Mapping[Hashable, object]
    ) -> tuple["Encoding", Floats]:
        """Fix the encoding on the patients in use; also return their (k, n) covariates.

        `terms` and `values` come from `read_covariate`, less the incomplete rows.
        """
        learnt, parts = [], []
        for term, column in zip(terms, values, strict=True):
            if column.min() == column.max():
                value = term.levels[int(column[0])] if term.levels else column[0]
                raise ValueError(
                    f"{quoted(term.name)} is {quoted(value)} for all "
                    f"{counted(len(column), 'patient')} in use, so it has no effect to estimate. "
                    "Leave it out."
                )
            if term.levels:
                term, column = _without_empty_levels(term, column, term.name in references)
            learnt.append(term)
            parts.append(term.expand(column))
        return cls(tuple(learnt)), np.concatenate(parts)

    @property
    def labels(self) -> list[tuple[Hashable, str]]:
        """The term and the level of each column of the model."""
        return [(term.name, level) for term in self.terms for level in term.columns]

    @property
    def spans(self) -> list[slice]:
        """For each term, its columns of the model."""
        spans, start = [], 0
        for term in self.terms:
            spans.append(slice(start, start + len(term.columns)))
            start += len(term.columns)
        return spans

    def encode(self, table: Table) -> Floats:
        """Return the (k, rows) covariates of a table, NaN where missing."""
        frame = as_frame(table)
        parts = []
        for term in self.terms:
            column = frame.iloc[:, find_column(frame.columns, term.name, "data")]
            parts.append(term.expand(term.read(column)))
        return np.concatenate(parts)


def check_references(
    reference: Mapping[Hashable, object] | None, names: Sequence[Hashable]
) -> dict[Hashable, object]:
    """Return the user's reference levels, by the covariates' own names."""
    if reference is None:
        return {}
    if not isinstance(reference, Mapping):
        raise ValueError(
            f"`reference={reference!r}` must name the covariate too, as in {{'stage': 'I'}}."
        )
    by_spelling = {folded(name): name for name in names}
    references = {}
    for name, level in reference.items():
        if name not in names and folded(name) not in by_spelling:
            raise ValueError(
                f"`reference` names {quoted(name)}, which is not among the covariates: "
                f"{listing(map(quoted, names), 20)}."
            )
        references[name if name in names else by_spelling[folded(name)]] = level
    return references


def read_covariate(column: pd.Series, reference: object = None) -> tuple[Term, Floats]:
    """Decide what kind of term a column is, and return it with what its `read` would give.

    Text, categories and booleans have levels, and so do numbers that are given a `reference`.
    Without one, the reference is the first level: in a categorical's order, or else sorted.
    """
    if reference is None and _holds_numbers(column):
        advice = " If the values are categories, name one of them in `reference`."
        return Term(column.name), to_numbers(column, advice)
    codes, labels = to_groups(column)
    if len(labels) > _MOST_LEVELS:
        raise ValueError(
            f"{quoted(column.name)} has {len(labels):,} different values, such as "
            f"{listing(map(quoted, labels[:3]))}: too many to be the levels of a category. Leave "
            "it out, group its values, or give it as numbers, without a `reference`."
        )
    texts = [level_text(label) for label in labels]
    levels = list(dict.fromkeys(texts))
    if isinstance(column.dtype, pd.CategoricalDtype):
        # With the categories that nobody has, so that they can be reported.
        _, categories = to_groups(pd.Series(column.dtype.categories, name=column.name))
        levels = list(dict.fromkeys(map(level_text, categories)))
    else:
        levels.sort(key=lambda level: (natural_order(_meaning(level)), level))
    position = 0 if reference is None else _find_level(reference, levels)
    if position is None:
        raise ValueError(
            f"`reference` gives {quoted(reference)} for {quoted(column.name)}, whose levels are "
            f"{listing(map(quoted, levels), 20)}. Give one of these."
        )
    term = Term(column.name, tuple(levels), levels[position] if levels else "")
    return term, _recode(codes, [levels.index(text) for text in texts])


def _holds_numbers(column: pd.Series) -> bool:
    """Whether a column is numbers, perhaps stored as text, perhaps with a stray word to report."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind == "b":
        return False
    if column.dtype.kind == "O" and pd.api.types.infer_dtype(column) == "boolean":
        return False  # True and False with missing values
    return not is_mostly_text(column)


def _without_empty_levels(term: Term, values: Floats, was_chosen: bool) -> tuple[Term, Floats]:
    codes = values.astype(int)
    present = np.bincount(codes, minlength=len(term.levels)) > 0
    if present.all():
        return term, values
    levels = tuple(level for level, has in zip(term.levels, present, strict=True) if has)
    if was_chosen and term.reference not in levels:
        raise ValueError(
            f"No patient in use has the level {quoted(term.reference)} of {quoted(term.name)}, so "
            f"it cannot be the `reference`. Choose from {listing(map(quoted, levels), 20)}."
        )
    reference = term.reference if term.reference in levels else levels[0]
    empty = [quoted(level) for level in term.levels if level not in levels]
    warn(
        f"No patient in use has {listing(empty)} for {quoted(term.name)}, so the model leaves "
        f"that out. The reference is {quoted(reference)}."
    )
    return replace(term, levels=levels, reference=reference), (present.cumsum() - 1.0)[codes]


def _recode(codes: Ints, positions: list[int]) -> Floats:
    """Replace each code by its position, and the code -1 of a missing value by NaN."""
    return np.array([*positions, np.nan])[codes]


def level_text(value: object) -> str:
    """Spell a level so that 2 and 2.0, which a missing value makes of it, are one."""
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return tidy(str(value))


def _meaning(text: str) -> float | str:
    """Return what a level means after a trip through a file: "TRUE", "1" and "1.0" are one."""
    form = plain_form(text)
    return _TRUTH.get(form, form) if isinstance(form, str) else form


def _find_level(value: object, levels: Sequence[str]) -> int | None:
    """Return the position of the level spelt so, or else of the only one that means the same."""
    text = level_text(value)
    if text in levels:
        return levels.index(text)
    alike = [at for at, level in enumerate(levels) if _meaning(level) == _meaning(text)]
    return alike[0] if len(alike) == 1 else None
