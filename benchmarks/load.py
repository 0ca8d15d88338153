"""Real video at 60 Hz to 100 subscribers, 10 of them stalled and 10 reconnecting, while a recording runs.

Run: python -m benchmarks.load [DATA] [--minutes 30]
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

import psutil
import uvloop

from benchmarks.audience import Audience, desk_frames
from benchmarks.desk_video import DeskVideo
from benchmarks.live import calibrated
from benchmarks.tracking import fit_from_stills
from service import Service

_STEPS = 6


async def watch(service: Service, frames: list[bytes], minutes: float) -> None:
    audience, process = Audience(service), psutil.Process(service.process.pid)
    service.call("POST", "/v1/recordings", {"profile": "imported"})
    clients = [
        audience.push(frames, 60),
        *(audience.listen() for _ in range(80)),
        *(audience.stall() for _ in range(10)),
        *(audience.come_and_go(2 + number / 2) for number in range(10)),
    ]
    jobs = list(map(asyncio.create_task, clients))
    print("minute  memory, MB  open files  median, ms  99th percentile, ms  missed")
    for step in range(1, _STEPS + 1):
        ended, _ = await asyncio.wait(jobs, timeout=60 * minutes / _STEPS, return_when=asyncio.FIRST_COMPLETED)
        if ended:
            raise SystemExit(f"A client ended early: {ended}")
        median, high = audience.take_latencies_ms()
        held = f"{process.memory_info().rss / 1e6:12.1f}{process.num_fds():12}"
        print(f"{step * minutes / _STEPS:6.1f}{held}{median:12.1f}{high:21.1f}{audience.missed:8}", flush=True)
    for job in jobs:
        job.cancel()
    await asyncio.gather(*jobs, return_exceptions=True)
    status, recording = service.call("GET", "/v1/status"), service.call("POST", "/v1/recordings/1/stop")
    print(f"{status['frames']:,} frames, {status['dropped']:,} dropped, {recording['samples']:,} recorded")
    print(f"{audience.reconnections:,} reconnections; hung up on {audience.dropped_by_service} stalled clients")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--minutes", type=float, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        service = calibrated("push", fit_from_stills(DeskVideo(options.data), Path(name)), Path(name, "data"))
        try:
            uvloop.run(watch(service, desk_frames(options.data), options.minutes))
        finally:
            service.stop()
            print(service.log)


if __name__ == "__main__":
    main()
