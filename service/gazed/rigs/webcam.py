"""The rig for an ordinary camera that sees a face."""

import math
from pathlib import Path

import numpy as np

from gazed.arrays import Floats
from gazed.eyes import WINDOW_SIZE, Eyes
from gazed.frame import Frame
from gazed.rigs.detector import Detector, views
from gazed.rigs.landmarks import eye_centres, eye_span
from gazed.rigs.mesh import Face, Mesh
from gazed.rigs.network import Box
from gazed.rigs.patch import cut_patch, placement

_PASSES = 3


class WebcamRig:
    """Cuts out both eyes of one person: the largest and most central face, and then that face for as long as it stays."""

    def __init__(self, networks: Path | None = None) -> None:
        self._detector, self._mesh = Detector(networks), Mesh(networks)
        self._face: Face | None = None

    def find(self, frame: Frame) -> Eyes | None:
        face = self._search(frame, views(frame.size))
        return _cut_eyes(frame, face.landmarks) if face else None

    def follow(self, frame: Frame) -> Eyes | None:
        self._face = self._face and self._mesh.fit(frame.image, self._face.box)
        self._face = self._face or self._search(frame, views(frame.size))
        return _cut_eyes(frame, self._face.landmarks) if self._face else None

    def _search(self, frame: Frame, where: list[Box]) -> Face | None:
        for view in where:
            for box in sorted(self._detector.faces(frame.image, view), key=lambda box: -box.side):
                if face := self._mesh.fit(frame.image, box, _PASSES):
                    return face
        return None


def _cut_eyes(frame: Frame, landmarks: Floats) -> Eyes:
    centres = eye_centres(landmarks)
    x, y, _ = centres[1] - centres[0]
    scale = float(np.linalg.norm(eye_span(landmarks)[:2])) / 2 / WINDOW_SIZE[0]
    to_frame = np.array([placement(centre, scale, math.atan2(y, x)) for centre in centres])
    return Eyes(np.array([cut_patch(frame.image, place) for place in to_frame]), to_frame, landmarks, frame.size)
