"""Stored profiles."""

import json
from dataclasses import asdict

from pydantic import BaseModel, Field, computed_field

from gazed.errors import NotFoundError
from gazed.screen import Screen
from gazed.store.database import Database

_COUNTED = """
    SELECT *,
        (SELECT count(*) FROM samples JOIN runs ON runs.id = run WHERE profile = name) AS samples,
        (SELECT count(*) FROM models WHERE profile = name) AS models
    FROM profiles
"""


class Profile(BaseModel):
    """One person at one screen."""

    name: str
    screens: list[Screen] = Field(exclude=True)
    screen_number: int = Field(exclude=True)
    created_t: float
    samples: int
    models: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def screen(self) -> Screen | None:
        return self.screens[self.screen_number] if self.screens else None


class Profiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Profile]:
        return self._select("ORDER BY name")

    def find(self, name: str) -> Profile | None:
        return next(iter(self._select("WHERE name = ?", name)), None)

    def get(self, name: str) -> Profile:
        if profile := self.find(name):
            return profile
        raise NotFoundError(
            f"There is no profile {name!r}. Post a sample to create it; GET /v1/profiles lists the rest."
        )

    def ensure(self, name: str, screen: Screen | None, t: float) -> Profile:
        """The profile, created with this screen if it is new."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO profiles (name, screens, created_t) VALUES (?, ?, ?)",
                (name, _json([screen] if screen else []), t),
            )
            return self.get(name)

    def set_screen(self, name: str, screen: Screen) -> None:
        """A screen that the person returns to keeps its number, and with it their earlier sittings there."""
        with self._database.transaction():
            profile = self.get(name)
            screens, present_first = profile.screens, [profile.screen_number, *range(len(profile.screens))]
            number = next((n for n in present_first if screens and not screen.is_another(screens[n])), len(screens))
            screens[number : number + 1] = [screen]
            query = "UPDATE profiles SET screens = ?, screen_number = ? WHERE name = ?"
            self._database.rows(query, _json(screens), number, name)

    def delete(self, name: str) -> None:
        self.get(name)
        self._database.rows("DELETE FROM profiles WHERE name = ?", name)
        self._database.scrub()

    def _select(self, clause: str, *values: object) -> list[Profile]:
        rows = self._database.rows(_COUNTED + clause, *values)
        return [Profile.model_validate({**row, "screens": json.loads(row["screens"])}) for row in rows]


def _json(screens: list[Screen]) -> str:
    return json.dumps([asdict(screen) for screen in screens])
