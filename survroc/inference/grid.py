"""Curves on a common grid of false positive rates, for averaging them and for bands."""

import numpy as np

from survroc.arrays import Floats

# The second 0 is the top of the curve's first rise, so that every curve starts at (0, 0).
GRID: Floats = np.append(0.0, np.linspace(0, 1, 101))


def on_grid(fpr: Floats, tpr: Floats) -> Floats:
    """Return one curve's true positive rate at each `GRID` point: the top of a vertical step.

    A Kaplan-Meier curve can step backwards. Re-sorting its points would mix cutoffs that are
    far apart, so a step back counts as standing still: each rate is read where the curve,
    followed in cutoff order, first passes it.
    """
    furthest = np.maximum.accumulate(np.clip(fpr, 0, 1))
    after = furthest.searchsorted(GRID + 1e-12, "right").clip(1, len(fpr) - 1)
    before = after - 1
    run = furthest[after] - furthest[before]
    # How far along its segment each grid point lies; on a vertical one, at the top.
    along = np.divide(GRID - furthest[before], run, out=np.ones_like(run), where=run > 0)
    height = tpr[before] + along.clip(0, 1) * (tpr[after] - tpr[before])
    height[0], height[-1] = 0, 1
    return height.clip(0, 1)
