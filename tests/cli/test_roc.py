import pytest

import survroc as sr
from tests.cli.commands import ROC, drawn, run, table
from tests.definitions import close


def test_intervals_comparisons_and_cutoffs(pbc):
    options = {
        "years": [5, 3],
        "time_unit": "days",
        "method": "ipcw",
        "event_value": "death",
        "competing": "transplant",
    }
    roc = sr.survival_roc("days", "outcome", ["mayo_score", "age"], data=pbc, **options)
    command = (
        ROC.replace("died", "outcome")
        + " --score age --years 5,3 --method ipcw"
        + " --event-value death --competing transplant"
    )
    printed = table(command + " --ci --compare --cutoff sensitivity --at-least 0.9 -o roc.pdf")
    close(printed[["auc", "low", "high"]], roc.confidence_interval()[["auc", "low", "high"]])
    close(printed["p_value"][2:], roc.compare()["p_value"])
    close(printed["cutoff"], roc.best_cutoff("sensitivity", at_least=0.9)["cutoff"])
    close(table(command + " --points")["tpr"], roc.to_frame()["tpr"])
    assert "ppv_low" in table(ROC + " --cutoff 5 --ci --n-resamples 20 --plot-auc -o auc.svg")


def test_zero_is_a_value_like_any_other(tmp_path):
    result = run(ROC.replace("mayo_score", "age") + " --min-auc 0 --rng 0 -o roc.svg")
    assert (result.exit_code, "5-year: AUC 0.647" in (tmp_path / "roc.svg").read_text("utf-8")) == (
        0,
        True,
    )


def test_repeated_years_all_count():
    assert table(ROC + " --years 1 --years 3,5")["horizon"].tolist() == [1, 3, 5]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--interval wald", {"interval": "wald"}),
        ("--confidence-level 0.8", {"confidence_level": 0.8}),
        ("--simultaneous", {"simultaneous": True}),
        ("--n-resamples 30 --rng 4", {"n_resamples": 30, "rng": 4}),
    ],
)
def test_each_option_of_the_intervals(pbc, flags, options):
    roc = sr.survival_roc("days", "died", "mayo_score", data=pbc, time_unit="days")
    low = roc.confidence_interval(**options)["low"]
    close(table(f"{ROC} --ci {flags}")["low"], low)
    assert f"({low[0]:.3f}" in drawn(f"{ROC} --ci {flags}")


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (
            "--method nne --span 0.2 --window distance",
            {"method": "nne", "span": 0.2, "window": "distance"},
        ),
        ("--method ipcw --censoring aalen", {"method": "ipcw", "censoring": "aalen"}),
        ("--entry age", {"entry": "age"}),
        ("--by sex", {"by": "sex"}),
    ],
)
def test_each_option_of_the_estimate(pbc, flags, options):
    later = pbc[pbc["days"] > 100]
    later.to_csv("pbc.csv", index=False)
    roc = sr.survival_roc(
        "days", "died", "mayo_score", data=later, years=5, time_unit="days", **options
    )
    close(table(f"{ROC} --years 5 {flags}")["auc"], roc.auc)


def test_the_reference_is_subtracted():
    printed = table(ROC + " --score age --years 5 --compare --reference age")
    close(printed["difference"][0], printed["auc"][0] - printed["auc"][1])


def test_each_option_of_the_figure():
    age = ROC.replace("mayo_score", "age") + " --years 1,5"
    assert "Not shown" in drawn(age)
    assert "Not shown" not in drawn(age + " --no-footnote")
    assert "5-year: AUC 0.647" in drawn(age + " --min-auc none")
    assert "Time (years)" in drawn(age + " --plot-auc")
    assert "cutoff 50" in drawn(age + " --cutoff 50 --min-auc none")
    assert "95% CI" in drawn(age + " --bands --n-resamples 20")
    assert "5-year: AUC 0.918" in drawn(age + " --score mayo_score --overlay horizon")
    assert "95% CI" in drawn(age + " --plot-auc --ci")
