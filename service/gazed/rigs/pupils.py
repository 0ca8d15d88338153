"""Eye centre, pupil and a coarse direction of gaze, with no calibration: Betke and Kawai (1999)."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Literal

import cv2
import numpy as np

from gazed.arrays import Floats
from gazed.eyes import PATCH_SIZE, Eyes
from gazed.rigs.marking import PATCH_MIDDLE, Ellipse, Marking, mark, mark_with
from gazed.rigs.model_eye import ModelEye

Direction = Literal["centre", "left", "right", "up", "down"]

_ASIDE = np.array([0.07, 0.04])  # The offsets at which a look leaves the centre; lids follow it up and down.
_CANDIDATES, _CANDIDATE_EVERY = 30, 5  # A video's model is the best of this many frames, this many apart.
_ALIKE = 0.25  # Until the patches change by this share of their contrast, the rings start where they did.
_CLEARLY_BETTER = 0.03  # A new model shifts the eye centre a little, so it must gain this many eye radii.


@dataclass(frozen=True, slots=True)
class Pupil:
    """One eye in one frame.

    Attributes:
        pupil, eye_centre: (2,) x and y in frame pixels.
        ring: (n, 2) the units' learned places in frame pixels, clockwise from the rightmost.
        offset: (2,) from the eye's centre to the pupil in eye radii (half widths): to the picture's right, and down.
        turn: (2,) the offset from that of a look straight ahead.
        match: the pupil template's correlation, up to 1.
    """

    pupil: Floats
    eye_centre: Floats
    ring: Floats
    offset: Floats
    turn: Floats
    match: float

    @property
    def direction(self) -> Direction:
        return direction_of([self])


def direction_of(pupils: Sequence[Pupil]) -> Direction:
    """Where these eyes look together. Left is the person's own, which is the right of an unmirrored picture."""
    x, y = np.mean([pupil.turn for pupil in pupils], axis=0) / _ASIDE
    if max(abs(x), abs(y)) < 1:
        return "centre"
    if abs(x) >= abs(y):
        return "left" if x > 0 else "right"
    return "down" if y > 0 else "up"


class PupilFinder:
    """Finds one `Pupil` for each patch. An instance is for one person.

    Args:
        model_eyes: a look straight ahead, by this person or another. If None, a video's is picked from its first
            seconds, and a still is its own model, which tells left from right but not up from down.
        ellipse: the outline of one of the model's eyes, centred on its pupil, in the pixels of its frame.
    """

    def __init__(self, model_eyes: Eyes | None = None, ellipse: Ellipse | None = None) -> None:
        self._given: list[ModelEye] = []
        if model_eyes is not None:
            self._given = _models(mark_with(model_eyes, ellipse) if ellipse else mark(model_eyes, ahead=True))
        self._picker = _Picker()
        self._start: _Start | None = None

    def find(self, eyes: Eyes) -> list[Pupil]:
        """In a still. Nothing carries over from one call to the next."""
        return _pupils(eyes, _Start(eyes, self._given or _models(mark(eyes))))

    def follow(self, eyes: Eyes) -> list[Pupil]:
        """In a video's next frame."""
        models = self._given or self._picker.models(eyes)
        if not (self._start and self._start.suits(eyes, models)):
            self._start = _Start(eyes, models)
        return _pupils(eyes, self._start)


class _Picker:
    """Picks the frame with a clear iris that is midway between the eye's corners, and at its usual height."""

    def __init__(self) -> None:
        self._candidates: deque[list[Marking]] = deque(maxlen=_CANDIDATES)
        self._models: list[ModelEye] = []
        self._frames = 0
        self._settled = False

    def models(self, eyes: Eyes) -> list[ModelEye]:
        if not self._settled and self._frames % _CANDIDATE_EVERY == 0:
            self._candidates.append(mark(eyes))
            self._reconsider()
        self._frames += 1
        return self._models

    def _reconsider(self) -> None:
        options = [*self._candidates, [model.marking for model in self._models] or self._candidates[0]]
        x, y, match = np.array([np.mean([_pose(eye) for eye in option], axis=0) for option in options]).T
        faults = np.hypot(x, y - np.median(y)) - match / 2
        faults[-1] -= _CLEARLY_BETTER
        best = int(faults.argmin())
        if not self._models or best < len(self._candidates):
            self._models = _models(options[best])
        self._settled = len(self._candidates) == _CANDIDATES and abs(x[best]) < _ASIDE[0]


def _pose(marking: Marking) -> Floats:
    """(3,) the pupil's x and y from the patch's middle in eye radii, and the iris's match."""
    return np.append((marking.pupil - PATCH_MIDDLE) / marking.outline.a, marking.match)


def _models(markings: list[Marking]) -> list[ModelEye]:
    return [ModelEye(marking) for marking in markings]


class _Start:
    """Where the models' rings start in one frame's eyes."""

    def __init__(self, eyes: Eyes, models: list[ModelEye]) -> None:
        self._eyes, self.models = eyes, models
        self.rings = [model.units.start(patch) for patch, model in zip(eyes.patches, cycle(models))]

    def suits(self, eyes: Eyes, models: list[ModelEye]) -> bool:
        before, now = (each.patches.reshape(-1, PATCH_SIZE[0]) for each in (self._eyes, eyes))
        if models is not self.models or before.shape != now.shape:
            return False
        contrast = cv2.meanStdDev(before)[1].item()
        return bool(cv2.norm(before, now) < _ALIKE * contrast * before.size**0.5)


def _pupils(eyes: Eyes, start: _Start) -> list[Pupil]:
    pupils = []
    for eye, (patch, model, first_ring) in enumerate(zip(eyes.patches, cycle(start.models), start.rings)):
        seen = model.find(patch, first_ring)
        # How high a pupil rests differs from person to person, and with the camera's height.
        turn = seen.offset - (0, model.resting_height)
        pupil, centre, ring = (eyes.in_frame(eye, points) for points in (seen.pupil, seen.eye_centre, seen.ring))
        pupils.append(Pupil(pupil, centre, ring, seen.offset, turn, seen.match))
    return pupils
