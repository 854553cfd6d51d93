"""Input: from files and columns to checked arrays."""
