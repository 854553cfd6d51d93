"""Analyses: the public functions and their results."""
