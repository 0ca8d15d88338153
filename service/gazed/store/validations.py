"""Stored validations."""

import json
from dataclasses import dataclass
from typing import Any

from gazed.errors import NotFoundError
from gazed.store.database import Database


@dataclass(frozen=True, slots=True)
class ValidationRow:
    id: int
    model: int
    profile: str
    t: float
    targets: list[dict[str, Any]]


class Validations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, model: int, t: float, targets: list[dict[str, Any]]) -> ValidationRow:
        query = "INSERT INTO validations SELECT NULL, id, ?, ? FROM models WHERE id = ? RETURNING id"
        if rows := self._database.rows(query, t, json.dumps(targets), model):
            return self.get(rows[0][0])
        raise NotFoundError(f"Model {model} was deleted meanwhile. Activate another, and validate again.")

    def add_target(self, number: int, target: dict[str, Any]) -> ValidationRow:
        query = "UPDATE validations SET targets = json_insert(targets, '$[#]', json(?)) WHERE id = ?"
        self._database.rows(query, json.dumps(target), number)
        return self.get(number)

    def all(self, model: int | None = None) -> list[ValidationRow]:
        return self._select("model = coalesce(?, model)", model)

    def get(self, number: int) -> ValidationRow:
        if rows := self._select("validations.id = ?", number):
            return rows[0]
        raise NotFoundError(f"There is no validation {number}. POST /v1/validations starts one.")

    def _select(self, condition: str, value: object) -> list[ValidationRow]:
        query = f"""SELECT validations.*, profile FROM validations JOIN models ON models.id = model
                    WHERE {condition} ORDER BY validations.id"""
        rows = self._database.rows(query, value)
        return [ValidationRow(**{**row, "targets": json.loads(row["targets"])}) for row in rows]
