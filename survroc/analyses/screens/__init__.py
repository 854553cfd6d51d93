"""Many markers, each judged on its own."""

from survroc.analyses.screens.auc import screen_auc
from survroc.analyses.screens.cox import screen_cox

__all__ = ["screen_auc", "screen_cox"]
