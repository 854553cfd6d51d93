import pickle

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.definitions import close, simulate

STATISTICS = ["hazard_ratio", "low", "high", "logrank_p"]


def assert_equals_r(result, expected):
    for name in STATISTICS:
        np.testing.assert_allclose(getattr(result, name), expected[name], rtol=1e-6)


def test_a_median_split_equals_r(frozen, simulated):
    result = sr.risk_groups("time", "event", "score", data=simulated)
    expected = frozen["survival"]["groups"]
    close([result.logrank_p, result.c_index], [expected["logrank_p"], expected["c_index"]])
    close([result.hazard_ratio, result.low, result.high], expected["hazard_ratio"], 1e-6)
    assert result.cutoff == simulated["score"].median()
    assert np.isnan(result.corrected_p)


def test_every_cutoff_of_a_strong_score_equals_coxph(mayo, expected):
    table = pd.DataFrame(expected["every_cutoff"], dtype=float)
    assert table["hazard_ratio"].isna().sum() == 4
    for _, row in table.iterrows():
        if np.isnan(row["hazard_ratio"]):
            with pytest.warns(sr.SurvrocWarning, match="hazard ratio is NaN.*no event while"):
                assert np.isnan(mayo(cutoff=row["cutoff"]).hazard_ratio)
        else:
            assert_equals_r(mayo(cutoff=row["cutoff"]), row)
    ratios = [mayo(cutoff=cutoff).hazard_ratio for cutoff in (7.5, 8, 7)]
    close(ratios, [13.6464671, 18.3264061, 12.6985065], 1e-6)


def test_tertiles_and_levels_equal_r(mayo, gbsg2, expected):
    tertiles = mayo(cutoff="tertiles")
    assert_equals_r(tertiles, expected["tertiles"])
    assert tertiles.hazard_ratio.index.tolist() == ["middle", "high"]
    assert mayo(cutoff=tertiles.cutoff[::-1]).groups.equals(tertiles.groups)
    for grade in (gbsg2["grade"], gbsg2["grade"].map({1: "G1", 2: "G2", 3: "G10"})):
        levels = sr.risk_groups("days", "event", grade, data=gbsg2, cutoff=None)
        assert_equals_r(levels, expected["grade"])
        assert levels.groups.tolist() == grade.tolist()
        assert levels.cutoff is None
        assert np.isnan(levels.c_index)


def test_another_reference(mayo, expected):
    middle, high = expected["tertiles"]["hazard_ratio"]
    ratios = mayo(cutoff="tertiles", reference="middle").hazard_ratio
    assert ratios.to_dict() == pytest.approx({"low": 1 / middle, "high": high / middle})
    assert mayo(reference="high").hazard_ratio == pytest.approx(1 / mayo().hazard_ratio)


def test_a_level_without_events_leaves_the_others_their_ratios(mayo, pbc):
    pbc["class"] = pbc["stage"].mask((pbc["died"] == 0) & (pbc["age"] < 40), 9)
    with pytest.warns(sr.SurvrocWarning, match="one of 9 and 1 has no event"):
        ratios = mayo("class", cutoff=None).hazard_ratio
    without = mayo("class", cutoff=None, data=pbc[pbc["class"] != 9]).hazard_ratio
    close(ratios, [*without, np.nan])


def test_groups_that_are_linked_only_through_a_third_have_a_ratio():
    # "c" has no event while "a" is at risk, but each has one while "b" is, and "b" while they are.
    result = sr.risk_groups([1, 3, 2, 6, 4, 5], [1, 0, 1, 0, 1, 0], list("aabbcc"), cutoff=None)
    assert np.isfinite(result.hazard_ratio).all()


def test_competing_events_give_cause_specific_statistics(competing, expected):
    assert_equals_r(competing, expected["cause_specific"])
    assert "cause-specific" in competing.summary()["note"][0]


def test_the_confidence_level_sets_the_limits(mayo, expected):
    (c, se), z = expected["c_index"], 1.281551565545
    row, wide = mayo(confidence_level=0.8).summary().loc[0], mayo()
    logit = np.log(c / (1 - c)) + np.array([-z, 0, z]) * se / (c * (1 - c))
    close(row[["c_low", "c_index", "c_high"]], 1 / (1 + np.exp(-logit)))
    close(np.log(row["high"] / row["low"]) / z, np.log(wide.high / wide.low) / 1.959963984540)


@pytest.mark.parametrize("score", ["mayo_score", "age", "tied", "stage", "g5", "g2"])
def test_the_cutpoint_equals_survminer_and_maxstat(expected, pbc, gbsg2, simulated, score):
    data = {"mayo_score": pbc, "age": gbsg2}.get(score, simulated)
    data = data.rename(columns={"days": "time", "died": "event"})
    theirs = expected["cutpoints"][score]
    result = sr.risk_groups("time", "event", score, data=data, cutoff="logrank")
    assert result.cutoff == theirs["cutoff"]
    p = theirs["permuted"]  # both are random: allow four standard errors, and our floor
    assert abs(result.corrected_p - p) < 4 * np.sqrt(p * (1 - p) / 9000) + 1.1e-4
    formula = sr.risk_groups("time", "event", score, data=data, cutoff="logrank", n_permutations=0)
    # Where there are very few splits, maxstat's series for the second formula is rough.
    tolerance = 0.4 if score == "stage" else 0.02
    assert formula.corrected_p == pytest.approx(
        min(theirs["lau92"], theirs["lau94"]), rel=tolerance, abs=0
    )


def test_permutations_are_counted_and_seeded(mayo):
    def p(**options):
        return mayo("id", cutoff="logrank", n_permutations=999, **options).corrected_p

    assert p() == p() != p(rng=1)
    strong = mayo(cutoff="logrank", n_permutations=199)
    assert strong.corrected_p == 1 / 200
    assert "least that 199 permutations" in strong.summary()["note"][0]


def test_a_large_cohort_is_corrected_by_formula_unless_its_events_are_few():
    time, event, score = simulate(5001)
    large = sr.risk_groups(time, event, score, cutoff="logrank")
    assert large.corrected_p < 1e-100
    assert "large-sample" in large.summary()["note"][0]
    rare = sr.risk_groups(time, event * (np.arange(5001) < 200), score, cutoff="logrank")
    assert rare.corrected_p == 1 / 10_001


@pytest.mark.parametrize(
    ("rule", "target"), [("youden", {}), ("corner", {}), ("specificity", {"at_least": 0.97})]
)
@pytest.mark.parametrize("method", ["km", "nne"])
def test_the_rules_of_a_roc_curve(mayo, pbc, rule, target, method):
    options = {"years": 8, "time_unit": "days", "method": method}
    roc = sr.survival_roc("days", "died", "mayo_score", data=pbc, **options)
    result = mayo(cutoff=rule, n_permutations=99, **options, **target)
    assert result.cutoff == roc.best_cutoff(rule, **target)["cutoff"].item()
    row = result.summary().loc[0]
    assert (row["horizon"], row["rule"], row["corrected_p"]) == (8, f"{rule} ({method})", 0.01)


def test_a_roc_rule_under_competing_risks(simulated):
    options = {"data": simulated, "event_value": 1, "competing": 2, "times": 20}
    roc = sr.survival_roc("time", "cause", "score", method="ipcw", **options)
    result = sr.risk_groups("time", "cause", "score", cutoff="youden", **options)
    assert result.cutoff == roc.best_cutoff()["cutoff"].item()


def test_cohorts_share_the_first_ones_cutoff(mayo, pbc):
    women, men = (pbc[pbc["sex"] == sex] for sex in "fm")
    both, first = mayo(by="sex", cutoff="logrank"), mayo(data=women, cutoff="logrank")
    second = mayo(data=men, cutoff=first.cutoff)
    assert both.cutoff == first.cutoff
    for name in [*STATISTICS, "c_index", "corrected_p"]:
        close(getattr(both, name)[["f", "m"]], [getattr(first, name), getattr(second, name)])
    assert (both.groups == "high").equals(pbc["mayo_score"] > first.cutoff)
    assert both.summary()["note"][1] == "cutoff from f"


def test_where_the_cutoff_comes_from(mayo, pbc):
    medians = pbc.groupby("sex")["mayo_score"].median()
    assert mayo(by="sex", cutoff_from="m").cutoff == medians["m"]
    assert mayo(by="sex", cutoff_from="all").cutoff == pbc["mayo_score"].median()
    assert mayo(by="sex", cutoff_from="each").cutoff.to_dict() == medians.to_dict()
    assert mayo(by="sex", cutoff_from="all", cutoff="logrank").corrected_p.notna().all()
    ratios = mayo(by="sex", cutoff=[5, 6]).hazard_ratio
    close(ratios["m"], mayo(data=pbc[pbc["sex"] == "m"], cutoff=[5, 6]).hazard_ratio)


def test_a_cohort_may_lack_a_group(mayo):
    with pytest.warns(sr.SurvrocWarning, match="in 1, nobody is in the group 'low'"):
        result = mayo(by="edema", cutoff=5)
    assert np.isnan([result.hazard_ratio[1], result.logrank_p[1]]).all()
    assert len(result.table()) == 5
    assert [len(ax.get_legend().texts) for ax in result.plot()] == [1, 2, 2]


def test_a_typed_cutoff_equals_the_same_digits_in_float32(mayo, pbc):
    result = mayo(pbc["bilirubin"].astype("float32"), cutoff=1.1)
    assert ((result.groups == "high").sum(), result.cutoff) == (179, 1.1)


def test_an_ordered_score_is_cut_at_its_levels(mayo, pbc):
    stage = pd.Categorical.from_codes(pbc["stage"] - 1, ["I", "II", "III", "IV"], ordered=True)
    assert mayo(stage).cutoff == "III"
    assert mayo(stage, cutoff=["II", "III"]).groups.equals(mayo("stage", cutoff=[2, 3]).groups)


def test_more_than_three_groups_are_numbered(mayo):
    assert mayo(cutoff="quartiles").groups.value_counts().to_dict() == {
        f"Q{number}": 78 for number in range(1, 5)
    }
    assert mayo(cutoff=[4, 5, 6]).groups[0] == "group 4"


def test_nothing_outside_changes_the_result(mayo, pbc):
    pbc["days"] = pbc["days"].astype(float)
    result, untouched = mayo(), mayo(data=pbc.copy())
    groups = result.groups
    groups[:] = "low"
    pbc.loc[:, ["days", "mayo_score", "age"]] = 1.0
    pbc.index = pbc.index[::-1]
    for one in (result, pickle.loads(pickle.dumps(result))):
        assert one.summary().equals(untouched.summary())
        assert one.groups.equals(untouched.groups)
    drawn = [one.plot_scores("age")[2].images[0].get_array() for one in (result, untouched)]
    close(*drawn)


@pytest.mark.parametrize(
    ("score", "options", "message"),
    [
        ("age", {"cutoff": 99}, "everyone in one group: 'age' runs from 26.2779 to 78.4394"),
        ("stage", {"cutoff": [2, 2.5]}, "leaves a group empty"),
        ("age", {"cutoff": [50, 50]}, "different values"),
        ("age", {"cutoff": []}, "different values"),
        ("dry", {}, "'dry' is tied at 1 for 288 of 312 patients.*`cutoff=0`"),
        ("edema", {"cutoff": "tertiles"}, "tied at 0 for 263.*`cutoff=0`.*`cutoff=None`"),
        ("ascites", {"cutoff": "logrank"}, "tied at 0 for 288.*10% of them on each side"),
        ("sex", {}, "without an order.*`cutoff=None`"),
        ("one", {}, "is 1 for everyone"),
        ("one", {"cutoff": None}, "one group"),
        ("age", {"cutoff": None}, "a group for each value, and 'age' has 308"),
        ("age", {"cutoff": "mean"}, "does not exist.*tertiles.*logrank, youden"),
        ("age", {"cutoff": "youden"}, "one horizon"),
        ("age", {"cutoff": "youden", "times": [400, 800]}, "one horizon"),
        ("age", {"years": 3}, r"`years` applies only.*\.table"),
        ("age", {"n_permutations": 99}, "`n_permutations` applies only"),
        ("age", {"cutoff_from": "all"}, "only with `by`"),
        ("age", {"by": "sex", "cutoff_from": "x"}, "'f', 'm', 'all', 'each'"),
        ("age", {"entry": 0}, "does not apply to risk_groups"),
        (["age", "stage"], {}, "one score"),
    ],
)
def test_mistakes_name_their_cause(mayo, pbc, score, options, message):
    with pytest.raises(ValueError, match=message):
        mayo(score, data=pbc.assign(dry=1 - pbc["ascites"], one=1), **options)


@pytest.mark.parametrize(("time", "event"), [([1, 2, 2], [0, 1, 1]), ([0, 0, 0], [1, 0, 1])])
def test_nothing_to_compare(time, event):
    with pytest.raises(ValueError, match="nothing to compare"):
        sr.risk_groups(time, event, [1, 2, 3])


def test_a_roc_rule_is_corrected_for_its_own_split_and_not_the_best(simulated):
    def split(cutoff, **options):
        return sr.risk_groups("time", "event", "g1", data=simulated, cutoff=cutoff, **options)

    best = split("logrank", n_permutations=0)
    other = split("specificity", times=20, at_least=0.3, n_permutations=0)
    assert best.corrected_p < other.logrank_p < other.corrected_p


def test_whoever_is_censored_at_an_event_is_at_risk_of_it():
    # The likelihood h / (2h + 2) / (h + 2) is largest at the square root of 2.
    result = sr.risk_groups([1, 2, 2, 3], [1, 0, 1, 0], [1, 1, 0, 0], cutoff=0)
    assert result.hazard_ratio == pytest.approx(2**0.5)


def test_a_table_of_cutoffs_is_not_a_cutoff():
    table = pd.DataFrame({"score": ["age"], "cutoff": [50]})
    with pytest.raises(ValueError, match="`cutoff` is a table"):
        sr.risk_groups("days", "died", "age", data=sr.load_example("pbc"), cutoff=table)
