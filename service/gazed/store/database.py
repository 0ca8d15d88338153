"""The SQLite file: private, held by one service, and safe against a crash."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from filelock import FileLock, Timeout

from gazed.errors import StorageError

FORMAT = 1
FILE_NAME = "gazed.sqlite3"
_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")


class Database:
    """One connection, which threads take in turn."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fault: str | None = None
        """Why the last write failed, until one succeeds."""
        self._turn = threading.RLock()
        self._owner = FileLock(folder / "lock", mode=0o600, thread_local=False)
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._owner.acquire(timeout=0)
            (folder / FILE_NAME).touch(0o600)
            self._connection = sqlite3.connect(folder / FILE_NAME, isolation_level=None, check_same_thread=False)
            self._prepare()
        except Timeout:
            raise StorageError(f"Another gazed service uses {folder}. Stop it, or choose another --data-dir.") from None
        except (OSError, sqlite3.Error) as error:
            raise StorageError(
                f"Cannot use the data folder {folder}: {error}. Check that it is writable, has room and holds "
                "an undamaged store, or choose another --data-dir."
            ) from None

    def _prepare(self) -> None:
        self._connection.row_factory = sqlite3.Row
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        check_format(version, self.folder)
        for pragma in _PRAGMAS:
            self._connection.execute(f"PRAGMA {pragma}")
        if version == 0:
            schema = files("gazed.store").joinpath("schema.sql").read_text()
            self._connection.executescript(f"BEGIN; {schema}; PRAGMA user_version = {FORMAT}; COMMIT")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk when it ends. One inside another is part of the outer."""
        with self._turn:
            if self._connection.in_transaction:
                yield self._connection
                return
            changes = self._connection.total_changes
            try:
                with self._connection:
                    self._connection.execute("BEGIN")
                    yield self._connection
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
                    raise
                self.fault = f"The store in {self.folder} failed: {error}. Free some space there, then try again."
                raise StorageError(self.fault) from None
            if self._connection.total_changes > changes:
                self.fault = None

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self.transaction() as connection:
            return connection.execute(query, values).fetchall()

    def flush_log(self) -> None:
        """Deleting zeroes rows in the file, but copies stay in the write-ahead log until this empties it."""
        with self._turn, suppress(sqlite3.OperationalError):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def scrub(self) -> None:
        """Also clear the stale copies that page splits leave behind, if the disk has room to rebuild the file."""
        with self._turn, suppress(sqlite3.OperationalError):
            self._connection.execute("VACUUM")
        self.flush_log()

    def close(self) -> None:
        with self._turn:
            self._connection.close()
        self._owner.release()


def check_format(version: int, folder: Path) -> None:
    if version > FORMAT:
        raise StorageError(f"The store in {folder} has format {version}, newer than this gazed reads. Upgrade gazed.")
