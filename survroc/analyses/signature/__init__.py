"""From an expression matrix to a validated signature."""

from survroc.analyses.signature.fitting import NoMarkerError, fit_signature
from survroc.analyses.signature.model import Signature
from survroc.analyses.signature.validation import Validation, validate_signature

__all__ = ["NoMarkerError", "Signature", "Validation", "fit_signature", "validate_signature"]
