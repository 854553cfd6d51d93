import shutil
import warnings

import pytest

import survroc as sr
from tests.conftest import ROOT


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    """Work among copies of the sample files, with warnings shown as they are in a terminal."""
    shutil.copytree(ROOT / "tests/cases", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "data/pbc.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("always", sr.SurvrocWarning)
