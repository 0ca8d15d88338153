"""Commands and REST calls as a user waits for them, on a usual input and on a much larger one.

Run: python -m benchmarks.interfaces [DATA]
"""

import argparse
import base64
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.audience import desk_frames
from benchmarks.desk_video import DeskVideo
from drawn import Pusher
from service import Service, gazed

SIZES = (250, 2500)


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median seconds by the clock."""
    times_s = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - began)
    return float(np.median(times_s))


def command(folder: Path, line: str) -> float:
    return timed(lambda: gazed(*line.split(), cwd=folder, check=True))


def commands(samples: list[tuple[bytes, np.ndarray]], folder: Path) -> dict[str, float]:
    rows = ["path,x_px,y_px"]
    for number, (picture, (x_px, y_px)) in enumerate(samples):
        (folder / f"{number}.jpg").write_bytes(picture)
        rows.append(f"{number}.jpg,{x_px},{y_px}")
    (folder / "samples.csv").write_text("\n".join(rows))
    chance, count = np.random.default_rng(0), 400 * len(samples)
    gaze_px = np.repeat(chance.uniform(0, 480, (count // 100, 2)), 100, axis=0) + chance.normal(0, 1, (count, 2))
    table = np.column_stack([np.arange(count) / 500, gaze_px])
    np.savetxt(folder / "gaze.csv", table, "%.4f", ",", header="t,x_px,y_px", comments="")
    return {
        "gazed fit": command(folder, "fit samples.csv --screen 640x480 --out model"),
        "gazed evaluate --plot": command(folder, "evaluate samples.csv --screen 640x480 --plot plot.png"),
        "gazed track, stills": command(folder, "track samples.csv --model model --out out.csv"),
        "gazed events, 400 rows a sample": command(folder, "events gaze.csv --screen 640x480 --out out.csv"),
    }


def calls(samples: list[tuple[bytes, np.ndarray]]) -> dict[str, float]:
    service, profile = Service("serve", "--source", "push", "--screen", "640x480"), "/v1/profiles/ada"
    call = service.call
    looks = [{"x_px": x, "y_px": y, "image": base64.b64encode(picture).decode()} for picture, (x, y) in samples]
    try:
        batches = [looks[start : start + 250] for start in range(0, len(looks), 250)]
        figures = {"POST samples, with images": timed(lambda: [call("POST", f"{profile}/samples", b) for b in batches])}
        figures["POST models"] = timed(partial(call, "POST", f"{profile}/models"))
        file = service.http.get("/v1/models/1/file").content
        figures["GET a model file"] = timed(partial(service.http.get, "/v1/models/1/file"))
        figures["POST a model file"] = timed(partial(call, "POST", "/v1/models", content=file))
        figures["PUT active-model"] = timed(partial(call, "PUT", "/v1/active-model", {"id": 2}))
        with Pusher(service, [samples[0][0]]):
            time.sleep(0.5)
            for path in (f"{profile}/samples", "/v1/models", "/v1/status", "/v1/preview"):
                figures[f"GET {path.rpartition('/')[2]}"] = timed(partial(call_raw, service, path), 11)
            figures["POST markers"] = timed(partial(call, "POST", "/v1/markers", {"text": "x"}), 11)
        figures["DELETE a profile"] = timed(partial(call, "DELETE", profile))
        figures["the service's memory afterwards, GB"] = psutil.Process(service.process.pid).memory_info().rss / 1e9
    finally:
        service.stop()
    return figures


def call_raw(service: Service, path: str) -> None:
    service.http.get(path).raise_for_status()


def report(data: Path) -> None:
    video, frames = DeskVideo(data), desk_frames(data)
    steady = sorted((video.calibration | video.test).items())
    print(f"gazed --help: {timed(partial(gazed, '--help'), 5):.2f} s")
    columns = []
    for size in SIZES:
        samples = [(frames[frame], target) for frame, target in (steady[n * len(steady) // size] for n in range(size))]
        with tempfile.TemporaryDirectory() as folder:
            columns.append(commands(samples, Path(folder)) | calls(samples))
    print(f"{'Seconds, for this many samples':38}", *(f"{size:8}" for size in SIZES))
    for name in columns[0]:
        print(f"{name:38}", *(f"{column[name]:8.3f}" for column in columns))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    report(parser.parse_args().data)
