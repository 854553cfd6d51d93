"""From an expression matrix to a validated signature."""

from survroc.analyses.signature.fit import fit_signature
from survroc.analyses.signature.result import Signature
from survroc.analyses.signature.steps import NoMarkerError
from survroc.analyses.signature.validate import validate_signature
from survroc.analyses.signature.validation import Validation

__all__ = ["NoMarkerError", "Signature", "Validation", "fit_signature", "validate_signature"]
