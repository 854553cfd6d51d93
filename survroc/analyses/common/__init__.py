"""What every analysis shares: options, estimable horizons, and how results are shown."""
