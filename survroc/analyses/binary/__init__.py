"""ROC analysis of a known outcome."""
