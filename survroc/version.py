"""The version of survroc."""

__version__ = "0.2.0"
