"""The eye finder of Betke and Kawai (1999) on BioID's labelled pupils, and its speed on video.

Run: python -m benchmarks.betke_kawai [DATA]
"""

import argparse
import csv
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.infrared import report_infrared
from gazed.arrays import Floats, Pixels
from gazed.eyes import PATCH_SIZE, Eyes
from gazed.files.pictures import read_picture
from gazed.files.video import Video
from gazed.frame import Frame
from gazed.rigs import make_rig
from gazed.rigs.marking import PATCH_MIDDLE, Marking, mark
from gazed.rigs.model_eye import ModelEye
from gazed.rigs.patch import cut_patch, placement
from gazed.rigs.pupils import PupilFinder
from gazed.rigs.rig import RigSettings
from gazed.rigs.units import TABLE_1, Learning, Units, look_up

NEAR = 0.05  # Of the distance between the eyes.
SIDEWAYS = 0.04  # A labelled pupil this far from the middle of its labelled corners looks aside.
QUARTER_EYE_PX = 15
STRANGER = (
    40  # BioID is in order of sitting, so the pair this far on shows another sitting, and as a rule another person.
)


@dataclass
class Picture:
    """A face with its labelled (2, 2) pupils and midpoints of the eye corners, in the order of its patches."""

    image: Pixels
    eyes: Eyes
    pupils: Floats
    centres: Floats


Locate = Callable[[Eyes, Eyes], list[tuple[Floats, Floats]]]
"""From a model's eyes and a trial's to each trial eye's pupil and centre, in frame pixels."""


def read_bioid(data: Path) -> list[Picture]:
    rig, pictures = make_rig(RigSettings()), []
    with (data / "bioid/labels.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            pupils, inner, outer = (
                np.array([[float(row[f"{side}_{part}_{axis}"]) for axis in "xy"] for side in ("right", "left")])
                for part in ("pupil", "inner", "outer")
            )
            image = read_picture(data / "bioid" / row["path"])
            pictures.append(Picture(image, rig.find(Frame(image)), pupils, (inner + outer) / 2))
    return pictures


def displaced(picture: Picture, random: np.random.Generator) -> Picture:
    """Each eye's region shifted by up to a quarter of the eye's width in x and in y, and scaled by up to ±25 %."""
    places = []
    for eye, ((cos, _, _), (sin, _, _)) in enumerate(picture.eyes.to_frame):
        centre = picture.eyes.in_frame(eye, PATCH_MIDDLE + random.uniform(-QUARTER_EYE_PX, QUARTER_EYE_PX, 2))
        places.append(placement(centre, math.hypot(cos, sin) * random.uniform(0.75, 1.25), math.atan2(sin, cos)))
    patches = np.array([cut_patch(picture.image, place) for place in places])
    return replace(picture, eyes=replace(picture.eyes, patches=patches, to_frame=np.array(places)))


def with_model(model: Eyes | None, trial: Eyes) -> list[tuple[Floats, Floats]]:
    return [(pupil.pupil, pupil.eye_centre) for pupil in PupilFinder(model).find(trial)]


def middle_of_region(_: Eyes, trial: Eyes) -> list[tuple[Floats, Floats]]:
    return [(trial.in_frame(eye, PATCH_MIDDLE),) * 2 for eye in range(2)]


def with_ring(learn: Callable[[Marking, Pixels], Floats], model: Eyes, trial: Eyes) -> list[tuple[Floats, Floats]]:
    """The usual templates inside a ring that is learned another way."""
    found = []
    for eye, (marking, patch) in enumerate(zip(mark(model, ahead=True), trial.patches, strict=True)):
        seen = ModelEye(marking).find_within(patch, learn(marking, patch))
        found.append((trial.in_frame(eye, seen.pupil), trial.in_frame(eye, seen.eye_centre)))
    return found


def starting_ring(marking: Marking, patch: Pixels) -> Floats:
    return Units(marking.patch, marking.outline, Learning(epochs=0)).learn(patch)


def literal_ring(marking: Marking, patch: Pixels) -> Floats:
    """Sections 3.2 and 4.1 as written: the 40 % ellipse, and 80 % of each line of tests towards the image's centre."""
    units = Units(marking.patch, marking.outline)
    maps = units.correlate(patch)
    ring = PATCH_MIDDLE + units.spokes / units.spokes.max(axis=0) * 0.4 * PATCH_SIZE
    along = np.arange(1, TABLE_1.tests + 1)[:, None] / (0.8 * TABLE_1.tests)
    for epoch in range(TABLE_1.epochs):
        for unit, pulls in enumerate(TABLE_1.kernel(epoch).T):
            tests = PATCH_MIDDLE + along * (ring[unit] - PATCH_MIDDLE)
            best = tests[look_up(maps[unit, None], tests.T[:, None]).argmax()]
            ring += pulls[:, None] * (best - ring)
    return ring.mean(axis=0) + units.spokes  # Only its centre: templates sized by a collapsed ring do not fit.


def errors_of(locate: Locate, pairs: list[tuple[Picture, Picture]]) -> Floats:
    """(3, eyes) the pupil's error, the eye centre's, and how far the labelled pupil is aside; in eye distances."""
    rows = []
    for model, trial in pairs:
        for eye, (pupil, centre) in enumerate(locate(model.eyes, trial.eyes)):
            misses = [pupil - trial.pupils[eye], centre - trial.centres[eye], trial.pupils[eye] - trial.centres[eye]]
            rows.append(np.linalg.norm(misses, axis=1) / math.dist(*trial.pupils))
    return np.array(rows).T


def report_bioid(data: Path) -> None:
    pictures, random = read_bioid(data), np.random.default_rng(0)
    firsts, seconds = pictures[::2], pictures[1::2]
    strangers = firsts[STRANGER:] + firsts[:STRANGER]
    displacements = [displaced(picture, random) for picture in seconds * 5]
    ways = {
        "the pair's first picture": (with_model, firsts),
        "another person": (with_model, strangers),
        "no model given": (lambda _, trial: with_model(None, trial), firsts),
        "ring as in the paper": (partial(with_ring, literal_ring), firsts),
        "starting ring, no epochs": (partial(with_ring, starting_ring), firsts),
        "middle of the region": (middle_of_region, firsts),
    }
    print(f"BioID, {len(seconds)} pairs: share within {NEAR} of the distance between the eyes, and median error")
    print(f"{'':38}{'pupil':>16}{'looking aside':>16}{'eye centre':>16}")
    for name, (locate, models) in ways.items():
        for region, trials in {"as cut": seconds, "displaced": displacements}.items():
            if (name, region) == ("no model given", "displaced"):
                continue  # The mesh would mark the very eye that is to be found.
            pupil, centre, aside = errors_of(locate, list(zip(models * 5, trials, strict=False)))
            cells = (f"{np.mean(e < NEAR):10.1%} {np.median(e):.3f}" for e in (pupil, pupil[aside > SIDEWAYS], centre))
            print(f"{name:27}{region:11}", *cells, sep="")


def report_speed(data: Path) -> None:
    videos = {"desk-36-targets.mp4": RigSettings(), "closeup-3-blinks.mp4": RigSettings("infrared")}
    for name, settings in videos.items():
        rig, finder = make_rig(settings), PupilFinder()
        frames = list(islice(Video.from_file(data / "videos" / name), 300))
        start = time.process_time()
        seen = [eyes for eyes in map(rig.follow, frames) if eyes]
        between = time.process_time()
        pupils = [finder.follow(eyes) for eyes in seen]
        rig_ms, finder_ms = 1e3 * (between - start) / len(frames), 1e3 * (time.process_time() - between) / len(pupils)
        print(f"{name}, CPU a frame: the {settings.name} rig {rig_ms:.2f} ms, units and templates {finder_ms:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    cv2.setNumThreads(1)
    for report in (report_bioid, report_speed, report_infrared):
        report(data)
        print()


if __name__ == "__main__":
    main()
