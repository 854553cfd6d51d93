"""Event codes: which value is the event, and when that must be asked."""

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc.input.labels import ABSENT, to_classes, to_status
from tests.definitions import close


def status(values, name="status", event_value=None, competing=None):
    return to_status(pd.Series(values, name=name), event_value, competing)[0].tolist()


def test_two_words_under_one_code_are_two_values(pbc):
    words = {"censored": "0:LIVING", "death": "1:DECEASED", "transplant": "1:TRANSPLANT"}
    pbc["status"] = pbc["outcome"].map(words)

    def fit(**options):
        return sr.survival_roc("days", "status", "mayo_score", data=pbc, times=1825, **options)

    for event_value in ("1:DECEASED", "1: deceased", "Deceased", "dead"):
        close(fit(event_value=event_value).auc, 0.918, 5e-4)
    close(fit(event_value=1).auc, 0.892, 5e-4)
    with pytest.raises(ValueError, match="'1:TRANSPLANT' .n = 19.*event_value.*competing"):
        fit()


@pytest.mark.parametrize(
    "values",
    [
        ["0:DECEASED", "1:LIVING"],
        ["0:Relapse", "1:No relapse"],
        ["0:Yes", "1:No"],
        ["0:Progression", "1:Censored"],
        ["0:Recurred", "1:DiseaseFree"],
    ],
    ids=str,
)
def test_words_that_contradict_their_codes_are_asked_about(values):
    with pytest.raises(ValueError, match=r"event_value.*do not say that 1 is the event"):
        status(values)
    assert status(values, event_value=values[0]) == [1, 0]
    assert status(values, event_value=values[0][2:]) == [1, 0]
    assert status(values, event_value=0) == [1, 0]


@pytest.mark.parametrize(
    "values",
    [
        ["0:ALIVE OR DEAD TUMOR FREE", "1:DEAD WITH TUMOR"],
        ["0:CENSORED", "1:PROGRESSION"],
        ["0:ProgressionFree", "1:Progressed"],
        ["0:LIVING", "1"],
        ["0:LIVING", "Dead"],
    ],
    ids=str,
)
def test_words_that_agree_with_their_codes(values):
    assert status([*values, "9:Unknown"]) == [0, 1, ABSENT]


@pytest.mark.parametrize(
    "name",
    [
        "censored",
        "CNSR",
        "alive",
        "Censor",
        "OS_cens",
        "is_alive",
        "Survived",
        "event_free",
        "no_event",
        "Survival",
    ],
)
@pytest.mark.parametrize("values", [[0, 1], [False, True], ["0:No", "1:Yes"]], ids=str)
def test_a_name_under_which_1_can_mean_either(name, values):
    with pytest.raises(ValueError, match=r"event_value.*Under such a name"):
        status(values, name)
    assert status(values, name, event_value=0) == [1, 0]
    assert status(values, name, event_value=1) == [0, 1]
    with pytest.raises(ValueError, match="does not occur"):
        status(values, name, event_value="Dead")


def test_clear_words_need_no_clear_name():
    assert status(["Alive", "Dead"], "censored") == [0, 1]
    assert status(["0:LIVING", "1:DECEASED"], "alive") == [0, 1]
    assert status([0, 1], "licensed_event") == [0, 1]


def test_a_word_and_its_number_name_each_other():
    assert status(["Alive", "Dead"], event_value=1) == [0, 1]
    assert status([0, 1], event_value="Dead") == [0, 1]
    with pytest.raises(ValueError, match="does not occur"):
        status(["0:LIVING", "1:DECEASED"], event_value="1:TRANSPLANT")


def test_a_third_status_leads_to_competing():
    with pytest.raises(ValueError, match=r"`event_value`.*`competing`"):
        status([0, 1, 2])
    with pytest.raises(ValueError, match=r"`event_value`\.$"):
        status([1, 2])
    assert status([0, 1, 2], competing=2) == [0, 1, 2]


def test_positive_names_one_class():
    labels = pd.Series(["0:tumour", "1:normal", None], name="class")
    assert to_classes(labels, "Tumour").tolist() == [1, 0, ABSENT]
    with pytest.raises(ValueError, match="must name one"):
        to_classes(pd.Series(np.arange(2), name="class"), [0, 1])


@pytest.mark.parametrize(
    "function",
    [sr.survival_roc, sr.concordance, sr.brier_score, sr.calibration, sr.decision_curve],
)
def test_the_note_on_what_was_censored_reaches_each_analysis(pbc, function):
    risk = pbc["mayo_score"].rank(pct=True) ** 2 * 0.95
    result = function("days", "outcome", risk, data=pbc, times=1825, event_value="death")
    assert result.summary()["note"].str.contains("'transplant' (n = 19)", regex=False).all()
