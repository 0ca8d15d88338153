"""One camera and the person before it: puts the parts together, and runs them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from gazed import limits
from gazed.errors import InputError, LimitError
from gazed.rigs.rig import RigName, RigSettings
from gazed.screen import Screen
from gazed.sources import clock, make_source
from gazed.sources.camera import CameraSettings
from gazed.sources.source import SILENCE_S
from gazed.station.calibration import Calibration
from gazed.station.collector import Collector
from gazed.station.hub import Hub
from gazed.station.library import Library
from gazed.station.messages import MarkerMessage, StatusMessage, model_summary
from gazed.station.people import People
from gazed.station.positioning import EyesStatus, describe_eyes
from gazed.station.preview import Preview
from gazed.station.seat import Seat
from gazed.station.status import SourceStatus, Status
from gazed.station.tracker import Tracker
from gazed.station.validation import Validator
from gazed.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class StationSettings:
    """`rig` is None if the user chose none; `screen` is the one that new profiles take."""

    source: str
    rig: RigSettings | None = None
    networks: Path | None = None
    screen: Screen | None = None
    camera: CameraSettings = field(default_factory=CameraSettings)
    temporary: bool = False


class Station:
    """Made on the event loop, and used only there.

    Attributes:
        health_checks: each gives a fault in words for the status, or None. Outputs add their own.
    """

    def __init__(self, store: Store, settings: StationSettings) -> None:
        self.store, self.settings, self.hub, self.preview = store, settings, Hub(), Preview()
        self._real_rig = RigSettings() if settings.source == "demo" else settings.rig or RigSettings()
        source = make_source(settings.source, settings.camera)
        self.tracker = Tracker(self.hub, source, self._rig_for(settings.source, settings.rig), settings.networks)
        self.seat = Seat(store, self.tracker)
        collector = Collector(self.tracker)
        self.calibration = Calibration(store, self.tracker, self.seat, collector, settings.screen)
        self.validator = Validator(store, self.seat, collector)
        self.library = Library(store, self.seat, settings.screen)
        self.people = People(store, self.seat, settings.screen)
        self.health_checks: list[Callable[[], str | None]] = [
            lambda: self.tracker.worker.fault,
            lambda: self.seat.fault,
            lambda: store.database.fault,
        ]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Activate the stored model and start the source; release it at the end."""
        await self.seat.restore()
        self.tracker.worker.start()
        watch = asyncio.create_task(self._report_silence())
        try:
            yield
        finally:
            watch.cancel()
            self.tracker.worker.stop()

    async def switch_source(self, address: str, rig_name: RigName | None) -> None:
        configured = self.settings.rig
        chosen = rig_name and (configured if configured and configured.name == rig_name else RigSettings(rig_name))
        async with self.seat.changing:
            source, rig = make_source(address, self.settings.camera), self._rig_for(address, chosen)
            if (source.identity, rig) == (self.tracker.source.identity, self.tracker.rig):
                return
            await self.seat.use(None)
            await self.tracker.switch(source, rig)
            self._real_rig = self._real_rig if self.tracker.simulated else rig
            log.info("The source is now %s.", self.tracker.view)
            await self.seat.restore()

    def mark(self, text: str, t: float | None = None) -> MarkerMessage:
        """Publish a marker. `t` is the time that the sender meant."""
        arrival_t = clock.now()
        if len(text) > limits.MARKER_CHARACTERS:
            raise LimitError(f"A marker has at most {limits.MARKER_CHARACTERS:,} characters. Shorten it.")
        if t is not None:
            clock.check_recent(t, "The marker's t", past_s=600, future_s=10)
        marker = MarkerMessage(text, arrival_t if t is None else t, arrival_t)
        self.hub.publish(marker)
        return marker

    async def status(self) -> Status:
        tracker, source, newest = self.tracker, self.tracker.source, self.tracker.newest
        eyes = await asyncio.to_thread(describe_eyes, newest.frame, newest.reading.eyes) if newest else EyesStatus()
        (state, message), (fps, latency_ms), active = source.health, tracker.rate_and_latency(), self.seat.active
        width, height = newest.frame.size if newest else (None, None)
        return Status(
            t=clock.now(),
            rig=tracker.rig.name,
            source=SourceStatus(
                kind=source.kind,
                name=source.name,
                state=state,
                message=message,
                width=width,
                height=height,
                granted=source.granted,
            ),
            fps=fps,
            latency_ms=latency_ms,
            frames=tracker.frames,
            dropped=tracker.dropped,
            subscribers=len(self.hub.subscriptions),
            eyes=eyes,
            model=model_summary(active.row) if active else None,
            profile=self.seat.person,
            screen=active.screen if active else self.settings.screen,
            temporary=self.settings.temporary,
            problems=[fault for check in self.health_checks if (fault := check())],
        )

    def _rig_for(self, address: str, chosen: RigSettings | None) -> RigSettings:
        if address != "demo":
            return chosen or self._real_rig
        if chosen and chosen.name != "infrared":
            raise InputError("The demo draws one eye in infrared. Leave the rig out, or choose infrared.")
        return chosen or RigSettings("infrared")

    async def _report_silence(self) -> None:
        while True:
            await asyncio.sleep(SILENCE_S / 4)
            if self.tracker.newest is None:
                self.hub.publish(StatusMessage((await self.status()).model_dump()))
                await asyncio.sleep(SILENCE_S * 3 / 4)
