"""Tables as text and as workbooks, and files written whole."""

from survroc.output.tables import save_table

__all__ = ["save_table"]
