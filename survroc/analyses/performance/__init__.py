"""The validation of a risk model: discrimination, overall error, calibration and net benefit."""
