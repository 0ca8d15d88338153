"""Keep up with one face in a video: the mesh when the head has moved, and cheap alignment in between."""

import cmath

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.rigs.landmarks import eye_span
from gazed.rigs.mesh import Face, Mesh
from gazed.rigs.motion import Motion, Movement
from gazed.rigs.network import Box

_REFIT_FRAMES = 20
_REFIT_DISTANCE = 0.02
"""In eye spans. The eyes go about this far when the head turns by one degree, which alignment cannot see."""
_LEAST_TRUST = 0.15
"""A new fit's share in the landmarks of a head at rest. The rest is earlier fits', which evens out their noise."""


class Head:
    """A face that was fitted in this image. `landmarks` are those of the last frame followed."""

    def __init__(self, mesh: Mesh, image: Pixels, face: Face) -> None:
        self._mesh, self._fits = mesh, 0
        self._remember(image, face)

    def _remember(self, image: Pixels, face: Face) -> None:
        self._face, self.landmarks, self._age = face, face.landmarks, 0
        self._motion = Motion(image, face.landmarks)

    @property
    def box(self) -> Box:
        """Where the face was last fitted."""
        return self._face.box

    def follow(self, image: Pixels) -> bool:
        """Move the landmarks to the next frame. False if the face is gone."""
        self._age += 1
        movement = self._motion.measure(image)
        if movement:
            self.landmarks = movement.apply(self._face.landmarks)
            if movement.distance < _REFIT_DISTANCE and self._age < _REFIT_FRAMES:
                return True
        self._fits += 1
        face = self._mesh.fit(image, _moved(self.box, movement) if movement else self.box, self._fits)
        if face and _distance(face.landmarks, self.landmarks) > 0.15:
            face = self._mesh.fit(image, face.box)  # The box was too far off for a close fit.
        if face is None:
            return False
        trust = min(_LEAST_TRUST + (movement.distance / _REFIT_DISTANCE) ** 2 / 2, 1) if movement else 1
        self._remember(image, Face(self.landmarks + trust * (face.landmarks - self.landmarks), face.box))
        return True


def _moved(box: Box, movement: Movement) -> Box:
    centre = movement.apply(np.append(box.centre, 0))[:2]
    return Box(centre, box.side * abs(movement.turn), box.angle + cmath.phase(movement.turn))


def _distance(landmarks: Floats, others: Floats) -> float:
    """Between two faces' middles, in eye spans."""
    return float(np.linalg.norm((landmarks - others).mean(axis=0)) / np.linalg.norm(eye_span(landmarks)))
