"""What a user may say about how to read a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from survroc.input.files.dates import DATE_ORDERS, DateOrder
from survroc.messages import listing, quoted

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read_table`, which documents them. None leaves a thing to be worked out."""

    id: str | None = None
    sheet: str | int | None = None
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: int | None = None
    row_names: bool | None = None
    fill: bool = False
    text: Sequence[str] | bool = False
    transpose: bool = False
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        sep = self.separator
        if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
            raise ValueError(
                f"`sep={sep!r}` is not one character, nor one of {listing(SEPARATORS)}."
            )
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"`decimal={self.decimal!r}` is neither '.' nor ','.")
        if self.header is not None and (not isinstance(self.header, int) or self.header < 1):
            raise ValueError(f"`header={self.header!r}` is not a line number; the first line is 1.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise ValueError(
                f"`date_order={self.date_order!r}` is not one of "
                f"{listing(map(quoted, DATE_ORDERS))}."
            )

    @property
    def separator(self) -> str | None:
        """The character that `sep` stands for."""
        if self.sep is None:
            return None
        return "\t" if self.sep == r"\t" else SEPARATORS.get(self.sep, self.sep)

    @property
    def text_names(self) -> Sequence[str]:
        """The columns that `text` names one by one."""
        if isinstance(self.text, bool) or self.text is None:
            return []
        return [self.text] if isinstance(self.text, str) else self.text
