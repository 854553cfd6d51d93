"""Cox models of clinical covariates."""
