"""The report says what the public functions say, and nothing that it should not."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import survroc as sr
from survroc.reporting.section import Figure
from tests.definitions import close

pytestmark = [
    pytest.mark.usefixtures("undrawn"),
    pytest.mark.filterwarnings("ignore::survroc.SurvrocWarning"),
]
PBC = ("days", "died", "mayo_score")


def report(data, *columns, **options):
    return sr.report(
        *(columns or PBC), data=data, **{"time_unit": "days", "n_resamples": 10, **options}
    )


def text(paper):
    page = re.sub(r"<style>.*?</style>", "", paper._repr_html_(), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def draw(paper, name):
    (figure,) = [one for one in paper._page.blocks(Figure) if one.name == name]
    return figure.plot(ax=None)


def shown(row, value, digits=3):
    return f"{row[value]:.{digits}f} ({row['low']:.{digits}f}–{row['high']:.{digits}f})"


def in_words(row, value, digits=3):
    return shown(row, value, digits).replace("(", "(95% CI ")


@pytest.fixture
def split(pbc):
    return pbc.assign(cohort=np.where(pbc["id"] % 3 == 0, "later", "training"))


def test_the_numbers_are_those_of_the_public_functions(pbc):
    paper = report(pbc, covariates=["age", "sex"])
    page, common = text(paper), {"data": pbc, "time_unit": "days"}
    aucs = sr.survival_roc(*PBC, **common).confidence_interval()
    close(paper.summary()[["auc", "low", "high"]], aucs[["auc", "low", "high"]])
    assert f"2 years {shown(aucs.iloc[1], 'auc')} 33 278" in page
    assert f"{in_words(aucs.iloc[2], 'auc')} at 3 years and" in paper.findings

    c_index = sr.concordance(*PBC, data=pbc).summary().iloc[0]
    assert f"Its C-index was {in_words(c_index, 'c_index')}" in paper.findings
    groups = sr.risk_groups(*PBC, **common)
    assert f"group was {in_words(groups.summary().iloc[0], 'hazard_ratio', 2)}" in paper.findings
    assert shown(groups.table(years=5).iloc[1], "survival") in page

    model = sr.cox_model("days", "died", ["mayo_score", "age", "sex"], **common)
    alone, adjusted = (model.summary(univariate=flag).iloc[0] for flag in (True, False))
    assert (
        f"mayo_score {shown(alone, 'hazard_ratio', 2)} {shown(adjusted, 'hazard_ratio', 2)}" in page
    )
    assert f"score was {in_words(adjusted, 'hazard_ratio', 2)}" in paper.findings
    assert_frame_equal(paper.tables["Hazards"], model.test_hazards())
    assert_frame_equal(
        paper.tables["Optimism"], model.validate(years=[1, 3, 5], n_resamples=10).summary()
    )

    test = sr.survival_roc("days", "died", ["mayo_score", "age"], years=5, **common).compare()
    close(paper.tables["Covariates"]["difference"].iloc[-1], test["difference"][0])
    assert "no AUC, so not here: sex" in page
    drawn = draw(paper, "covariates").get_legend().get_texts()
    assert drawn[0].get_text() == f"mayo_score: AUC {aucs['auc'][2]:.3f}"
    assert "not proportional" not in page
    assert "No row was dropped" in page
    assert not re.search("validated|useful", page, re.IGNORECASE)
    assert "apparent" in paper.findings


def test_the_first_cohort_gives_the_cutoff_and_the_nomogram(split):
    paper = report(split, by="cohort", covariates=["age"], years=5)
    training = split[split["cohort"] == "training"]
    median = training["mayo_score"].median()
    assert paper.tables["Risk groups"]["cutoff"].tolist() == [median, median]
    assert f"in training ({median:.6g}), which was applied unchanged to later" in paper.methods
    for number, (_, rows) in enumerate(split.groupby("cohort", sort=False), start=1):
        model = sr.cox_model("days", "died", ["mayo_score", "age"], data=rows)
        close(paper.tables[f"Cox-{number}"]["coefficient"][-2:], model.summary()["coefficient"])
    c_index = sr.cox_model("days", "died", ["mayo_score", "age"], data=training).validate(
        n_resamples=2
    )
    close(paper.tables["Optimism"]["apparent"][0], c_index.summary()["apparent"][0])


def test_every_dropped_row_is_at_the_top_and_in_one_warning(pbc):
    pbc.loc[:2, "mayo_score"] = np.nan
    pbc.loc[10:13, "age"] = np.nan
    with pytest.warns(sr.SurvrocWarning, match="The report lists 3 warnings") as given:
        paper = report(pbc, covariates=["age"])
    assert len(given) == 1
    top = text(paper).split("Patients Table 1")[0]
    assert "Dropped 3 of 312 rows" in top
    assert "The Cox model: Dropped 4 of 309 rows" in top
    assert paper.summary()["n"][0] == 309


def test_a_part_that_cannot_be_estimated_says_why_and_the_rest_appear(pbc):
    paper = report(pbc.assign(twice=2 * pbc["mayo_score"]), covariates=["twice"], years=[5, 30])
    assert any(
        re.match("The Cox model could not be estimated.*twice", one) for one in paper.warnings
    )
    assert "They need the Cox model" in text(paper)
    assert {"AUC", "C-index", "Covariates", "Risk groups"} <= set(paper.tables)
    assert "past the last follow-up" in text(paper)
    assert "multivariable" not in paper.methods


def test_hazards_that_are_not_proportional_are_a_finding(gbsg2):
    paper = report(gbsg2, "days", "event", "npi", covariates=["grade"], years=3)
    assert paper.tables["Hazards"]["p_value"].iloc[-1] < 0.05
    assert "The hazards were not proportional" in paper.findings


def test_a_cohort_without_events_leaves_the_others_whole(split):
    split.loc[split["cohort"] == "later", "died"] = 0
    paper = report(split, by="cohort", covariates=["age"], years=5)
    assert "The Cox model in later could not be estimated. Nobody in that" in text(paper)
    assert "No AUC could be estimated in later" in paper.findings
    assert "nan" not in paper.findings
    assert {"Cox-1", "Optimism", "Risk groups"} <= set(paper.tables)


def test_competing_risks(pbc):
    outcome = {"event_value": "death", "competing": "transplant"}
    paper = report(pbc, "days", "outcome", "mayo_score", covariates=["age"], **outcome)
    roc = sr.survival_roc(
        "days", "outcome", "mayo_score", data=pbc, time_unit="days", method="ipcw", **outcome
    )
    close(paper.summary()["auc"], roc.auc)
    model = sr.cox_model("days", "died", ["mayo_score", "age"], data=pbc)
    close(paper.tables["Cox"]["coefficient"][-2:], model.summary()["coefficient"])
    assert "125 events and 19 competing events" in paper.findings
    assert "Aalen-Johansen" in paper.methods
    assert "overstates the risk" in text(paper)
    assert "nomogram" not in paper.methods


def test_predicted_risks_of_a_model_or_for_their_own_horizons(pbc):
    model = sr.cox_model("days", "died", ["age", "bilirubin"], data=pbc, time_unit="days")
    pbc["risk"] = model.predict_risk(pbc, years=5)[5]
    common = {"data": pbc, "years": 5, "time_unit": "days"}
    expected = sr.calibration("days", "died", "risk", **common).summary().iloc[0]
    brier = sr.brier_score("days", "died", "risk", **common).summary().iloc[0]
    for paper in (report(pbc, risk=model, years=5), report(pbc, risk=sr.per_horizon({5: "risk"}))):
        assert (
            f"{expected['observed']:.3f} {expected['expected']:.3f} {expected['oe_ratio']:.3f}"
            in text(paper)
        )
        assert f"observed risk was {expected['oe_ratio']:.3f} (95% CI" in paper.findings
        slope = expected.rename({"slope_low": "low", "slope_high": "high"})
        assert f"{shown(slope, 'slope')} {expected['ici']:.3f}" in text(paper)
        assert shown(brier, "brier") in text(paper)
        assert draw(paper, "decision-curves").get_ylabel() == "Net benefit"


def test_the_methods_name_what_was_run_and_cite_only_that(pbc):
    plain = report(pbc)
    other = report(pbc, method="ipcw", censoring="aalen", cutoff="logrank", years=3)
    assert "at 1, 2, 3, 4 and 5 years were estimated by the Kaplan-Meier estimator" in plain.methods
    assert "logit scale" in plain.methods
    assert f"survroc {sr.__version__}" in plain.methods
    assert "weighting, with censoring = aalen" in other.methods
    assert "bootstrap" in other.methods
    assert "Corrected for that, p < 0.001" in other.findings
    for paper in (plain, other):
        cited = set(re.findall(r"([A-Z]\w+)(?: et al\.| and \w+)? \d{4}[;)]", paper.methods))
        assert cited == {reference.split()[0] for reference in paper.references}
    assert not any("Hothorn" in reference for reference in plain.references)


def test_each_option_has_its_effect(pbc):
    paper = report(
        pbc, covariates=["sex"], reference={"sex": "m"}, cutoff=7, min_auc=0.91, title="Mine", rng=3
    )
    assert paper.tables["Cox"].query("se != se")["level"].unique().tolist() == ["m"]
    assert "split at a given score, 7." in paper.methods
    n_high = (pbc["mayo_score"] > 7).sum()
    assert f"Log-rank p {n_high} {312 - n_high} 12.70 (" in text(paper)
    assert [label.get_text()[:6] for label in draw(paper, "roc").get_legend().get_texts()] == [
        "1-year",
        "4-year",
        "5-year",
    ]
    assert text(paper).startswith("Mine ")
    model = sr.cox_model("days", "died", ["mayo_score", "sex"], data=pbc, time_unit="days")
    close(
        paper.tables["Optimism"]["optimism"],
        model.validate(years=[1, 3, 5], n_resamples=10, rng=3).summary()["optimism"],
    )


def test_the_call_on_the_page_makes_the_same_report(split):
    paper = report(
        split, by="cohort", covariates=["sex"], reference={"sex": "m"}, years=np.array([2, 4])
    )
    call = html.unescape(re.search("<pre>(.*)</pre>", paper._repr_html_(), re.DOTALL)[1])
    assert eval(call, {"sr": sr, "df": split})._repr_html_() == paper._repr_html_()


def test_the_page_holds_no_patient(pbc):
    named = pbc.set_index("patient-" + pbc["id"].astype(str))
    named["mayo_score"] += 0.00004321
    named.iloc[0, named.columns.get_loc("age")] = np.nan
    paper = sr.report(
        named["days"].tolist(),
        named["died"],
        named["mayo_score"],
        covariates=named[["age"]],
        times=1825,
        n_resamples=5,
    )
    assert not re.search("patient-|4321|4500", text(paper))
    assert max(map(len, paper.tables.values())) < 12


def test_names_and_labels_stay_text(split):
    score, level = "<script>alert(1)</script>", '"><b>{{ 7*7 }}`<i>'
    data = split.rename(columns={"mayo_score": score}).replace({"training": level, "m": level})
    page = report(
        data, "days", "died", score, by="cohort", covariates=["sex"], years=[3, 40], title=score
    )._repr_html_()
    assert not re.search("<script|<i>|<b>{{|<b>49", page)
    assert page.count(html.escape(score)) > 3


def test_a_score_of_categories_and_a_fitted_one(pbc):
    pbc["stage"] = pd.Categorical.from_codes(pbc["stage"] - 1, ["I", "II", "III", "IV"], True)
    paper = report(pbc, "days", "died", "stage", cutoff="III", covariates=["age"], years=5)
    assert "split at a given score, III." in paper.methods
    assert paper.tables["Risk groups"]["n_high"][0] == (pbc["stage"] == "IV").sum()
    assert (
        "the IV against the I group" in report(pbc, "days", "died", "stage", cutoff=None).findings
    )
    signature = sr.Signature.from_coefficients({"albumin": 1})
    assert "Every AUC is below 0.5" in report(pbc, "days", "died", signature).findings


def test_editing_the_input_or_the_output_changes_nothing(pbc):
    paper = report(pbc)
    before = (
        paper._repr_html_(),
        paper.tables["AUC"].copy(),
        draw(paper, "groups").lines[0].get_ydata(),
    )
    pbc.loc[:, "days"] = 1
    for table in (paper.tables["AUC"], paper.summary()):
        table.loc[:, "auc"] = 0
    assert paper._repr_html_() == before[0]
    assert_frame_equal(paper.tables["AUC"], before[1])
    close(draw(paper, "groups").lines[0].get_ydata(), before[2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariates": ["agee"]}, "no column 'agee'"),
        ({"covariates": ["mayo_score"]}, "is the `score`"),
        ({"covariates": ["name"]}, "312 different texts"),
        ({"reference": {"sex": "m"}}, "`covariates`"),
        ({"cutoff": "youden"}, "does not apply to a report"),
        ({"risk": "mayo_score", "years": 5}, "`risk`|mayo_score"),
        ({"time_unit": None}, "unit of time is not known"),
        ({"entry": "age"}, r"`entry` does not apply to report\(\)"),
        ({"n_resamples": 0}, "`n_resamples=0`"),
    ],
)
def test_a_mistake_in_the_call_raises(pbc, options, message):
    with pytest.raises(ValueError, match=message):
        report(pbc.assign(name="person " + pbc["id"].astype(str)), **options)


def test_several_scores_are_refused(pbc):
    with pytest.raises(ValueError, match="others as `covariates`"):
        report(pbc, "days", "died", ["mayo_score", "age"])
