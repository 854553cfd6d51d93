"""Which estimates share a panel of a figure, and what each is called and coloured."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from matplotlib.typing import ColorType

from survroc.analyses.common.measures import Key
from survroc.analyses.common.options import for_each, one_of
from survroc.arguments import Colors, Labels
from survroc.input.horizons import Horizons
from survroc.plotting import style

Part: TypeAlias = Literal["score", "group", "horizon"]


class Entry(NamedTuple):
    """One curve."""

    key: Key
    label: str
    color: ColorType


class Facet(NamedTuple):
    """The curves of one panel, and words for what they share, such as "validation, 5-year"."""

    entries: list[Entry]
    shared: str


def arrange(
    scores: Sequence[Hashable],
    groups: Sequence[Hashable],
    horizons: Horizons,
    overlay: Part | None,
    colors: "Colors | None",
    labels: Labels | None,
    *,
    across_time: bool = False,
) -> list[Facet]:
    """Draw one part of the keys in the same axes, and give the other parts a panel each.

    By default that is the scores, else the cohorts, else the horizons. A curve `across_time`
    spans the horizons, and has the last in its key.
    """
    values: dict[Part, Sequence[Hashable]] = {
        "score": scores,
        "group": groups,
        "horizon": [max(horizons.asked)] if across_time else horizons.asked,
    }
    varying = [part for part, each in values.items() if len(each) > 1]
    if overlay is not None:
        overlaid: Part = one_of("overlay", overlay, list(values))
    elif varying:
        overlaid = varying[0]
    else:
        overlaid = "score" if across_time else "horizon"

    def name(key: Key, part: Part) -> str:
        return horizons.label(key.horizon) if part == "horizon" else str(getattr(key, part))

    # A horizon is named even if it is the only one: a number means nothing without it.
    named = [part for part in values if part in varying or (part == "horizon" and not across_time)]
    titled = [part for part in named if part != overlaid]
    members: dict[tuple[Hashable, ...], list[Key]] = {}
    for key in map(Key._make, product(*values.values())):
        members.setdefault(tuple(getattr(key, part) for part in titled), []).append(key)

    first_panel = next(iter(members.values()))
    names = for_each(
        "labels", labels, values[overlaid], [name(key, overlaid) for key in first_panel]
    )
    palette = [style.color(at) for at in range(len(first_panel))]
    paints = for_each("colors", colors, values[overlaid], palette)
    return [
        Facet(
            list(map(Entry, keys, map(str, names), paints)),
            ", ".join(name(keys[0], part) for part in titled),
        )
        for keys in members.values()
    ]
