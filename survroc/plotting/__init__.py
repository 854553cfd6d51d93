"""Plotting: finished curves and tables, drawn. Importing these modules imports matplotlib."""
