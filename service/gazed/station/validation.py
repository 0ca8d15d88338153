"""Measuring the active model on fresh targets, and correcting its drift."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence

import numpy as np

from gazed import limits
from gazed.errors import CalibrationError, ConflictError, InputError, LimitError, NoEyesError
from gazed.sources import clock
from gazed.station.collector import Collector, target_name
from gazed.station.history import Moment
from gazed.station.looks import MeasuredLook
from gazed.station.seat import Active, Seat
from gazed.station.verdict import TargetMeasures, Validation, measure_target, summarise
from gazed.store import Store
from gazed.store.models import ModelRow
from gazed.store.validations import ValidationRow

_MOST_DRIFT = 0.3
"""In screen fractions. A larger miss is a look elsewhere, or calls for a new calibration."""


class Validator:
    def __init__(self, store: Store, seat: Seat, collector: Collector) -> None:
        self.on_measured: list[Callable[[Validation], Awaitable[None]]] = []
        """Called with a validation whenever it has grown."""
        self._store, self._seat, self._collector = store, seat, collector

    async def start(self, looks: Sequence[MeasuredLook] = ()) -> Validation:
        active = self._seat.require_active()
        if len(looks) > 1 and not all(look.window() for look in looks):
            raise InputError("Nobody looks at two targets now. Give each from_t and to_t, or post them one by one.")
        targets = await asyncio.gather(*(self._measure(active, look) for look in looks))
        measured = [target.model_dump() for target in targets]
        return await self._announce(
            await asyncio.to_thread(self._store.validations.add, active.row.id, clock.now(), measured)
        )

    async def add_target(self, number: int, look: MeasuredLook) -> Validation:
        row = await asyncio.to_thread(self._store.validations.get, number)
        active = self._seat.require_active()
        if row.model != active.row.id:
            raise ConflictError(f"Validation {number} is of model {row.model}, which is not active. Start a new one.")
        if len(row.targets) >= limits.BATCH_SAMPLES:
            raise LimitError(f"A validation holds at most {limits.BATCH_SAMPLES:,} targets. Start a new one.")
        target = await self._measure(active, look)
        return await self._announce(
            await asyncio.to_thread(self._store.validations.add_target, number, target.model_dump())
        )

    async def correct_drift(self, look: MeasuredLook) -> ModelRow:
        """Activate a copy of the active model that hits this target."""
        active = self._seat.require_active()
        x, y = look.fractions(active.screen)
        moments = await self._watch(active, look)
        valid = [(moment.gaze.x, moment.gaze.y) for moment in moments if moment.gaze.valid]
        if len(valid) < len(moments) / 3:
            raise NoEyesError(f"{target_name(x, y)} has too little valid gaze. Face the camera, and record it again.")
        dx, dy = (np.array([x, y]) - np.median(np.array(valid, dtype=float), axis=0)).tolist()
        if math.hypot(dx, dy) > _MOST_DRIFT:
            raise CalibrationError(
                f"Gaze missed the target by {math.hypot(dx, dy):.0%} of the screen, which is more than drift. "
                "Look at the target and try again, or calibrate anew."
            )
        model, models, parent = await asyncio.to_thread(active.model.shifted, dx, dy), self._store.models, active.row
        async with self._seat.changing:
            if self._seat.require_active().row.id != parent.id:
                raise _model_changed()
            sample_ids = await asyncio.to_thread(models.sample_ids, parent.id)
            row = await asyncio.to_thread(
                models.add, model, sample_ids, parent.profile, parent.source, clock.now(), parent.id
            )
            await self._seat.activate(row, model)
        return row

    async def _announce(self, row: ValidationRow) -> Validation:
        validation = summarise(row)
        for callback in self.on_measured:
            await callback(validation)
        return validation

    async def _measure(self, active: Active, look: MeasuredLook) -> TargetMeasures:
        return measure_target(*look.fractions(active.screen), await self._watch(active, look), active.screen)

    async def _watch(self, active: Active, look: MeasuredLook) -> list[Moment]:
        name = target_name(*look.fractions(active.screen))
        window = look.window() or await self._collector.watch_now(name, look.delay_s, look.duration_s)
        moments = await self._collector.all_frames(name, *window)
        if any(moment.model != active.row.id for moment in moments):
            raise _model_changed()
        return moments


def _model_changed() -> ConflictError:
    return ConflictError("The active model changed while the target was measured. Show the target again.")
