"""McLernon et al. (2023): two models developed in Rotterdam and validated in GBSG2.

The values are those of the authors' repository, with more digits from R.
"""

import numpy as np
import pandas as pd
import pytest

import survroc as sr


def bend(values, first, middle, last):
    one, two, three = (np.maximum(values - knot, 0) ** 3 for knot in (first, middle, last))
    tail = (two * (last - first) - three * (middle - first)) / (last - middle)
    return (one - tail) / (last - first) ** 2


def prepared(name):
    table = sr.load_example(name)
    years = table["days"] / 365.25
    nodes, pgr = table["nodes"].clip(upper=19), table["progesterone"].clip(upper=1360)
    return table.assign(
        years=years.clip(upper=5),
        event=table["event"].where(years <= 5, 0),
        grade3=(table["grade"] == 3).astype(int),
        nodes=nodes,
        nodes_bend=bend(nodes, 0, 1, 9),
        pgr=pgr,
        pgr_bend=bend(pgr, 0, 41, 486),
    )


def test_the_table_of_the_external_validation():
    old, new = prepared("rotterdam"), prepared("gbsg2")
    new["size"] = pd.cut(new["size_mm"], [0, 20, 50, np.inf], labels=["small", "medium", "large"])
    basic = ["size", "grade3", "nodes", "nodes_bend"]
    risks = {
        name: sr.cox_model("years", "event", terms, data=old).predict_risk(new, times=5)[5]
        for name, terms in [("basic", basic), ("pgr", [*basic, "pgr", "pgr_bend"])]
    }

    def check(analysis, expected, times=5, **options):
        summary = analysis("years", "event", risks, data=new, times=times, **options).summary()
        for name, values in expected.items():
            assert summary[name].tolist() == pytest.approx(values, abs=1e-7), name

    check(sr.concordance, {"c_index": [0.6524008, 0.6745784]})
    check(sr.concordance, {"c_index": [0.6353713, 0.6569844]}, method="uno")
    briers = {"brier": [0.2247775, 0.2174838], "scaled_brier": [0.1006387, 0.1298218]}
    check(sr.brier_score, briers, times=4.99)
    check(sr.decision_curve, {"net_benefit": [0.3615002, 0.3594769]}, thresholds=0.23)
    # The authors' rms::cph stops early, at 0.03018; these are its values once it has converged.
    expected = {
        "oe_ratio": [1.0173902, 0.9937871],
        "slope": [1.0562040, 1.1437477],
        "ici": [0.0301288, 0.0247993],
        "e50": [0.0261996, 0.0234984],
        "e90": [0.0745937, 0.0529266],
    }
    check(sr.calibration, expected)
