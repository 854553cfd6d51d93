"""What a report writes."""

import base64
import io
import re

import openpyxl
import pytest
from matplotlib import pyplot
from PIL import Image

import survroc as sr
from survroc.plotting.lettered import Part, draw_lettered
from survroc.reporting.section import Figure
from tests.definitions import close
from tests.plotting.checks import assert_fit_to_print, drawn_texts

FIGURES = ["roc", "auc", "covariates", "groups", "forest", "nomogram", "nomogram-calibration"]


@pytest.fixture(scope="module")
def paper():
    data = sr.load_example("pbc").rename(columns={"mayo_score": "=1+1"})
    made = sr.report(
        "days",
        "died",
        "=1+1",
        data=data,
        time_unit="days",
        covariates=["age", "sex"],
        n_resamples=10,
    )
    assert pyplot.get_fignums() == []  # or a notebook would show each a second time
    return made


def test_the_page_is_whole_in_itself(paper, tmp_path):
    paper.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.startswith("<!DOCTYPE html>")
    assert not re.search(r"https?:|<script|<link|url\(", page)
    images = re.findall(r'src="data:image/png;base64,([^"]+)"', page)
    widths = [Image.open(io.BytesIO(base64.b64decode(one))).width for one in images]
    assert widths == [700, 700, 700, 700, 1400, 1400, 700]
    assert "<html" not in paper._repr_html_()


def test_another_kind_of_file_is_not_replaced(paper, tmp_path):
    (tmp_path / "mine.docx").write_text("mine")
    with pytest.raises(ValueError, match=r"must end in \.html"):
        paper.save(tmp_path / "mine.docx")
    with pytest.raises(ValueError, match="it is a file"):
        paper.save_files(tmp_path / "mine.docx")
    assert (tmp_path / "mine.docx").read_text() == "mine"


def test_the_files_for_a_journal(paper, tmp_path):
    (tmp_path / "roc.pdf").write_text("mine")
    written = paper.save_files(tmp_path)
    expected = {
        f"report-{name}.{kind}" for name in [*FIGURES, "panels"] for kind in ("pdf", "tiff")
    }
    assert {path.name for path in written} == {*expected, "report-tables.xlsx"}
    assert set(tmp_path.iterdir()) == {*written, tmp_path / "roc.pdf"}
    assert (tmp_path / "roc.pdf").read_text() == "mine"
    assert (tmp_path / "report-forest.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "report-panels.tiff") as image:
        assert (image.mode, image.width) == ("RGB", 2100)
        assert image.height < 9.5 * 300

    book = openpyxl.load_workbook(tmp_path / "report-tables.xlsx")
    assert book.sheetnames == [*paper.tables, "Legends"]
    assert (book["AUC"]["A2"].value, book["AUC"]["A2"].data_type) == ("=1+1", "s")
    close([cell.value for cell in book["AUC"]["D"][1:]], paper.summary()["auc"])
    assert re.search(
        r"^\(A\) Time-dependent.*\(F\) Calibration", list(book["Legends"].values)[-1][1]
    )


def test_the_panels_are_lettered_and_fit_to_print(paper):
    main = [one for one in paper._page.blocks(Figure) if one.is_main]
    first = draw_lettered([Part(one.plot, one.n_panels, one.width, one.height) for one in main])
    assert_fit_to_print(first, 7)
    texts = [text.get_text() for text in drawn_texts(first.figure.figure)]
    assert [text for text in texts if re.fullmatch("[A-Z]", text)] == list("ABCDEF")
    assert {"5-year: AUC 0.918", "Number at risk", "Total points", "Observed risk"} <= set(texts)
