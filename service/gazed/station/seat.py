"""Who sits at the station, and so whose model may be active."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from gazed.errors import ConflictError, GazedError
from gazed.model.model import Model, ModelInfo
from gazed.screen import Screen
from gazed.station.messages import ModelMessage
from gazed.station.tracker import Tracker
from gazed.store import Store
from gazed.store.models import ModelRow

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Active:
    row: ModelRow
    model: Model
    screen: Screen | None


class Seat:
    """Hold `changing` to call any method that changes something.

    Attributes:
        person: who last began a calibration, or had a model activated, on this source.
        chosen: who was named for clients that cannot name anyone, until someone else sits down.
        turn: rises with each new person or source, so that slow work can tell that it came too late.
        on_new_person: called with their name, before any of their gaze is published.
    """

    def __init__(self, store: Store, tracker: Tracker) -> None:
        self.changing = asyncio.Lock()
        self.active: Active | None = None
        self.person: str | None = None
        self.chosen: str | None = None
        self.turn = 0
        self.fault: str | None = None
        self.on_new_person: list[Callable[[str], Awaitable[None]]] = []
        self._store, self._tracker = store, tracker

    def require_active(self) -> Active:
        if self.active is None:
            raise ConflictError("No model is active. Calibrate, or switch to a stored model with PUT /v1/active-model.")
        return self.active

    async def take(self, profile: str) -> None:
        """Seat a person, which deactivates anyone else's model."""
        if self.active and self.active.row.profile != profile:
            await self.use(None)
        if self.person != profile:
            self.person, self.turn = profile, self.turn + 1
            self.chosen = self.chosen if self.chosen == profile else None
            for callback in self.on_new_person:
                await callback(profile)
        await asyncio.to_thread(self._store.models.clear_active, demo=self._tracker.simulated, unless_of=profile)

    async def activate(self, row: ModelRow, model: Model) -> None:
        screen = await self._screen_for(row)
        await self.take(row.profile)
        await asyncio.to_thread(self._store.models.set_active, row.id, self._tracker.view, demo=self._tracker.simulated)
        await self.use(Active(row, model, screen))

    def check_suits(self, info: ModelInfo, screen: Screen | None) -> None:
        """Refuse a model that would give wrong gaze with this rig or on this screen."""
        if info.rig != self._tracker.rig:
            raise ConflictError(
                f"The model is for the rig {info.rig}, and the station uses {self._tracker.rig}. "
                "Switch the rig, or calibrate again."
            )
        if screen and info.screen and not screen.has_shape_of(info.screen):
            raise ConflictError(
                f"The model is for a screen of {info.screen.width_px}x{info.screen.height_px}, and its profile "
                f"has one of {screen.width_px}x{screen.height_px}. Calibrate again on this screen."
            )

    async def deactivate(self) -> None:
        await self.use(None)
        await asyncio.to_thread(self._store.models.clear_active, demo=self._tracker.simulated)

    async def restore(self) -> None:
        """On a source that has just started: activate again the model that was last active on it."""
        self.person, self.turn = None, self.turn + 1
        models, tracker = self._store.models, self._tracker
        try:
            if row := await asyncio.to_thread(models.active, tracker.view, demo=tracker.simulated):
                screen, model = await self._screen_for(row), await asyncio.to_thread(models.load, row.id)
                await self.take(row.profile)
                await self.use(Active(row, model, screen))
                return
        except GazedError as error:
            self.fault = f"The stored model could not be made active again. {error}"
            log.warning("%s", self.fault)
        await self.use(None)

    async def use(self, active: Active | None) -> None:
        """Tell the worker, and through it the subscribers. The store is not changed."""
        if active is None and self.active is None:
            return
        self.active = active
        if active:
            self.fault = None
            log.info("Model %d of %r is active.", active.row.id, active.row.profile)
        else:
            log.info("No model is active.")
        change = ModelMessage(active.row, active.screen) if active else ModelMessage(None, None)
        await asyncio.to_thread(self._tracker.worker.use, active.model if active else None, change)

    async def _screen_for(self, row: ModelRow) -> Screen | None:
        screen = (await asyncio.to_thread(self._store.profiles.get, row.profile)).screen
        self.check_suits(row.info, screen)
        return screen
