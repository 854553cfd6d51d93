import json

import numpy as np
import pandas as pd
import pytest

from survroc.output.exact import as_json
from survroc.output.text import as_html, as_text, format_cell


def test_json_has_null_and_every_digit():
    rows = json.loads(as_json(pd.DataFrame({"x": [np.nan, -np.inf, 0.1 + 0.2]})))
    assert rows == [{"x": None}, {"x": None}, {"x": 0.1 + 0.2}]


def test_text_is_aligned_and_keeps_small_p_values_and_exact_cutoffs():
    table = pd.DataFrame(
        {"score": ["年龄", "b"], "p_value": [1.234e-9, 0.5], "cutoff": [1.167852789, 2], "note": ""}
    )
    assert as_text(table).splitlines() == [
        "score   p_value       cutoff",
        "年龄   1.23e-09  1.167852789",
        "b         0.500            2",
    ]


@pytest.mark.parametrize(
    ("name", "cell", "shown"),
    [
        ("incidence", 0.12345, "0.123"),
        ("corrected_p", 0.0000123, "1.23e-05"),
        ("hazard_ratio", 0.000123, "0.000123"),
        ("c_index", np.nan, "NaN"),
        ("se", np.nan, ""),
        ("n", pd.NA, ""),
    ],
)
def test_a_cell_is_rounded_as_its_column_needs(name, cell, shown):
    assert format_cell(name, cell) == shown


def test_html_keeps_users_text_as_text():
    page = as_html(pd.DataFrame({"<b>": ["<i>"]}), "<u>")
    assert all(f"&lt;{tag}&gt;" in page and f"<{tag}>" not in page for tag in "biu")
