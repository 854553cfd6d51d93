"""A finished report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from survroc.analyses.common.public import Sealed
from survroc.arguments import FilePath
from survroc.output.files import write_whole
from survroc.reporting.files import write_files
from survroc.reporting.page import Page
from survroc.reporting.section import Table


def check_page_name(path: FilePath) -> None:
    """Raise unless the name is that of a web page, so that no other kind of file is replaced."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"Cannot write {path}: the name of a report must end in .html. For a PDF, open that "
            "page in a browser and print it."
        )


@dataclass(frozen=True, repr=False, eq=False)
class Report(Sealed):
    """The results of a paper. `report` makes it, and a notebook shows it as a page."""

    _page: Page
    _aucs: pd.DataFrame

    @property
    def findings(self) -> str:
        """The main results in a few sentences, and which of them are apparent."""
        return " ".join([*self._page.findings, self._page.caution])

    @property
    def methods(self) -> str:
        """A paragraph on what was run, with citations and versions."""
        return self._page.methods

    @property
    def references(self) -> list[str]:
        """The papers that `methods` cites."""
        return self._page.references

    @property
    def warnings(self) -> list[str]:
        """Every warning, dropped row, and part that could not be estimated."""
        return self._page.warnings

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table with all its digits, by the name of its sheet in the workbook."""
        return {table.name: table.exact for table in self._page.blocks(Table)}

    def summary(self) -> pd.DataFrame:
        """Return the main result: every AUC with its interval.

        Returns
        -------
        pandas.DataFrame
            The columns of `SurvivalROC.confidence_interval`, with `n, n_cases, n_controls`.
        """
        return self._aucs

    def save(self, path: FilePath) -> None:
        """Write the page as one HTML file, which needs no network and can be emailed.

        Parameters
        ----------
        path : str or path
            A name that ends in .html. If saving fails, an existing file stays as it was.
        """
        check_page_name(path)
        write_whole(path, self._page.html(standalone=True).encode())

    def save_files(self, folder: FilePath) -> list[Path]:
        """Write each figure as PDF and TIFF, one lettered figure of the main ones, and a workbook.

        Parameters
        ----------
        folder : str or path
            It is made if need be. The files' names start with "report-"; those of an earlier
            report are replaced, and nothing else in the folder is touched.

        Returns
        -------
        list of path
            The files that were written.
        """
        return write_files(self._page, folder)

    def __repr__(self) -> str:
        return "\n".join([self._page.title, self.findings, *self.warnings])

    def _repr_html_(self) -> str:
        return self._page.html(standalone=False)


def for_command(
    paper: Report, command: str, earlier: Iterable[str], respell: Callable[[str], str]
) -> Report:
    """Return the report with the command that made it, and the warnings from reading its file."""
    page = replace(
        paper._page, call=command, messages=[*earlier, *paper._page.messages], respell=respell
    )
    return Report(page, paper._aucs)
