"""Describe an eye by the directions of its edges, which change with gaze but hardly with light."""

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.eyes import WINDOW_SIZE

WIDTH, HEIGHT = 60, 36
_STEP = 3
_ANGLES = np.arange(4) * np.pi / 4
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).astype(np.float32)


def _pooling(length: int) -> Floats:
    weights = np.exp(-0.5 * ((np.arange(1, length, _STEP)[:, None] - np.arange(length)) / 1.8) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


def _bell(length: int, sigma: float) -> Floats:
    return np.exp(-0.5 * ((np.arange(1, length, _STEP) - (length - 1) / 2) / sigma) ** 2).astype(np.float32)


_ROWS, _COLUMNS = _pooling(HEIGHT), _pooling(WIDTH).T.copy()
_WINDOW = np.outer(_bell(HEIGHT, 8), _bell(WIDTH, 22))
LENGTH = 8 * _WINDOW.size


def working_image(patch: Pixels, shift: tuple[float, float] = (0, 0), zoom: float = 1) -> Floats:
    """A patch's window at the working size, moved by `shift` working pixels."""
    scale = WINDOW_SIZE[0] / WIDTH / zoom
    x = (patch.shape[1] - 1) / 2 - scale * ((WIDTH - 1) / 2 + shift[0])
    y = (patch.shape[0] - 1) / 2 - scale * ((HEIGHT - 1) / 2 + shift[1])
    smooth = cv2.GaussianBlur(patch.astype(np.float32), (3, 3), 0.6)
    to_patch = np.array([[scale, 0, x], [0, scale, y]])
    return np.asarray(cv2.warpAffine(smooth, to_patch, (WIDTH, HEIGHT), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))


def describe(image: Floats) -> Floats:
    """The (LENGTH,) unit vector of a working image."""
    smooth = cv2.GaussianBlur(np.log(image + 8), (0, 0), 1)
    gradient = np.array([cv2.Sobel(smooth, -1, 1, 0, ksize=1), cv2.Sobel(smooth, -1, 0, 1, ksize=1)])
    along = (_DIRECTIONS @ gradient.reshape(2, -1)).reshape(4, HEIGHT, WIDTH)
    pooled = _ROWS @ np.maximum(np.concatenate([along, -along]), 0) @ _COLUMNS
    features: Floats = (pooled**0.75 * _WINDOW).ravel()
    return features / (np.linalg.norm(features) + 1e-9)
