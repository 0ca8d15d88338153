"""The cost of tracking and of fitting, in CPU time, with EyeTrax in the same run.

Run: python -m benchmarks.tracking [DATA] [--peer ENVIRONMENT]
"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import islice, product
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.desk_video import SCREEN, DeskVideo
from benchmarks.peers import eyetrax, parse_options
from gazed.eyes import Eyes
from gazed.files.lists import read_gaze
from gazed.files.model_file import read_model
from gazed.files.video import Video
from gazed.frame import Frame
from gazed.model.fitting import fit_model
from gazed.model.model import Model
from gazed.pipeline import Pipeline
from gazed.rigs import make_rig
from gazed.rigs.rig import RigSettings
from gazed.sample import Sample
from gazed.simulator.eye import DEMO_SCREEN, SimulatedEye

REPEATS = 3


def least_cpu_s(work: Callable[[], object]) -> float:
    """The least of a few runs, since other programs only ever slow one down."""
    times_s = []
    for _ in range(REPEATS):
        began_s = time.process_time()
        work()
        times_s.append(time.process_time() - began_s)
    return min(times_s)


def gazed_cpu_s(*arguments: object) -> float:
    """Run the real command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([Path(sys.executable).with_name("gazed"), *map(str, arguments)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def fit_from_stills(video: DeskVideo, folder: Path) -> Path:
    """The model file that `gazed fit` makes of the video's calibration frames."""
    rows = [("path", "x_px", "y_px")]
    for number, frame in enumerate(Video.from_file(video.path)):
        if number in video.calibration:
            cv2.imwrite(str(folder / f"{number}.png"), frame.image)
            rows.append((f"{number}.png", *map(str, video.calibration[number])))
    with (folder / "samples.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    gazed_cpu_s("fit", folder / "samples.csv", "--screen", "640x480", "--out", folder / "model.gazed")
    return folder / "model.gazed"


def track(video: DeskVideo, model: Path, folder: Path) -> tuple[float, float, float, float]:
    """`gazed track`'s CPU for the whole video and for one picture, its error, and the share of frames with gaze."""
    (folder / "one.csv").write_text(f"path\n{min(video.calibration)}.png\n")
    one_s, whole_s = (
        min(gazed_cpu_s("track", source, "--model", model, "--out", folder / "gaze.csv") for _ in range(REPEATS))
        for source in (folder / "one.csv", video.path)
    )
    return whole_s, one_s, *video.error(read_gaze(folder / "gaze.csv")[1])


def pipeline_ms(model: Model, frames: Iterable[Frame]) -> float:
    """CPU a frame from picture to gaze and events, leaving out the making of the frames."""
    pipeline, times_s = Pipeline(make_rig(model.info.rig)), []
    pipeline.use(model, model.info.screen)
    for frame in frames:
        began_s = time.process_time()
        pipeline.read(frame)
        times_s.append(time.process_time() - began_s)
    return 1000 * float(np.mean(times_s))


def webcam_ms(video: DeskVideo, model: Model, height: int) -> float:
    """The same face, as large in the picture, at another resolution."""
    scale = height / SCREEN.height_px
    frames = islice(Video.from_file(video.path), 600)
    return pipeline_ms(model, (Frame(cv2.resize(f.image, None, fx=scale, fy=scale), f.t) for f in frames))


def infrared_ms() -> float:
    eye, settings = SimulatedEye(), RigSettings("infrared")
    rig, targets = make_rig(settings), list(product((0.1, 0.5, 0.9), repeat=2))
    samples = [Sample((eyes,), x, y) for x, y in targets if (eyes := rig.find(Frame(eye.draw(x, y))))]
    frames = (Frame(eye.draw(*targets[n // 100]), n / 500) for n in range(900))
    return pipeline_ms(fit_model(samples, "manifold", settings, DEMO_SCREEN), frames)


def fit_s(video: DeskVideo, eyes: dict[int, Eyes], count: int) -> float:
    """For `count` frames of two eyes: the steady ones, over and over. Each has its own target, which costs most."""
    steady = sorted((video.calibration | video.test).items())
    chosen = (steady[n * len(steady) // count] for n in range(count))
    scatter = np.random.default_rng(0).normal
    samples = [Sample((eyes[frame],), *(scatter(target, 5) / SCREEN.size_px)) for frame, target in chosen]
    return least_cpu_s(lambda: fit_model(samples, "manifold", RigSettings(), SCREEN))


def report(data: Path, peer_environment: Path | None) -> float:
    """Print the figures. Gives `gazed track`'s CPU a frame in milliseconds, without its start."""
    video, peer = DeskVideo(data), eyetrax(data, peer_environment)
    with tempfile.TemporaryDirectory() as scratch:
        model_path = fit_from_stills(video, Path(scratch))
        whole_s, start_s, error_px, valid = track(video, model_path, Path(scratch))
        model = read_model(model_path).model
    frame_ms, start_share = 1000 * (whole_s - start_s) / video.length, 1000 / video.length
    print(f"{'':32}{'gazed':>8}{'EyeTrax':>9}{'ratio':>7}")
    for name, ours, theirs in (
        ("CPU a frame, ms", frame_ms, peer.frame_ms),
        ("  with the start shared out", whole_s * start_share, peer.frame_ms + peer.start_cpu_s * start_share),
        ("Error on 27 targets, px", error_px, peer.error_px),
        ("Test frames with gaze, %", 100 * valid, 100 * peer.valid),
    ):
        print(f"{name:32}{ours:8.2f}{theirs:9.2f}{ours / theirs:7.2f}")

    cv2.setNumThreads(1)
    with threadpool_limits(1):
        small_ms, large_ms = (min(webcam_ms(video, model, h) for _ in range(REPEATS)) for h in (480, 1080))
        print(f"Without decoding: 480p {small_ms:.2f} ms, 1080p {large_ms:.2f} ms, ratio {large_ms / small_ms:.2f}")
        print(f"Infrared, simulated, 640x480: {1000 / min(infrared_ms() for _ in range(REPEATS)):.0f} frames a second")
        followed = enumerate(map(make_rig(RigSettings()).follow, Video.from_file(video.path)))
        eyes = {number: found for number, found in followed if found}
        print("A fit:", ", ".join(f"{n:,} samples {fit_s(video, eyes, n):.2f} s" for n in (252, 5_000, 50_000)))
    return frame_ms


def main() -> None:
    options = parse_options(__doc__)
    report(options.data, options.peer)


if __name__ == "__main__":
    main()
