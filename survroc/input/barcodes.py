"""TCGA's barcodes, which name a patient and perhaps one of their samples."""

import re

# TCGA-BH-A0AY-01A-21R-A00Z-07: site, participant, then the kind of sample. R writes dots.
BARCODE = re.compile(
    r"\s*TCGA[-._](?P<site>[0-9A-Z]{2})[-._](?P<participant>[0-9A-Z]{4})"
    r"(?:[-._](?P<type>[0-9]{2})(?![0-9]).*)?\s*",
    re.IGNORECASE,
)
# The GDC's sample type codes. Leukaemias are primary as 03 (blood) and 09 (bone marrow).
SAMPLE_TYPES = {
    "primary": (1, 3, 9),
    "recurrent": (2, 4),
    "metastatic": (6, 7),
    "tumor": tuple(range(1, 10)),
    "normal": tuple(range(10, 20)),
}


def split_barcode(label: object) -> tuple[str, int] | None:
    """Return the patient and the sample type code of a sample's barcode, or else None."""
    match = BARCODE.fullmatch(label) if isinstance(label, str) else None
    if match is None or match["type"] is None:
        return None
    return patient_of(match), int(match["type"])


def patient_of(barcode: re.Match[str]) -> str:
    """Return the part of a barcode that names the patient, as TCGA writes it."""
    return f"TCGA-{barcode['site']}-{barcode['participant']}".upper()
