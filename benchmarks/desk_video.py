"""The recording of 36 targets that speed and accuracy on video are measured on."""

import csv
from pathlib import Path

import numpy as np

from gazed.arrays import Floats
from gazed.screen import Screen

SCREEN = Screen(640, 480)
_STEADY_FRAMES = 10  # The eye is reliably on a target only in its last frames.
_CALIBRATION_LINES = [0, 3, 5]  # Of six columns and six rows of targets.


class DeskVideo:
    """`calibration` maps the steady frames of 9 targets to their pixels, and `test` those of the other 27."""

    def __init__(self, data: Path) -> None:
        self.path = data / "videos/desk-36-targets.mp4"
        with self.path.with_suffix(".csv").open(newline="") as file:
            targets = [(float(row["x_px"]), float(row["y_px"])) for row in csv.DictReader(file)]
        xs, ys = (np.unique(values)[_CALIBRATION_LINES] for values in zip(*targets, strict=True))
        lasts = {target: frame for frame, target in enumerate(targets)}
        steady = {frame: t for t, last in lasts.items() for frame in range(last + 1 - _STEADY_FRAMES, last + 1)}
        self.calibration = {frame: (x, y) for frame, (x, y) in steady.items() if x in xs and y in ys}
        self.test = {frame: target for frame, target in steady.items() if frame not in self.calibration}
        self.length = len(targets)

    def error(self, gaze_px: Floats) -> tuple[float, float]:
        """The mean error on the test frames that have gaze, and their share. `gaze_px` is (length, 2), NaN if none."""
        misses_px = np.linalg.norm(gaze_px[list(self.test)] - list(self.test.values()), axis=1)
        return float(np.nanmean(misses_px)), float(np.isfinite(misses_px).mean())
