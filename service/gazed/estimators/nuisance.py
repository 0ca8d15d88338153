"""Changes made to a person's own eyes by arithmetic. They show what a change of gaze looks like, and what does not."""

import cv2
import numpy as np

from gazed.arrays import Floats
from gazed.estimators.appearance import Appearance
from gazed.estimators.features import LENGTH, XS, YS, Blur, bell

_X, _Y = XS, YS[:, None]
_OUT_OF_FOCUS, _IRIS, _UPPER_LID = Blur(1), bell(6.75, 5.25), bell(12, 2.6, y=-3.75)
_STEP = 0.1  # Changes are made this small, so that the features follow them in a straight line.
_GLARES = [30 * bell(30, 1, y) for y in (-4, 0, 4)]  # Streaks, as in glasses.
_SPOILS_SHARES = np.array([0.2, 0.1, 0.1, 0.1, 0.1], dtype=np.float32)
_STRENGTH = 3e4


def _nudged(images: Floats) -> list[Floats]:
    """Copies of (eyes, HEIGHT, WIDTH) log images, each changed by a `_STEP`. Two move the iris, right and down."""
    down, across = np.gradient(images, axis=(-2, -1))
    levels = images - images.mean(axis=(-2, -1), keepdims=True)
    iris = [-across * _IRIS, -down * _IRIS]
    crop = [0.75 * across, 0.4 * down, 0.02 * (across * _X + down * _Y), 0.05 * across * _Y]
    light = [0.003 * _X, 0.005 * _Y, 0.1 * levels**2]
    return [images + _STEP * change for change in (*iris, *crop, *light, 0.15 * down * _UPPER_LID)]


def _spoiled(images: Floats) -> list[Floats]:
    """Copies with blur, with glare, and without lashes: at full size, since their effect is far from straight."""
    linear, square = np.exp(images), np.ones((3, 3), np.uint8)
    lashless = np.array([cv2.morphologyEx(image, cv2.MORPH_CLOSE, square) for image in images])
    return [np.log(_OUT_OF_FOCUS(linear)), *(np.log(linear + glare) for glare in _GLARES), lashless]


def tangents(appearance: Appearance, images: Floats) -> tuple[Floats, Floats]:
    """How the features of (n, eyes, HEIGHT, WIDTH) images move.

    Returns:
        (2, eyes, VIEWS, LENGTH) on average, when the irises go right, and down, in the picture;
        (n, changes, eyes, VIEWS, LENGTH) under the nuisances: the crop's jitter, other light, a drooping lid,
        blur, glare and lashes.
    """
    moves = np.array(
        [
            appearance.features(np.array(_nudged(image) + _spoiled(image)), centres)
            - appearance.features(image, centres)
            for image, centres in zip(images, appearance.centres(images), strict=True)
        ]
    )
    moves[:, : -len(_SPOILS_SHARES)] /= _STEP
    moves[:, -len(_SPOILS_SHARES) :] *= _SPOILS_SHARES[:, None, None, None]
    iris = moves[:, :2].mean(axis=0)
    iris[0, 1:] *= -1  # The second eye is mirrored.
    return iris, moves[:, 2:]


def discount(vectors: Floats, nuisances: Floats, spread: float) -> Floats:
    """Shrink what (m, eyes, VIEWS, LENGTH) vectors share with the nuisances of either eye, view by view.

    This is the product with the inverse of I + NᵀN, by Woodbury's identity. The nuisances N are weighed against
    `spread`, the mean square of the samples' deviations in one view.
    """
    ridge = spread * len(nuisances) * vectors.shape[1] / _STRENGTH
    discounted = np.empty_like(vectors)
    for view in range(vectors.shape[2]):
        noise, rows = nuisances[..., view, :].reshape(-1, LENGTH), vectors[:, :, view].reshape(-1, LENGTH)
        gram = noise @ noise.T
        # A still eye has no spread, and the ridge must yet outweigh the rounding of single precision.
        shares = np.linalg.solve(gram + max(ridge, 1e-7 * np.trace(gram)) * np.eye(len(noise)), noise @ rows.T)
        discounted[:, :, view] = (rows - shares.T.astype(np.float32) @ noise).reshape(len(vectors), -1, LENGTH)
    return discounted
