"""One eye, close up or in brightly lit skin, cropped as by Tan, Kriegman and Ahuja (2002, section 4)."""

import math
from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.eyes import WINDOW_SIZE, Eyes
from gazed.frame import Frame, grey
from gazed.rigs.dark_region import Region, connected, darkness, find_pupil, halved, measure
from gazed.rigs.patch import cut_patch, placement
from gazed.rigs.rig import Rig

_SEARCH_PIXELS = 200 * 150  # The picture is halved until it is no larger.
_WINDOW = np.array(WINDOW_SIZE)
_REGION_SHARE = np.array([2 / 3, 1 / 2])  # The most of the window's width and height that the dark region fills.
_AREA_SHARE = 0.25  # The share of the window's area that a region of `region_px` fills.
_CLOSE_UP = (0.6, 0.8)  # As the window grows from the first share of the frame to the second, it becomes the frame.
_OFF_MIDDLE = (0.06, 0.15)  # A close-up's window leaves the frame's middle as the dark gets this far from it.
_PUPIL_REACH = 0.4  # In a close-up, the furthest that the pupil gets from the window's middle, in windows.
_SHUTTING = 0.85  # A dark region below this share of its usual area is behind a falling lid.
_USUAL_S = 1.0  # How long the usual area takes to follow a lasting change.
_SLIT = 0.25  # The height over the width of a shut eye's lashes, whose area never becomes the usual one.
_SAME_SCENE = 0.3  # The least correlation between a picture of a shut eye and the last of the open one.


@dataclass(frozen=True, slots=True)
class _Sighting:
    to_frame: Floats
    region: Region
    thumbnail: Pixels


class InfraredRig(Rig):
    """Crops a window round the centroid of the eye's dark region, and within the picture.

    Args:
        threshold: the grey level below which a pixel is dark; 200 in the paper. Derived from the skin if None.
        region_px: the dark region's area; 4000 in the paper. It also fixes the window's size. If None, the region
            is the one that holds the pupil, and the window is sized to it.
    """

    def __init__(self, threshold: int | None = None, region_px: int | None = None) -> None:
        self._threshold, self._region_px = threshold, region_px
        self._open: _Sighting | None = None
        self._usual_area_px = self._t = 0.0

    def find(self, frame: Frame) -> Eyes | None:
        picture = grey(frame.image)
        sighting = self._locate(*_thumbnail(picture))
        return None if sighting is None else _cut(picture, sighting.to_frame)

    def follow(self, frame: Frame) -> Eyes | None:
        """As `find`, except that an eye which shuts keeps the crop that it had when open."""
        picture = grey(frame.image)
        thumbnail, step = _thumbnail(picture)
        sighting = self._locate(thumbnail, step)
        elapsed_s, self._t = abs(frame.t - self._t), frame.t
        if sighting and sighting.region.area_px >= _SHUTTING * self._usual_area_px:
            self._open = sighting
        elif not (self._open and _same_scene(self._open.thumbnail, thumbnail)):
            self._open, self._usual_area_px = sighting, 0.0
        if sighting and sighting.region.size[1] > _SLIT * sighting.region.size[0]:
            share = min(elapsed_s / _USUAL_S, 1) if self._usual_area_px else 1
            self._usual_area_px += share * (sighting.region.area_px - self._usual_area_px)
        return None if self._open is None else _cut(picture, self._open.to_frame)

    def _locate(self, thumbnail: Pixels, step: int) -> _Sighting | None:
        if min(thumbnail.shape) < 16 or (pupil := find_pupil(thumbnail)) is None:
            return None
        dark = darkness(thumbnail, self._threshold)
        region = measure(connected(dark, pupil, self._region_px and self._region_px / step**2))
        if region is None:
            return None
        size = np.array(thumbnail.shape[::-1])
        centre, widest = region.centre, (size / _WINDOW).min()
        if self._region_px:
            scale = math.sqrt(self._region_px / _AREA_SHARE / _WINDOW.prod()) / step
        else:
            scale = (region.size / _REGION_SHARE / _WINDOW).max()

        # In a close-up the region joins and leaves brow and shadows as the eye turns. All that is dark holds stiller.
        closeness = np.interp(scale / widest, _CLOSE_UP, (0, 1))
        if closeness and (all_dark := measure(dark)):
            middle, reach = (size - 1) / 2, _PUPIL_REACH * widest * _WINDOW
            away = all_dark.centre - middle
            steady = middle + away * np.interp(np.abs(away) / size, _OFF_MIDDLE, (0, 1))
            centre = centre + closeness * (np.clip(steady, pupil - reach, pupil + reach) - centre)
            scale += closeness * (widest - scale)
        centre = np.clip(centre + 0.5, scale * _WINDOW / 2, size - scale * _WINDOW / 2)
        return _Sighting(placement(centre * step - 0.5, scale * step), region, thumbnail.copy())


def _thumbnail(picture: Pixels) -> tuple[Pixels, int]:
    """A small copy, and how many of the picture's pixels lie along each of its own."""
    step = 1
    while picture.size > _SEARCH_PIXELS and min(picture.shape) > 1:
        picture, step = halved(picture), 2 * step
    return picture, step


def _cut(picture: Pixels, to_frame: Floats) -> Eyes:
    return Eyes(cut_patch(picture, to_frame)[None], to_frame[None], np.empty((0, 3)), picture.shape[::-1])


def _same_scene(before: Pixels, now: Pixels) -> bool:
    if before.shape != now.shape or not np.ptp(now[::2, ::2]):
        return False
    return bool(np.corrcoef(before[::2, ::2].ravel(), now[::2, ::2].ravel())[0, 1] > _SAME_SCENE)
