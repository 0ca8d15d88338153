"""Whether Betke and Kawai's units would steady the infrared crop, or see blinks, better than the dark region alone."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import mannwhitneyu

from gazed.arrays import Floats
from gazed.files.video import Video
from gazed.frame import Frame, grey
from gazed.rigs.dark_region import darkness
from gazed.rigs.infrared import InfraredRig
from gazed.rigs.marking import PATCH_MIDDLE
from gazed.rigs.pupils import PupilFinder
from gazed.signals.blinks import BlinkDetector
from gazed.simulator.behaviour import Viewer
from gazed.simulator.eye import SimulatedEye

Heads = Iterator[tuple[Frame, Floats]]
"""Frames, each with the (2,) place in it of something fixed to the head."""

INNER_CORNER = np.s_[300:370, 100:190]  # In the first frame of closeup-3-blinks.mp4.
ROUND_IT = np.s_[270:400, 50:230]


def simulated() -> Heads:
    eye, viewer = SimulatedEye(), Viewer()
    for t in np.arange(0, 30, 1 / 30):
        look = viewer.at(t)
        yield Frame(eye.draw(look.x, look.y, look.openness, look.shift_px), t), np.array(look.shift_px)


def fixed_camera(data: Path) -> Heads:
    """The head drifts, so the eye's inner corner is followed by correlation."""
    frames = list(Video.from_file(data / "videos/closeup-3-blinks.mp4"))
    corner = grey(frames[0].image)[INNER_CORNER]
    for frame in frames:
        matches = cv2.matchTemplate(grey(frame.image)[ROUND_IT], corner, cv2.TM_CCOEFF_NORMED)
        yield frame, np.array(cv2.minMaxLoc(matches)[3])


def headset(data: Path) -> Heads:
    return ((frame, np.zeros(2)) for frame in Video.from_file(data / "videos/closeup-headset.avi"))


def report_infrared(data: Path) -> None:
    print("Dark region / units: the crop's wander on open eyes (RMS patch px), and shut told from open (ROC area)")
    print("The blink detector's flags stand for shut.")
    videos = {"simulated": simulated(), "closeup-3-blinks": fixed_camera(data), "closeup-headset": headset(data)}
    for name, heads in videos.items():
        rig, finder, blinks = InfraredRig(), PupilFinder(), BlinkDetector()
        places, signs, flags = [], [], []
        for frame, head in heads:
            eyes = rig.follow(frame)
            flags.append(blinks.update(frame.t, eyes)[0])
            (pupil,) = finder.follow(eyes)
            places.append(np.array([eyes.in_frame(0, PATCH_MIDDLE), pupil.eye_centre]) - head)
            signs.append((darkness(eyes.windows[0], None).sum(), pupil.match))
        shut, signs = np.array(flags), np.array(signs)
        wander = np.sqrt(np.array(places)[~shut].var(axis=0).sum(axis=1)) / eyes.to_frame[0, 0, 0]
        area = mannwhitneyu(signs[~shut], signs[shut]).statistic / (shut.sum() * (~shut).sum())
        print(f"{name:17} wander {wander[0]:.1f} / {wander[1]:.1f}   shut {area[0]:.3f} / {area[1]:.3f}")
