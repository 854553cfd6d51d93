"""`survroc binary`."""

from collections.abc import Hashable
from dataclasses import asdict
from typing import Literal, TypedDict

import pandas as pd

from survroc import BinaryROC, binary_rocs
from survroc.arguments import Panels
from survroc.cli import shared
from survroc.cli.options import (
    choice,
    column,
    command,
    exclude,
    flag,
    numbers,
    repeated,
    require,
    single,
)
from survroc.cli.reading import FORMAT, PATIENTS, Format, Patients, read_patients
from survroc.cli.writing import LOOK, WRITING, Look, Writing, check_outputs, deliver


class _Asked(TypedDict, total=False):
    label: str
    score: list[str]
    positive: str
    ci: bool
    compare: bool
    specificity: tuple[float, float]
    measures: bool


_ASKED = [
    column("--label", "The two classes."),
    repeated("--score", "Higher means positive."),
    single("--positive", "The positive class, if not 1 or TRUE.", metavar="VALUE"),
    flag("--ci", "Add confidence intervals, from DeLong's standard error."),
    flag("--compare", "Test each other score against the first."),
    numbers("--specificity", "Add the partial AUC over this range, such as 0.9,1."),
    flag("--measures", "Print every measure at every threshold in place of the summary."),
]


class _Intervals(TypedDict, total=False):
    confidence_level: float
    interval: Literal["logit", "wald"]


_INTERVALS = [
    shared.CONFIDENCE_LEVEL,
    choice("--interval", "wald gives pROC's numbers.  [default: logit]", ["logit", "wald"]),
]


@command(
    asked=_ASKED,
    intervals=_INTERVALS,
    cutoff=shared.CUTOFF,
    writing=WRITING,
    look=LOOK,
    patients=PATIENTS,
    format=FORMAT,
)
def binary(
    file: str,
    asked: _Asked,
    intervals: _Intervals,
    cutoff: shared.Cutoff,
    writing: Writing,
    look: Look,
    patients: Patients,
    format: Format,
) -> None:
    """The ROC curve of a known outcome, such as tumour against normal.

    \b
    Example:
      survroc binary samples.csv --label tissue --positive Tumour \\
          --score MALAT1 --ci -o roc.pdf
    """
    check_outputs(writing, file)
    require("cutoff", "at_least")
    require("ci", "interval")
    exclude("measures", "compare", "specificity")
    source = read_patients(file, patients, format)
    source.require_columns(asked, "label", "score")
    source.use(asked["label"], *asked["score"])
    source.put_in_order(asked["score"], patients)
    rocs = binary_rocs(
        asked["label"], asked["score"], data=source.table, positive=asked.get("positive")
    )
    first, *others = rocs.values()
    if "compare" in asked and not others:
        raise ValueError("There is nothing to compare: repeat `score` for a second one.")

    if "measures" in asked:
        measures = {name: roc.measures() for name, roc in rocs.items()}
        table = pd.concat(measures, names=["score"]).reset_index(level=0).reset_index(drop=True)
    else:
        table = pd.DataFrame([_row(roc, first, asked, cutoff, intervals) for roc in rocs.values()])
        table["note"] = table.pop("note")

    def draw() -> Panels:
        return first.plot(*others, ci="ci" in asked, **cutoff, **intervals, **look)

    deliver(table, draw, writing)


def _row(
    roc: BinaryROC, first: BinaryROC, asked: _Asked, cutoff: shared.Cutoff, intervals: _Intervals
) -> dict[Hashable, object]:
    """Return a score's summary, with everything else that was asked for."""
    row: dict[Hashable, object] = dict(roc.summary().iloc[0].items())
    if "ci" in asked:
        limits = asdict(roc.confidence_interval(**intervals))
        row = dict([("score", row["score"]), *limits.items(), *row.items()])
    if "specificity" in asked:
        row["partial_auc"] = roc.partial_auc(asked["specificity"])
    if "cutoff" in cutoff:
        rates = roc.at_cutoff(
            cutoff["cutoff"], at_least=cutoff.get("at_least"), ci="ci" in asked, **intervals
        )
        row.update(rates.to_dict("records")[0])
    if "compare" in asked and roc is not first:
        test = roc.compare(first, confidence_level=intervals.get("confidence_level", 0.95))
        row["difference"] = test.difference
        row["difference_low"], row["difference_high"] = test.low, test.high
        row["p_value"] = test.p_value
    return row
