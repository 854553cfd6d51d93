"""A signature's arithmetic: from a table's columns to each patient's risk score."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from survroc.analyses.signature.preparation import Preparation, refuse_negative
from survroc.arrays import Bools, Floats
from survroc.estimators.cox.model import weighted_sum
from survroc.input.covariates import Encoding, Term
from survroc.input.markers import marker_matrix, select_columns
from survroc.input.numbers import is_number
from survroc.messages import listing, quoted, warn

Categories = Mapping[Hashable, Sequence[object]]


@dataclass(frozen=True)
class Terms:
    """What a signature weighs: first the columns of its covariates, then its markers."""

    markers: pd.Index
    levels: dict[Hashable, tuple[str, ...]] = field(default_factory=dict)  # they count 1, 2, 3, ...
    covariates: Encoding = field(default_factory=lambda: Encoding(()))

    @property
    def n_free(self) -> int:
        """How many columns the covariates have. They are free of the penalty."""
        return len(self.covariates.labels)

    @property
    def is_level(self) -> Bools:
        """Whether each term is the 0 or 1 of a covariate's level."""
        of_covariates = [bool(level) for _, level in self.covariates.labels]
        return np.array(of_covariates + [False] * len(self.markers))

    @cached_property
    def names(self) -> pd.Index:
        """A name for each term; for a covariate's level, as in "stage = II"."""
        if not self.n_free:
            return self.markers.rename("marker")
        of_covariates = [
            f"{name} = {level}" if level else name for name, level in self.covariates.labels
        ]
        return pd.Index([*of_covariates, *self.markers], name="marker")

    def with_markers(self, markers: pd.Index) -> "Terms":
        """Return the covariates and some of the markers."""
        levels = {name: levels for name, levels in self.levels.items() if name in markers}
        return Terms(markers, levels, self.covariates)


@dataclass(frozen=True)
class Scoring:
    """Everything that a score depends on. A signature's file holds exactly this."""

    terms: Terms
    preparation: Preparation
    coefficients: Floats
    # A file of the first format does not say which markers were categories. It then counts those
    # of each new table, as it did when it was written.
    counts_any_categories: bool = False

    def with_categories(self, categories: Categories | None) -> "Scoring":
        """Return the scoring with the user's levels, from low to high, for some markers."""
        if categories is None:
            return self
        example = "as in {'stage': ['I', 'II', 'III']}"
        if not isinstance(categories, Mapping):
            raise ValueError(f"`categories` must give the levels of each such marker, {example}.")
        levels = dict(self.terms.levels)
        for name, given in categories.items():
            if name not in self.terms.markers:
                raise ValueError(
                    f"`categories` names {quoted(name)}, which is not among the markers: "
                    f"{listing(map(quoted, self.terms.markers))}."
                )
            texts = tuple(map(str, given)) if np.ndim(np.array(given, dtype=object)) == 1 else ()
            if len(set(texts)) < max(len(texts), 2):
                raise ValueError(f"`categories` must list each level once and in order, {example}.")
            was_fitted = not np.isnan(self.preparation.sd).all()
            if levels.get(name, () if was_fitted else texts) != texts:
                raise ValueError(
                    f"The file says how {quoted(name)} is read, so leave it out of `categories`."
                )
            levels[name] = texts
        terms = replace(self.terms, levels=levels)
        return replace(self, terms=terms, counts_any_categories=False)

    def read(self, table: pd.DataFrame) -> Floats:
        """Return the (terms, rows) values of a table, not yet prepared; NaN where missing."""
        values = self._read_markers(table)
        if self.terms.n_free:
            values = np.vstack([self.terms.covariates.encode(table), values])
        refuse_negative(values, self.preparation.is_logged, self.terms.names)
        return values

    def score(self, values: Floats) -> Floats:
        """Return each subject's score from (terms, subjects) values that are not yet prepared."""
        return weighted_sum(self.coefficients, self.preparation.apply(values))

    def formula(self) -> str:
        """Return the score as text, to four significant digits."""
        is_level = self.terms.is_level
        text = ""
        for term, (name, weight) in enumerate(
            zip(self.terms.names, self.coefficients, strict=True)
        ):
            value = self.preparation.describe(term, str(name))
            if is_level[term]:
                value = f"[{value}]"
            if text:
                text += f" {'-' if weight < 0 else '+'} {abs(weight):.4g} * {value}"
            else:
                text = f"{weight:.4g} * {value}"
        legend = [f"{name} is {_numbering(levels)}" for name, levels in self.terms.levels.items()]
        if is_level.any():
            legend.append("[...] is 1 if true and 0 if not")
        return f"risk score = {text}" + (f", where {'; '.join(legend)}" if legend else "")

    def _read_markers(self, table: pd.DataFrame) -> Floats:
        markers = self.terms.markers.tolist()
        columns = select_columns(
            table, [name if name in table.columns else str(name) for name in markers]
        )
        kinds = zip(markers, columns.dtypes.to_numpy(), strict=True)
        is_plain = np.array(
            [kind.kind != "O" and name not in self.terms.levels for name, kind in kinds], dtype=bool
        )
        if is_plain.all():
            return marker_matrix(columns)
        values = np.empty(columns.shape[::-1])
        values[is_plain] = marker_matrix(columns.iloc[:, is_plain])
        for at in map(int, np.flatnonzero(~is_plain)):
            values[at] = self._read_marker(markers[at], columns.iloc[:, at])
        return values

    def _read_marker(self, name: Hashable, column: pd.Series) -> Floats:
        """Read a marker that has levels, or that comes as text or as categories."""
        if name in self.terms.levels:
            return Term(name, self.terms.levels[name]).read(column) + 1
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = column.dtype.categories.tolist()
            remedy = f"`categories={{{name!r}: [...]}}`, with the training cohort's levels in order"
            if self.counts_any_categories and column.dtype.ordered:
                warn(
                    f"The signature's file does not hold the categories of {quoted(name)}, so they "
                    f"are counted as in this table: {_numbering(levels)}. That is right only if "
                    f"the training cohort had the same. To settle it, load the file with {remedy}, "
                    "and save it again."
                )
                return marker_matrix(column.to_frame())[0]
            if not any(is_number(str(level)) for level in levels):
                raise ValueError(
                    f"{quoted(name)} has categories, but the signature takes it as a number. Give "
                    "the numbers that it was fitted on; or, if it counts the levels 1, 2, 3, ..., "
                    f"make it with {remedy}."
                )
            column = column.astype(object)
        return marker_matrix(column.to_frame())[0]


def _numbering(levels: Sequence[object]) -> str:
    return ", ".join(f"{number} for {level}" for number, level in enumerate(levels, 1))
