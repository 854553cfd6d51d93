import pandas as pd
import pytest

import survroc as sr


def test_an_example_is_its_file_from_any_folder(pbc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.testing.assert_frame_equal(sr.load_example("pbc"), pbc)


def test_an_unknown_name_lists_the_examples():
    with pytest.raises(ValueError, match="no example 'lung'; choose from gbsg2, pbc"):
        sr.load_example("lung")
