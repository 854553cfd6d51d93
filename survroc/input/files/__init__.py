"""Bytes to a table."""

from survroc.input.files.geo import read_geo
from survroc.input.files.table import read_table
from survroc.input.files.tcga import tcga_patients

__all__ = ["read_geo", "read_table", "tcga_patients"]
