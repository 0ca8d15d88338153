"""The dark region that an eye makes in brightly lit skin: Tan, Kriegman and Ahuja (2002), section 4."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels

_SKIN_SHARE = 200 / 255  # The paper's threshold, as a share of its skin's brightness.
_SOFT_SHARE = 0.12  # A pixel this far below the threshold counts fully, which gives the centroid sub-pixel precision.
_PUPIL_CONTRAST = 0.22  # The least share by which a pupil is darker than its surround.
_BLACK = 60  # Pictures are stretched from this grey level to white, whatever their haze and exposure.
_LEAST_RANGE = 12  # Of grey levels; a picture with fewer is blank.
_NOISE_ROUGHNESS = 0.5  # Neighbouring pixels of pure noise differ by 1.1 standard deviations; those of an eye, by 0.1.


def _cup(radius: int) -> Pixels:
    """A ring that is open at the top, where a lid may touch the pupil."""
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    return np.asarray((np.abs(np.hypot(x, y) - radius) < 0.4) & (y > -radius / 2), np.uint8)


_CUPS = _cup(3), _cup(4)


@dataclass(frozen=True, slots=True)
class Region:
    """A region's centroid and the axes of the ellipse with the same spread, each (2,) as x and y in pixels."""

    centre: Floats
    size: Floats
    area_px: float


def find_pupil(picture: Pixels) -> tuple[int, int] | None:
    """The x and y of the spot that is darkest against all sides but the top, as a brow or a shut eye is not.

    Of two eyes, the one nearer the picture's middle wins. `picture` is about 160 pixels wide.
    """
    if cv2.mean(cv2.absdiff(picture[1:], picture[:-1]))[0] >= _NOISE_ROUGHNESS * cv2.meanStdDev(picture)[1].item():
        return None
    without_glints = cv2.erode(picture, np.ones((2, 2), np.uint8))
    level: Pixels = np.asarray(cv2.blur(without_glints, (2, 2), anchor=(0, 0)))
    height, width = picture.shape
    black, white, _, _ = cv2.minMaxLoc(level)
    if white - black < _LEAST_RANGE:
        return None
    level = np.asarray(cv2.normalize(level, np.empty_like(level), _BLACK, 255, cv2.NORM_MINMAX), np.uint8)
    best_score, best = 0.0, None
    for step in (1, 2, 4):
        surround = cv2.max(*(cv2.erode(level, cup, borderType=cv2.BORDER_REPLICATE) for cup in _CUPS))
        contrast = cv2.divide(cv2.subtract(surround, level), surround, scale=255)
        for _ in range(2):
            _, peak, _, (x, y) = cv2.minMaxLoc(contrast)
            if peak < 255 * _PUPIL_CONTRAST:
                break
            spot = (x * step + step // 2, y * step + step // 2)
            score = peak / (1 + 3 * ((2 * spot[0] / width - 1) ** 2 + (2 * spot[1] / height - 1) ** 2))
            if score > best_score:
                best_score, best = score, spot
            cv2.circle(contrast, (x, y), 6, (0,), cv2.FILLED)
        level = halved(level)
    return best


def darkness(picture: Pixels, threshold: int | None) -> Floats:
    """(h, w) 0 at the threshold and above, and 1 a little below. With None, each column's brightest skin sets it."""
    smooth = cv2.blur(picture, (5, 5))
    black = float(smooth.min())
    if threshold is None:
        brightest = smooth.max(axis=0, keepdims=True).astype(np.float32)
        limit = black + _SKIN_SHARE * (cv2.blur(brightest, (15, 1)) - black)
    else:
        limit = np.full((1, picture.shape[1]), threshold, np.float32)
    return np.asarray(np.clip((limit - picture) / (_SOFT_SHARE * np.abs(limit - black) + 1), 0, 1))


def connected(dark: Floats, pupil: tuple[int, int], area_px: float | None) -> Floats:
    """One connected region of `dark`: the nearest to `area_px` in size or, if that is None, the one with the pupil."""
    mask = (dark > 0).astype(np.uint8)
    if area_px is None or not mask.any():
        mask[pupil[::-1]] = 1
        cv2.floodFill(mask, None, pupil, (2,))
        return np.asarray(dark * (mask == 2))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    return np.asarray(dark * (labels == 1 + np.abs(stats[1:, cv2.CC_STAT_AREA] - area_px).argmin()))


def measure(dark: Floats) -> Region | None:
    """None if next to nothing is dark."""
    moments = cv2.moments(dark)
    if (area := moments["m00"]) < 4:
        return None
    centre = np.array([moments["m10"], moments["m01"]]) / area
    return Region(centre, 4 * np.sqrt(np.abs([moments["mu20"], moments["mu02"]]) / area), area)


def halved(picture: Pixels) -> Pixels:
    """Each 2×2 block's mean."""
    height, width = (side // 2 for side in picture.shape)
    return np.asarray(cv2.resize(picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))
