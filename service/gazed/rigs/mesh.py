"""Fit MediaPipe's face mesh: Kartynnik et al. (2019), "Real-time Facial Surface Geometry from Monocular Video"."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.rigs.landmarks import MESH_POINTS, eye_span
from gazed.rigs.network import Box, Network

_SIDE = 192
_FACE_TO_BOX = 1.5
_KEPT = np.array(MESH_POINTS)


@dataclass(frozen=True, slots=True)
class Face:
    """A fitted mesh: the (k, 3) points of `gazed.rigs.landmarks` in frame pixels, and the box for the next fit."""

    landmarks: Floats
    box: Box


class Mesh:
    def __init__(self, networks: Path | None) -> None:
        self._network = Network(networks, "face_landmark.tflite", _SIDE, black=0)

    def fit(self, image: Pixels, box: Box, passes: int = 1) -> Face | None:
        """The face in a box, if there is one. Each further pass starts from the box of the last."""
        (coordinates, presence_logit), to_frame = self._network.run(image, box)
        if presence_logit.item() < 0:
            return None
        points = coordinates.reshape(-1, 3).astype(float)
        points[:, :2] = points[:, :2] @ to_frame[:, :2].T + to_frame[:, 2]
        points[:, 2] *= box.side / _SIDE
        face = Face(points[_KEPT], _box_round(points))
        return face if passes == 1 else self.fit(image, face.box, passes - 1)


def _box_round(points: Floats) -> Box:
    x, y, _ = eye_span(points[_KEPT])
    axes = np.array([[x, y], [-y, x]]) / math.hypot(x, y)
    upright = axes @ points[:, :2].T
    low, high = upright.min(axis=1), upright.max(axis=1)
    return Box((low + high) / 2 @ axes, _FACE_TO_BOX * float((high - low).max()), math.atan2(y, x))
