"""The camera's picture with the eyes marked. It is drawn on request, so it costs nothing while nobody watches."""

import threading

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.eyes import Eyes
from gazed.rigs.pupils import Pupil, PupilFinder
from gazed.station.messages import GazeMessage
from gazed.station.positioning import window_corners

_MOST_WIDTH_PX = 960
_PAUSE_S = 2.0
"""After so long without eyes in a preview, the next may be someone else's."""
_GREEN, _BLUE, _AMBER = (120, 220, 60), (255, 200, 80), (40, 180, 255)
_FRACTION_BITS = 4


class Preview:
    def __init__(self) -> None:
        self._finder = PupilFinder()
        self._seen_t = 0.0
        self._finding = threading.Lock()

    def jpeg(self, message: GazeMessage) -> bytes:
        """Blocks."""
        scale = min(_MOST_WIDTH_PX / max(message.frame.size), 1.0)
        size = [max(round(side * scale), 1) for side in message.frame.size]
        image: Pixels = np.asarray(cv2.resize(message.frame.image, size, interpolation=cv2.INTER_AREA))
        if image.ndim == 2:
            image = np.asarray(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR))
        if eyes := message.reading.eyes:
            closed = message.reading.gaze.reason == "blink"
            for corners in window_corners(eyes):
                _outline(image, corners * scale, _AMBER if closed else _GREEN)
            for pupil in [] if closed else message.reading.pupils or self._pupils(eyes, message.frame.t):
                _outline(image, pupil.ring * scale, _BLUE)
                arm = max(float(np.ptp(pupil.ring[:, 0])) * scale / 16, 2.0)
                for direction in np.eye(2):
                    _outline(image, pupil.pupil * scale + [-arm * direction, arm * direction], _AMBER)
        return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()

    def _pupils(self, eyes: Eyes, t: float) -> list[Pupil]:
        with self._finding:
            if t - self._seen_t > _PAUSE_S:
                self._finder = PupilFinder()
            self._seen_t = t
            return self._finder.follow(eyes)


def _outline(image: Pixels, points: Floats, colour: tuple[int, int, int]) -> None:
    fixed = np.round(points * 2**_FRACTION_BITS).astype(np.int32)
    cv2.polylines(image, [fixed], True, colour, 1, cv2.LINE_AA, _FRACTION_BITS)
