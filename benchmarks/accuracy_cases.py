"""The labelled pictures that accuracy is measured on, with their eyes cut out once."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from gazed.arrays import Floats
from gazed.estimators import manifold
from gazed.estimators.estimator import Estimate, Fit
from gazed.eyes import Eyes
from gazed.files.lists import read_samples
from gazed.files.pictures import read_picture
from gazed.frame import Frame
from gazed.rigs import make_rig
from gazed.rigs.rig import RigName, RigSettings
from gazed.sample import Examples, Sample
from gazed.screen import Screen

_rig = cache(make_rig)


@dataclass(frozen=True)
class Trial:
    """A fit, its estimates for the test samples, and their (n,) errors."""

    fit: Fit
    estimates: list[Estimate]
    misses_px: Floats

    @classmethod
    def run(cls, calibration: Sequence[Sample], test: Sequence[Sample], screen: Screen) -> "Trial":
        fit, truth = manifold.fit(Examples.of(calibration, screen.size_px)), Examples.of(test, screen.size_px)
        estimates = list(map(manifold.load(fit.arrays).estimate, truth.eyes))
        return cls(fit, estimates, np.linalg.norm([(e.x_px, e.y_px) for e in estimates] - truth.targets_px, axis=1))

    @property
    def error_px(self) -> float:
        return float(self.misses_px.mean())


@dataclass(frozen=True)
class Case:
    """`reference_px` is the better of EyeTrax's and GazeFollower's errors, or for eye crops Tan et al.'s."""

    name: str
    group: str
    screen: Screen
    calibration: list[Sample]
    test: list[Sample]
    reference_px: float

    def trial(self, calibration: Sequence[Sample] | None = None) -> Trial:
        return Trial.run(calibration or self.calibration, self.test, self.screen)


def load_cases(data: Path, groups: Sequence[str] = ()) -> list[Case]:
    """The cases of some groups, or of all."""
    references, cases = json.loads((data / "references.json").read_text()), []
    for name, case in json.loads((data / "cases/cases.json").read_text()).items():
        if groups and case["group"] not in groups:
            continue
        screen, known = Screen(*map(int, case["screen"].split("x"))), references[name]
        lists = (_samples(data / f"cases/{name}.{part}.csv", case["rig"], screen) for part in ("calibrate", "test"))
        reference_px = known["tan2002"] if case["rig"] == "crops" else min(known["eyetrax"], known["gazefollower"])
        cases.append(Case(name, case["group"], screen, *lists, reference_px))
    return cases


def _samples(path: Path, rig: RigName, screen: Screen) -> list[Sample]:
    stills, targets = read_samples(path, screen)
    rights = stills.right_paths or [None] * len(stills)
    return [Sample((_eyes(rig, *paths),), x, y) for *paths, (x, y) in zip(stills.paths, rights, targets, strict=True)]


@cache
def _eyes(rig: RigName, path: Path, right_path: Path | None) -> Eyes:
    eyes = _rig(RigSettings(rig)).find(Frame(read_picture(path), image_right=right_path and read_picture(right_path)))
    if eyes is None:
        raise SystemExit(f"No eyes were found in {path}.")
    return eyes
