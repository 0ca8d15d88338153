"""The lists that commands read: stills, samples and gaze."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from gazed import limits
from gazed.arrays import Floats
from gazed.errors import InputError, LimitError
from gazed.files.pictures import read_picture
from gazed.files.table import Table
from gazed.frame import Frame
from gazed.screen import Screen

_LONGEST_STEP_S = 0.45
"""Longer steps between gaze samples are milliseconds: 2,000 Hz gives 0.5."""


@dataclass(frozen=True)
class Stills:
    """Unrelated pictures, read one by one."""

    paths: list[Path]
    right_paths: list[Path] | None
    lines: list[int]

    @classmethod
    def of(cls, table: Table) -> "Stills":
        return cls(table.files("path"), table.files("path_right") if "path_right" in table else None, table.lines)

    def __len__(self) -> int:
        return len(self.paths)

    def frame(self, row: int) -> Frame:
        image = read_picture(self.paths[row])
        return Frame(image, image_right=read_picture(self.right_paths[row]) if self.right_paths else None)


def read_images(path: Path) -> Stills:
    return Stills.of(Table(path, ["path"], ["path_right"]))


def read_samples(path: Path, screen: Screen) -> tuple[Stills, Floats]:
    """The pictures, and (n, 2) their targets in screen fractions."""
    table = Table(path, ["path", "x_px", "y_px"], ["path_right"])
    if len(table.lines) > limits.PROFILE_FRAMES:
        raise LimitError(f"{path} has {len(table.lines):,} rows, and the limit is {limits.PROFILE_FRAMES:,}. Thin it.")
    targets = np.column_stack([table.numbers("x_px"), table.numbers("y_px")]) / screen.size_px
    for row, axis in np.argwhere(np.abs(targets - 0.5) > 0.5 + limits.OFF_SCREEN)[:1]:
        problem = f"is far off a screen of {screen.width_px}x{screen.height_px}. Check it and --screen"
        raise table.fault(row, ("x_px", "y_px")[axis], problem)
    return Stills.of(table), targets


def read_gaze(path: Path) -> tuple[Floats, Floats, list[str]]:
    """(n,) rising times, (n, 2) pixels with NaN where gaze was lost, and each row's reason if the file has them."""
    table = Table(path, ["t", "x_px", "y_px"], ["reason"])
    times = table.numbers("t")
    steps = np.diff(times)
    for row in np.flatnonzero(steps < 0)[:1]:
        raise table.fault(row + 1, "t", "is earlier than the row before. Sort by time, one recording to a file")
    if len(steps) and not (steps.any() and np.median(steps[steps > 0]) < _LONGEST_STEP_S):
        raise table.fault(1, "t", "does not step like a tracker's samples. Give t in seconds, with its decimals")
    points_px = np.column_stack([table.numbers("x_px", gaps=True), table.numbers("y_px", gaps=True)])
    if len(set(np.isnan(points_px).all(axis=0))) > 1:
        raise InputError(f"{path} has values in only one of x_px and y_px. Give both.")
    points_px[(points_px == 0).all(axis=1)] = np.nan  # How many trackers write a lost sample.
    reasons = table.text("reason") if "reason" in table else [""] * len(times)
    new = np.append(True, steps > 0)
    return times[new], points_px[new], list(compress(reasons, new))
