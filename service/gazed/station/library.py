"""The stored models: switching, deleting, and moving them in and out as files."""

import asyncio
from itertools import groupby
from pathlib import Path

from gazed.files.model_file import ModelFile, read_model, write_model
from gazed.model.model import Model
from gazed.screen import Screen
from gazed.sources import clock
from gazed.station.names import check_name
from gazed.station.seat import Seat
from gazed.store import Store
from gazed.store.models import ModelRow
from gazed.store.samples import NewSample


class Library:
    """`screen` is the station's, which a new profile takes if its model knows none."""

    def __init__(self, store: Store, seat: Seat, screen: Screen | None) -> None:
        self._store, self._seat, self._screen = store, seat, screen

    async def activate(self, number: int) -> ModelRow:
        async with self._seat.changing:
            model = await asyncio.to_thread(self._store.models.load, number)
            row = await asyncio.to_thread(self._store.models.get, number)
            await self._seat.activate(row, model)
        return row

    async def deactivate(self) -> None:
        async with self._seat.changing:
            await self._seat.deactivate()

    async def delete(self, number: int) -> None:
        async with self._seat.changing:
            await asyncio.to_thread(self._store.models.delete, number)
            if self._seat.active and self._seat.active.row.id == number:
                await self._seat.use(None)

    def export(self, number: int, path: Path) -> None:
        """Write a model file. Blocks."""
        models = self._store.models
        samples = self._store.samples.load(models.sample_ids(number))
        write_model(path, ModelFile(models.load(number), samples, models.get(number).profile))

    async def upload(self, path: Path, profile: str | None, *, activate: bool) -> ModelRow:
        content = await asyncio.to_thread(read_model, path, "The upload")
        name = check_name(profile or content.profile or "imported")
        async with self._seat.changing:
            if activate:
                existing = await asyncio.to_thread(self._store.profiles.find, name)
                self._seat.check_suits(content.model.info, existing.screen if existing else None)
            row = await asyncio.to_thread(self._keep, content, name)
            if activate:
                await self._seat.activate(row, content.model)
        return row

    def _keep(self, content: ModelFile, name: str) -> ModelRow:
        store, info, t = self._store, content.model.info, clock.now()
        with store.database.transaction():
            if store.profiles.ensure(name, info.screen or self._screen, t).screen is None and info.screen:
                store.profiles.set_screen(name, info.screen)
            new_ids: dict[int, int] = {}
            for _, group in groupby(sorted(content.samples, key=lambda s: s.run), key=lambda s: s.run):
                sitting = list(group)
                rows = store.samples.add(
                    store.runs.start(name, None, t), [NewSample(sample, t, info.simulated) for sample in sitting], t
                )
                new_ids |= {sample.id: row.id for sample, row in zip(sitting, rows, strict=True)}
            set_aside = [old.model_copy(update={"id": new_ids[old.id]}) for old in info.set_aside if old.id in new_ids]
            model = Model(info.model_copy(update={"set_aside": set_aside}), content.model.arrays)
            return store.models.add(model, new_ids.values(), name, "upload", t)
