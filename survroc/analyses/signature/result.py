"""A signature: a weighted sum of markers."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from survroc.analyses.signature.figures import SignatureFigures
from survroc.analyses.signature.scale import warn_if_rescaled
from survroc.analyses.signature.scoring import Categories, Scoring
from survroc.analyses.signature.steps import FitRecord
from survroc.analyses.signature.storage import from_table, plain_scoring, to_table
from survroc.arguments import FilePath, Table
from survroc.arrays import Floats
from survroc.inference.wald import hazard_ratios
from survroc.input.columns import as_patients
from survroc.input.files.table import read_table
from survroc.messages import counted, warn
from survroc.output.tables import save_table
from survroc.output.text import as_html, as_text

_MOST_SHOWN = 60  # rows; a ridge signature can have thousands


@dataclass(frozen=True, repr=False, eq=False)
class Signature(SignatureFigures):
    """Markers and their coefficients. `fit_signature`, `from_coefficients` and `load` make it.

    It remembers whatever the fit did to a marker: its categories, its logarithm, its caps and its
    standardising. They apply in `predict`, and show in `formula` and in the file.

    Attributes
    ----------
    cutoff : float or None
        The median score of the training patients.
    """

    _scoring: Scoring
    cutoff: float | None
    _record: FitRecord

    @classmethod
    def from_coefficients(
        cls,
        mapping: Mapping[Hashable, float] | pd.Series,
        cutoff: float | None = None,
        *,
        categories: Categories | None = None,
    ) -> "Signature":
        """Return a published signature.

        Parameters
        ----------
        mapping : dict or Series
            Each marker's name and its coefficient.
        cutoff : float, optional
            The score above which a patient is at high risk.
        categories : dict, optional
            The levels of each marker that counts 1, 2, 3, ...: ``{"stage": ["I", "II", "III"]}``.

        Returns
        -------
        Signature
            It weighs the markers as they come.
        """
        if cutoff is not None and not (isinstance(cutoff, Real) and np.isfinite(float(cutoff))):
            raise ValueError(f"`cutoff={cutoff!r}` must be a number, or None.")
        scoring = plain_scoring(mapping).with_categories(categories)
        return cls(scoring, None if cutoff is None else float(cutoff), FitRecord({}))

    @classmethod
    def load(cls, path: FilePath, *, categories: Categories | None = None) -> "Signature":
        """Read what `save` wrote, or any table with the columns `marker` and `coefficient`.

        Parameters
        ----------
        path : str or path
            The file. A column `cutoff` is read too.
        categories : dict, optional
            For a file that does not hold them, the training cohort's levels of each ordered
            category, from low to high: ``{"stage": ["I", "II", "III"]}``.

        Returns
        -------
        Signature
            It gives the same scores to the last digit, but lacks the fit's path and intervals.
        """
        scoring, cutoff = from_table(read_table(path, text=True), path)
        return cls(scoring.with_categories(categories), cutoff, FitRecord({}))

    def save(self, path: FilePath) -> None:
        """Write the table that `load` reads, with every digit.

        Parameters
        ----------
        path : str or path
            The file, such as "signature.csv". If saving fails, an existing one stays as it was.
        """
        save_table(to_table(self._scoring, self.cutoff), path)

    @property
    def coefficients(self) -> pd.Series:
        """Log hazard ratios for one unit of each term of `formula`: covariates, then markers."""
        names = self._scoring.terms.names.copy(deep=True)
        return pd.Series(self._scoring.coefficients, names, name="coefficient")

    @property
    def markers(self) -> list[Hashable]:
        """The markers' names, without the `unpenalized` covariates."""
        return self._scoring.terms.markers.tolist()

    @property
    def formula(self) -> str:
        """The score as text for a paper, to four significant digits."""
        return self._scoring.formula()

    @property
    def penalty(self) -> float | None:
        """The penalty of the lasso or of ridge, which glmnet calls lambda."""
        step = self._record.penalty
        return None if step is None else float(step.path.penalties[step.chosen])

    @property
    def steps(self) -> dict[str, int]:
        """How many markers were given, and were left after each step."""
        return self._record.counts

    @property
    def screen(self) -> pd.DataFrame | None:
        """The table of `screen_cox`, for the markers as transformed and capped."""
        return self._record.screen

    def summary(self, *, per_sd: bool = False) -> pd.DataFrame:
        """Return the coefficients and hazard ratios.

        Parameters
        ----------
        per_sd : bool, default False
            Give both for one standard deviation of the training patients, and not for one unit,
            so that markers can be compared. A covariate's level stays against its reference.

        Returns
        -------
        pandas.DataFrame
            `marker, coefficient, hazard_ratio`; after an unpenalised fit, the 95% limits `low,
            high` and `p_value`; with `per_sd`, the `sd`.
        """
        units = self._units(per_sd)
        table = self.coefficients.reset_index()
        table["coefficient"] *= units
        coefficients = table["coefficient"].to_numpy()
        if self._record.se is None:
            with np.errstate(over="ignore"):  # for one unit of a marker that never gets near 1
                table["hazard_ratio"] = np.exp(coefficients)
        else:
            table = table.assign(**hazard_ratios(coefficients, self._record.se * units, 0.95))
        if per_sd:
            table["sd"] = np.where(self._scoring.terms.is_level, np.nan, units)
        return table

    def predict(self, data: Table) -> pd.Series:
        """Return each row's risk score: the value of `formula`, not centred.

        It warns if the markers are plainly on another scale than the training cohort's.

        Parameters
        ----------
        data : DataFrame, or a dict or Series for one patient
            One row for each patient, with the markers as they were given to the fit. A marker that
            it lacks raises, and so does a level that the fit never saw.

        Returns
        -------
        pandas.Series
            The scores, with the table's index. A missing value gives NaN, with a warning.
        """
        table, scoring = as_patients(data), self._scoring
        values = scoring.read(table)
        warn_if_rescaled(values, scoring.preparation, scoring.terms.names)
        score = scoring.score(values)
        if missing := int(np.isnan(score).sum()):
            warn(
                f"A marker is missing in {counted(missing, 'row')}, so the risk score is NaN there."
            )
        return pd.Series(score, table.index, name="risk_score")

    def _units(self, per_sd: bool) -> Floats:
        """Return the change in each term that its hazard ratio is for."""
        scoring = self._scoring
        if not per_sd:
            return np.ones(len(scoring.coefficients))
        units = np.where(scoring.terms.is_level, 1, scoring.preparation.prepared_sd)
        if np.isnan(units).any():
            raise ValueError(
                "`per_sd` needs the training patients' standard deviations, which this signature "
                "does not hold. One from fit_signature does."
            )
        return units

    def _hazard_ratios(self, univariate: bool, per_sd: bool) -> pd.DataFrame:
        if not univariate:
            return self.summary(per_sd=per_sd)
        if self._record.screen is None:
            raise ValueError("This signature has no screen. Fit it with a `screen_p`.")
        terms = self._scoring.terms
        screen = self._record.screen.set_index("marker").loc[terms.markers]
        units = self._units(per_sd)[terms.n_free :]
        coefficient, se = (screen[name].to_numpy() * units for name in ("coefficient", "se"))
        return pd.DataFrame({"marker": terms.markers, **hazard_ratios(coefficient, se, 0.95)})

    def _caption(self) -> str:
        terms = self._scoring.terms
        caption = f"Signature of {counted(len(terms.markers), 'marker')}"
        if counts := self._record.counts:
            caption += f" ({', '.join(f'{step} {count:,}' for step, count in counts.items())})"
        if terms.n_free:
            caption += f" and {counted(len(terms.covariates.terms), 'covariate')}"
        if self.cutoff is not None:
            caption += f"; cutoff {self.cutoff:.4g}"
        if changes := self._scoring.preparation.changes():
            caption += f"; {changes} (see .formula)"
        is_tiny = self._scoring.preparation.prepared_sd < 0.1
        if (is_tiny & (np.abs(self._scoring.coefficients) > np.log(100))).any():
            caption += ". One unit is huge for some markers: see .summary(per_sd=True)"
        if len(terms.names) > _MOST_SHOWN:
            caption += f". These are the first {_MOST_SHOWN} rows of .summary()"
        return caption

    def __repr__(self) -> str:
        return f"{self._caption()}\n{as_text(self.summary()[:_MOST_SHOWN]).rstrip()}"

    def _repr_html_(self) -> str:
        return as_html(self.summary()[:_MOST_SHOWN], self._caption())
