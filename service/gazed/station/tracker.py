"""The running source with its worker, and what they have lately seen."""

import asyncio
import itertools
import statistics
from collections import deque
from functools import partial
from pathlib import Path

from gazed.rigs import make_rig
from gazed.rigs.rig import Rig, RigSettings
from gazed.sources import clock
from gazed.sources.source import SILENCE_S, Source
from gazed.station.history import History
from gazed.station.hub import Hub
from gazed.station.messages import GazeMessage, Message, ModelMessage
from gazed.station.worker import Worker


class Tracker:
    """Made on the event loop, and used only there."""

    def __init__(self, hub: Hub, source: Source, rig: RigSettings, networks: Path | None) -> None:
        self.frames = 0
        self.in_use = ModelMessage(None, None)
        """The last change of model that subscribers were told of."""
        self._hub, self._networks = hub, networks
        self._loop = asyncio.get_running_loop()
        self._seq = itertools.count()
        self._dropped_before = 0
        self._adopt(source, rig, self._worker_for(source, rig))

    @property
    def view(self) -> str:
        """Names the source and how it is cropped. Samples and models suit only the view that they were made in."""
        return f"{self.source.identity}, {self.rig}"

    @property
    def simulated(self) -> bool:
        return self.source.kind == "demo"

    @property
    def dropped(self) -> int:
        return self._dropped_before + self.source.dropped

    @property
    def newest(self) -> GazeMessage | None:
        """The last frame, while frames are coming."""
        return self._newest if self._timings and clock.now() - self._timings[-1][0] < SILENCE_S else None

    def rate_and_latency(self) -> tuple[float, float | None]:
        """Frames a second, and the median milliseconds from capture to the hub, over the last two seconds."""
        recent = [timing for timing in self._timings if timing[0] > clock.now() - 2]
        if not self.newest or len(recent) < 2:
            return 0.0, None
        rate = (len(recent) - 1) / max(recent[-1][0] - recent[0][0], 1e-6)
        return round(rate, 1), round(1000 * statistics.median(latency for _, latency in recent), 2)

    def new_rig(self) -> Rig:
        return make_rig(self.rig, self._networks)

    async def switch(self, source: Source, rig: RigSettings) -> None:
        """Stop the present source and start another, with no model."""
        worker = await asyncio.to_thread(self._worker_for, source, rig)
        await asyncio.to_thread(self.worker.stop)
        self._dropped_before, source.newest_t = self.dropped, self.source.newest_t
        self._adopt(source, rig, worker)
        worker.start()

    def _adopt(self, source: Source, rig: RigSettings, worker: Worker) -> None:
        self.source, self.rig, self.worker = source, rig, worker
        self.history = History()
        self._newest: GazeMessage | None = None
        self._timings: deque[tuple[float, float]] = deque(maxlen=500)

    def _worker_for(self, source: Source, rig: RigSettings) -> Worker:
        def publish(messages: list[Message]) -> None:
            self._loop.call_soon_threadsafe(self._publish, messages)

        return Worker(source, partial(make_rig, rig, self._networks), self._seq, publish, lambda: self._hub.wants_eyes)

    def _publish(self, messages: list[Message]) -> None:
        for message in messages:
            self._hub.publish(message)
            self.history.note(message)
            if isinstance(message, ModelMessage):
                self.in_use = message
            elif isinstance(message, GazeMessage):
                present = clock.now()
                self._newest, self.frames = message, self.frames + 1
                self._timings.append((present, present - message.frame.t))
