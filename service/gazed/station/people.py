"""Profiles: their screens, who is chosen, and erasing a person."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from gazed.screen import Screen
from gazed.sources import clock
from gazed.station.seat import Seat
from gazed.store import Store
from gazed.store.profiles import Profile


class People:
    """`screen` is the station's, which new profiles take.

    Attributes:
        before_delete: called with a profile's name, to erase what outputs keep of that person.
    """

    def __init__(self, store: Store, seat: Seat, screen: Screen | None) -> None:
        self.before_delete: list[Callable[[str], Awaitable[None]]] = []
        self._store, self._seat, self._screen = store, seat, screen

    async def put(self, name: str, screen: Screen | None) -> Profile:
        """Create a profile, or change its screen. A model follows a new resolution, but not another screen."""
        async with self._seat.changing:
            profile, moved = await asyncio.to_thread(self._put, name, screen)
            active = self._seat.active
            if active and active.row.profile == name and active.screen != profile.screen:
                await self._seat.use(None if moved else replace(active, screen=profile.screen))
        return profile

    async def choose(self, name: str) -> Profile:
        """Seat a person, for clients whose protocol names nobody."""
        async with self._seat.changing:
            await self._seat.take(name)
            profile = await asyncio.to_thread(self._store.profiles.ensure, name, self._screen, clock.now())
            self._seat.chosen = name
        return profile

    async def delete(self, name: str) -> None:
        seat = self._seat
        async with seat.changing:
            await asyncio.to_thread(self._store.profiles.get, name)
            if seat.active and seat.active.row.profile == name:
                await seat.use(None)
            if name in (seat.person, seat.chosen):
                seat.person, seat.chosen, seat.turn = None, None, seat.turn + 1
            for erase in self.before_delete:
                await erase(name)
            await asyncio.to_thread(self._store.profiles.delete, name)

    def _put(self, name: str, screen: Screen | None) -> tuple[Profile, bool]:
        with self._store.database.transaction():
            old = self._store.profiles.ensure(name, screen or self._screen, clock.now()).screen
            moved = bool(screen and old and screen.is_another(old))
            if screen:
                self._store.profiles.set_screen(name, screen)
            if moved:
                self._store.models.clear_active_of(name)
            return self._store.profiles.get(name), moved
