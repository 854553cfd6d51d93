from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import binomtest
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
        interval, theirs = roc.confidence_interval(interval="wald"), expected["scores"][name]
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
    narrow = first.compare(second, paired=False, confidence_level=0.8)
    close((narrow.high - narrow.low) / 1.281551565545, (test.high - test.low) / 1.959963984540)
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


def test_the_default_interval_is_on_the_logit_scale(frozen, simulated):
    roc, se = (
        sr.binary_roc("event", "score", data=simulated),
        frozen["pROC"]["scores"]["score"]["se"],
    )
    interval = roc.confidence_interval(0.8)
    margin = 1.281551565545 * se / (roc.auc * (1 - roc.auc))
    close([interval.low, interval.high], expit(logit(roc.auc) + np.array([-margin, margin])))
    with pytest.raises(ValueError, match="'logit', 'wald'"):
        roc.confidence_interval(interval="bootstrap")


@pytest.mark.parametrize("interval", ["logit", "wald"])
def test_a_perfect_score_has_an_interval_with_a_width(interval):
    label, score = [0] * 20 + [1] * 8, np.arange(28)
    best, worst = (
        sr.binary_roc(label, one).confidence_interval(interval=interval) for one in (score, -score)
    )
    exact = binomtest(8, 8).proportion_ci().low
    close([best.low, best.high, worst.low, worst.high], [exact, 1, 0, 1 - exact])


def test_a_variance_of_zero_gives_no_test():
    perfect, constant = (sr.binary_roc([0, 0, 1, 1], score) for score in ([1, 2, 3, 4], [1] * 4))
    for other, paired in [(constant, True), (perfect, False)]:
        with pytest.warns(sr.SurvrocWarning, match="no test"):
            test = perfect.compare(other, paired=paired)
        assert np.isnan([test.low, test.high, test.p_value]).all()


def test_the_intervals_of_the_rates_by_hand():
    # 6 true positives, 2 false negatives, 3 false positives and 9 true negatives.
    roc = sr.binary_roc([1] * 8 + [0] * 12, [2] * 6 + [1] * 2 + [2] * 3 + [1] * 9)
    z = np.array([-1.644853626951, 1.644853626951])
    counts = {"sensitivity": (6, 2), "specificity": (9, 3), "ppv": (6, 3), "npv": (9, 2)}
    row = roc.at_cutoff(2, ci=True, confidence_level=0.9).loc[0]
    wald = roc.at_cutoff("youden", ci=True, confidence_level=0.9, interval="wald").loc[0]
    for name, (right, wrong) in counts.items():
        limits, share = [f"{name}_low", f"{name}_high"], right / (right + wrong)
        close(row[limits], expit(np.log(right / wrong) + z * np.sqrt(1 / right + 1 / wrong)))
        close(wald[limits], (share + z * np.sqrt(share * (1 - share) / (right + wrong))).clip(0, 1))
    assert roc.at_cutoff(2).iloc[0, 1:].to_dict() == asdict(roc.confusion(2))

    nobody = roc.at_cutoff(3, ci=True).loc[0]
    close(nobody[["sensitivity_low", "sensitivity_high"]], binomtest(0, 8).proportion_ci())
    close(nobody[["specificity_low", "specificity_high"]], binomtest(12, 12).proportion_ci())
    assert nobody[["ppv", "ppv_low", "ppv_high"]].isna().all()


def test_a_rule_stands_for_its_threshold(pbc):
    roc = sr.binary_roc("ascites", pbc["bilirubin"].astype("float32"), data=pbc)
    best = roc.best_cutoff("sensitivity", at_least=0.9)
    assert roc.confusion("sensitivity", at_least=0.9) == best != roc.best_cutoff()
    assert best.threshold in pbc["bilirubin"].to_numpy()
    assert set(roc.measures()["threshold"][1:]) == set(pbc["bilirubin"])
    at = roc.confusion(1.3)  # which float32 holds as a little less
    assert at.tp + at.fp == (pbc["bilirubin"] >= 1.3).sum()


def test_a_paired_test_finds_each_subject_or_raises(simulated):
    def curve(data, score="tied"):
        return sr.binary_roc(data["event"], data[score])

    # Sorted by class, so that the classes cannot reveal a wrong pairing.
    data = simulated.sort_values("event").reset_index(drop=True)
    data.loc[7, "event"] = np.nan
    moved = data.sort_values(["event", "g1"])
    with pytest.warns(sr.SurvrocWarning, match="Dropped"):  # noqa: PT031
        expected = curve(data, "score").compare(curve(data)).p_value
        arrays = {name: column.to_numpy() for name, column in moved.items()}
        pairs = [
            (data.rename_axis("id"), moved.rename_axis("id")),
            (data, data.dropna()),
            (moved, arrays),
            (arrays, moved),
        ]
        for first, second in pairs:
            close(curve(first, "score").compare(curve(second)).p_value, expected)
        with pytest.raises(ValueError, match="unclear which rows belong together"):
            curve(data, "score").compare(curve(moved))


def test_arrays_that_lost_different_rows_are_not_paired():
    label = [0, 0, 0, 1, 1]
    with pytest.warns(sr.SurvrocWarning, match="Dropped"):
        first, second = (sr.binary_roc(label, np.roll([np.nan, 4, 2, 3, 5], by)) for by in (0, 1))
    with pytest.raises(ValueError, match="same subjects"):
        first.compare(second)
    with pytest.raises(ValueError, match="results of binary_roc"):
        first.plot([second])


def test_nothing_outside_changes_the_result(simulated):
    roc, untouched = (
        sr.binary_roc("event", "score", data=data) for data in (simulated, simulated.copy())
    )
    for values in (roc.fpr, roc.tpr, roc.thresholds):
        values *= 100
    table = roc.measures()
    table.loc[:, :] = 0
    simulated.loc[:, ["event", "score"]] = 0
    assert roc.measures().equals(untouched.measures())
    assert roc.best_cutoff() == untouched.best_cutoff()
    assert roc.compare(untouched).p_value == 1
    assert roc.confidence_interval() == untouched.confidence_interval()
    close([roc.fpr, roc.tpr], [untouched.fpr, untouched.tpr])


def test_the_figure(simulated):
    first, second = sr.binary_rocs("event", ["score", "g2"], data=simulated).values()
    intervals = {"confidence_level": 0.8, "interval": "wald"}
    rule = {"cutoff": "specificity", "at_least": 0.9}
    look = {"colors": ["red", "blue"], "labels": {"g2": "Gene"}, "title": "Tumours"}
    ax = first.plot(second, ci=True, **intervals, **rule, **look)
    assert (ax.get_title(), ax.get_legend().get_title().get_text()) == ("Tumours", "DeLong 80% CI")
    entries = zip(
        (first, second), ("score", "Gene"), look["colors"], ax.get_legend().texts, strict=True
    )
    for roc, name, color, text in entries:
        limits, best = (
            roc.confidence_interval(**intervals),
            roc.best_cutoff("specificity", at_least=0.9),
        )
        assert " ".join(text.get_text().split()) == (
            f"{name}: AUC {roc.auc:.3f} ({limits.low:.3f}–{limits.high:.3f}), "
            f"cutoff {best.threshold}"
        )
        curve, point = (line for line in ax.lines if line.get_color() == color)
        close(np.trapezoid(curve.get_ydata(), curve.get_xdata()), roc.auc)
        close(point.get_xydata(), [[1 - best.specificity, best.sensitivity]])
    assert first.plot(cutoff=False).get_legend().texts[0].get_text() == "score: AUC 0.695"


def test_the_summary_notes_what_needs_care():
    row = sr.binary_roc([1, 1, 0, 0, 0], [1, 2, 3, 4, 5]).summary().loc[0]
    assert row[["n", "n_cases", "n_controls"]].tolist() == [5, 2, 3]
    assert (
        row["note"] == "AUC below 0.5: a higher score means negative here; fewer than 5 in a class"
    )
    assert "constant" in sr.binary_roc([0, 1], [2, 2]).summary()["note"][0]
