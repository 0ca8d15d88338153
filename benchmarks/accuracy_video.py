"""The webcam rig and the manifold method on video, and on faces with labelled eyes."""

import csv
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy_cases import Trial
from benchmarks.desk_video import SCREEN, DeskVideo
from gazed.arrays import Pixels
from gazed.files.pictures import read_picture
from gazed.files.video import Video
from gazed.frame import Frame, grey
from gazed.rigs.landmarks import eye_centres
from gazed.rigs.webcam import WebcamRig
from gazed.sample import Sample

Change = Callable[[Pixels], Pixels]
CHANGES: dict[str, Change] = {
    "unchanged": lambda image: image,
    "half the resolution": lambda image: cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    "grey": grey,
    "a third of the light": lambda image: image // 3,
    "blur of 1.5 px": lambda image: cv2.GaussianBlur(image, (0, 0), 1.5),
    "blur of 3 px": lambda image: cv2.GaussianBlur(image, (0, 0), 3),
}


def followed(video: DeskVideo, change: Change) -> tuple[list[Sample], list[Sample]]:
    """Calibration and test samples as a live calibration takes them: the steady frames of each target."""
    rig = WebcamRig()
    eyes = [rig.follow(Frame(change(frame.image), frame.t)) for frame in Video.from_file(video.path)]
    calibration, test = (
        [
            Sample(tuple(eyes[frame] for frame in frames if frames[frame] == target), *(target / SCREEN.size_px))
            for target in dict.fromkeys(frames.values())
        ]
        for frames in (video.calibration, video.test)
    )
    return calibration, test


def report_video(data: Path) -> None:
    print("\nVideo, 9 targets of 10 frames: error in px, share within the 90 % radius, unfamiliar, head moved")
    video = DeskVideo(data)
    samples = {name: followed(video, change) for name, change in CHANGES.items()}
    trials = {name: Trial.run(samples["unchanged"][0], test, SCREEN) for name, (_, test) in samples.items()}
    trials["mirrored throughout"] = Trial.run(*followed(video, lambda image: cv2.flip(image, 1)), SCREEN)
    for name, trial in trials.items():
        radii_px, *flags = np.array([(e.radius90_px, e.unfamiliar, e.head_moved) for e in trial.estimates]).T
        shares = "".join(f"{np.mean(flag):6.0%}" for flag in (trial.misses_px <= radii_px, *flags))
        print(f"  {name:22}{trial.error_px:6.1f}{shares}")


def report_bioid(data: Path) -> None:
    with (data / "bioid/labels.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    rig, misses = WebcamRig(), []
    for row in rows:
        corners = [
            [[float(row[f"{eye}_{corner}_{axis}"]) for axis in "xy"] for corner in ("outer", "inner")]
            for eye in ("right", "left")
        ]
        centres = np.mean(corners, axis=1)
        if eyes := rig.find(Frame(read_picture(data / "bioid" / row["path"]))):
            worse = np.linalg.norm(eye_centres(eyes.landmarks)[:, :2] - centres, axis=1).max()
            misses.append(worse / np.linalg.norm(centres[0] - centres[1]))
    print(
        f"\nBioID: eyes found in {len(misses)} of {len(rows)} pictures; both within 0.1 of the distance between them "
        f"in {(np.array(misses) < 0.1).sum()}; median of the worse {np.median(misses):.3f}"
    )
