"""What a report is made of: sections of paragraphs, figures and tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar, TypeAlias

import numpy as np
import pandas as pd

from survroc.arguments import Panels
from survroc.messages import quietly, warn
from survroc.plotting.saving import figure_bytes
from survroc.reporting.references import Reference

_PAGE_DPI = 200  # sharp in print, and small enough for an email


# A result's plot method, with every option but the keyword `ax` filled in.
Plot: TypeAlias = Callable[..., Panels]


@dataclass(frozen=True)
class Paragraph:
    """Plain text."""

    kind: ClassVar[str] = "paragraph"
    text: str


@dataclass(frozen=True)
class Omission:
    """A part of the report that could not be estimated."""

    kind: ClassVar[str] = "omission"
    what: str
    why: str


@dataclass(frozen=True)
class Table:
    """A result's table, and the same as rounded text."""

    kind: ClassVar[str] = "table"
    name: str  # of its sheet in the workbook
    caption: str
    exact: pd.DataFrame
    shown: pd.DataFrame
    notes: list[str]  # for each row; mostly empty

    @property
    def footnotes(self) -> dict[str, int]:
        """The distinct notes, numbered from 1."""
        distinct = dict.fromkeys(note for note in self.notes if note)
        return {note: number for number, note in enumerate(distinct, start=1)}


@dataclass(frozen=True)
class Figure:
    """A figure as it is on the page, and how to draw it again."""

    kind: ClassVar[str] = "figure"
    name: str  # of its files
    caption: str
    plot: Plot
    is_main: bool  # whether it belongs in the multi-panel figure
    png: bytes
    n_panels: int
    width: float  # inches
    height: float


@contextmanager
def drawing(plot: Plot) -> Iterator[Panels]:
    """Draw a new figure, and close it afterwards so that a notebook does not show it."""
    from matplotlib import pyplot

    already_open = set(pyplot.get_fignums())
    try:
        yield plot(ax=None)
    finally:
        for number in set(pyplot.get_fignums()) - already_open:
            pyplot.close(number)


@dataclass
class Section:
    """A part of the page, with its share of the opening summary and of the methods."""

    title: str
    blocks: list[Paragraph | Omission | Table | Figure] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)

    def say(self, text: str) -> None:
        """Add a paragraph."""
        self.blocks.append(Paragraph(text))

    def table(self, name: str, caption: str, exact: pd.DataFrame, shown: pd.DataFrame) -> None:
        """Add a table. A column "Note" of what is shown goes under it, as footnotes."""
        notes = list(shown.get("Note", [""] * len(shown)))
        shown = shown.drop(columns="Note", errors="ignore")
        self.blocks.append(Table(name, caption, exact, shown, notes))

    def figure(self, name: str, caption: str, plot: Plot, is_main: bool = False) -> None:
        """Draw a figure and add it."""
        with drawing(plot) as drawn:
            axes = np.array(drawn, dtype=object).ravel()
            width, height = axes[0].figure.get_size_inches()
            png = figure_bytes(drawn, "png", _PAGE_DPI)
        self.blocks.append(Figure(name, caption, plot, is_main, png, len(axes), width, height))

    def method(self, sentence: str, *references: Reference) -> None:
        """Record something that was done, in a sentence without its full stop."""
        if references:
            sentence += f" ({'; '.join(one.short for one in references)})"
        if f"{sentence}." not in self.methods:  # it may be done for each cohort
            self.methods.append(f"{sentence}.")
            self.references.extend(references)

    def omit(self, what: str, why: str) -> None:
        """Say why a part is not there."""
        self.blocks.append(Omission(what, why))

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Go on with the report if an analysis refuses these patients, and give its reason.

        Its warnings get the name of the part, since the page lists them all in one place.
        """
        with quietly() as messages:
            try:
                yield
            except ValueError as error:
                self.omit(what, str(error))
        for message in messages:
            warn(f"{what}: {message}")
