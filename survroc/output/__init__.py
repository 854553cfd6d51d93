"""Tables as text, and files written whole."""

from survroc.output.files import save_table

__all__ = ["save_table"]
