"""Reads one recording's folder: finished, still running, or left by a crash."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gazed.errors import GazedError, NotFoundError, StorageError
from gazed.files.recording.info import FORMAT, Ending, RecordingInfo
from gazed.files.recording.layout import INFO, LOCK, TABLES, EventRow, MarkerRow, SampleRow, model_file

_SPAN = "SELECT (SELECT t FROM samples ORDER BY seq LIMIT 1), (SELECT t FROM samples ORDER BY seq DESC LIMIT 1)"
# Rows from before the screen was known have fractions only.
_PLACE = "x, y, coalesce(x_px, round(x * :width, 2)), coalesce(y_px, round(y * :height, 2))"


class Recording:
    """The tables as they stood when it was opened, however long the reading takes. Rows come in order of time.

    Attributes:
        first_t, last_t: the times of the first and last sample, or the start's if there is none.
    """

    def __init__(self, folder: Path, info: RecordingInfo, tables: sqlite3.Connection) -> None:
        self.folder, self.info, self._tables = folder, info, tables
        first_t, last_t = tables.execute(_SPAN).fetchone()
        self.first_t: float = first_t or info.started_t
        self.last_t: float = last_t or info.started_t

    def samples(self) -> Iterator[SampleRow]:
        columns = f"seq, t, valid, reason, {_PLACE}, error_px, radius90_px, head_moved, model"
        return map(SampleRow._make, self._rows(f"SELECT {columns} FROM samples ORDER BY seq"))

    def times(self) -> Iterator[float]:
        return (t for (t,) in self._rows("SELECT t FROM samples ORDER BY seq"))

    def markers(self) -> Iterator[MarkerRow]:
        return map(MarkerRow._make, self._rows("SELECT * FROM markers ORDER BY t, number"))

    def events(self) -> Iterator[EventRow]:
        """Each has an end. Those under way at the first or last sample are cut there."""
        query = f"""SELECT type, max(start_t, :first), coalesce(end_t, :last), {_PLACE}, amplitude_px FROM events
                    WHERE coalesce(end_t, :last) >= :first ORDER BY start_t"""
        return map(EventRow._make, self._rows(query))

    def models(self) -> list[dict[str, Any]]:
        paths = (self.folder / model_file(number) for number in self.info.models)
        return [_read_json(path) for path in paths if path.exists()]

    def validations(self) -> list[dict[str, Any]]:
        """Oldest first, as the API gives them."""
        return sorted(map(_read_json, self.folder.glob("validation-*.json")), key=lambda validation: validation["t"])

    def counts(self) -> dict[str, float]:
        query = "SELECT count(*), coalesce(sum(valid), 0), (SELECT count(*) FROM markers) FROM samples"
        counts = dict(zip(("samples", "valid_samples", "markers"), self._rows(query).fetchone(), strict=True))
        return counts | {"duration_s": round(max(self.last_t - self.info.started_t, 0.0), 6)}

    def _rows(self, query: str) -> sqlite3.Cursor:
        screen = self.info.screen
        size = {"width": screen and screen.width_px, "height": screen and screen.height_px}
        return self._tables.execute(query, size | {"first": self.first_t, "last": self.last_t})


@contextmanager
def open_recording(folder: Path, info: RecordingInfo) -> Iterator[Recording]:
    try:
        with closing(sqlite3.connect(f"{(folder / TABLES).resolve().as_uri()}?mode=ro", uri=True)) as tables:
            tables.execute("BEGIN")
            yield Recording(folder, info, tables)
    except sqlite3.Error as error:
        if not (folder / TABLES).exists():
            raise NotFoundError(f"Recording {info.id} has been deleted. List the recordings again.") from None
        raise _damaged(folder, error) from None


def read_info(folder: Path) -> RecordingInfo:
    being_written = _is_locked(folder / LOCK)
    content = _read_json(folder / INFO)
    if isinstance(number := content.get("format"), int) and number > FORMAT:
        raise StorageError(
            f"The recording in {folder} has format {number}, newer than this gazed reads. Upgrade gazed."
        )
    try:
        info = RecordingInfo.model_validate(content)
    except ValueError:
        raise _damaged(folder, f"{INFO} lacks a field, or has a wrong one") from None
    if info.ended:
        return info
    info.ended = None if being_written else Ending(reason="interrupted")
    try:  # The file's counts are brought up to date only at the end.
        with open_recording(folder, info) as recording:
            return info.model_copy(update=recording.counts())
    except GazedError as error:
        return info.model_copy(update={"problems": [*info.problems, str(error)]})


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise _damaged(path.parent, f"{path.name} is not a JSON object") from None


def _is_locked(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with FileLock(path, timeout=0.05, poll_interval=0.01, mode=0o600):
            return False
    except OSError as error:  # No service writes to a folder that is read-only.
        return isinstance(error, Timeout)


def _damaged(folder: Path, cause: object) -> StorageError:
    return StorageError(f"The recording in {folder} cannot be read: {cause}. Restore it from a copy, or delete it.")
