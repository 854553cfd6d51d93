"""Input: from files and columns to checked arrays."""

__all__: list[str] = []
