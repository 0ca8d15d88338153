"""The live service: its start, memory, CPU a frame and latency."""

import asyncio
import tempfile
import time
from pathlib import Path

import psutil
import uvloop

from benchmarks.audience import Audience, desk_frames
from benchmarks.desk_video import DeskVideo
from benchmarks.peers import eyetrax
from benchmarks.tracking import fit_from_stills
from service import Service, receive

_SECONDS = 30


def calibrated(source: object, model: Path, folder: Path) -> Service:
    service = Service("serve", "--source", source, "--data-dir", folder)
    service.call("POST", "/v1/models?activate=true", content=model.read_bytes())
    return service


def start_s(source: object, folder: Path) -> float:
    """From launch to a subscriber's first gaze, with a stored model."""
    launched = time.perf_counter()
    service = Service("serve", "--source", source, "--data-dir", folder)
    try:
        with service.socket() as stream:
            assert receive(stream)["model"]
            return time.perf_counter() - launched
    finally:
        service.stop()


def cost(service: Service) -> tuple[float, float]:
    """Milliseconds of CPU a frame with one subscriber, and the megabytes held."""
    process = psutil.Process(service.process.pid)
    with service.socket() as stream:
        receive(stream, count=30)
        before_s, frames = sum(process.cpu_times()[:2]), 30 * _SECONDS
        receive(stream, count=frames, timeout_s=2 * _SECONDS)
        return 1000 * (sum(process.cpu_times()[:2]) - before_s) / frames, process.memory_info().rss / 1e6


async def latency_ms(service: Service, frames: list[bytes], subscribers: int) -> tuple[float, float]:
    audience = Audience(service)
    jobs = [
        asyncio.create_task(job)
        for job in (audience.push(frames, 60), *(audience.listen() for _ in range(subscribers)))
    ]
    await asyncio.sleep(2)
    audience.take_latencies_ms()
    await asyncio.sleep(_SECONDS)
    for job in jobs:
        job.cancel()
    await asyncio.gather(*jobs, return_exceptions=True)
    return audience.take_latencies_ms()


def report(data: Path, peer_environment: Path | None, track_ms: float) -> None:
    video, peer = DeskVideo(data), eyetrax(data, peer_environment)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = fit_from_stills(video, folder)
        service = calibrated(video.path, model, folder / "video")
        try:
            frame_ms, memory_mb = cost(service)
        finally:
            service.stop()
        quickest_s = min(start_s(video.path, folder / "video") for _ in range(3))
        print(f"Start, to the first gaze: {quickest_s:.2f} s; EyeTrax {peer.start_s:.2f} s")
        print(f"Memory: {memory_mb:.0f} MB; EyeTrax {peer.memory_mb:.0f} MB")
        print(f"Live at 30 Hz: {frame_ms:.2f} ms of CPU a frame, {frame_ms / track_ms:.2f} times `gazed track`")
        service, frames = calibrated("push", model, folder / "push"), desk_frames(data)
        try:
            for subscribers in (1, 100):
                median, high = uvloop.run(latency_ms(service, frames, subscribers))
                print(
                    f"Latency at 60 Hz, {subscribers} subscribed: median {median:.1f} ms, 99th percentile {high:.1f} ms"
                )
        finally:
            service.stop()
