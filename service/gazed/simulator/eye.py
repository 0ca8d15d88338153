"""An infrared picture of an eyeball that is turned towards a point on a screen."""

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.screen import Screen
from gazed.simulator import looks

DEMO_SCREEN = Screen(1920, 1080, width_mm=531.0, height_mm=299.0, distance_mm=600.0)
FRAME_SIZE = (640, 480)

_PX_PER_MM = 7.5
_IRIS_RADIUS_MM = 5.9
_IRIS_REACH_MM = 10.5  # From the eyeball's centre of rotation to the iris.
_CORNEA_REACH_MM = 5.3  # The same to the cornea's centre of curvature, which the glint follows.
_NOISE_LEVELS = 2.0
_MARGIN_PX = 64  # Skin beyond the frame, for the head to move into.
_EYE_BOX = (272, 176)  # The part of the picture that changes with gaze.


class SimulatedEye:
    """One person's eye, lit as in Tan, Kriegman and Ahuja (2002, section 4): bright skin round a dark eye.

    The camera faces the person from the screen's centre, so a look to the screen's right goes to the picture's left.
    The `seed` chooses the person. The `screen` must have its size and distance in millimetres.
    """

    def __init__(self, seed: int = 0, screen: Screen = DEMO_SCREEN) -> None:
        if screen.mm_per_px is None or screen.distance_mm is None:
            raise ValueError("The simulated eye needs the screen's size and distance in millimetres.")
        self.screen = screen
        self._screen_per_distance = screen.size_px * screen.mm_per_px / screen.distance_mm
        self._random = random = np.random.default_rng(seed)
        half_width = random.uniform(14.2, 15.4) * _PX_PER_MM
        self._upper_px, self._lower_px = random.uniform(5.0, 5.7) * _PX_PER_MM, random.uniform(4.7, 5.2) * _PX_PER_MM

        width, height = (side + 2 * _MARGIN_PX for side in FRAME_SIZE)
        self._skin = looks.skin(random, (width, height), half_width)
        self._iris = looks.iris(random, _IRIS_RADIUS_MM * _PX_PER_MM)
        self._lids = [looks.lid(random, _EYE_BOX[0], half_width, upper) for upper in (True, False)]
        left, top = (width - _EYE_BOX[0]) // 2, (height - _EYE_BOX[1]) // 2
        self._box = np.s_[top : top + _EYE_BOX[1], left : left + _EYE_BOX[0]]
        self._noise = random.normal(0, _NOISE_LEVELS, 2 * FRAME_SIZE[0] * FRAME_SIZE[1]).round().astype(np.int8)

        self._rows, self._columns = np.indices(_EYE_BOX[::-1], dtype=np.float32)
        self._middle = (np.array(_EYE_BOX) - 1) / 2
        across = (self._columns[0] - self._middle[0]) / half_width
        arch = np.clip(1 - across**2, 0, None)
        self._corner_line = self._middle[1] + 5 - random.uniform(2, 7) * across
        self._upper_arch, self._lower_arch = arch * (1 - 0.15 * across), arch * (1 + 0.25 * across)
        self._sclera = (176 - 48 * across.clip(-1, 1) ** 2).astype(np.float32)

    def pupil_px(self, x: float, y: float) -> Floats:
        """(2,) where the pupil's centre is in the picture of a look at `x`, `y`, with the head at rest."""
        return np.asarray((np.array(FRAME_SIZE) - 1) / 2 + self._direction(x, y)[:2] * _IRIS_REACH_MM * _PX_PER_MM)

    def draw(self, x: float, y: float, openness: float = 1.0, shift_px: tuple[float, float] = (0.0, 0.0)) -> Pixels:
        """A (480, 640) picture, with fresh sensor noise.

        Args:
            x, y: where the eye looks, in fractions of the screen from its top left; it may look past the edges.
            openness: from 0, shut, to 1.
            shift_px: how far the head has moved in the picture.
        """
        face = self._skin.copy()
        face[self._box] = cv2.convertScaleAbs(self._eye(self._direction(x, y), openness))
        centre = (np.array(face.shape[::-1]) - 1) / 2 - shift_px
        picture = cv2.getRectSubPix(face, FRAME_SIZE, tuple(centre))
        start = self._random.integers(picture.size)
        noise = self._noise[start : start + picture.size].reshape(picture.shape)
        return np.asarray(cv2.add(picture, noise, dtype=cv2.CV_8U))

    def _direction(self, x: float, y: float) -> Floats:
        """(3,) the line of sight as a unit vector: to the picture's right, down, and towards the camera."""
        sight = np.append(np.array([0.5 - x, y - 0.5]) * self._screen_per_distance, 1.0)
        return np.asarray(sight / np.linalg.norm(sight))

    def _eye(self, direction: Floats, openness: float) -> Floats:
        """The eyeball behind lids that follow it up and down."""
        drop_px = direction[1] * _IRIS_REACH_MM * _PX_PER_MM
        lower = self._corner_line + (self._lower_px - 5 + 0.3 * drop_px) * self._lower_arch
        upper = self._corner_line - (self._upper_px + 5 - 0.6 * drop_px) * self._upper_arch
        upper = lower + openness * np.minimum(upper - lower, 0)
        below_upper, above_lower = self._rows - upper.astype(np.float32), lower.astype(np.float32) - self._rows

        seen = (below_upper + 0.5).clip(0, 1) + (above_lower + 0.5).clip(0, 1) - 1
        skin = self._skin[self._box]
        eye: Floats = skin + seen * (self._eyeball(direction) - skin)
        for lid, depth in zip(self._lids, (below_upper, above_lower), strict=True):
            eye *= cv2.remap(
                lid, self._columns, depth + looks.LID_EDGE_ROW, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
        return eye

    def _eyeball(self, direction: Floats) -> Floats:
        """The sclera, the iris as a tilted disc, and the lamp's glint on the cornea."""
        sideways = direction[:2]
        tilt = np.eye(2) - np.outer(sideways, sideways) / (1 + direction[2])
        centre = self._middle + sideways * _IRIS_REACH_MM * _PX_PER_MM
        to_box = np.column_stack([tilt, centre - tilt @ np.full(2, len(self._iris) // 2)])
        eyeball: Floats = self._sclera * cv2.warpAffine(self._iris, to_box, _EYE_BOX, borderValue=(1,))

        glint = self._middle + sideways * _CORNEA_REACH_MM * _PX_PER_MM + (7, 11)
        near = np.s_[int(glint[1]) - 8 : int(glint[1]) + 10, int(glint[0]) - 8 : int(glint[0]) + 10]
        glow = np.exp(-((self._columns[near] - glint[0]) ** 2 + (self._rows[near] - glint[1]) ** 2) / 10)
        eyeball[near] = np.minimum(eyeball[near] + 420 * glow, 255)
        return eyeball
