"""Keep up with one face in a video: the mesh when the head has moved, and cheap alignment in between."""

import cmath

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.rigs.landmarks import eye_centres, eye_span
from gazed.rigs.mesh import Face, Mesh
from gazed.rigs.motion import Motion, Movement
from gazed.rigs.network import Box

_WAITS = (1, 1, 2, 4, 8, 20)
"""Frames until the next fit of a head at rest, by the number of fits in a row that have agreed."""
_REFIT_DISTANCE = 0.02
"""In eye spans. The eyes go about this far when the head turns by one degree, which alignment cannot see."""
_SLOW = 0.01
"""In eye spans a frame. A slower head's frame does not wait for its fit, which serves the frames after it."""
_AGREEMENT = 0.025
"""In eye spans. A fit further than this from the landmarks is more than noise: one of the two is wrong."""
_LEAST_TRUST = 0.15
"""A new fit's share in the landmarks of a head at rest. The rest is earlier fits', which evens out their noise."""


class Head:
    """A face that was closely fitted in this image. `landmarks` are those of the last frame followed."""

    def __init__(self, mesh: Mesh, image: Pixels, face: Face) -> None:
        self._mesh, self._fits, self._agreed = mesh, 0, len(_WAITS) - 1
        self._due: tuple[Pixels, Movement] | None = None
        self._gone = False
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
        self.catch_up()
        if self._gone:
            return False
        self._age += 1
        movement = self._motion.measure(image)
        if movement:
            before, self.landmarks = self.landmarks, movement.apply(self._face.landmarks)
            if movement.distance < _REFIT_DISTANCE and self._age < _WAITS[self._agreed]:
                return True
            if _distance(self.landmarks, before) < _SLOW:
                self._due = (image, movement)
                return True
        return self._fit(image, movement)

    def catch_up(self) -> None:
        """Make the fit that the last frame did not wait for."""
        if self._due:
            self._gone, self._due = not self._fit(*self._due), None

    def _fit(self, image: Pixels, movement: Movement | None) -> bool:
        self._fits += 1
        face = self._mesh.fit(image, _moved(self.box, movement) if movement else self.box, self._fits)
        if face and _distance(face.landmarks, self.landmarks) > 6 * _AGREEMENT:
            face = self._mesh.fit_closely(image, face.box)  # The box was too far off for one fit to be good.
        if face is None:
            return False
        if movement and _distance(face.landmarks, self.landmarks) < _AGREEMENT:
            self._agreed = min(self._agreed + 1, len(_WAITS) - 1)
            at_rest = _LEAST_TRUST if self._agreed == len(_WAITS) - 1 else 1 / (1 + self._agreed)
            trust = min(at_rest + (movement.distance / _REFIT_DISTANCE) ** 2 / 2, 1)
            face = Face(self.landmarks + trust * (face.landmarks - self.landmarks), face.box)
        else:
            self._agreed = 0
        self._remember(image, face)
        return True


def _moved(box: Box, movement: Movement) -> Box:
    centre = movement.apply(np.append(box.centre, 0))[:2]
    return Box(centre, box.side * abs(movement.turn), box.angle + cmath.phase(movement.turn))


def _distance(landmarks: Floats, others: Floats) -> float:
    """The further of the two eyes from its place in the others, in eye spans."""
    gaps = np.linalg.norm(eye_centres(landmarks - others)[:, :2], axis=1)
    return float(gaps.max() / np.linalg.norm(eye_span(landmarks)))
