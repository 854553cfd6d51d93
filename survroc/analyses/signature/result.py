"""A signature: a weighted sum of markers."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.results import Tabular
from survroc.arguments import FilePath
from survroc.arrays import Floats
from survroc.estimators.cox.lasso import LassoPath
from survroc.input.columns import as_frame, line_up
from survroc.input.files.table import read_table
from survroc.input.markers import marker_matrix, select_columns
from survroc.input.numbers import to_numbers
from survroc.messages import counted, warn
from survroc.output.files import save_table
from survroc.output.text import unguard


def weighted_sum(coefficients: Floats, values: Floats) -> Floats:
    """Return each subject's score from (markers, subjects) values."""
    # Term by term, so that a patient's score, and so their side of the cutoff, is the same to
    # the last digit in any table.
    return sum(
        (weight * row for weight, row in zip(coefficients, values, strict=True)),
        np.zeros(values.shape[1]),
    )


@dataclass(frozen=True)
class Lasso:
    """The lasso step of a fit."""

    markers: pd.Index
    path: LassoPath
    chosen: int


@dataclass(frozen=True, repr=False, eq=False)
class Signature(Tabular):
    """Markers and their coefficients. `fit_signature`, `from_coefficients` and `load` make it.

    Attributes
    ----------
    coefficients : pandas.Series
        Log hazard ratios for one unit of each marker.
    cutoff : float or None
        The median score of the training patients.
    steps : dict
        How many markers were given, and were left after each step.
    screen : pandas.DataFrame or None
        The table of `screen_cox`.
    """

    coefficients: pd.Series
    cutoff: float | None
    steps: dict[str, int]
    screen: pd.DataFrame | None = None
    _lasso: Lasso | None = None
    _wald: dict[str, Floats] | None = None  # of an unpenalised fit

    @classmethod
    def from_coefficients(
        cls, mapping: Mapping[Hashable, float] | pd.Series, cutoff: float | None = None
    ) -> "Signature":
        """Return a published signature, from its markers' names and coefficients."""
        given = pd.Series(mapping, name="coefficient", dtype=object)
        values = to_numbers(given)
        if not len(values) or np.isnan(values).any() or not given.index.is_unique:
            raise ValueError(
                "A signature needs one coefficient for each marker, and each marker once."
            )
        coefficients = pd.Series(values, given.index.rename("marker"), name="coefficient")
        return cls(coefficients, None if cutoff is None else float(cutoff), {})

    @classmethod
    def load(cls, path: FilePath) -> "Signature":
        """Read a table with the columns `marker`, `coefficient` and, optionally, `cutoff`."""
        table = read_table(path, text=True)
        wanted = ["marker", "coefficient"] + ["cutoff"] * ("cutoff" in table.columns.str.lower())
        columns = line_up(table, {name: ("path", name) for name in wanted})
        cutoffs = (
            pd.Series(to_numbers(columns["cutoff"]) if "cutoff" in columns else [])
            .dropna()
            .unique()
        )
        if len(cutoffs) > 1 or columns["marker"].hasnans:
            raise ValueError(
                f"{path} must name a marker in every row, and hold at most one cutoff."
            )
        coefficients = columns["coefficient"].set_axis(columns["marker"].map(unguard))
        return cls.from_coefficients(coefficients, cutoffs[0] if len(cutoffs) else None)

    def save(self, path: FilePath) -> None:
        """Write the CSV file that `load` reads, with every digit."""
        save_table(self.coefficients.to_frame().assign(cutoff=self.cutoff), path)

    @property
    def formula(self) -> str:
        """The score as text for a paper, to four significant digits."""
        terms = (
            f"{'-' if weight < 0 else '+'} {abs(weight):.4g} * {name}"
            for name, weight in self.coefficients.items()
        )
        text = " ".join(terms)
        return "risk score = " + (text[2:] if text[0] == "+" else "-" + text[2:])

    @property
    def penalty(self) -> float | None:
        """The lasso's chosen penalty, which glmnet calls lambda."""
        return (
            None if self._lasso is None else float(self._lasso.path.penalties[self._lasso.chosen])
        )

    def summary(self) -> pd.DataFrame:
        """Return the coefficients and hazard ratios; after an unpenalised fit, with 95% limits."""
        table = self.coefficients.reset_index()
        with np.errstate(over="ignore"):
            return table.assign(**(self._wald or {"hazard_ratio": np.exp(table["coefficient"])}))

    def predict(self, data: Any) -> pd.Series:
        """Return each row's risk score: the sum of coefficient times marker, not centred.

        A marker that the table lacks raises. A missing value gives NaN, with a warning.
        """
        table = as_frame(data)
        names = [name if name in table.columns else str(name) for name in self.coefficients.index]
        score = weighted_sum(
            self.coefficients.to_numpy(), marker_matrix(select_columns(table, names))
        )
        if missing := int(np.isnan(score).sum()):
            warn(
                f"A marker is missing in {counted(missing, 'row')}, so the risk score is NaN there."
            )
        return pd.Series(score, table.index, name="risk_score")

    def plot_path(
        self, *, ax: Any = None, title: str | None = None, width: float | None = None
    ) -> Any:
        """Draw the lasso's coefficients against its penalty."""
        from survroc.plotting.signature import draw_path

        lasso = self._require_lasso()
        names = [str(name) for name in lasso.markers]
        return draw_path(
            lasso.path.penalties, lasso.path.coefficients, names, lasso.chosen, ax, title, width
        )

    def plot_cv(
        self, *, ax: Any = None, title: str | None = None, width: float | None = None
    ) -> Any:
        """Draw the cross-validated deviance that chose the lasso's penalty."""
        from survroc.plotting.signature import draw_deviance

        path = self._require_lasso().path
        marks = {rule: path.choose(rule) for rule in ("min", "1se")}
        sizes = np.count_nonzero(path.coefficients, axis=1)
        return draw_deviance(
            path.penalties, path.deviance, path.deviance_se, marks, sizes, ax, title, width
        )

    def plot_hazard_ratios(
        self,
        *,
        univariate: bool = False,
        ax: Any = None,
        title: str | None = None,
        width: float | None = None,
    ) -> Any:
        """Draw the signature's hazard ratios, or with `univariate` each marker's from the screen.

        Lasso coefficients have no valid intervals, so they are drawn without.
        """
        from survroc.plotting.signature import draw_forest

        table = self.summary()
        if univariate:
            if self.screen is None:
                raise ValueError("This signature has no screen. Fit it with a `screen_p`.")
            table = self.screen[self.screen["marker"].isin(table["marker"])]
        label = ("Univariate HR" if univariate else "Hazard ratio") + " (95% CI)" * ("low" in table)
        ratio, low, high = table.reindex(columns=["hazard_ratio", "low", "high"]).to_numpy().T
        return draw_forest(
            [str(name) for name in table["marker"]], ratio, low, high, label, ax, title, width
        )

    def _require_lasso(self) -> Lasso:
        if self._lasso is None:
            raise ValueError("This signature has no lasso path. Fit it with `lasso='min'`.")
        return self._lasso

    def _caption(self) -> str:
        steps = ", ".join(f"{step} {count:,}" for step, count in self.steps.items())
        cutoff = "" if self.cutoff is None else f"; cutoff {self.cutoff:.4g}"
        return (
            f"Signature of {counted(len(self.coefficients), 'marker')}"
            + f" ({steps})" * bool(steps)
            + cutoff
        )
