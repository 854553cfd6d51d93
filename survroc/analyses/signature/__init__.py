"""From an expression matrix to a validated signature."""

from survroc.analyses.signature.recipe import NoMarkerError, fit_signature
from survroc.analyses.signature.result import Signature
from survroc.analyses.signature.validation import Validation, validate_signature

__all__ = ["NoMarkerError", "Signature", "Validation", "fit_signature", "validate_signature"]
