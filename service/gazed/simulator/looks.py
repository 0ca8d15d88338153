"""What a simulated person looks like under infrared light: skin, brow, iris and lashes, drawn once from a seed."""

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels

LID_EDGE_ROW = 60
"""The row of a lid's picture that lies on the lid's edge."""


def skin(random: np.random.Generator, size: tuple[int, int], eye_half_width_px: float) -> Pixels:
    """(h, w) bright skin with a brow, round an eye in the middle."""
    width, height = size
    x, y = (np.arange(width) - width / 2) / eye_half_width_px, (np.arange(height) - height / 2) / eye_half_width_px
    y = y[:, None]
    light = random.uniform(232, 242) * (1 - 0.012 * x**2 - 0.012 * y**2)
    socket = 0.05 * np.exp(-((x / 1.3) ** 2) - ((y + 0.35) / 0.6) ** 2)
    nose = 0.07 * np.exp(-(((x + 1.6) / 0.4) ** 2) - ((y - 0.1) / 1.1) ** 2)
    cheek = 0.03 * np.exp(-((x / 0.9) ** 2) - ((y - 0.8 + 0.25 * x**2) / 0.1) ** 2)
    pores = 0.007 * _grain(random, (height, width), 0.9) + 0.004 * _grain(random, (height, width), 9)

    brow = np.zeros((height, width), np.uint8)
    brow_height = random.uniform(1.3, 1.45)
    for along in random.uniform(-1.25, 1.6, 1100):
        taper = 1 - 0.3 * (along + 0.4) ** 2 / 2
        root = np.array([along, -brow_height + 0.15 * (along - 0.35) ** 2 + random.normal(0, 0.07) * taper])
        lean = -0.9 * np.exp(-1.6 * (along + 1.25)) + 0.3 * (along - 0.6) + random.normal(0, 0.15)
        hair = np.array([root, root + random.uniform(0.12, 0.24) * np.array([np.cos(lean), np.sin(lean)])])
        _stroke(brow, hair * eye_half_width_px + (width / 2, height / 2), random.uniform(70, 190))
    hairs = cv2.GaussianBlur(brow, (0, 0), 0.7) / 255
    return np.asarray((light * (1 - socket - nose - cheek + pores) * (1 - hairs)).clip(0, 255), np.uint8)


def iris(random: np.random.Generator, radius_px: float) -> Floats:
    """(s, s) how much of the sclera's light an iris and its pupil return, seen from the front; 1 outside them."""
    half = int(radius_px) + 4
    y, x = np.mgrid[-half : half + 1, -half : half + 1].astype(np.float32)
    radius, turn = np.hypot(x, y), np.arctan2(y, x) / (2 * np.pi) + 0.5
    pupil_px = radius_px * random.uniform(0.34, 0.44)
    fibres = cv2.resize(_grain(random, (8, 150), 0.7), (360, 2 * half), interpolation=cv2.INTER_CUBIC)
    shade = random.uniform(0.46, 0.6) * (1 + 0.1 * fibres[radius.astype(int), (turn * 359).astype(int)])
    shade *= 1 - 0.35 * np.exp(-(((radius_px - radius) / 5) ** 2)) - 0.15 * np.exp(-(((radius - pupil_px) / 7) ** 2))
    shade += (0.09 - shade) * np.clip((pupil_px - radius) / 1.5 + 0.5, 0, 1)
    shade += (1 - shade) * np.clip((radius - radius_px) / 3 + 0.5, 0, 1)
    return np.asarray(cv2.GaussianBlur(shade, (0, 0), 0.6), np.float32)


def lid(random: np.random.Generator, width: int, eye_half_width_px: float, upper: bool) -> Floats:
    """(2 × `LID_EDGE_ROW`, width) the shade that a lid casts, straightened out, with the eye in the lower half."""
    x = (np.arange(width) - width / 2) / eye_half_width_px
    y = np.arange(-LID_EDGE_ROW, LID_EDGE_ROW)[:, None]
    span = np.clip((1.04 - np.abs(x)) * 8, 0, 1)
    dark = (0.72 if upper else 0.3) * np.exp(-(((y + 1) / (3.2 if upper else 2)) ** 2)) * span
    if upper:
        dark += 0.22 * np.exp(-y.clip(0) / 12) * (y >= 0) * span * (1 - dark)
        dark += 0.12 * np.exp(-(((y + random.uniform(24, 30)) / 2.5) ** 2)) * np.clip((1.1 - np.abs(x)) * 3, 0, 1)

    lashes = np.zeros(dark.shape, np.uint8)
    grown = np.linspace(0, 1, 5)[:, None]
    for along in random.uniform(-0.7, 0.97, 85 if upper else 34):
        length = random.uniform(0.55, 1) * (22 if upper else 11) * (1 - 0.4 * (along - 0.3) ** 2)
        bend = 0.9 * along + random.normal(0.1, 0.2)
        root = (width / 2 + along * eye_half_width_px, LID_EDGE_ROW - 2)
        _stroke(lashes, root + length * np.hstack([bend * grown**1.6, -grown]), 170 if upper else 100)
    return np.asarray((1 - dark) * (1 - cv2.GaussianBlur(lashes, (0, 0), 0.6) / 255), np.float32)


def _grain(random: np.random.Generator, shape: tuple[int, int], sigma_px: float) -> Floats:
    """Smooth noise with a standard deviation of 1."""
    grain = cv2.GaussianBlur(random.standard_normal(shape, np.float32), (0, 0), sigma_px)
    return np.asarray(grain / grain.std(), np.float32)


def _stroke(picture: Pixels, points: Floats, level: float) -> None:
    cv2.polylines(picture, [np.round(points * 16).astype(np.int32)], False, (level,), 1, cv2.LINE_AA, shift=4)
