import numpy as np
import pandas as pd
import pytest

import survroc as sr


def test_by_hand():
    data = pd.DataFrame(
        {
            "months": [12, 24, 36, 48, 6, 18, 30],
            "status": [0, 1, 0, 0, 1, 2, 1],
            "site": ["B"] * 4 + ["A"] * 3,
            "age": [50, 60, 70, np.nan, 41, 42, 47],
            "change": [-1.5, -0.5, 0.25, 1, 2, 3, 4],
            "stage": [1, 2, 2, 2, 1, 1, np.nan],
            "grade": ["G2", "G10", "G2", "NA", "G2", "G2", "G2"],
        }
    )
    table = sr.describe_patients(
        "months",
        "status",
        ["age", "change", "stage", "grade"],
        data=data,
        by="site",
        time_unit="months",
        event_value=1,
        competing=2,
    )
    assert list(table) == ["characteristic", "level", "B", "A", "All"]
    assert table.to_numpy().tolist() == [
        ["Patients", "n", "4", "3", "7"],
        ["Events", "n (%)", "1 (25.0%)", "2 (66.7%)", "3 (42.9%)"],
        ["Competing events", "n (%)", "0 (0.0%)", "1 (33.3%)", "1 (14.3%)"],
        ["Follow-up, years", "median (reverse Kaplan-Meier)", "3.00", "not reached", "3.00"],
        ["age", "median (quartiles)", "60.0 (55.0–65.0)", "42.0 (41.5–44.5)", "48.5 (43.2–57.5)"],
        ["age", "missing", "1", "0", "1"],
        [
            "change",
            "median (quartiles)",
            "-0.12 (-0.75 to 0.44)",
            "3.00 (2.50–3.50)",
            "1.00 (-0.12 to 2.50)",
        ],
        ["stage", "1", "1 (25.0%)", "2 (100.0%)", "3 (50.0%)"],
        ["stage", "2", "3 (75.0%)", "0 (0.0%)", "3 (50.0%)"],
        ["stage", "missing", "0", "1", "1"],
        ["grade", "G2", "2 (66.7%)", "3 (100.0%)", "5 (83.3%)"],
        ["grade", "G10", "1 (33.3%)", "0 (0.0%)", "1 (16.7%)"],
        ["grade", "missing", "1", "0", "1"],
    ]


def test_the_median_follow_up_equals_prodlim(pbc, expected):
    options = {"data": pbc, "event_value": "death", "competing": "transplant"}
    table = sr.describe_patients("days", "outcome", by="sex", time_unit="days", **options)
    medians = [float(cell) for cell in table.iloc[-1, 2:]]
    assert medians == [float(f"{value:.3g}") for value in expected["follow_up"].values()]
    in_days = sr.describe_patients("days", "outcome", **options).iloc[-1]
    assert in_days["characteristic"] == "Follow-up"
    assert float(in_days["All"]) == pytest.approx(expected["follow_up"]["all"] * 365)
