"""Every example in the docs runs, and the reference is complete."""

import re
import shlex
import shutil

import pytest
from click.testing import CliRunner

import survroc as sr
from survroc.cli.main import cli
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@each_page
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    printed, names = [], {}
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if command := re.search(r"(?:^|/)survroc (.*)", line):
            result = CliRunner().invoke(cli, shlex.split(command[1]), catch_exceptions=False)
            assert result.exit_code == 0, result.stderr
            printed.append(result.stdout)
    assert all(shown in printed for shown in blocks(page, "console"))
    for code in blocks(page, "python"):
        if "dask" in code:
            pytest.importorskip("distributed")
        exec(code, names)


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_in_the_reference():
    classes = [
        one
        for one in map(vars(sr).get, sr.__all__)
        if isinstance(one, type) and not issubclass(one, Exception)
    ]
    members = {
        name for one in classes for name in [*dir(one), *one.__annotations__] if name[0] != "_"
    }
    documented = set(
        re.findall(
            r"\w+",
            " ".join(re.findall(r"`[^`]+`", (ROOT / "docs/reference.md").read_text("utf-8"))),
        )
    )
    assert {*sr.__all__, *members} - documented == set()
