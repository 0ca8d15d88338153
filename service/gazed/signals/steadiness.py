"""Whether the eye rested during a few frames, judged with no model."""

from collections.abc import Sequence

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.eyes import PATCH_SIZE, Eyes

LEAST_SHIFT_PX = 0.35
"""A smaller shift of the iris in its patch is no saccade."""

NOISES = 2.0
"""Nor is one that this many median steps explain."""

_SHRINK = 3
_SIZE = (PATCH_SIZE[0] // _SHRINK, PATCH_SIZE[1] // _SHRINK)
_X, _Y = np.meshgrid(*((np.arange(side) - (side - 1) / 2) * _SHRINK for side in _SIZE))
_IRIS = np.exp(-((_X / 30) ** 4) - (_Y / 21) ** 4)


def is_steady(eyes: Sequence[Eyes]) -> bool:
    """Whether about 0.3 s of consecutive frames hold no saccade and no sudden movement of the lids.

    They don't if some moment parts them into two sets whose irises lie apart. Noise and slow movement both lengthen
    the median step between frames, and the allowance grows with it.
    """
    if len(eyes) < 2:
        return True
    patches = np.array([frame.patches for frame in eyes])
    shifts = np.mean([_iris_shifts(patches[:, eye]) for eye in range(patches.shape[1])], axis=0)
    steps = np.linalg.norm(np.diff(shifts, axis=0), axis=1)
    noise = np.sort(steps)[(len(steps) - 1) // 2] if len(steps) > 1 else 0.0
    for split in range(1, len(shifts)):
        apart = np.linalg.norm(shifts[split:].mean(axis=0) - shifts[:split].mean(axis=0))
        if apart > LEAST_SHIFT_PX + NOISES * noise * np.sqrt(1 / split + 1 / (len(shifts) - split)):
            return False
    return True


def _iris_shifts(patches: Pixels) -> Floats:
    """(n, 2) how far the middle of each of (n, h, w) patches has moved against its surroundings, in patch pixels.

    One step of Lucas and Kanade's least squares from the mean patch, with terms that take up the crop's own
    movement and changes of light.
    """
    small = (cv2.resize(patch, _SIZE, interpolation=cv2.INTER_AREA) for patch in patches)
    pictures = np.array([cv2.GaussianBlur(np.log(patch + 8.0), (0, 0), 1) for patch in small])
    mean = pictures.mean(axis=0)
    down, across = np.gradient(mean, _SHRINK)
    crop = [slope * term for slope in (across, down) for term in (1, _X, _Y)]
    light = [np.ones_like(mean), _X, _Y, mean]
    terms = np.array([across * _IRIS, down * _IRIS, *crop, *light]).reshape(-1, mean.size)
    changes = (mean - pictures).reshape(len(pictures), -1)
    return np.asarray(np.linalg.lstsq(terms.T, changes.T)[0][:2].T)
