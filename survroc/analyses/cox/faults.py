"""Words for why a Cox model has no estimate."""

from collections.abc import Sequence

from survroc.estimators.cox.faults import Faults
from survroc.messages import listing


def describe_faults(faults: Faults, names: Sequence[str]) -> str:
    """Say what is wrong with which columns, given each column's name as it should be shown."""

    def named(columns: list[int]) -> str:
        *others, last = (names[column] for column in columns)
        return f"{listing(others)} and {last}" if others else last

    causes = [f"{names[column]} is the same for all patients at risk" for column in faults.constant]
    for *partners, column in faults.collinear:
        causes.append(f"{names[column]} is collinear with {named(partners)}, so it adds nothing")
    for columns in faults.separating:
        verb = "separates" if len(columns) == 1 else "together separate"
        causes.append(
            f"{named(columns)} {verb} those who have the event from those still at risk, so the "
            "hazard ratio is infinite or zero"
        )
    if len(causes) > 5:
        causes[5:] = [f"and {len(causes) - 5:,} more such faults"]
    return "; ".join(causes) or "the fit does not converge"
