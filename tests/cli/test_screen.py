import pandas as pd
import pytest

import survroc as sr
from tests.cli.commands import drawn, run, table
from tests.definitions import close


def test_screen_one_file_two_files_and_genes_in_rows(pbc, tmp_path):
    genes = pbc.set_index("id")[["age", "albumin", "bilirubin"]].rename(columns={"age": "-age"})
    genes.sample(frac=1, random_state=0).to_csv("expr.csv")
    genes.T.to_csv("rows.csv")
    genes.join(pbc.set_index("id")[["days", "died", "sex"]]).to_csv("both.csv")
    outcome, joined = " --time days --event died --id id", " --survival pbc.csv"
    expected = sr.screen_auc("days", "died", ["bilirubin", "albumin", "age"], data=pbc, times=1825)
    for files in ("both.csv", "expr.csv" + joined, "rows.csv --transpose" + joined):
        printed = table(f"screen {files}{outcome} --times 1825 -o top.svg")
        assert printed["marker"].tolist() == ["bilirubin", "albumin", "'-age"]
        close(printed["auc"], expected["auc"])
    assert table(f"screen both.csv{outcome} --cox --exclude bilirubin --top 1")[
        "marker"
    ].tolist() == ["albumin"]
    assert "--transpose" in run(f"screen rows.csv{joined}{outcome} --cox").stderr


@pytest.mark.parametrize("how", ["--times 1825", "--cox"])
def test_a_marker_of_two_patients_ranks_last(pbc, how):
    rare = pd.Series({0: 2.0, 1: 1.0})
    pbc[["days", "died", "age"]].assign(rare=rare).to_csv("rare.csv", index=False)
    assert table(f"screen rare.csv --time days --event died {how}")["marker"].tolist() == [
        "age",
        "rare",
    ]


def test_the_figure_pairs_the_files_as_the_table_does(pbc):
    genes = pbc.set_index("id")[["bilirubin"]].sample(frac=0.8, random_state=0)
    genes.rename_axis("patient").to_csv("expr.csv")
    command = "screen expr.csv --id patient --survival pbc.csv --survival-id id"
    command += " --time days --event died --times 1825"
    assert f"bilirubin: AUC {table(command)['auc'][0]:.3f}" in drawn(command)


def test_hazard_ratios_for_one_standard_deviation(pbc):
    printed = table("screen pbc.csv --time days --event died --markers age --cox --per-sd")
    expected = sr.screen_cox("days", "died", ["age"], data=pbc, per_sd=True)
    close(printed["hazard_ratio"], expected["hazard_ratio"])


def test_the_figure_has_the_five_strongest():
    command = "screen pbc.csv --id id --time days --event died --times 1825"
    ranked, figure = table(command)["marker"], drawn(command)
    assert [f" {name}: AUC" in figure for name in ranked[:7]] == [True] * 5 + [False] * 2


def test_cox_models_of_a_named_event():
    command = "screen pbc.csv --time days --markers age --cox --event "
    close(
        table(command + "outcome --event-value death")["p_value"],
        table(command + "died")["p_value"],
    )
