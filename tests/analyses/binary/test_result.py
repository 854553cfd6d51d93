import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score, roc_curve

import survroc as sr
from tests.definitions import close


def test_the_four_point_example():
    roc = sr.binary_roc([1, 1, 2, 2], [0.1, 0.4, 0.35, 0.8], positive=2)
    assert (roc.auc, roc.grade) == (0.75, "fair")
    assert roc.confusion(0.35) == sr.Confusion(
        0.35, 2, 1, 1, 0, 1, 0.5, 2 / 3, 1, 0.75, 0.8, 0.5, 2, 0
    )
    assert roc.confusion(0.36).tp == 1
    assert roc.best_cutoff().threshold == 0.35  # the lower of two with Youden's index 0.5
    assert roc.best_cutoff("specificity", at_least=1).threshold == 0.8
    assert "0.750" in repr(roc)


@given(st.lists(st.tuples(st.booleans(), st.integers(-5, 9)), min_size=2, max_size=40))
def test_equals_scikit_learn(rows):
    label, score = zip(*rows, strict=True)
    assume(len(set(label)) == 2)
    roc = sr.binary_roc(label, score)
    close(
        [roc.fpr, roc.tpr, roc.thresholds], roc_curve(label, score, drop_intermediate=False), 1e-15
    )
    areas = [
        roc.auc,
        roc.partial_auc((0, 1)),
        sr.auc(roc.fpr, roc.tpr),
        sr.auc(roc.fpr[::-1], roc.tpr[::-1]),
    ]
    close(areas, roc_auc_score(label, score), 1e-14)
    close(roc.partial_auc((0, 0.5)) + roc.partial_auc((0.5, 1)), roc.auc, 1e-14)


def test_equals_rocr(frozen, simulated):
    table = sr.binary_roc("event", "tied", data=simulated).measures()
    for name, expected in frozen["ROCR"]["measures"].items():
        # ROCR's F is 0/0 where nobody is called positive; by the counts it is 0.
        start = int(name == "f1")
        close(table[name][start:], np.array(expected, dtype=object)[start:].astype(float))
    label = np.diff(frozen["ROCR"]["simple"]["tp"])  # ROCR.simple, by falling score
    close(
        sr.binary_roc(label, -np.arange(200)).auc,
        [frozen["ROCR"]["simple"]["auc"], 0.834187518842],
        1e-12,
    )


def test_equals_proc(frozen, simulated):
    rocs, expected = (
        sr.binary_rocs("event", ["score", "tied", "stage"], data=simulated),
        frozen["pROC"],
    )
    for name, roc in rocs.items():
        interval, theirs = roc.confidence_interval(), expected["scores"][name]
        close(
            [interval.low, interval.auc, interval.high, interval.se],
            [*theirs["interval"], theirs["se"]],
        )
        close([roc.partial_auc(limits) for limits in expected["ranges"]], theirs["partial"])
    shuffled = sr.binary_roc("event", "tied", data=simulated.sample(frac=1, random_state=0))
    for other in (rocs["tied"], shuffled):
        test = rocs["score"].compare(other)
        close(
            [test.p_value, test.low, test.high],
            [expected["paired"]["p_value"], *expected["paired"]["interval"]],
        )


def test_other_subjects_cannot_be_paired(simulated):
    first, second = (
        sr.binary_roc("event", "score", data=part) for part in (simulated[:60], simulated[60:])
    )
    with pytest.raises(ValueError, match="same subjects"):
        first.compare(second)
    test = first.compare(second, paired=False)
    close(
        (test.high - test.difference) / 1.959963984540,
        np.hypot(*(roc.confidence_interval().se for roc in (first, second))),
    )
    assert first.compare(first).p_value == 1


@pytest.mark.parametrize(
    ("tenths", "grade"),
    [(9, "excellent"), (8, "good"), (7, "fair"), (6, "poor"), (5, "no discrimination")],
)
def test_a_grade_starts_at_its_limit(tenths, grade):
    assert sr.binary_roc([0] * 10 + [1], [*range(10), tenths - 0.5]).grade == grade


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (["N", "T", "T"], r"'N' \(n = 1\), 'T' \(n = 2\).*`positive`"),
        ([1, 2, 2], "positive"),
        ([1, 1, 1], "only one class"),
        ([0, 1, 2], "more than two"),
    ],
)
def test_labels_that_need_help(label, message):
    with pytest.raises(ValueError, match=message):
        sr.binary_roc(label, [1, 2, 3])


def test_the_input_checks_of_the_survival_curves_apply():
    with pytest.warns(sr.SurvrocWarning, match="Dropped 2 of 5"):
        roc = sr.binary_roc(
            ["Normal", "tumour ", "Tumour", "NA", "Normal"],
            ["9", "10", "11", "1", ""],
            positive="Tumour",
        )
    assert roc.auc == 1
    with pytest.raises(ValueError, match="constant"):
        sr.binary_roc([0, 1], [2, 2]).best_cutoff()
    with pytest.raises(ValueError, match="neither rises nor falls"):
        sr.auc([0, 1, 0.5], [0, 1, 0.7])
