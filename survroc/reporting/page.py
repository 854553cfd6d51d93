"""The report as one page of HTML, which needs nothing outside itself."""

import platform
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from survroc.reporting.section import Omission, Section
from survroc.reporting.wording import joined
from survroc.version import __version__

Block = TypeVar("Block")

_LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "pandas": "pandas", "Matplotlib": "matplotlib"}


@dataclass(frozen=True)
class Page:
    """Everything that a report shows."""

    title: str
    caution: str  # which results are apparent
    sections: list[Section]
    messages: list[str]  # the warnings that were given while it was made
    call: str
    respell: Callable[[str], str] = str  # a message, for those who used the command line

    def blocks(self, kind: type[Block]) -> list[Block]:
        """Return every figure, or every table, in the order of the page."""
        return [one for section in self.sections for one in section.blocks if isinstance(one, kind)]

    @property
    def findings(self) -> list[str]:
        """The main results, as sentences."""
        return [sentence for section in self.sections for sentence in section.findings]

    @property
    def warnings(self) -> list[str]:
        """Each warning once, then each part that is missing."""
        missing = [f"{one.what} could not be estimated. {one.why}" for one in self.blocks(Omission)]
        return list(dict.fromkeys([*self.messages, *missing]))

    @property
    def methods(self) -> str:
        """What was run, as a paragraph."""
        sentences = [sentence for section in self.sections for sentence in section.methods]
        libraries = joined(f"{name} {version(package)}" for name, package in _LIBRARIES.items())
        software = (
            f"All analyses used survroc {__version__} in Python "
            f"{platform.python_version()}, with {libraries}."
        )
        return " ".join([*sentences, software])

    @property
    def references(self) -> list[str]:
        """The papers that the methods cite, by first author."""
        return sorted({paper.full for section in self.sections for paper in section.references})

    def html(self, standalone: bool) -> str:
        """Return a whole document, or just the part to put in a notebook."""
        from jinja2 import Environment, FileSystemLoader, StrictUndefined

        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
        )
        templates.filters["base64"] = lambda content: b64encode(content).decode()
        return templates.get_template("page.html").render(page=self, standalone=standalone)
