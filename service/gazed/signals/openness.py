"""How open the eyes look in one frame."""

import cv2
import numpy as np

from gazed.arrays import Floats
from gazed.eyes import PATCH_SIZE, Eyes
from gazed.rigs.landmarks import INNER_CORNERS, LOWER_LIDS, OUTER_CORNERS, UPPER_LIDS

_LEAST_CURVATURE = 0.07  # Keeps a blank patch from looking round.


def _filters(size: int, reach: int, sigma: float) -> Floats:
    """(3, m, size / 2) a Gaussian and its first two derivatives, for a patch that has been halved.

    They lie at every third pixel within `reach` of the middle. The arguments are in pixels of the whole patch.
    """
    centres = (size - 1) / 2 + np.arange(-reach, reach + 1, 3)
    offsets = (np.arange(0.5, size, 2) - centres[:, None]) / sigma
    bell = 2 * np.exp(-(offsets**2) / 2) / (sigma * np.sqrt(2 * np.pi))
    return np.array([bell, bell * offsets, bell * (offsets**2 - 1)], dtype=np.float32)


# Paired so that filtering a patch gives its xx, xy and yy derivatives, at about half an iris's radius.
_DOWN = _filters(PATCH_SIZE[1], reach=9, sigma=6.5)
_ACROSS = _filters(PATCH_SIZE[0], reach=24, sigma=6.0)[::-1].transpose(0, 2, 1).copy()


def roundness(eyes: Eyes) -> float:
    """From 0 to 1, how round the dark thing in the middle of the patches is: an iris is a disc, a shut lid a line.

    A disc curves the log brightness both ways, and a line only one way. So this is the peak of the Hessian's smaller
    eigenvalue over the peak of its larger, which brightness and contrast leave alone. Open eyes give 0.3 to 0.8.
    """
    halved = cv2.resize(eyes.patches.reshape(-1, PATCH_SIZE[0]), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    brightness = np.log(halved + np.float32(8)).reshape(len(eyes.patches), 1, -1, halved.shape[1])
    xx, xy, yy = (_DOWN @ brightness @ _ACROSS).reshape(len(brightness), 3, -1).transpose(1, 0, 2)
    mean, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    peaks = zip((mean - spread).max(axis=1).tolist(), (mean + spread).max(axis=1).tolist(), strict=True)
    return float(sum(max(lesser, 0) / max(greater, _LEAST_CURVATURE) for lesser, greater in peaks) / len(brightness))


def lid_gap(eyes: Eyes) -> float | None:
    """The gap between the face mesh's lids in eye widths, or None with no face. It may lag behind a blink."""
    if not len(eyes.landmarks):
        return None
    points = eyes.landmarks
    gap = np.linalg.norm(points[UPPER_LIDS, :2] - points[LOWER_LIDS, :2], axis=-1).mean()
    return float(gap / np.linalg.norm(points[OUTER_CORNERS] - points[INNER_CORNERS], axis=-1).mean())
