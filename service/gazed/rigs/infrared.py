"""One eye, close up or in brightly lit skin, cropped as by Tan, Kriegman and Ahuja (2002, section 4)."""

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.eyes import PATCH_SIZE, WINDOW_SIZE, Eyes
from gazed.frame import Frame, grey
from gazed.rigs.dark_region import dark_region, find_pupil, halved

_SEARCH_PIXELS = 200 * 150  # The picture is halved until it is no larger.
_REGION_SHARE = np.array([2 / 3, 1 / 2])  # The most of the window's width and height that the dark region fills.
_SAME_SCENE = 0.3  # The least correlation between a picture of a shut eye and the last of the open one.


class InfraredRig:
    """Crops a window round the centroid of the eye's dark region, and within the picture.

    Args:
        threshold: the grey level below which a pixel is dark; 200 in the paper. Derived from the skin if None.
        region_px: the dark region's area; 4000 in the paper. If None, the region is the one that holds the pupil.
    """

    def __init__(self, threshold: int | None = None, region_px: int | None = None) -> None:
        self._threshold, self._region_px = threshold, region_px
        self._last_open: tuple[Pixels, Floats] | None = None

    def find(self, frame: Frame) -> Eyes | None:
        levels = _pyramid(frame)
        to_frame = self._locate(levels)
        return None if to_frame is None else _cut(levels, to_frame)

    def follow(self, frame: Frame) -> Eyes | None:
        """As `find`, except that a shut eye keeps the crop that it had when open."""
        levels = _pyramid(frame)
        to_frame = self._locate(levels)
        if to_frame is not None:
            self._last_open = levels[-1].copy(), to_frame
        elif self._last_open is not None and _same_scene(self._last_open[0], levels[-1]):
            to_frame = self._last_open[1]
        else:
            return None
        return _cut(levels, to_frame)

    def _locate(self, levels: list[Pixels]) -> Floats | None:
        """(2, 3) the map from patch to frame, if an open eye is seen."""
        small, step = levels[-1], 2 ** (len(levels) - 1)
        if min(small.shape) < 16 or (pupil := find_pupil(small)) is None:
            return None
        region = dark_region(small, pupil, self._threshold, self._region_px and self._region_px / step**2)
        if region is None:
            return None
        frame_size, window = np.array(levels[0].shape[::-1]), np.array(WINDOW_SIZE)
        scale = min((region.size * step / _REGION_SHARE / window).max(), (frame_size / window).min())
        half = scale * window / 2
        centre = np.clip((region.centre + 0.5) * step, half, frame_size - half) - 0.5
        return np.column_stack([scale * np.eye(2), centre - scale * (np.array(PATCH_SIZE) - 1) / 2])


def _pyramid(frame: Frame) -> list[Pixels]:
    levels = [grey(frame.image)]
    while levels[-1].size > _SEARCH_PIXELS and min(levels[-1].shape) > 1:
        levels.append(halved(levels[-1]))
    return levels


def _cut(levels: list[Pixels], to_frame: Floats) -> Eyes:
    level = int(np.clip(np.log2(to_frame[0, 0]), 0, len(levels) - 1))
    to_level = (to_frame + [0, 0, 0.5]) / 2**level - [0, 0, 0.5]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(levels[level], to_level, PATCH_SIZE, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return Eyes(np.asarray(patch)[None], to_frame[None], np.empty((0, 3)), levels[0].shape[::-1])


def _same_scene(before: Pixels, now: Pixels) -> bool:
    return before.shape == now.shape and bool(cv2.matchTemplate(now, before, cv2.TM_CCOEFF_NORMED)[0, 0] > _SAME_SCENE)
