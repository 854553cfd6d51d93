"""How people spell names, labels and missing values."""

import unicodedata

# As R, TCGA and GDC, GEO, cBioPortal and Excel write them; compared in `folded` form.
MISSING = frozenset(
    {"", "na", "n/a", "nan", "<na>", "null", "--", "'--", "missing"}
    | {"unknown", "unknow", "not reported", "not available", "not applicable"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[not reported]"}
    | {"[unknown]", "[discrepancy]", "[pending]", "[completed]"}
    | {"#n/a", "#null!", "#num!", "#div/0!", "#value!", "#ref!", "#name?"}
)
# The same as they are usually typed, for where there are too many cells to fold each.
MISSING_FORMS = frozenset(
    form for text in MISSING for form in (text, text.upper(), text.title(), text.capitalize())
) | {"NaN"}
# Among numbers these mean missing too, but as labels they can be real: "+" and "-", "none".
MISSING_NUMBER = MISSING | {"-", "\N{EN DASH}", "\N{EM DASH}", ".", "?", "none", "n.a."}

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def tidy(text: str) -> str:
    """Remove padding and invisible marks, and compose accents, changing nothing that shows."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def folded(text: object) -> str:
    """Return the form in which spellings that differ in case, spacing or width are equal."""
    return " ".join(unicodedata.normalize("NFKC", tidy(str(text))).casefold().split())
