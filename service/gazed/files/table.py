"""The one reader of CSV lists, as people and spreadsheets save them."""

import csv
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path, PureWindowsPath

import numpy as np

from gazed.arrays import Floats
from gazed.errors import InputError
from gazed.files.numbers import decimal_mark, parse_number

_DELIMITERS = ",;\t|"
_TITLE_LINES = 50


class Table:
    """Some columns of a CSV file. Empty rows, titles above the header and other columns are passed over."""

    def __init__(self, path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        self.path = path
        self.lines: list[int] = []
        try:
            self._delimiter, header_line, header = self._find_header(required)
            self._columns = self._read(header_line, header, [*required, *(n for n in optional if n in header)])
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check its path.") from None
        except (UnicodeError, csv.Error) as error:
            raise InputError(f'{path} is not CSV text in UTF-8 ({error}). Save it as "CSV UTF-8".') from None
        if not self.lines:
            raise InputError(f"{path} has no rows under its header. Add some.")

    def __contains__(self, column: str) -> bool:
        return column in self._columns

    def fault(self, row: int, column: str, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {column} {self._columns[column][row]!r} {problem}.")

    def text(self, column: str) -> list[str]:
        return self._columns[column]

    def numbers(self, column: str, *, gaps: bool = False) -> Floats:
        """A column's values. Empty cells are NaN if `gaps` allows them."""
        values = np.empty(len(self.lines))
        for row, cell in enumerate(self._columns[column]):
            try:
                values[row] = parse_number(cell, self._decimal_mark, self._delimiter)
            except ValueError as error:
                raise self.fault(row, column, str(error)) from None
        if not gaps and np.isnan(values).any():
            raise self.fault(int(np.isnan(values).argmax()), column, "is missing. Fill it in or delete the row")
        return values

    def files(self, column: str) -> list[Path]:
        """A column of paths, absolute or relative to the table, of files that exist."""
        return [self._file(row, column, cell) for row, cell in enumerate(self._columns[column])]

    def _file(self, row: int, column: str, cell: str) -> Path:
        for spelling in (cell, cell.replace("\\", "/")):
            if os.path.isfile(path := self.path.parent / spelling):  # noqa: PTH113 (Path.is_file raises on odd names)
                return path
        if PureWindowsPath(cell).drive:
            raise self.fault(row, column, "is on a drive that is not here. Make it relative to the list")
        raise self.fault(row, column, "is not a file. Paths are absolute or relative to the list")

    @cached_property
    def _decimal_mark(self) -> str | None:
        return decimal_mark(cell for name, cells in self._columns.items() if "path" not in name for cell in cells)

    def _rows(self, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
            for row in reader:
                if any(cells := [cell.strip() for cell in row]):
                    yield reader.line_num, cells

    def _find_header(self, required: Sequence[str]) -> tuple[str, int, list[str]]:
        headers = [
            (delimiter, line, names)
            for delimiter in _DELIMITERS
            for line, cells in islice(self._rows(delimiter), _TITLE_LINES)
            if set(required) <= set(names := [_column_name(cell) for cell in cells])
        ]
        if not headers:
            raise InputError(
                f"{self.path} has no header row with the columns {', '.join(required)}. Add or rename them."
            )
        return headers[0]

    def _read(self, header_line: int, header: list[str], names: list[str]) -> dict[str, list[str]]:
        if twice := [name for name in names if header.count(name) > 1]:
            raise InputError(f"{self.path} has two columns named {twice[0]}. Rename or delete one.")
        columns: dict[str, list[str]] = {name: [] for name in names}
        places = [(columns[name], header.index(name)) for name in names]
        for line, cells in self._rows(self._delimiter):
            if line <= header_line:
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    f"{self.path}, line {line} has more cells than the header. "
                    f"Put quotes round any value that holds {self._delimiter!r}."
                )
            self.lines.append(line)
            for column, place in places:
                column.append(cells[place] if place < len(cells) else "")
        return columns


def _column_name(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())
