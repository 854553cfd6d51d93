"""Every example in the docs runs, their links hold, and the lists of names are complete."""

import functools
import re
import shlex
import shutil

import pytest
from click.testing import CliRunner
from matplotlib import pyplot

import survroc as sr
from docs import make_pictures
from survroc.cli.main import cli
from tests.conftest import ROOT

README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", ROOT / "data/README.md", *MANUAL]
RESULTS = [
    one
    for name in sr.__all__
    if isinstance(one := getattr(sr, name), type) and not issubclass(one, Exception)
]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def links(page):
    """Return the file and the anchor of each link that stays inside the project."""
    text = page.read_text("utf-8")
    found = re.findall(r'(?:\]\(|src=")(?!https?:|data:)([^)#"]*)#?([^)"]*)', text)
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def pictures_drawn(page):
    """Run a page's code, and return the pictures that it draws."""
    drawn = set()
    for path, axes in make_pictures.figures(page):
        assert axes is not None, f"The block above {path.name} must end with a plot."
        drawn.add(path)
        pyplot.close("all")
    return drawn


def pictures_shown(page):
    return {target for target, _ in links(page) if target.suffix == ".png"}


@each([page for page in PAGES if page not in make_pictures.PAGES])
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    printed, names = [], {}
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if command := re.search(r"(?:^|/)survroc (.*)", line):
            result = CliRunner().invoke(cli, shlex.split(command[1]), catch_exceptions=False)
            assert result.exit_code == 0, result.stderr
            printed.append(result.stdout)
    for shown in blocks(page, "console"):
        assert shown in printed
    for code in blocks(page, "python"):
        if "dask" in code:
            pytest.importorskip("distributed")
        exec(code, names)


def test_the_gallery_draws_its_pictures_with_every_plot_method(monkeypatch):
    unused = set()

    def watched(method):
        @functools.wraps(method)
        def call(*arguments, **options):
            unused.discard(method)
            return method(*arguments, **options)

        unused.add(method)
        return call

    for owner in [sr, *RESULTS]:
        for name in dir(owner):
            if name == "plot" or name.startswith("plot_"):
                monkeypatch.setattr(owner, name, watched(getattr(owner, name)))

    gallery = ROOT / "docs/gallery.md"
    assert pictures_drawn(gallery) == pictures_shown(gallery)
    assert unused == set()


def test_reading_the_results_draws_its_pictures():
    page = ROOT / "docs/reading-results.md"
    assert pictures_drawn(page) == pictures_shown(page)


def test_no_picture_is_left_over():
    shown = set().union(*map(pictures_shown, make_pictures.PAGES))
    assert set(ROOT.glob("docs/pictures/*")) == shown


@each([*PAGES, *sorted(ROOT.glob("notebooks/*.ipynb"))])
def test_links_lead_somewhere(page):
    broken = [
        (target.name, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page_and_notebook():
    listed = {target for target, _ in links(README)}
    assert {*MANUAL, *ROOT.glob("notebooks/*.ipynb")} - listed == set()


def test_the_reference_has_every_public_name_and_member():
    lines = (ROOT / "docs/reference.md").read_text("utf-8").splitlines()
    rows = {}
    for line in lines:
        if row := re.match(r"\| `(\w+)[^|]*\|(.*)", line):
            rows[row[1]] = set(re.findall(r"`\.?(\w+)", row[2]))
    assert set(rows) == set(sr.__all__)

    for result in RESULTS:
        members = {name for name in [*dir(result), *result.__annotations__] if name[0] != "_"}
        assert members - rows[result.__name__] == set(), result.__name__
