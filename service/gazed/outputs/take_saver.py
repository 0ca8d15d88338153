"""Moves a take to the disk, and tries again for as long as the disk refuses."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress

from gazed.errors import GazedError, NotFoundError
from gazed.files.recording.info import RecordingInfo
from gazed.files.recording.layout import INFO, model_file, validation_file
from gazed.files.recording.writer import RecordingWriter
from gazed.outputs.take import Take
from gazed.station.verdict import summarise
from gazed.store import Store

log = logging.getLogger(__name__)


class TakeSaver:
    """Used on the event loop; the writing happens in `thread`.

    Attributes:
        fault: why the last attempt failed, until one succeeds.
        closed: the take has ended, and all of its rows are on the disk.
    """

    def __init__(self, take: Take, writer: RecordingWriter, store: Store, thread: Executor) -> None:
        self.take = take
        self.fault: str | None = None
        self.closed = False
        self._writer, self._store, self._thread = writer, store, thread
        self._turn = asyncio.Lock()
        self._discarded = False
        self._noted: object = None
        self._copied: set[int] = set()
        self._ancestors: set[int] = set()

    @property
    def has_work(self) -> bool:
        return not self.closed or not self._copied.issuperset(self.take.info.models)

    @property
    def faults(self) -> list[str]:
        """What is wrong just now, in words."""
        faults, video = [self.fault] if self.fault else [], self.take.video
        if video and video.fault:
            faults.append(
                f"The video of recording {self.take.info.id} is not being saved: {video.fault}. Free some space."
            )
        return faults

    def summary(self) -> RecordingInfo:
        info = self.take.summary()
        info.problems += self.faults
        return info

    def note_validation(self, model: int) -> None:
        """Have a model copied again, with its validations, if the take used it."""
        self._copied.discard(model)

    async def save(self) -> None:
        async with self._turn:
            if self._discarded or not self.has_work:
                return
            try:
                await self._save()
            except Exception as error:  # Whatever the cause, the rows stay in memory and the status says so.
                if self.fault is None:
                    await self._note_failure(error)
            else:
                if self.fault:
                    log.info("Recording %d is being saved again.", self.take.info.id)
                self.fault = None

    async def discard(self) -> None:
        """Let go of the files, so that they can be deleted."""
        async with self._turn:
            if not self.closed:
                if self.take.video:
                    await asyncio.to_thread(self.take.video.close)
                await self._in_thread(self._writer.close)
            self._discarded = self.closed = True

    async def _save(self) -> None:
        take = self.take
        ended, rows = not take.info.running, take.unsaved.copy()
        if rows:
            await self._in_thread(self._writer.append, rows)
            del take.unsaved[: len(rows)]
        if ended and take.video:
            await asyncio.to_thread(take.video.close)
        for model in [model for model in take.info.models if model not in self._copied]:
            self._copied.add(model)  # First, so that a validation made meanwhile takes it out again.
            try:
                await self._in_thread(self._copy_model, model)
            except Exception:
                self._copied.discard(model)
                raise
        if not self.closed:
            await self._save_info(ended=ended)

    async def _save_info(self, *, ended: bool) -> None:
        info = self.take.summary()
        info.ended = info.ended if ended else None  # An end that came during this attempt may have left rows behind.
        news = (info.ended, info.screen, info.models, info.problems)
        if news != self._noted:
            await self._in_thread(self._writer.put, INFO, info)
            self._noted = news
        if info.ended:
            await self._in_thread(self._writer.close)
            self.closed = True
            log.info("Recording %d holds %d samples. %s", info.id, info.samples, info.ended.message)

    def _copy_model(self, number: int) -> None:
        """With its validations, and those of the models whose drift it corrects."""
        with suppress(NotFoundError):  # A model can be deleted at any time.
            row = self._store.models.get(number)
            self._writer.put(model_file(number), row)
            self._copy_validations(number)
            while (parent := row.parent) is not None and parent not in self._ancestors:
                self._copy_validations(parent)
                self._ancestors.add(parent)
                row = self._store.models.get(parent)

    def _copy_validations(self, model: int) -> None:
        for validation in self._store.validations.all(model):
            if validation.targets:
                self._writer.put(validation_file(validation.id), summarise(validation))

    async def _note_failure(self, error: Exception) -> None:
        info, cause = self.take.summary(), getattr(error, "strerror", None) or str(error).rstrip(".")
        self.fault = (
            f"Recording {info.id} cannot be saved: {cause}. Its newest data waits in memory: "
            "free some space in the data folder before you stop the service."
        )
        log.error("%s", self.fault)
        if not self.closed:
            # This stays in the file only if the disk never recovers.
            info.problems.append(f"Nothing could be saved after {info.duration_s:.1f} s: {cause}.")
            info.ended = self._noted = None
            with suppress(OSError, GazedError):
                await self._in_thread(self._writer.free_reserve)
                await self._in_thread(self._writer.put, INFO, info)

    async def _in_thread(self, work: Callable[..., None], *arguments: object) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)
