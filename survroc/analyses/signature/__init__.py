"""From an expression matrix to a validated signature."""
