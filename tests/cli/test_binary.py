import survroc as sr
from tests.cli.commands import drawn, table
from tests.definitions import close


def test_binary(pbc):
    command = "binary pbc.csv --label ascites --score bilirubin --score age"
    first, second = sr.binary_rocs("ascites", ["bilirubin", "age"], data=pbc).values()
    row = table(command + " --ci --compare --cutoff youden --specificity 0.9,1 -o roc.png").iloc[1]
    expected = [
        second.confidence_interval().low,
        second.compare(first).p_value,
        second.best_cutoff().threshold,
        second.partial_auc(),
    ]
    close(row[["low", "p_value", "threshold", "partial_auc"]], expected)
    assert len(table(command + " --measures")) == len(first.fpr) + len(second.fpr)


def test_intervals_reach_the_table_and_the_figure(pbc):
    roc = sr.binary_roc("sex", "age", data=pbc, positive="m")
    command = "binary pbc.csv --label sex --positive m --score age --ci --cutoff 50"
    command += " --interval wald --confidence-level 0.8"
    limits = roc.confidence_interval(0.8, interval="wald")
    rates = roc.at_cutoff(50, ci=True, confidence_level=0.8, interval="wald")
    close(table(command)[["low", "ppv_low"]], [[limits.low, rates["ppv_low"][0]]])
    assert f"({limits.low:.3f}" in drawn(command)
    assert "cutoff 50" in drawn(command)


def test_the_first_score_is_subtracted_at_the_level_asked(pbc):
    command = "binary pbc.csv --label ascites --score bilirubin --score age --compare"
    first, second = sr.binary_rocs("ascites", ["bilirubin", "age"], data=pbc).values()
    test = second.compare(first, confidence_level=0.8)
    row = table(command + " --confidence-level 0.8").iloc[1]
    close(row[["difference", "difference_low"]], [second.auc - first.auc, test.low])
