"""Tables as text, and files written whole."""
