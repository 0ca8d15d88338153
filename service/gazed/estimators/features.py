"""Describe an eye by the directions of its edges, which change with gaze but hardly with light.

Lengths are in working pixels, each two of a patch's. On a face, an eye is 30 of them wide.
"""

import cv2
import numpy as np

from gazed.arrays import Floats
from gazed.eyes import PATCH_SIZE, Eyes

WIDTH, HEIGHT = 56, 28
XS, YS = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in (WIDTH, HEIGHT))
"""Each column's and row's distance from the middle."""

_LEFT, _TOP = PATCH_SIZE[0] // 2 - WIDTH, PATCH_SIZE[1] // 2 - HEIGHT
_CELL_XS, _CELL_YS = (2.25 * (np.arange(cells, dtype=np.float32) - (cells - 1) / 2) for cells in (20, 8))
_CELL_SIGMA, _NEARBY_SIGMA = 1.25, 3.4
_DIRECTIONS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4], dtype=np.float32)
_DIRECTIONS[::2] *= np.array([1.3, 1 / 1.3], dtype=np.float32)  # The iris's sides say more than lids and creases do.
_FOLLOW_IRIS = np.array([0.9, 0.8], dtype=np.float32)
_BLACK = np.float32(30)  # Added before the logarithm, so that it does not magnify the noise in dark pixels.

VIEWS = 2
LENGTH = len(_DIRECTIONS) * len(_CELL_XS) * len(_CELL_YS)


def bell(sigma_x: float, sigma_y: float, y: float = 0.0) -> Floats:
    """(HEIGHT, WIDTH) a Gaussian of height 1, `y` below the middle."""
    heights: Floats = np.exp(-0.5 * ((XS / sigma_x) ** 2 + ((YS[:, None] - y) / sigma_y) ** 2))
    return heights


def _averages(centres: Floats, positions: Floats, sigma: float) -> Floats:
    """(..., centres, positions) Gaussian weights round each centre. Blurring and pooling are products with these."""
    weights = np.exp(np.maximum((centres[..., None] - positions) ** 2 * (-0.5 / sigma**2), -25))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


class Blur:
    """A Gaussian blur of (..., HEIGHT, WIDTH) images."""

    def __init__(self, sigma: float) -> None:
        self.down, self.across = _averages(YS, YS, sigma), _averages(XS, XS, sigma).T.copy()

    def __call__(self, images: Floats) -> Floats:
        return self.down @ images @ self.across


_FINE, _IRIS, _SURROUND = Blur(0.7), Blur(2.6), Blur(7.8)
_SLOPES_DOWN = np.array([_FINE.down, np.gradient(_FINE.down, axis=0)])
_SLOPES_ACROSS = np.array([np.gradient(_FINE.across, axis=1), _FINE.across])
_LIKELY_IRIS = bell(10, 5)
_MOMENTS = np.stack([*np.meshgrid(XS, YS), np.ones_like(_LIKELY_IRIS)], axis=-1).reshape(-1, 3)
_WINDOW = np.exp(-0.5 * ((_CELL_XS / 22) ** 2 + (_CELL_YS[:, None] / 6) ** 2))


def neighbourhood_means(values: Floats) -> Floats:
    """(..., LENGTH) a value for each feature, averaged over the directions and the cells nearby."""
    grids = values.reshape(*values.shape[:-1], len(_DIRECTIONS), *_WINDOW.shape)
    down, across = (_averages(cells, cells, _NEARBY_SIGMA) for cells in (_CELL_YS, _CELL_XS))
    means = down @ grids.mean(axis=-3, keepdims=True) @ across.T
    return np.broadcast_to(means, grids.shape).reshape(values.shape)


def working_images(eyes: Eyes) -> Floats:
    """(eyes, HEIGHT, WIDTH) log brightness. The second eye is mirrored, so that both have the same shape."""
    middles = eyes.patches[:, _TOP:-_TOP, _LEFT:-_LEFT].astype(np.float32).reshape(-1, 2 * WIDTH)
    halved = cv2.resize(middles, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    images: Floats = np.log(halved + _BLACK).reshape(-1, HEIGHT, WIDTH)
    images[1:] = images[1:, :, ::-1]
    return images


def view_centres(images: Floats, shifts: Floats) -> Floats:
    """(..., VIEWS, 2) where to describe (..., HEIGHT, WIDTH) images from, given the eye's (..., 2) shift in each.

    In the first view the lids stand still and the iris moves. The second goes with the middle of what is dark, so
    there the iris stands nearly still and the lids move. The two err differently.
    """
    darkness = np.maximum(_SURROUND(images) - _IRIS(images), 1e-4)
    moments = (darkness**2 * _LIKELY_IRIS).reshape(*images.shape[:-2], -1) @ _MOMENTS
    return np.stack([shifts, _FOLLOW_IRIS * moments[..., :2] / moments[..., 2:]], axis=-2)


def describe(images: Floats, centres: Floats) -> Floats:
    """(..., VIEWS, LENGTH) unit vectors: in each cell of a grid round each centre, the edges in eight directions."""
    batch = images.shape[:-2]
    slopes = _SLOPES_DOWN @ images[..., None, :, :] @ _SLOPES_ACROSS
    edges = _DIRECTIONS @ slopes.reshape(*batch, 2, -1)
    np.maximum(edges, np.float32(1e-6), out=edges)
    rows = _averages(centres[..., 1:] + _CELL_YS, YS, _CELL_SIGMA)
    columns = _averages(centres[..., :1] + _CELL_XS, XS, _CELL_SIGMA).swapaxes(-1, -2)
    pooled = rows[..., None, :, :] @ edges.reshape(*batch, 1, -1, HEIGHT, WIDTH)
    roots = np.sqrt(pooled.reshape(*batch, VIEWS, -1, WIDTH) @ columns).reshape(*batch, VIEWS, -1, *_WINDOW.shape)
    features: Floats = (roots * np.sqrt(roots) * _WINDOW).reshape(*batch, VIEWS, LENGTH)
    features /= np.sqrt(np.vecdot(features, features))[..., None]
    return features
