"""Input: from files and columns to checked arrays."""

from survroc.input.by_horizon import per_horizon
from survroc.input.patients import one_per_patient

__all__ = ["one_per_patient", "per_horizon"]
