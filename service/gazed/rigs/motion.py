"""Follow a face's small movements from frame to frame, at a tenth of the mesh's cost.

This is the inverse compositional alignment of Baker and Matthews (2004), "Lucas-Kanade 20 Years On", on a thumbnail
of the brows, nose and cheeks. Points of the picture are complex numbers, x + iy, so that a product turns and scales.
"""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.frame import grey
from gazed.rigs.landmarks import eye_centres, eye_span
from gazed.rigs.patch import placement

_SIZE = (40, 30)
_FINE_SIZE = (2 * _SIZE[0], 2 * _SIZE[1])
_SPAN = 34  # Thumbnail pixels from one outer eye corner to the other.
_BELOW_EYES = 4  # From the line of the eyes down to the thumbnail's middle.
_X, _Y = np.meshgrid(*(np.arange(side) - (side - 1) / 2 for side in _SIZE))
# The eyes move by themselves, so they have no say.
_WEIGHTS = (1 - np.exp(-((((np.abs(_X) - _SPAN / 3) / 8) ** 2 + ((_Y + _BELOW_EYES) / 4.5) ** 2) ** 2))).ravel()
_STEPS, _SETTLED_PX = 3, 0.15
_MISMATCH = 0.15
"""The most of the thumbnail's contrast that may be left unexplained."""


@dataclass(frozen=True, slots=True)
class Movement:
    """Takes a point z of the frame to `turn` × z + `shift`. `distance` is the furthest an eye went, in eye spans."""

    turn: complex
    shift: complex
    distance: float

    def apply(self, points: Floats) -> Floats:
        """Move (..., 3) points; their depth grows as they do."""
        turn, shift = self.turn, self.shift
        matrix = np.array([[turn.real, turn.imag, 0], [-turn.imag, turn.real, 0], [0, 0, abs(turn)]])
        moved: Floats = points @ matrix + (shift.real, shift.imag, 0)
        return moved


class Motion:
    """Measures how far the face with these landmarks has moved since this image."""

    def __init__(self, image: Pixels, landmarks: Floats) -> None:
        self._first_axis = self._axis = complex(*eye_span(landmarks)[:2]) / _SPAN
        self._first_middle = self._middle = (
            complex(*eye_centres(landmarks).mean(axis=0)[:2]) + 1j * _BELOW_EYES * self._axis
        )
        first = self._thumbnail(image)
        down, across = np.gradient(first)
        movements = [across, down, across * _X + down * _Y, down * _X - across * _Y]
        light = [first - first.mean(), np.ones_like(_X), _X, _Y]
        self._first = first.ravel()
        self._terms = np.reshape(movements + light, (8, -1)) * _WEIGHTS
        self._solver = np.linalg.solve(self._terms @ self._terms.T + 1e-6 * np.eye(8), self._terms)
        self._tolerance = _MISMATCH**2 * (self._terms[4] @ self._terms[4])

    def measure(self, image: Pixels) -> Movement | None:
        """None if the face no longer looks as it did: it has turned, jumped or been covered."""
        for _ in range(_STEPS):
            change = (self._thumbnail(image).ravel() - self._first) * _WEIGHTS
            amounts = self._solver @ change
            x, y, growth, angle, contrast = amounts[:5].tolist()
            if not (-0.5 < contrast < 1 and abs(complex(growth, angle)) < 0.2):
                return None
            self._middle -= self._axis * complex(x, y) / (1 + contrast)
            self._axis *= 1 - complex(growth, angle) / (1 + contrast)
            if abs(complex(x, y)) < _SETTLED_PX:
                rest = change - amounts @ self._terms
                return self._movement() if rest @ rest < self._tolerance else None
        return None

    def _movement(self) -> Movement:
        turn = self._axis / self._first_axis
        distance = abs((self._middle - self._first_middle) / self._first_axis) / _SPAN + abs(turn - 1) / 3
        return Movement(turn, self._middle - turn * self._first_middle, distance)

    def _thumbnail(self, image: Pixels) -> Floats:
        """Sampled at twice its size and then halved, so that its cost is the same for any camera."""
        middle, axis = self._middle, self._axis
        to_frame = placement(np.array([middle.real, middle.imag]), abs(axis) / 2, cmath.phase(axis), _FINE_SIZE)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(image, to_frame, _FINE_SIZE, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.pyrDown(grey(np.asarray(fine)).astype(np.float32)))
