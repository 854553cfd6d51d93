"""Bytes to a table."""

from survroc.input.files.table import read_table

__all__ = ["read_table"]
