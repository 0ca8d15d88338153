"""The experiment of Tan, Kriegman and Ahuja (2002, section 4.1), on the simulated eye and on real eye crops.

Run: python -m benchmarks.tan2002 [DATA]
"""

import argparse
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path
from typing import get_args

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from gazed.arrays import Floats
from gazed.cli.samples import load_samples
from gazed.estimators import MethodName, method_named, tan2002
from gazed.estimators.hulls import peripheral
from gazed.frame import Frame
from gazed.rigs.infrared import InfraredRig
from gazed.rigs.rig import RigSettings
from gazed.sample import Examples, Sample
from gazed.screen import Screen
from gazed.simulator.behaviour import Viewer
from gazed.simulator.eye import SimulatedEye

METHODS = get_args(MethodName)
MM_PER_INCH = 25.4
PAPER_DEG = {18: (0.48, 0.45), 20: (0.44, 0.31), 24: (0.47, 0.40), "mean": (0.46, 0.38)}
SAMPLE_COUNTS = (9, 16, 36, 64, 120, 252)
NEAREST_COUNTS = (1, 3, 12)  # A triangle and its adjacent points number about 12.


@dataclass
class Subject:
    """Samples for leaving one out. For the error against their number, `pool` calibrates and `tests` are estimated."""

    screen: Screen
    samples: list[Sample]
    pool: list[Sample]
    tests: list[Sample]

    def examples(self, samples: list[Sample]) -> Examples:
        return Examples.of(samples, self.screen.size_px)

    def mean_error(self, errors_px: Floats) -> float:
        """In degrees if the screen's size is known, else in pixels."""
        return self.screen.mean_error_deg(errors_px) or float(np.linalg.norm(errors_px, axis=1).mean())


def simulated(seed: int, distance_inches: float) -> Subject:
    """18 × 14 targets on 12 × 9 inches in random order, then 100 at random; with jitter and head sway."""
    screen = Screen(1024, 768, 12 * MM_PER_INCH, 9 * MM_PER_INCH, distance_inches * MM_PER_INCH)
    eye, viewer, rig, random = SimulatedEye(seed, screen), Viewer(seed), InfraredRig(), np.random.default_rng(seed)
    grid = random.permutation(list(product(np.linspace(0, 1, 18), np.linspace(0, 1, 14))))
    samples, clock = [], count(0, 0.5)
    for x, y in [*grid, *random.random((100, 2))]:
        viewer.target = (x, y)
        viewer.at(next(clock))
        look = next(look for look in map(viewer.at, clock) if look.openness == 1)
        samples.append(Sample((rig.find(Frame(eye.draw(look.x, look.y, 1, look.shift_px))),), x, y))
    return Subject(screen, samples[:252], samples[:252], samples[252:])


def real(data: Path) -> dict[str, list[Subject]]:
    def read(path: Path, screen: Screen) -> list[Sample]:
        return load_samples(path, screen, RigSettings("crops"), None)

    people, screen = [], Screen(1920, 1200, 473.8, 296.1, 600)
    for number in range(5):
        pool, tests = (read(data / f"cases/crops120-s{number}.{part}.csv", screen) for part in ("calibrate", "test"))
        people.append(Subject(screen, pool + tests, pool, tests))
    screen = Screen(1920, 1080)
    samples = read(data / "random403/samples.csv", screen)
    return {"crops120 (°)": people, "random403 (px)": [Subject(screen, samples, samples[:252], samples[252:])]}


def leave_one_out(subject: Subject) -> list[float]:
    """The errors with and without the two outer hulls: for each method, then for plain nearest neighbours."""
    examples = subject.examples(subject.samples)
    estimates = [method_named(method).fit(examples).left_out_px for method in METHODS] + nearest_neighbours(examples)
    errors = [estimates_px - examples.targets_px for estimates_px in estimates]
    inner = ~peripheral(examples.targets_px)
    return [subject.mean_error(part) for errors_px in errors for part in (errors_px, errors_px[inner])]


def nearest_neighbours(examples: Examples) -> list[Floats]:
    """The paper's weights with no topology: over the k nearest images of other targets."""
    images = np.array([tan2002.appearance(eyes) for eyes in examples.eyes])
    distances = np.where(examples.groups == examples.groups[:, None], np.inf, cdist(images, images))
    ranked = list(zip(images, distances.argsort(axis=1), strict=True))
    return [
        np.array(
            [tan2002.interpolate_gaze(eye, images[near[:k]], examples.targets_px[near[:k]]) for eye, near in ranked]
        )
        for k in NEAREST_COUNTS
    ]


def spread_out(subject: Subject, number: int) -> list[Sample]:
    """From the middle, each next sample is the furthest from those already taken."""
    targets_px = subject.examples(subject.pool).targets_px
    taken = [int(cdist(targets_px, [subject.screen.size_px / 2]).argmin())]
    while len(taken) < number:
        taken.append(int(cdist(targets_px, targets_px[taken]).min(axis=1).argmax()))
    return [subject.pool[row] for row in taken]


def error_with(subject: Subject, name: MethodName, number: int) -> float:
    method, tests = method_named(name), subject.examples(subject.tests)
    estimator = method.load(method.fit(subject.examples(spread_out(subject, number))).arrays)
    estimates_px = [(estimate.x_px, estimate.y_px) for estimate in map(estimator.estimate, tests.eyes)]
    return subject.mean_error(np.array(estimates_px) - tests.targets_px)


def print_row(name: str, values: Floats, per_cell: int = 1) -> None:
    words = [f"{value:.2f}" if value < 10 else f"{value:.0f}" for value in values]
    print(f"{name:32}", *(f"{' / '.join(words[at : at + per_cell]):>12}" for at in range(0, len(words), per_cell)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    cv2.setNumThreads(1)
    drawn = {inches: simulated(seed, inches) for seed, inches in enumerate((18, 20, 24))}
    recorded = real(data) if data.is_dir() else {}

    print("Leaving one out: all targets / without the two outer hulls")
    print(" " * 32, *(f"{name:>12}" for name in [*METHODS, *(f"{k} nearest" for k in NEAREST_COUNTS), "the paper"]))
    errors = {inches: leave_one_out(subject) for inches, subject in drawn.items()}
    for inches, row in errors.items():
        print_row(f"simulated, {inches} inches (°)", [*row, *PAPER_DEG[inches]], 2)
    print_row("simulated, mean (°)", [*np.mean(list(errors.values()), axis=0), *PAPER_DEG["mean"]], 2)
    for name, subjects in recorded.items():
        print_row(name, np.mean([leave_one_out(subject) for subject in subjects], axis=0), 2)

    print(f"\n{'Error against number of samples':32}", *(f"{number:12}" for number in SAMPLE_COUNTS))
    for (name, subjects), method in product({"simulated (°)": list(drawn.values()), **recorded}.items(), METHODS):
        numbers = [number for number in SAMPLE_COUNTS if number <= len(subjects[0].pool)]
        print_row(f"{name}, {method}", [np.mean([error_with(one, method, n) for one in subjects]) for n in numbers])


if __name__ == "__main__":
    main()
