"""The nomogram: an axis of points for each term, their total, and the survival that it gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.typing import ColorType

from survroc.plotting.nomogram_labels import (
    Label,
    Placer,
    Tick,
    number_text,
    on_ticks,
    round_values,
)
from survroc.plotting.sheet import LINE, Sheet, text_height

_NAME_SHARES = (0.27, 0.36)  # of the width: longer names are wrapped, and longer words broken
_TOTAL = "Total points"
_LONG_LEADER = 4  # in multiples of the font size
_PATIENT = "#d62728"
_RARE = 0.01  # survival within this of 0 or 1 is not worth a stretch of the total's axis
# The survivals to label, the most wanted first; finer ones are added to an axis with too few.
_SURVIVALS = (0.5, 0.9, 0.1, 0.7, 0.3, 0.99, 0.01, 0.8, 0.95, 0.6, 0.4, 0.2, 0.05, 0.98)


class NumberAxis(NamedTuple):
    """A numeric term, by its lowest and highest value and their points."""

    name: str
    values: tuple[float, float]
    points: tuple[float, float]
    is_whole: bool


class LevelAxis(NamedTuple):
    """A term with levels, and each level's points."""

    name: str
    levels: list[str]
    points: tuple[float, ...]


class SurvivalAxis(NamedTuple):
    """Survival at one horizon, whose log cumulative hazard is a line in the total points."""

    name: str
    intercept: float
    slope: float
    color: ColorType

    def survival(self, total: float) -> float:
        """Return the survival of a patient with this total."""
        return float(np.exp(-np.exp(min(self.intercept + self.slope * total, 50))))

    def total(self, survival: float) -> float:
        """Return the total that gives this survival."""
        return float((np.log(-np.log(survival)) - self.intercept) / self.slope)


@dataclass(frozen=True)
class Nomogram:
    """What a nomogram shows; `patient` holds one patient's points for each term."""

    terms: list[NumberAxis | LevelAxis]
    horizons: list[SurvivalAxis]
    patient: list[float] | None


@dataclass(frozen=True)
class _Scale:
    """A range of points, spread over a range of inches."""

    points: tuple[float, float]
    inches: tuple[float, float]

    def __call__(self, points: float) -> float:
        share = (points - self.points[0]) / (self.points[1] - self.points[0])
        return self.inches[0] + share * (self.inches[1] - self.inches[0])


@dataclass
class _Line:
    """One drawn axis, in inches."""

    name: str
    ends: tuple[float, float]
    labels: list[Label]
    color: ColorType = "black"
    minor: list[float] = field(default_factory=list)
    mark: Tick | None = None  # the patient's place, and the number to write in the margin
    y: float = 0


class _Layout(NamedTuple):
    placer: Placer
    scale: _Scale  # of the terms' points
    terms: list[_Line]  # the axis of points first
    outcomes: list[_Line]  # the total first
    height: float


def draw_nomogram(
    nomogram: Nomogram, ax: Axes | None, title: str | None, width: float | None
) -> Axes:
    """Draw the axes one below the other. The data's x is a term's points."""
    sheet = Sheet(ax, title, width)
    for size in sheet.sizes[min(2, len(sheet.sizes) - 1) :]:
        layout = _lay_out(sheet, nomogram, size)
        if layout.height <= sheet.height:
            break
    to_points = _Scale(layout.scale.inches, layout.scale.points)
    axes = sheet.axes
    axes.set_axis_off()
    axes.set_xlim(to_points(0), to_points(sheet.width))
    sheet.set_height(layout.height)
    # Faint guides, along which the eye goes from a term up to its points.
    guides = [to_points(label.x) for label in layout.terms[0].labels]
    axes.vlines(guides, layout.terms[0].y, layout.terms[-1].y, "#e6e6e6", linewidth=0.4, zorder=0)
    for line in layout.terms + layout.outcomes:
        _draw_line(line, layout.placer, to_points)
    total = layout.outcomes[0]
    if total.mark is not None:
        x, ends = to_points(total.mark.x), [total.y, layout.outcomes[-1].y]
        axes.plot([x, x], ends, color=_PATIENT, linestyle=":", linewidth=0.7, zorder=1)
    return axes


def _lay_out(sheet: Sheet, nomogram: Nomogram, size: float) -> _Layout:
    em = size / 72
    names = ["Points", _TOTAL, *(axis.name for axis in [*nomogram.terms, *nomogram.horizons])]
    least, most = (share * sheet.width for share in _NAME_SHARES)
    name_width = min(max(sheet.widest_word(names, size), least), most)
    wrapped = {name: sheet.wrap(name, size, name_width) for name in names}
    left = max(sheet.measure(name, size) for name in wrapped.values()) + 0.4 * em
    right = sheet.width
    if nomogram.patient is not None:
        right -= sheet.measure("000.0", size) + 0.4 * em
    placer = Placer(sheet, size, left, right)
    inches = (left + 1.6 * em, right - 1.6 * em)

    scale = _Scale((0, 100), inches)
    terms = [_ruler("Points", scale, placer, above=True)]
    for place, term in enumerate(nomogram.terms):
        lines = _term_lines(term, scale, placer)
        if nomogram.patient is not None:
            points = nomogram.patient[place]
            mark = Tick(scale(points), f"{points:.1f}")
            gaps = [min(abs(label.x - mark.x) for label in line.labels) for line in lines]
            lines[int(np.argmin(gaps))].mark = mark  # on the copy that has the patient's level
        terms += lines

    totals = _Scale(_total_range(nomogram), inches)
    outcomes = [_ruler(_TOTAL, totals, placer, above=False)]
    outcomes += [_survival_line(axis, totals, placer) for axis in nomogram.horizons]
    if nomogram.patient is not None:
        total = sum(nomogram.patient)
        texts = [f"{total:.1f}", *(f"{axis.survival(total):.2f}" for axis in nomogram.horizons)]
        for line, text in zip(outcomes, texts, strict=True):
            line.mark = Tick(totals(total), text)

    y = 0.0
    for line in terms + outcomes:
        line.name = wrapped[line.name]
        half_name = text_height(line.name, size) / 2
        if line is outcomes[0]:
            y += size * LINE * 0.6
        line.y = y + max(half_name, placer.reach(line.labels, above=True)[1])
        y = line.y + max(half_name, placer.reach(line.labels, above=False)[1]) + 0.45 * em
    return _Layout(placer, scale, terms, outcomes, y)


def _ruler(name: str, scale: _Scale, placer: Placer, above: bool) -> _Line:
    """Return an axis of points, with as many round labels as fit and small ticks between."""
    for most in range(11, 0, -1):
        values = round_values(*scale.points, most)
        ticks = [Tick(scale(value), number_text(value)) for value in values]
        if placer.clear(ticks):
            break
    minor = [scale(value) for value in round_values(*scale.points, 5 * most)]
    return _Line(name, scale.inches, on_ticks(ticks, above), minor=minor)


def _term_lines(term: NumberAxis | LevelAxis, scale: _Scale, placer: Placer) -> list[_Line]:
    """Return a term's axis, or several copies of it where its levels need more room."""
    if isinstance(term, LevelAxis):
        copies = _level_labels(term, scale, placer)
    else:
        copies = placer.all_of(_number_ticks(term, scale, placer))
    places = [*map(scale, term.points), *(label.x for labels in copies for label in labels)]
    return [_Line(term.name, (min(places), max(places)), labels) for labels in copies]


def _level_labels(term: LevelAxis, scale: _Scale, placer: Placer) -> list[list[Label]]:
    levels = list(zip(term.points, term.levels, strict=True))
    copies = placer.all_of([Tick(scale(points), level) for points, level in levels])
    shift = max(abs(label.text_x - label.x) for labels in copies for label in labels)
    if shift <= _LONG_LEADER * placer.size / 72:
        return copies
    # So far from their ticks, the levels cannot be read off the axis, so each says its points.
    return placer.all_of(
        [
            Tick(scale(points), f"{level} ({points:.1f}\N{NO-BREAK SPACE}pts)")
            for points, level in levels
        ]
    )


def _number_ticks(term: NumberAxis, scale: _Scale, placer: Placer) -> list[Tick]:
    """Return the finest round values that fit on one side, or on two; or else just the ends."""
    place = _Scale(term.values, (scale(term.points[0]), scale(term.points[1])))
    # A score that starts at 0.009 is still best read from a tick at 0.
    margin = 0.01 * (term.values[1] - term.values[0])
    low, high = term.values[0] - margin, term.values[1] + margin
    choices = []
    for most in (12, 9, 7, 5, 4, 3):
        values = round_values(low, high, most, term.is_whole)
        choices.append([Tick(place(value), number_text(value)) for value in values])
    for ticks in choices:
        if len(ticks) > 2 and placer.clear(ticks, spacing=1.3):
            return ticks
    for ticks in choices:
        if 2 < len(ticks) < 9 and placer.clear(ticks[::2]) and placer.clear(ticks[1::2]):
            return ticks
    return [choices[0][0], choices[0][-1]]


def _total_range(nomogram: Nomogram) -> tuple[float, float]:
    """Return the totals that can occur, less the stretches where no survival changes."""
    most = sum(max(term.points) for term in nomogram.terms)
    low = max(0, min(axis.total(1 - _RARE) for axis in nomogram.horizons))
    high = min(most, max(axis.total(_RARE) for axis in nomogram.horizons))
    if high - low < 1 / nomogram.horizons[0].slope:  # nearly everyone has nearly the same fate
        low, high = 0, most
    if nomogram.patient is not None:
        low, high = min(low, sum(nomogram.patient)), max(high, sum(nomogram.patient))
    step = float(np.diff(round_values(low, high, 20))[0])
    return step * np.floor(low / step + 1e-9), step * np.ceil(high / step - 1e-9)


def _survival_line(axis: SurvivalAxis, totals: _Scale, placer: Placer) -> _Line:
    """Label as many round survivals as fit, since this scale is not even."""
    lowest, highest = axis.survival(totals.points[1]), axis.survival(totals.points[0])
    ticks: list[Tick] = []

    def add(survivals: Iterable[float]) -> None:
        for survival in survivals:
            if 0 < survival < 1 and lowest <= survival <= highest:
                tick = Tick(totals(axis.total(survival)), number_text(survival))
                if placer.clear([*ticks, tick]):
                    ticks.append(tick)

    add(_SURVIVALS)
    for most in (5, 10, 50):
        if len(ticks) < 4:
            add(round_values(lowest, highest, most))
    ends = np.clip([axis.total(1 - _RARE), axis.total(_RARE)], *totals.points)
    places = [*map(totals, ends), *(tick.x for tick in ticks)]
    return _Line(axis.name, (min(places), max(places)), on_ticks(sorted(ticks)), axis.color)


def _draw_line(line: _Line, placer: Placer, to_points: Callable[[float], float]) -> None:
    sheet, size, y = placer.sheet, placer.size, line.y
    axes, thickness = sheet.axes, size / 11
    sheet.write(0, y, line.name, size, gid="name")
    axes.plot([to_points(end) for end in line.ends], [y, y], color=line.color, linewidth=thickness)
    leaders = []
    for label in line.labels:
        down = -1 if label.above else 1
        length = placer.reach(line.labels, label.above)[0]
        x, stub = to_points(label.x), y + down * min(length, size / 72 * 0.25)
        leaders.append([(x, y), (x, stub), (to_points(label.text_x), y + down * length)])
        text_y = y + down * (length + size / 72 * 0.12)
        edge = "bottom" if label.above else "top"
        text = sheet.write(label.text_x, text_y, label.text, size, verticalalignment=edge)
        # On white, so that no guide strikes it through.
        text.set(ha="center", bbox={"color": "white", "pad": 0, "linewidth": 0}, zorder=1.5)
    looks = {"colors": [line.color], "linewidths": thickness * 0.8}
    axes.add_collection(LineCollection(leaders, gid="ticks", **looks), autolim=False)  # type: ignore[arg-type]
    if line.minor:
        tip = y + (-1 if line.labels[0].above else 1) * size / 72 * 0.18
        axes.vlines([to_points(x) for x in line.minor], y, tip, "black", linewidth=thickness * 0.6)
    if line.mark is not None:
        x = to_points(line.mark.x)
        axes.plot(x, y, "o", color=_PATIENT, markersize=size * 0.45, zorder=4, gid="patient")
        sheet.write(sheet.width, y, line.mark.text, size, color=_PATIENT, ha="right", gid="patient")
