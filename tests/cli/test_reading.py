"""Each file as it is downloaded gives the clean file's value with one command."""

import pandas as pd
import pytest

from tests.cli.commands import error, run, table

AT_3_YEARS = " --time-unit days --years 3"
PLAIN = "--time days --event status"
SPLIT = "roc 01_split_time.tsv --event vital_status --score risk --time days_to_death"
TWICE = f"roc 02_each_patient_twice.csv {PLAIN} --score risk"
XENA = "screen 03_matrix.tsv --transpose --survival 03_survival.tsv --time OS.time --event OS"
DATES = "roc 08_dates.xlsx --time last_seen --event status --score risk"
GRADE = f"roc 09_text_covariates.csv {PLAIN} --score grade"


@pytest.mark.parametrize(
    "command",
    [
        f"roc 00_base.csv {PLAIN} --score risk",
        SPLIT + " --time days_to_last_follow_up",
        TWICE + " --id patient",
        XENA + " --tcga --markers G",
        XENA + " --tcga --id sample --markers G",
        "roc 04_series_matrix.txt --time 'os days' --event 'os event' --score p1_at",
        "roc 04_pdata.csv --time 'os days' --event 'os event' --score risk",
        f"roc 05_three_header_rows.txt {PLAIN} --score risk",
        f"roc 06_cohort.dta {PLAIN} --score risk",
        f"screen 07_matrix_dots.csv --transpose --survival 00_base.csv --id patient {PLAIN}",
        DATES + " --start surgery",
    ],
)
def test_the_value(command):
    row = table(command + AT_3_YEARS).iloc[0]
    assert (row["n"], round(row["auc"], 7)) == (30, 0.6533907)


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        (SPLIT, "--time days_to_death --time days_to_last_follow_up"),
        (TWICE, "--id patient"),
        (TWICE, "--keep-rows"),
        (XENA + " --id sample", "--tcga"),
        (DATES, "--start"),
        (GRADE, "--levels G1,G2,G3"),
        (GRADE + " --levels G1,G2", "'G3'"),
        (
            GRADE + " --score risk --levels G1,G2,G3 --levels I,II",
            "--levels I,II is the order of none",
        ),
        (TWICE + " --id patient --by therapy", "'therapy' differs between the rows"),
        (TWICE + " --id patient --keep-rows", "--id has no effect with --keep-rows"),
    ],
)
def test_the_remedy_is_an_option(command, remedy):
    assert remedy in error(command + AT_3_YEARS)


def test_merging_is_reported_and_can_be_declined():
    assert "Merged 60 rows into 30 patients" in run(TWICE + " --id patient" + AT_3_YEARS).stderr
    assert table(TWICE + " --keep-rows" + AT_3_YEARS)["n"].tolist() == [60]


def test_samples_of_one_patient_must_agree_in_a_column_in_use():
    samples = pd.read_table("03_survival.tsv").assign(score=lambda rows: range(len(rows)))
    again = samples[:1].assign(sample=samples["sample"][0] + "B", OS=0)
    pd.concat([samples, again]).to_csv("samples.csv", index=False)
    command = "roc samples.csv --tcga --time OS.time --event OS --score score"
    assert "'OS' differs between the rows of 1 patient" in error(command + AT_3_YEARS)


def test_a_time_under_any_name_is_not_averaged_over_samples():
    samples = pd.read_table("03_survival.tsv").rename(columns={"OS.time": "x"})
    samples["score"] = range(len(samples))
    again = samples[:1].assign(sample=samples["sample"][0] + "B", x=10)
    pd.concat([samples, again]).to_csv("samples.csv", index=False)
    assert "'x' differs" in error(
        "roc samples.csv --tcga --time x --event OS --score score" + AT_3_YEARS
    )


def test_other_types_of_sample():
    normal = table(XENA + " --tcga --sample-types 11 --markers G --cox")
    assert normal["n"][0] == pd.read_table("03_survival.tsv")["sample"].str.endswith("-11").sum()


def test_each_text_score_gets_its_own_order():
    printed = table(GRADE + " --score sex --score risk --levels M,F --levels G1,G2,G3" + AT_3_YEARS)
    reversed_sex = table(GRADE.replace("grade", "sex") + " --levels F,M" + AT_3_YEARS)
    assert printed["auc"].round(7).tolist()[::2] == [0.6281141, 0.6533907]
    assert (printed["auc"][1] - 0.5) * (reversed_sex["auc"][0] - 0.5) < 0


def test_a_level_is_a_cutoff_and_orders_other_commands_too():
    assert table(GRADE + " --levels G1,G2,G3 --cutoff G2" + AT_3_YEARS)["cutoff"][0] == "G2"
    screen = f"screen 09_text_covariates.csv {PLAIN} --markers grade --levels G1,G2,G3"
    assert round(table(screen + AT_3_YEARS)["auc"][0], 7) == 0.6281141
    binary = "binary 09_text_covariates.csv --label status --positive Dead --score grade --levels "
    rising, falling = (table(binary + order)["auc"][0] for order in ("G1,G2,G3", "G3,G2,G1"))
    assert rising + falling == pytest.approx(1)
    assert rising != 0.5


def test_a_series_matrix_on_standard_input():
    command = "roc - --time 'os days' --event 'os event' --score p1_at" + AT_3_YEARS
    with open("04_series_matrix.txt", "rb") as file:
        assert "0.653" in run(command, input=file.read()).stdout


def test_options_for_the_format_of_the_file():
    clean = pd.read_csv("00_base.csv")
    start = pd.Timestamp("2001-02-01")
    days = clean.assign(start="01/02/2001", end=start + pd.to_timedelta(clean["days"], "D"))
    with pd.ExcelWriter("book.xlsx") as book:
        days[:9].to_excel(book, sheet_name="pilot", index=False)
        days.to_excel(book, sheet_name="all", index=False)
    command = "roc book.xlsx --sheet all --time end --start start --event status --score risk"
    assert "--date-order" in error(command + AT_3_YEARS)
    assert round(table(command + " --date-order dmy" + AT_3_YEARS)["auc"][0], 7) == 0.6533907
