"""The result of cross-validating a signature."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.analyses.binary.mean import MeanROC, mean_line, mean_roc
from survroc.analyses.common.measures import join_notes
from survroc.analyses.common.options import check_count, draw_seed, for_each, one_of
from survroc.analyses.common.results import Tabular
from survroc.analyses.roc.score_roc import Curve
from survroc.analyses.signature.folds import CrossValidator, FoldResult, Split, fold_aucs
from survroc.analyses.signature.permutation import compare_with_chance, shuffled_aucs
from survroc.analyses.signature.result import Signature
from survroc.arguments import Colors, Labels, Panels, Seed
from survroc.messages import counted

_CURVES = ["cross-validated", "apparent"]


@dataclass(frozen=True, repr=False, eq=False)
class Validation(Tabular):
    """Apparent and cross-validated performance. `validate_signature` makes it.

    Attributes
    ----------
    signature : Signature or None
        Fitted on all patients (or what `fit` returned); None if no marker survived.
    """

    signature: Signature | None
    _validator: CrossValidator
    _apparent: FoldResult
    _splits: list[Split]
    _folds: list[FoldResult]

    @property
    def folds(self) -> pd.DataFrame:
        """`repeat, fold, horizon, auc, n_markers`; NaN where a fold has no case or no control."""
        horizons, aucs = self._validator.horizons.asked, fold_aucs(self._folds).to_numpy()
        rows = []
        for number, result in enumerate(self._folds):
            repeat, fold = divmod(number, self._validator.n_folds)
            for horizon, auc in zip(horizons, aucs[number], strict=True):
                rows.append((repeat + 1, fold + 1, horizon, auc, len(result.selected)))
        return pd.DataFrame(rows, columns=["repeat", "fold", "horizon", "auc", "n_markers"])

    @property
    def selection(self) -> pd.Series:
        """The share of folds that selected each marker, from the highest."""
        counts = Counter(name for fold in self._folds for name in fold.selected)
        selected = pd.Series(dict(counts.most_common()), name="selected", dtype=float)
        return selected.rename_axis("marker") / len(self._folds)

    @property
    def scores(self) -> pd.Series:
        """Each patient's out-of-fold score, from 0 to 1; NaN for a row that was dropped.

        Each fold's model has a scale of its own, so this is the patient's percentile among those
        held out with them, averaged over the repeats. It gives an honest Kaplan-Meier plot. The
        folds share their training patients, so take the p-value from `permutation_test`, and not
        from that plot's log-rank test.
        """
        cohort, n_folds = self._validator.cohort, self._validator.n_folds
        percentiles = np.full((len(cohort.index), self._validator.n_repeats), np.nan)
        rows = np.arange(len(cohort.index))[cohort.rows]
        for number, (split, fold) in enumerate(zip(self._splits, self._folds, strict=True)):
            ranks = pd.Series(fold.score).rank()
            percentiles[rows[split.test], number // n_folds] = (ranks - 0.5) / ranks.count()
        by_repeat = pd.DataFrame(percentiles, cohort.index.copy(deep=True))
        return by_repeat.mean(axis=1).rename("cv_score")

    def summary(self) -> pd.DataFrame:
        """Return the apparent AUCs beside the mean and SD of the held-out folds' AUCs.

        Returns
        -------
        pandas.DataFrame
            `horizon, apparent_auc, cv_auc, cv_sd, n_folds, method, note`. Report `cv_auc`.
        """
        aucs = fold_aucs(self._folds)
        apparent, note = fold_aucs([self._apparent]).loc[0], ""
        if not self._apparent.has_model:
            apparent[:], note = np.nan, "no marker was selected in the whole cohort"
        return pd.DataFrame(
            {
                "horizon": self._validator.horizons.asked,
                "apparent_auc": apparent,
                "cv_auc": aucs.mean(),
                "cv_sd": aucs.std(),
                "n_folds": aucs.count(),
                "method": self._validator.method.label,
                "note": self._notes(note),
            }
        )

    def permutation_test(
        self, n_permutations: int = 99, *, rng: Seed = 0, n_jobs: int | None = None
    ) -> pd.DataFrame:
        """Test whether `cv_auc` is better than chance (Simon et al. 2011).

        The whole validation is run again on shuffled outcomes, so this takes `n_permutations`
        times as long as it did. Choose the horizon to report beforehand.

        Parameters
        ----------
        n_permutations : int, default 99
            The smallest p-value there can be is 1 / (`n_permutations` + 1).
        rng : int or numpy.random.Generator, default 0
            Seeds the shuffles and their folds.
        n_jobs : int, optional
            Validations to run at once, -1 for all cores. The result does not depend on it.

        Returns
        -------
        pandas.DataFrame
            `horizon, cv_auc, chance_auc, chance_high, p_value, n_permutations, method, note`.
            `chance_auc` and `chance_high` are the mean and the 95% point of the shuffled AUCs.
            The test is one-sided.
        """
        count, validator = check_count("n_permutations", n_permutations, 1), self._validator
        shuffled = shuffled_aucs(validator, count, draw_seed(rng), n_jobs)
        table = compare_with_chance(fold_aucs(self._folds).mean().to_numpy(), shuffled)
        table.insert(0, "horizon", validator.horizons.asked)
        note = ""
        if validator.patients.terms.n_free:
            note = "tests markers and covariates together, not what the markers add"
        return table.assign(method=validator.method.label, note=self._notes(note))

    def mean_roc(self, horizon: float | None = None) -> MeanROC:
        """Return the mean of the held-out curves at one horizon.

        Parameters
        ----------
        horizon : float, optional
            Needed if there are several.

        Returns
        -------
        MeanROC
            The mean curve, with the spread between folds.
        """
        return mean_roc(self._held_out(self._place(horizon)))

    def plot(
        self,
        horizon: float | None = None,
        *,
        ax: "Panels | None" = None,
        folds: bool = False,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> Panels:
        """Draw the apparent curve over the cross-validated mean.

        Parameters
        ----------
        horizon : float, optional
            One horizon. By default each has a panel.
        ax : matplotlib Axes, or an array of them, optional
            Where to draw, one for each panel; by default, a new figure.
        folds : bool, default False
            Draw each held-out fold's curve too.
        title : str, optional
            Shown above the figure.
        colors, labels : list or dict, optional
            For the curves "cross-validated" and "apparent".
        width : float, optional
            Of a new figure, in inches.

        Returns
        -------
        matplotlib Axes, or an array of them
            One for each panel.
        """
        from survroc.plotting.roc import Line, Panel, draw_roc

        horizons = self._validator.horizons
        places = range(len(horizons.asked)) if horizon is None else [self._place(horizon)]
        cv_color, color = for_each("colors", colors, _CURVES, [None, None])
        cv_label, label = for_each("labels", labels, _CURVES, ["Cross-validated", "Apparent"])
        panels = []
        for place in places:
            lines, held_out, curve = [], self._held_out(place), self._apparent.curves[place]
            if len(held_out) > 1:
                lines.append(mean_line(mean_roc(held_out), cv_label, cv_color, folds))
            if lines and curve is not None and self._apparent.has_model:
                lines.append(Line(f"{label} (AUC = {curve.auc:.2f})", curve.fpr, curve.tpr, color))
            name, method = horizons.label(horizons.asked[place]), self._validator.method.title
            panels.append(Panel(lines, name, method, "" if lines else "Not estimable"))
        if len(panels) == 1 and title:
            title = f"{title}, {panels[0].title}"
        return draw_roc(panels, ax, title, width)

    def _place(self, horizon: float | None) -> int:
        asked = self._validator.horizons.asked
        return asked.index(one_of("horizon", horizon, asked))

    def _held_out(self, place: int) -> list[Curve]:
        curves = (fold.curves[place] for fold in self._folds)
        return [curve for curve in curves if curve is not None]

    def _notes(self, first: str) -> list[str]:
        """Return each horizon's note, after one that the table gives for all of them."""
        validator = self._validator
        n_empty = sum(not fold.has_model for fold in self._folds)
        empty = f"{n_empty} of {len(self._folds)} folds selected no marker" if n_empty else ""
        of_horizons = validator.estimable(slice(None)).notes
        return [join_notes(first, empty, note, validator.cohort.note) for note in of_horizons]

    def _caption(self) -> str:
        validator = self._validator
        repeats = counted(validator.n_repeats, "repeat")
        return f"{validator.n_folds}-fold cross-validation, {repeats}: {validator.method.title}"
