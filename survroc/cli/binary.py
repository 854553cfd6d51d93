"""`survroc binary`."""

from dataclasses import asdict
from typing import Any

import click
import pandas as pd

from survroc import BinaryROC, binary_rocs, read_table
from survroc.cli import options as shared
from survroc.cli.files import check_outputs, deliver, require, require_columns
from survroc.cli.options import COLUMN, FLAG, NUMBERS, OptionGroup, Options

_WHAT = OptionGroup(
    ("--label", "The two classes.", COLUMN),
    ("--score", "Higher means positive. May be repeated.", {"multiple": True, **COLUMN}),
    ("--positive", "The positive class, if not 1 or TRUE.", {"metavar": "VALUE"}),
    ("--ci", "Add DeLong's confidence interval.", FLAG),
    ("--confidence-level", "", {"type": float, "default": 0.95, "show_default": True}),
    ("--compare", "Test each other score against the first.", FLAG),
    ("--specificity", "Add the partial AUC over this range, such as 0.9,1.", NUMBERS),
    ("--measures", "Print every measure at every threshold in place of the summary.", FLAG),
)


@click.command()
@click.argument("file")
@_WHAT
@shared.CUTOFF
@shared.WRITING
@shared.LOOK
@shared.READING
def binary(file: str, **options: Any) -> None:
    """The ROC curve of a known outcome, such as tumour against normal.

    \b
    Example:
      survroc binary samples.csv --label tissue --positive Tumour \\
          --score MALAT1 --ci -o roc.pdf
    """
    check_outputs(options, file)
    require(options, "cutoff", "at_least")
    data = read_table(file, **shared.READING.given(options))
    require_columns(data, options, "label", "score")
    rocs = binary_rocs(options["label"], options["score"], data=data, positive=options["positive"])
    first, *others = rocs.values()
    if options["compare"] and not others:
        raise ValueError("There is nothing to compare: repeat `score` for a second one.")
    if options["measures"]:
        table = (
            pd.concat({name: roc.measures() for name, roc in rocs.items()}, names=["score"])
            .reset_index(level=0)
            .reset_index(drop=True)
        )
    else:
        table = pd.DataFrame([_row(roc, first, options) for roc in rocs.values()])
        table["note"] = table.pop("note")
    look = shared.LOOK.given(options) | shared.CUTOFF.given(options)
    deliver(
        table,
        lambda: first.plot(
            *others, ci=options["ci"], confidence_level=options["confidence_level"], **look
        ),
        options,
    )


def _row(roc: BinaryROC, first: BinaryROC, options: Options) -> dict[Any, Any]:
    row: dict[Any, Any] = roc.summary().to_dict("records")[0]
    level, cutoff = options["confidence_level"], options["cutoff"]
    if options["ci"]:
        row = {"score": row["score"], **asdict(roc.confidence_interval(level)), **row}
    if options["specificity"]:
        row["partial_auc"] = roc.partial_auc(options["specificity"])
    if isinstance(cutoff, str):
        row |= asdict(roc.best_cutoff(cutoff, at_least=options["at_least"]))
    elif cutoff is not None:
        row |= asdict(roc.confusion(cutoff))
    if options["compare"] and roc is not first:
        test = roc.compare(first, confidence_level=level)
        row |= {
            "difference": test.difference,
            "difference_low": test.low,
            "difference_high": test.high,
            "p_value": test.p_value,
        }
    return row
