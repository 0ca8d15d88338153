"""Writes one recording's folder. Whatever a call has written is on the disk when it returns."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic_core import to_json

from gazed.files.output import replacing
from gazed.files.recording.layout import LOCK, SCHEMA, TABLE_OF, TABLES, Row

_RESERVE, _RESERVE_BYTES = "reserve", 16_384


class RecordingWriter:
    """For one thread at a time. A call that failed can be repeated: nothing is then written twice."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = FileLock(folder / LOCK, mode=0o600, thread_local=False)
        self._lock.acquire()
        (folder / _RESERVE).write_bytes(os.urandom(_RESERVE_BYTES))
        self._tables = sqlite3.connect(folder / TABLES, timeout=0.1, check_same_thread=False)
        self._tables.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN; {SCHEMA} COMMIT")

    def append(self, rows: Iterable[Row]) -> None:
        with self._tables:
            for row in rows:
                places = ", ".join("?" * len(row))
                self._tables.execute(f"INSERT OR REPLACE INTO {TABLE_OF[type(row)]} VALUES ({places})", row)

    def put(self, name: str, content: object) -> None:
        """Write a JSON file, or replace it. This works after `close` too."""
        with replacing(self.folder / name) as scratch, scratch.open("wb") as file:
            file.write(to_json(content, indent=1, inf_nan_mode="null") + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def free_reserve(self) -> None:
        """Make just enough room to note in the recording that the disk is full."""
        (self.folder / _RESERVE).unlink(missing_ok=True)

    def close(self) -> None:
        # Without its write-ahead log the file stands alone. A reader or a full disk may prevent that, and no harm.
        with suppress(sqlite3.Error):
            self._tables.execute("PRAGMA journal_mode = DELETE")
        self._tables.close()
        self._lock.release()
        with suppress(OSError):
            self.free_reserve()
            (self.folder / LOCK).unlink(missing_ok=True)
