"""Tables as text and as workbooks, and files written whole."""
