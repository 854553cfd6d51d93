"""How well predicted risks hold: concordance, Brier score, calibration and net benefit."""

__all__: list[str] = []
