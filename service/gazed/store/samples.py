"""Stored samples."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from gazed import limits
from gazed.errors import LimitError, NotFoundError
from gazed.files.packing import from_bytes, pack_eyes, to_bytes, unpack_eyes
from gazed.sample import Sample
from gazed.store.database import Database
from gazed.store.runs import Run

_IN_RUNS = "FROM samples JOIN runs ON runs.id = run"
_SAME_TARGET = 0.005
"""In screen fractions: a target that is shown again may be rounded to other pixels."""


@dataclass(frozen=True, slots=True)
class NewSample:
    sample: Sample
    t: float
    simulated: bool = False
    replaces: bool = False


@dataclass(frozen=True, slots=True)
class SampleRow:
    """A sample without its pixels; see the `samples` table in schema.sql."""

    id: int
    run: int
    t: float
    x: float
    y: float
    block: int | None
    replaces: bool
    simulated: bool
    frames: int


class Samples:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, run: Run, samples: Sequence[NewSample], t: float) -> list[SampleRow]:
        with self._database.transaction() as connection:
            self._check_room(run.profile, sum(len(new.sample.frames) for new in samples))
            connection.execute("UPDATE runs SET touched_t = ? WHERE id = ?", (t, run.id))
            return [self._insert(run, new) for new in samples]

    def of_profile(self, profile: str, run: int | None = None) -> list[SampleRow]:
        return self._select("profile = ? AND run = coalesce(?, run)", profile, run)

    def for_fit(self, run: Run, *, earlier: bool = False) -> list[SampleRow]:
        """A run's own and inherited samples that no later one replaces; with `earlier`, its setup's other runs' too."""
        inherited = "samples.id IN (SELECT value FROM runs, json_each(inherited) WHERE runs.id = ?1)"
        condition = f"profile = ?2 AND (run = ?1 OR {inherited} OR (?3 AND setup = ?4))"
        return _unreplaced(self._select(condition, run.id, run.profile, earlier, run.setup))

    def load(self, ids: Sequence[int]) -> list[Sample]:
        """Samples with their pixels. Any that were deleted are left out."""
        query = f"""SELECT samples.id, x, y, sitting, block, arrays {_IN_RUNS} JOIN sample_eyes ON sample = samples.id
                    WHERE samples.id IN (SELECT value FROM json_each(?)) ORDER BY samples.id"""
        with self._database.transaction() as connection:
            return [
                Sample(unpack_eyes(from_bytes(arrays)), x, y, sitting, block, number)
                for number, x, y, sitting, block, arrays in connection.execute(query, (json.dumps(ids),))
            ]

    def delete(self, profile: str, number: int | None = None) -> None:
        """Erase one of a profile's samples, or all."""
        deleted = self._database.rows(
            """DELETE FROM samples WHERE id = coalesce(?, id) AND run IN (SELECT id FROM runs WHERE profile = ?)
               RETURNING id""",
            *(number, profile),
        )
        if number is not None and not deleted:
            raise NotFoundError(f"{profile!r} has no sample {number}. GET its samples to see their ids.")
        self._database.flush_log()

    def _check_room(self, profile: str, frames: int) -> None:
        ((stored,),) = self._database.rows(f"SELECT total(frames) {_IN_RUNS} WHERE profile = ?", profile)
        if stored + frames > limits.PROFILE_FRAMES:
            raise LimitError(
                f"A profile holds at most {limits.PROFILE_FRAMES:,} frames, and {profile!r} has {stored:,.0f}. "
                "Delete its old samples; its models keep working."
            )

    def _insert(self, run: Run, new: NewSample) -> SampleRow:
        sample = new.sample
        (row,) = self._database.rows(
            "INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *",
            *(run.id, new.t, sample.x, sample.y, sample.block, new.replaces, new.simulated, len(sample.frames)),
        )
        self._database.rows("INSERT INTO sample_eyes VALUES (?, ?)", row["id"], to_bytes(pack_eyes(sample.frames)))
        return SampleRow(**row)

    def _select(self, condition: str, *values: object) -> list[SampleRow]:
        query = f"SELECT samples.* {_IN_RUNS} WHERE {condition} ORDER BY samples.id"
        return [SampleRow(**row) for row in self._database.rows(query, *values)]


def _unreplaced(rows: list[SampleRow]) -> list[SampleRow]:
    kept: list[SampleRow] = []
    for row in rows:
        if row.replaces:
            kept = [old for old in kept if max(abs(old.x - row.x), abs(old.y - row.y)) > _SAME_TARGET]
        kept.append(row)
    return kept
