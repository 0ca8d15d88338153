"""Fixations against a human coder and on a webcam's gaze, and blinks in real videos.

Run: python -m benchmarks.events [DATA]
"""

import argparse
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from benchmarks.lund import covered, report_lund
from gazed.files.video import Video
from gazed.model.fitting import fit_model
from gazed.pipeline import Pipeline
from gazed.rigs import make_rig
from gazed.rigs.rig import RigName, RigSettings
from gazed.sample import Sample
from gazed.screen import Screen
from gazed.signals.blinks import BlinkDetector

BLINK_VIDEOS: dict[str, tuple[RigName, int]] = {
    "closeup-3-blinks.mp4": ("infrared", 3),
    "blinks-720p.mp4": ("webcam", 4),
    "portrait-blinks.mp4": ("webcam", 8),
    "closeup-headset.avi": ("infrared", 11),
    "dim-moving-head.mp4": ("webcam", 2),
    "left-right.mp4": ("webcam", 0),
    "two-faces.mp4": ("webcam", 0),
}
"""Each video's rig and its model-labelled number of closures."""

DESK_SCREEN = Screen(640, 480)
DESK_CALIBRATION = (0, 2, 5, 12, 14, 17, 30, 32, 35)


@dataclass
class Blinks:
    events: int
    stray_frames: int
    frames: int
    cpu_s: float


def count_blinks(video: Path, rig_name: RigName) -> Blinks:
    rig, detector = make_rig(RigSettings(rig_name)), BlinkDetector()
    frames = [(frame.t, rig.follow(frame)) for frame in Video.from_file(video)]
    start = time.process_time()
    flags, ended = zip(*(detector.update(t, eyes) for t, eyes in frames), strict=True)
    cpu_s = time.process_time() - start
    events = [event for event in (*ended, detector.finish()) if event]
    stray = np.array(flags) & ~covered(np.array([t for t, _ in frames]), events, "blink")
    return Blinks(len(events), int(stray.sum()), len(frames), cpu_s)


def report_desk(data: Path) -> None:
    """Calibrate on 9 of the video's 36 targets, and see how the events fall on each target's last 10 frames."""
    video, settings = data / "videos/desk-36-targets.mp4", RigSettings()
    rows = np.loadtxt(video.with_suffix(".csv"), delimiter=",", skiprows=1)
    ends = np.flatnonzero(np.diff(rows[:, 3], append=0) < 0)
    rig = make_rig(settings)
    times, eyes = zip(*((frame.t, rig.follow(frame)) for frame in Video.from_file(video)), strict=True)
    chosen = ends[list(DESK_CALIBRATION)]
    samples = [Sample(eyes[end - 9 : end + 1], *rows[end, 1:3] / DESK_SCREEN.size_px) for end in chosen]
    pipeline = Pipeline(make_rig(settings))
    pipeline.use(fit_model(samples, "manifold", settings, DESK_SCREEN), DESK_SCREEN)
    readings = [pipeline.read(frame) for frame in Video.from_file(video)]
    events = [event for reading in readings for event in reading.events] + pipeline.finish()
    spans = [(event.start_t, event.end_t) for event in events if event.type == "fixation" and event.end_t is not None]

    def in_one(first: int, last: int) -> bool:
        return any(start_t <= times[first] and times[last] <= end_t for start_t, end_t in spans)

    print(f"\n{video.name}, the last 10 frames of {len(ends)} targets")
    print("  in one fixation:", sum(in_one(end - 9, end) for end in ends))
    print("  sharing a fixation with the next target:", sum(in_one(end, later - 9) for end, later in pairwise(ends)))
    print("  frames flagged:", sum(readings[end - back].gaze.reason == "blink" for end in ends for back in range(10)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    cv2.setNumThreads(1)

    report_lund(data)
    report_desk(data)

    print("\nvideo                 closures  blinks  other frames flagged  µs a frame")
    for name, (rig_name, closures) in BLINK_VIDEOS.items():
        blinks = count_blinks(data / "videos" / name, rig_name)
        stray = f"{blinks.stray_frames} of {blinks.frames}"
        print(f"{name:21} {closures:8} {blinks.events:7} {stray:>21} {1e6 * blinks.cpu_s / blinks.frames:11.0f}")


if __name__ == "__main__":
    main()
