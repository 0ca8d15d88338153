"""Starts and ends recordings, one at a time, and keeps each to one person, source and screen."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

from gazed.errors import ConflictError, GazedError, StorageError
from gazed.files.recording.archive import Archive
from gazed.files.recording.info import RecordingInfo
from gazed.files.recording.layout import INFO, VIDEO
from gazed.files.recording.writer import RecordingWriter
from gazed.outputs.take import Take
from gazed.outputs.take_saver import TakeSaver
from gazed.outputs.video_saver import VideoSaver
from gazed.sources import clock
from gazed.station.messages import Message
from gazed.station.station import Station
from gazed.station.verdict import Validation

log = logging.getLogger(__name__)
_SAVE_S = 0.4
_FRAME_WAIT_S = 0.25
_VALIDATED_WITHIN_S = 600.0
"""A validation this soon after a recording's end still belongs to it."""


class Recorder:
    """Made on the event loop, and used only there."""

    def __init__(self, station: Station) -> None:
        self.archive = Archive(station.store.database.folder)
        self._station, self._source = station, station.tracker.source
        self._recent: dict[int, TakeSaver] = {}
        self._latest: Take | None = None
        self._thread = ThreadPoolExecutor(1, "recorder")

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Recorder"]:
        station = self._station
        station.seat.on_new_person.append(self._seated)
        station.people.before_delete.append(self._erase)
        station.validator.on_measured.append(self._validated)
        station.health_checks.append(self._fault)
        closing = asyncio.Event()
        saving = asyncio.create_task(self._keep_saving(closing))
        try:
            with station.hub.listen(self._hear):
                yield self
        finally:
            if self._take:
                self._take.end("shutdown")
            closing.set()
            await saving
            for saver in reversed(list(self._recent.values())):
                await saver.save()

    async def start(self, profile: str, task: str, *, video: bool) -> RecordingInfo:
        station, seat = self._station, self._station.seat
        async with seat.changing:
            if seat.active and seat.active.row.profile != profile:
                raise ConflictError(
                    f"The active model is someone else's. Calibrate {profile!r}, or activate one of their models."
                )
            if self._take:
                number = self._take.info.id
                raise ConflictError(f"Recording {number} is running. Stop it first: POST /v1/recordings/{number}/stop.")
            await seat.take(profile)
            info, writer = await asyncio.to_thread(self._create, profile, task, video)
            take = Take(info, VideoSaver(writer.folder / VIDEO) if video else None)
            take.add(station.tracker.in_use)
            self._recent[info.id] = TakeSaver(take, writer, station.store, self._thread)
            self._latest, self._source = take, station.tracker.source
        log.info("Recording %d of %r has started.", info.id, profile)
        await self._wait_for_sample(take, after_t=0.0)
        return take.summary()

    async def stop(self, number: int) -> RecordingInfo:
        if saver := self._recent.get(number):
            await self._wait_for_sample(saver.take, after_t=clock.now())
            saver.take.end("stopped")
            await saver.save()
            if saver.fault:
                raise StorageError(f"It has stopped. {saver.fault}")
        return await self.get(number)

    async def get(self, number: int) -> RecordingInfo:
        saver = self._recent.get(number)
        return saver.summary() if saver else await asyncio.to_thread(self.archive.get, number)

    async def all(self, profile: str | None, task: str | None) -> list[RecordingInfo]:
        """Newest first."""
        stored = await asyncio.to_thread(self.archive.all, profile, task)
        return [self._recent[info.id].summary() if info.id in self._recent else info for info in reversed(stored)]

    async def flush(self) -> None:
        """Bring the disk up to date, for an export."""
        for saver in list(self._recent.values()):
            await saver.save()

    async def delete(self, number: int) -> None:
        if saver := self._recent.pop(number, None):
            saver.take.end("stopped")
            await saver.discard()
        await asyncio.to_thread(self.archive.delete, number)

    @property
    def _take(self) -> Take | None:
        return self._latest if self._latest and self._latest.info.running else None

    async def _wait_for_sample(self, take: Take, after_t: float) -> None:
        """Briefly, so that a marker sent just after the start or just before the stop has a sample on each side."""
        give_up_t = clock.now() + _FRAME_WAIT_S
        while take.info.running and self._station.tracker.newest and take.newest_t <= after_t:
            if clock.now() > give_up_t:
                return
            await asyncio.sleep(0.004)

    def _create(self, profile: str, task: str, video: bool) -> tuple[RecordingInfo, RecordingWriter]:
        station, number = self._station, self.archive.new_id()
        try:
            writer = RecordingWriter(self.archive.folder(number))
            info = RecordingInfo(
                id=number,
                profile=profile,
                task=task,
                started_t=clock.now(),
                video=video,
                simulated=station.tracker.simulated,
                rig=station.tracker.rig.name,
                screen=station.store.profiles.ensure(profile, station.settings.screen, clock.now()).screen,
            )
            writer.put(INFO, info)
        except (OSError, sqlite3.Error, GazedError) as error:
            with suppress(OSError, GazedError):
                self.archive.delete(number)
            raise StorageError(f"The recording cannot start ({error}). Free some space in the data folder.") from None
        return info, writer

    def _hear(self, message: Message) -> None:
        if take := self._take:
            if self._station.tracker.source is self._source:
                take.add(message)
            else:
                take.end("source_changed")

    async def _seated(self, profile: str) -> None:
        if self._take and self._take.info.profile != profile:
            self._take.end("new_person")

    async def _erase(self, profile: str) -> None:
        for info in await asyncio.to_thread(self.archive.all, profile):
            await self.delete(info.id)

    async def _validated(self, validation: Validation) -> None:
        for saver in self._recent.values():
            saver.note_validation(validation.model)

    def _fault(self) -> str | None:
        return " ".join(fault for saver in self._recent.values() for fault in saver.faults) or None

    async def _keep_saving(self, closing: asyncio.Event) -> None:
        while not closing.is_set():
            next_t = clock.now() + _SAVE_S
            # Newest first: however many old recordings a validation is added to, the running one keeps its turn.
            for number, saver in reversed(list(self._recent.items())):
                info = saver.take.info
                if saver.has_work and clock.now() < next_t:
                    await saver.save()
                elif not saver.has_work and clock.now() > info.started_t + info.duration_s + _VALIDATED_WITHIN_S:
                    self._recent.pop(number, None)
            with suppress(TimeoutError):
                await asyncio.wait_for(closing.wait(), max(next_t - clock.now(), 0.01))
