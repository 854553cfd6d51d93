import pytest

import survroc as sr


@pytest.mark.parametrize(
    ("fpr", "tpr", "area"),
    [
        ([0, 0.2], [0.5, 1], 0.15),
        ([1, 1, 0.5, 0], [0, 0.5, 1, 1], 0.875),  # specificity in place of its complement
        ([0, 0, 1, 1], [0, 0.5, 0.5, 1], 0.5),  # one control
        ([0, 0.5, 0.3, 1], [0, 0.5, 1.1, 1], 0.7),  # Kaplan-Meier
    ],
)
def test_curves(fpr, tpr, area):
    assert sr.auc(fpr, tpr) == pytest.approx(area)


@pytest.mark.parametrize(
    ("fpr", "tpr", "message"),
    [
        ([0, 50, 100], [0, 80, 100], "Divide percentages by 100"),
        ([0, 0.5, 1], [-1, 0, 1], "`tpr` runs from -1"),
        ([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], "like labels.*binary_roc"),
        ([0, 0, 1, 1], [0.1, 0.2, 0.7, 0.8], "like labels"),
        ([0, 1, 0, 1], [0, 0.7, 0.8, 1], "like labels"),
        ([0.1, 0.35, 0.4, 0.8], [0, 1, 0, 1], "`tpr` neither rises nor falls"),
        ([0, 1, 0.5], [0, 0.7, 1], "`fpr` neither rises nor falls"),
        ([0, None, 1], [0, 1, 1], "no missing values"),
    ],
)
def test_what_is_no_curve(fpr, tpr, message):
    with pytest.raises(ValueError, match=message):
        sr.auc(fpr, tpr)
