"""Cut a turned and scaled patch out of a picture, without aliasing. Pixel centres lie at whole coordinates."""

import math

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.eyes import PATCH_SIZE
from gazed.frame import grey


def placement(centre: Floats, scale: float, angle: float = 0.0, size: tuple[int, int] = PATCH_SIZE) -> Floats:
    """The (2, 3) affine map from a patch's pixels to a frame's.

    Args:
        centre: x and y of the patch's middle, in the frame.
        scale: frame pixels to a patch pixel.
        angle: of the patch's x axis in the frame, in radians, clockwise.
    """
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    x, y = (size[0] - 1) / 2, (size[1] - 1) / 2
    return np.array([[cos, -sin, centre[0] - cos * x + sin * y], [sin, cos, centre[1] - sin * x - cos * y]])


def mapped(points: Floats, affine: Floats) -> Floats:
    """(..., 2) points under a (2, 3) affine map."""
    moved: Floats = points @ affine[:, :2].T + affine[:, 2]
    return moved


def cut_patch(image: Pixels, to_frame: Floats, interpolation: int = cv2.INTER_LINEAR) -> Pixels:
    """The grey patch that a `placement` marks in a grey or BGR image. Beyond the image, its border repeats."""
    scale = math.hypot(to_frame[0, 0], to_frame[1, 0])
    left, top, right, bottom = _bounds(to_frame, PATCH_SIZE, image, margin=3 * scale + 3)
    region = grey(image[top:bottom, left:right])
    to_region = to_frame - [[0, 0, left], [0, 0, top]]
    # A pixel is taken to blur by half its width. The patch's larger pixels need the rest of their half.
    lacking = (scale**2 - 1) / 4
    while lacking >= 1:
        region = np.asarray(cv2.pyrDown(region))
        to_region, lacking = to_region / 2, (lacking - 1) / 4
    if lacking > 0.05:
        taps = np.array([lacking / 2, 1 - lacking, lacking / 2])
        region = np.asarray(cv2.sepFilter2D(region, -1, taps, taps, borderType=cv2.BORDER_REPLICATE))
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(region, to_region, PATCH_SIZE, flags=flags, borderMode=cv2.BORDER_REPLICATE))


def _bounds(to_frame: Floats, size: tuple[int, int], image: Pixels, margin: float) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the part of the image under a patch; at least one pixel."""
    spans = []
    for (along, down, start), limit in zip(to_frame.tolist(), image.shape[1::-1], strict=True):
        middle = start + (along * size[0] + down * size[1]) / 2
        reach = (abs(along) * size[0] + abs(down) * size[1]) / 2 + margin
        first = min(max(int(middle - reach), 0), limit - 1)
        spans.append((first, min(max(int(middle + reach) + 1, first + 1), limit)))
    (left, right), (top, bottom) = spans
    return left, top, right, bottom
