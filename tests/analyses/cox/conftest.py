import numpy as np
import pytest

import survroc as sr

PBC_TERMS = ["age", "sex", "bilirubin", "albumin", "stage"]


@pytest.fixture
def model(pbc):
    """The model of pbc that tests/reference/cox.R fits."""
    return sr.cox_model(
        "days", "died", PBC_TERMS, data=pbc, reference={"stage": 2}, time_unit="days"
    )


@pytest.fixture(params=["pbc", "gbsg2"])
def case(request, frozen, model, pbc, gbsg2):
    """A model, its table, and R's answers. In months, gbsg2 has many tied times."""
    if request.param == "pbc":
        return model, pbc, frozen["cox"]["pbc"]
    table = gbsg2.assign(months=np.ceil(gbsg2["days"] / 30)).astype({"grade": "category"})
    terms = ["age", "hormone_therapy", "grade", "nodes"]
    fitted = sr.cox_model("months", "event", terms, data=table, time_unit="months")
    return fitted, table, frozen["cox"]["gbsg2"]
