"""Pushes real video into a service at a fixed rate, and listens with many subscribers. Loopback only."""

import asyncio
import itertools
import json
import time
from array import array
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from benchmarks.desk_video import DeskVideo
from drawn import jpeg
from gazed.files.video import Video
from service import Service


def desk_frames(data: Path, count: int | None = None) -> list[bytes]:
    return [jpeg(frame.image) for frame in islice(Video.from_file(DeskVideo(data).path), count)]


class Audience:
    """Each kind of client runs until it is cancelled.

    Attributes:
        missed: messages that a healthy subscriber did not get.
    """

    def __init__(self, service: Service) -> None:
        self.missed = self.received = self.reconnections = self.dropped_by_service = 0
        self._address = service.url.replace("http", "ws")
        self._latencies_s = array("d")
        rounds = [(time.perf_counter(), service.call("GET", "/v1/time")["t"], time.perf_counter()) for _ in range(50)]
        sent, t, answered = min(rounds, key=lambda round: round[2] - round[0])
        self._offset_s = t - (sent + answered) / 2

    def take_latencies_ms(self) -> tuple[float, float]:
        """The median and 99th percentile since the last call, from a frame's arrival to a healthy subscriber."""
        latencies, self._latencies_s = self._latencies_s, array("d")
        median, high = 1000 * np.percentile(latencies, [50, 99])
        return median, high

    async def push(self, frames: list[bytes], rate_hz: float) -> None:
        async with connect(f"{self._address}/v1/frames", proxy=None) as socket:
            start = time.perf_counter()
            for number, frame in enumerate(itertools.cycle(frames)):
                await asyncio.sleep(start + number / rate_hz - time.perf_counter())
                await socket.send(frame)

    async def listen(self) -> None:
        last = None
        async with connect(f"{self._address}/v1/gaze", proxy=None) as socket:
            async for text in socket:
                present, message = time.perf_counter() + self._offset_s, json.loads(text)
                if message["type"] == "gaze":
                    self._latencies_s.append(present - message["t"])
                    self.missed += 0 if last is None else message["seq"] - last - 1
                    self.received, last = self.received + 1, message["seq"]

    async def stall(self) -> None:
        """Read nothing for two minutes, then see whether the service has hung up, and start over."""
        while True:
            async with connect(f"{self._address}/v1/gaze", proxy=None, ping_interval=None, close_timeout=1) as socket:
                await asyncio.sleep(120)
                try:
                    async with asyncio.timeout(5):
                        while True:
                            await socket.recv()
                            await asyncio.sleep(0)
                except ConnectionClosed:
                    self.dropped_by_service += 1
                except TimeoutError:
                    pass

    async def come_and_go(self, stay_s: float) -> None:
        while True:
            async with connect(f"{self._address}/v1/gaze", proxy=None) as socket:
                with suppress(TimeoutError):
                    async with asyncio.timeout(stay_s):
                        async for _ in socket:
                            pass
            self.reconnections += 1
