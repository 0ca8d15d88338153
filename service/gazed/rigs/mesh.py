"""Fit MediaPipe's face mesh: Kartynnik et al. (2019), "Real-time Facial Surface Geometry from Monocular Video"."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.rigs.landmarks import MESH_POINTS, eye_span
from gazed.rigs.network import Box, Network
from gazed.rigs.patch import mapped

_SIDE = 192
_FACE_TO_BOX = 1.5
_KEPT = np.array(MESH_POINTS)
# Small changes to a box's x, y, side and angle, which cancel out.
_NUDGES = [
    sign * np.array(nudge)
    for nudge in ((0.02, 0.005, 0.03, 0.02), (-0.005, 0.02, -0.015, 0.035), (0.012, -0.012, -0.035, 0.01))
    for sign in (1, -1)
]


@dataclass(frozen=True, slots=True)
class Face:
    """A fitted mesh: the (k, 3) points of `gazed.rigs.landmarks` in frame pixels, and the box for the next fit."""

    landmarks: Floats
    box: Box


class Mesh:
    def __init__(self, networks: Path | None) -> None:
        self._network = Network(networks, "face_landmark.tflite", _SIDE, black=0)

    def fit(self, image: Pixels, box: Box, turn: int = 0) -> Face | None:
        """The face in a box, if there is one. Fits with another `turn` err differently, so their mean is better."""
        x, y, growth, angle = _NUDGES[turn % len(_NUDGES)]
        box = Box(box.centre + box.side * np.array([x, y]), box.side * (1 + growth), box.angle + angle)
        (coordinates, presence_logit), to_frame = self._network.run(image, box)
        if presence_logit.item() < 0:
            return None
        points = coordinates.reshape(-1, 3).astype(float)
        points[:, :2] = mapped(points[:, :2], to_frame)
        points[:, 2] *= box.side / _SIDE
        return Face(points[_KEPT], _box_round(points))

    def fit_closely(self, image: Pixels, box: Box) -> Face | None:
        """From a rough box: two fits to centre the box, then the mean of several."""
        for _ in range(2):
            if (face := self.fit(image, box)) is None:
                return None
            box = face.box
        fits = [face for turn in range(len(_NUDGES)) if (face := self.fit(image, box, turn))]
        return Face(np.mean([face.landmarks for face in fits], axis=0), box) if fits else None


def _box_round(points: Floats) -> Box:
    x, y, _ = eye_span(points[_KEPT])
    axes = np.array([[x, y], [-y, x]]) / math.hypot(x, y)
    upright = axes @ points[:, :2].T
    low, high = upright.min(axis=1), upright.max(axis=1)
    return Box((low + high) / 2 @ axes, _FACE_TO_BOX * float((high - low).max()), math.atan2(y, x))
