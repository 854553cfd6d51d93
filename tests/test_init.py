import subprocess
import sys

import pytest

import survroc as sr


@pytest.mark.parametrize("name", sr.__all__)
def test_every_public_name_is_there_and_can_be_completed(name):
    assert getattr(sr, name).__name__ == name
    assert name in dir(sr)


def test_another_name_is_missing():
    with pytest.raises(AttributeError, match="no attribute 'cox_models'"):
        _ = sr.cox_models


def test_the_larger_analyses_are_imported_on_first_use():
    script = (
        "import sys, survroc.cli.main;"
        "later = set(survroc._ON_FIRST_USE.values());"
        "assert not later & set(sys.modules);"
        "assert 'cox_model' in dir(survroc);"
        "from survroc import *;"
        "assert later <= set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
