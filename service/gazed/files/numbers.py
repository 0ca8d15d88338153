"""Numbers in a table, with a decimal point or a decimal comma."""

import math
import re
import unicodedata
from collections.abc import Iterable

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = {
    mark: re.compile(rf"[-+]?(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?(e[-+]?\d+)?", re.IGNORECASE)
    for mark, group in (".,", ",.")
}


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the first telling cell uses. `1,234` and `1.234` tell nothing: they may be thousands."""
    for cell in cells:
        if ("." in cell or "," in cell) and not _EITHER_WAY.fullmatch(cell := _plain(cell)):
            marks = [mark for mark, number in _NUMBER.items() if number.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
    return None


def parse_number(cell: str, mark: str | None, delimiter: str) -> float:
    """A finite number, or NaN for an empty cell. Raises ValueError with the rest of a sentence about the cell."""
    if mark == "." and cell.replace(".", "", 1).isdecimal() and len(cell) < 300:
        return float(cell)  # Nearly every cell, and five times as fast.
    if cell.lower() in _MISSING:
        return math.nan
    cell = _plain(cell)
    # Commas between the cells go with points in the numbers, and so do tabs as programs write them.
    if mark is None and _EITHER_WAY.fullmatch(cell) and ("," in cell or delimiter == ";"):
        raise ValueError("may have a decimal mark or a thousands separator. Write it with none, or with two decimals")
    mark = mark or "."
    if not _NUMBER[mark].fullmatch(cell) or not any(map(str.isdigit, cell.lower().partition("e")[0])):
        raise ValueError(
            f"is not a number like 12{mark}5. Write digits only, with one kind of decimal mark in the file"
        )
    number = float(re.sub(rf"[^-+\deE{mark}]", "", cell).replace(",", "."))
    if not math.isfinite(number):
        raise ValueError("is too large. Check the value")
    return number


def _plain(cell: str) -> str:
    """With ASCII in place of wide digits, no-break spaces and the typographic minus."""
    return unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
