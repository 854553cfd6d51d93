"""Inference: uncertainty and cutoffs, from arrays."""
