"""Users' text in tables. Spreadsheets run a cell that looks like a formula, and readers guess each column's type."""

import re

# Where cells are parted by semicolons, a spreadsheet starts a new one at each of these, even inside quotes.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = re.compile(_CELL_START + r"""(?=[ "]*[=+\-@'])""")
_NUMBER_OR_DATE = r"[\d.($#][\d\s.,:/%e()+-]*|inf(?:inity)?"
_MISSING_OR_TRUTH = r"#?n/?a|<na>|nan|null|none|true|false|t|f|"
_NOT_TEXT = re.compile(f"{_NUMBER_OR_DATE}|{_MISSING_OR_TRUTH}", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def defused(text: str) -> str:
    """With an apostrophe before anything that could be run. An apostrophe there is doubled, so it can be undone."""
    return _FORMULA.sub("'", _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text))


def csv_cell(text: str) -> str:
    """Quoted, and with an apostrophe too before what would be read as a number, date, truth value or missing value."""
    cell = defused(text)
    if _NOT_TEXT.fullmatch(cell.strip()):
        cell = f"'{cell}"
    return '"' + cell.replace('"', '""') + '"'


def tsv_cell(text: str) -> str:
    """On one line. BIDS has no empty cells, and a leading quote would swallow the cells after it."""
    cell = defused(re.sub(r"[\t\r\n\x85\u2028\u2029]", " ", text).strip())
    return f"'{cell}" if cell in ("", "n/a") or cell.startswith('"') else cell
