"""Risk groups and their survival."""
