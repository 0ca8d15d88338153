"""The dark region that an eye makes in brightly lit skin: Tan, Kriegman and Ahuja (2002), section 4."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels

_SKIN_SHARE = 200 / 255  # The paper's threshold, as a share of its skin's brightness.
_SOFT_SHARE = 0.12  # A pixel this far below the threshold counts fully, which gives the centroid sub-pixel precision.
_PUPIL_CONTRAST = 0.22
_SQUARE = np.ones((3, 3), np.uint8)
_RINGS = [
    (np.abs(np.hypot(*np.mgrid[-radius : radius + 1, -radius : radius + 1]) - radius) < 0.4).astype(np.uint8)
    for radius in (3, 4)
]


@dataclass(frozen=True, slots=True)
class Region:
    """A region's centroid and the axes of the ellipse with the same spread, each (2,) as x and y in pixels."""

    centre: Floats
    size: Floats


def find_pupil(picture: Pixels) -> tuple[int, int] | None:
    """The x and y of the spot that is darkest against its whole surround, as a brow or a shut eye is not.

    Of two eyes, the one nearer the picture's middle wins. `picture` is about 160 pixels wide.
    """
    level = cv2.blur(cv2.erode(picture, _SQUARE[:2, :2]), (2, 2), anchor=(0, 0))  # Puts out glints.
    middle = np.array(picture.shape[::-1]) / 2
    best_score, best = 0.0, None
    for step in (1, 2, 4):
        surround = cv2.max(*(cv2.erode(level, ring, borderType=cv2.BORDER_REPLICATE) for ring in _RINGS))
        contrast = cv2.divide(cv2.subtract(surround, level), cv2.add(surround, (16,)), scale=255)
        for _ in range(2):
            _, peak, _, (x, y) = cv2.minMaxLoc(contrast)
            if peak < 255 * _PUPIL_CONTRAST:
                break
            spot = (x * step + step // 2, y * step + step // 2)
            score = peak / (1 + np.sum((spot / middle - 1) ** 2))
            if score > best_score:
                best_score, best = score, spot
            cv2.circle(contrast, (x, y), 6, (0,), cv2.FILLED)
        level = halved(level)
    return best


def dark_region(picture: Pixels, pupil: tuple[int, int], threshold: int | None, area_px: float | None) -> Region | None:
    """Threshold the picture and measure one connected dark region.

    Args:
        threshold: the grey level below which a pixel is dark. If None, it follows the skin's brightness in each column.
        area_px: the region nearest to this area is chosen. If None, the one that holds the `pupil` is.
    """
    if threshold is None:
        brightest = cv2.blur(picture, (5, 5)).max(axis=0, keepdims=True).astype(np.float32)
        limit = _SKIN_SHARE * cv2.blur(brightest, (15, 1)) + 1e-3
    else:
        limit = np.full((1, picture.shape[1]), threshold + 1e-3, np.float32)
    darkness = np.clip((limit - picture) / (_SOFT_SHARE * limit), 0, 1)
    dark = (darkness > 0).astype(np.uint8)
    if area_px is None:
        dark[pupil[::-1]] = 1
        cv2.floodFill(dark, None, pupil, (2,))
        chosen = dark == 2
    else:
        count, labels, stats, _ = cv2.connectedComponentsWithStats(dark, connectivity=4)
        if count == 1:
            return None
        chosen = labels == 1 + np.abs(stats[1:, cv2.CC_STAT_AREA] - area_px).argmin()
    moments = cv2.moments(darkness * chosen)
    if moments["m00"] < 4:
        return None
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    return Region(centre, 4 * np.sqrt(np.array([moments["mu20"], moments["mu02"]]) / moments["m00"]))


def halved(picture: Pixels) -> Pixels:
    """Each 2×2 block's mean."""
    height, width = (side // 2 for side in picture.shape)
    return np.asarray(cv2.resize(picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))
