import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc.output.text import as_json, as_text


def test_names_stay_text_in_a_spreadsheet_and_numbers_stay_numbers(tmp_path):
    table = pd.DataFrame({"=x": ["=1+1", "+a", "-b", "@c", "d-e"], "y": -1.5})
    sr.save_table(table.astype({"=x": "category"}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text("utf-8-sig").split() == [
        "'=x,y",
        "'=1+1,-1.5",
        "'+a,-1.5",
        "'-b,-1.5",
        "'@c,-1.5",
        "d-e,-1.5",
    ]


def test_json_has_null_and_every_digit():
    rows = json.loads(as_json(pd.DataFrame({"x": [np.nan, -np.inf, 0.1 + 0.2]})))
    assert rows == [{"x": None}, {"x": None}, {"x": 0.1 + 0.2}]


def test_text_is_aligned_and_keeps_small_p_values_and_exact_cutoffs():
    table = pd.DataFrame(
        {
            "score": ["年龄", "b"],
            "p_value": [1.234e-9, 0.5],
            "cutoff": [1.167852789, 2.0],
            "note": "",
        }
    )
    assert as_text(table).splitlines() == [
        "score   p_value       cutoff",
        "年龄   1.23e-09  1.167852789",
        "b         0.500            2",
    ]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("old")

    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        sr.save_table(pd.DataFrame({"x": [1]}), tmp_path / "t.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", "old")]
