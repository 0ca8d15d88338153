"""Stored calibration runs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from gazed.store.database import Database

_FIELDS = "id, profile, sitting, setup, touched_t, fitted"


@dataclass(frozen=True, slots=True)
class Run:
    """See the `runs` table in schema.sql."""

    id: int
    profile: str
    sitting: int
    setup: str | None
    touched_t: float
    fitted: bool


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def latest(self, profile: str) -> Run | None:
        rows = self._database.rows(
            f"SELECT {_FIELDS} FROM runs WHERE profile = ? AND setup IS NOT NULL ORDER BY id DESC LIMIT 1", profile
        )
        return Run(**rows[0]) if rows else None

    def start(
        self, profile: str, setup: str | None, t: float, inherited: Sequence[int] = (), sitting: int | None = None
    ) -> Run:
        """A run of a new sitting, unless it names one."""
        (row,) = self._database.rows(
            f"""INSERT INTO runs (profile, sitting, inherited, setup, touched_t)
                VALUES (?, coalesce(?, (SELECT coalesce(max(sitting), 0) + 1 FROM runs)), ?, ?, ?)
                RETURNING {_FIELDS}""",
            *(profile, sitting, json.dumps(inherited), setup, t),
        )
        return Run(**row)

    def mark_fitted(self, run: Run) -> None:
        self._database.rows("UPDATE runs SET fitted = 1 WHERE id = ?", run.id)

    def delete(self, run: Run) -> None:
        self._database.rows("DELETE FROM runs WHERE id = ?", run.id)
