"""Time-dependent ROC analysis."""
