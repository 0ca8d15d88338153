"""Stored models, and which is active."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from gazed.errors import NotFoundError
from gazed.files.packing import from_bytes, to_bytes
from gazed.model.fitting import restore_model
from gazed.model.model import Model, ModelInfo
from gazed.store.database import Database
from gazed.store.samples import Samples

_FIELDS = "id, profile, created_t, source, parent, info"


@dataclass(frozen=True, slots=True)
class ModelRow:
    """A model without its arrays; see the `models` table in schema.sql."""

    id: int
    profile: str
    created_t: float
    source: str
    parent: int | None
    info: ModelInfo


class Models:
    def __init__(self, database: Database, samples: Samples) -> None:
        self._database = database
        self._samples = samples

    def add(
        self, model: Model, sample_ids: Iterable[int], profile: str, source: str, t: float, parent: int | None = None
    ) -> ModelRow:
        with self._database.transaction() as connection:
            (row,) = self._database.rows(
                f"INSERT INTO models VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING {_FIELDS}",
                *(profile, t, source, parent, model.info.model_dump_json(), to_bytes(model.arrays)),
            )
            connection.executemany(
                "INSERT INTO model_samples SELECT ?, id FROM samples WHERE id = ?",
                ((row["id"], number) for number in sample_ids),
            )
        return _model_row(row)

    def all(self, profile: str | None = None) -> list[ModelRow]:
        query = f"SELECT {_FIELDS} FROM models WHERE profile = coalesce(?, profile) ORDER BY id DESC"
        return [_model_row(row) for row in self._database.rows(query, profile)]

    def get(self, number: int) -> ModelRow:
        return _model_row(self._row(number, _FIELDS))

    def load(self, number: int) -> Model:
        row = self._row(number, "info, arrays")
        stored = ModelInfo.model_validate_json(row["info"])
        model = restore_model(stored, from_bytes(row["arrays"]), lambda: self._samples.load(self.sample_ids(number)))
        if model.info.version != stored.version:
            values = (model.info.model_dump_json(), to_bytes(model.arrays), number)
            self._database.rows("UPDATE models SET info = ?, arrays = ? WHERE id = ?", *values)
        return model

    def sample_ids(self, number: int) -> list[int]:
        return [row[0] for row in self._database.rows("SELECT sample FROM model_samples WHERE model = ?", number)]

    def delete(self, number: int) -> None:
        self._row(number, "id")
        self._database.rows("DELETE FROM models WHERE id = ?", number)
        self._database.flush_log()

    def active(self, source: str, *, demo: bool) -> ModelRow | None:
        """The model that was last activated, if that was on this source."""
        rows = self._database.rows("SELECT model FROM active WHERE demo = ? AND source = ?", demo, source)
        return self.get(rows[0][0]) if rows else None

    def set_active(self, number: int, source: str, *, demo: bool) -> None:
        self._database.rows("INSERT OR REPLACE INTO active VALUES (?, ?, ?)", demo, number, source)

    def clear_active(self, *, demo: bool, unless_of: str | None = None) -> None:
        self._database.rows(
            "DELETE FROM active WHERE demo = ? AND model NOT IN (SELECT id FROM models WHERE profile = ?)",
            *(demo, unless_of),
        )

    def clear_active_of(self, profile: str) -> None:
        self._database.rows("DELETE FROM active WHERE model IN (SELECT id FROM models WHERE profile = ?)", profile)

    def _row(self, number: int, fields: str) -> sqlite3.Row:
        if rows := self._database.rows(f"SELECT {fields} FROM models WHERE id = ?", number):
            return rows[0]
        raise NotFoundError(f"There is no model {number}. GET /v1/models lists them.")


def _model_row(row: sqlite3.Row) -> ModelRow:
    return ModelRow(**{**row, "info": ModelInfo.model_validate_json(row["info"])})
