"""Cox models: the partial likelihood, and ways to choose their terms."""
