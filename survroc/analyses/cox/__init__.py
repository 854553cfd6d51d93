"""Cox models of clinical covariates."""

__all__: list[str] = []
