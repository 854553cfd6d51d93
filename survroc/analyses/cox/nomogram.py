"""A Cox model as points, and as the axes of a nomogram."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from survroc.analyses.common.options import for_each
from survroc.analyses.cox.fitted import NamedCox, Patients
from survroc.arguments import Colors, Labels, Times
from survroc.arrays import Floats
from survroc.messages import counted, listing, quoted, warn

if TYPE_CHECKING:
    from survroc.plotting.nomogram import LevelAxis, Nomogram, NumberAxis, SurvivalAxis


@dataclass(frozen=True)
class Points:
    """The scale on which each term starts at 0, and the term with the widest range ends at 100."""

    model: NamedCox
    least: Floats  # each term's smallest part of the linear predictor, among the model's patients
    unit: float  # of the linear predictor, for one point

    @classmethod
    def of(cls, model: NamedCox) -> Self:
        """Set the scale by the patients that the model was fitted on."""
        parts = _parts(model, model.cox.x)
        widest = float(np.ptp(parts, axis=1).max())
        if widest < 1e-12:
            raise ValueError("Every hazard ratio of this model is 1, so no term has any points.")
        return cls(model, parts.min(axis=1), widest / 100)

    def by_term(self, x: Floats) -> Floats:
        """Return the (terms, rows) points of (k, rows) covariates."""
        return (_parts(self.model, x) - self.least[:, None]) / self.unit

    def table(self, data: Patients | None) -> pd.DataFrame:
        """Return each patient's points for each term, and their total."""
        x, index = self.model.covariates(data)
        points = self.by_term(x)
        names = [term.name for term in self.model.encoding.terms]
        return pd.DataFrame(np.vstack([points, points.sum(axis=0)]).T, index, [*names, "total"])

    def nomogram(
        self,
        years: Times | None,
        times: Times | None,
        patient: Patients | None,
        colors: "Colors | None",
        labels: Labels | None,
    ) -> "Nomogram":
        """Return the axes to draw."""
        from survroc.plotting.nomogram import Nomogram

        marked = None if patient is None else self._marked(patient)
        return Nomogram(self._term_axes(labels), self._survival_axes(years, times, colors), marked)

    def _term_axes(self, labels: Labels | None) -> "list[NumberAxis | LevelAxis]":
        from survroc.plotting.nomogram import LevelAxis, NumberAxis

        encoding, cox = self.model.encoding, self.model.cox
        names = [term.name for term in encoding.terms]
        shown = map(str, for_each("labels", labels, names, list(map(str, names))))
        axes: list[NumberAxis | LevelAxis] = []
        for term, span, least, name in zip(
            encoding.terms, encoding.spans, self.least, shown, strict=True
        ):
            own = cox.x[span.start]
            values = np.array(range(len(term.levels)) or [own.min(), own.max()], dtype=float)
            points = ((cox.coefficients[span] @ term.expand(values) - least) / self.unit).tolist()
            if term.levels:
                axes.append(LevelAxis(name, list(term.levels), tuple(points)))
            else:
                is_whole = bool((own == own.round()).all())
                ends = (values[0], values[1])
                axes.append(NumberAxis(name, ends, (points[0], points[1]), is_whole))
        return axes

    def _survival_axes(
        self, years: Times | None, times: Times | None, colors: "Colors | None"
    ) -> "list[SurvivalAxis]":
        from matplotlib.colors import is_color_like

        from survroc.plotting.nomogram import SurvivalAxis

        cox = self.model.cox
        horizons, within = self.model.horizons(years, times)
        count = len(horizons.asked)
        given = [colors] * count if is_color_like(colors) else colors
        chosen = for_each("colors", given, horizons.asked, ["black"] * count)
        hazard = cox.cumulative_hazard(horizons.times)
        at_no_points = self.least.sum() - cox.coefficients @ cox.center
        axes, early = [], []
        for place in within:
            label = horizons.label(horizons.asked[place])
            if hazard[place] == 0:
                early.append(label)
                continue
            name = f"{label} survival" if horizons.unit else f"Survival at {label}"
            intercept = float(np.log(hazard[place]) + at_no_points)
            axes.append(SurvivalAxis(name, intercept, self.unit, chosen[place]))
        if early:
            problem = f"Survival is 1 for everyone before the first event: {listing(early)}."
            if not axes:
                raise ValueError(f"{problem} Check `time_unit`, or choose later horizons.")
            warn(f"{problem} The nomogram leaves this out.")
        return axes

    def _marked(self, patient: Patients) -> list[float]:
        """Return the points of one patient, who must lie on every axis."""
        x, index = self.model.covariates(patient)
        if len(index) != 1:
            raise ValueError(
                f"`patient` has {counted(len(index), 'row')}. Give one, as in df.loc['P01'] or "
                "{'age': 60, 'stage': 'II'}."
            )
        known = self.model.cox.x
        for (name, _), (value,), column in zip(self.model.encoding.labels, x, known, strict=True):
            if np.isnan(value):
                raise ValueError(f"`patient` lacks {quoted(name)}. Give a value for every term.")
            if not column.min() <= value <= column.max():
                raise ValueError(
                    f"`patient` has {value:g} for {quoted(name)}, whose axis covers the model's "
                    f"patients: {column.min():g} to {column.max():g}. Check the value and its "
                    "unit; `predict_risk` can extrapolate."
                )
        return self.by_term(x)[:, 0].tolist()


def _parts(model: NamedCox, x: Floats) -> Floats:
    """Return each term's part of the linear predictor, as (terms, rows)."""
    return np.array([model.cox.coefficients[span] @ x[span] for span in model.encoding.spans])
