"""Where the head is, in terms that are the same at any resolution of one view."""

import math

import numpy as np

from gazed.arrays import Floats
from gazed.eyes import PATCH_SIZE, Eyes
from gazed.rigs.landmarks import CHIN, FOREHEAD, OUTER_CORNERS

YAW, PITCH, ROLL, SIZE = 0, 1, 2, 5
TERMS = 6
_SPANS_TO_CAMERA = 6.7  # Eyes 90 mm across, at 600 mm.
_CLOSE_VIEW = 0.25  # Radians across a picture of one eye.
_LEEWAY = np.array([0.13, 0.13, 0.17, 0.25 / _SPANS_TO_CAMERA, 0.25 / _SPANS_TO_CAMERA, 0.12])


def head_pose(eyes: Eyes) -> Floats:
    """(TERMS,) the sines of yaw, pitch and roll; about the angles right of and below the camera's axis; log size.

    Without a face only the position is known: that of the crop.
    """
    width, height = eyes.frame_size
    if not len(eyes.landmarks):
        x, y = eyes.in_frame(0, (np.array(PATCH_SIZE) - 1) / 2).tolist()
        return np.array([0, 0, 0, ((x + 0.5) / width - 0.5) * _CLOSE_VIEW, ((y + 0.5) / height - 0.5) * _CLOSE_VIEW, 0])
    points = eyes.landmarks.tolist()
    left, right, top, chin = (points[row] for row in (*OUTER_CORNERS, FOREHEAD, CHIN))
    span = math.dist(left, right) or 1.0
    yaw, roll = (right[2] - left[2]) / span, (right[1] - left[1]) / span
    pitch = (chin[2] - top[2]) / (math.dist(top, chin) or 1.0)
    x, y = ((left[axis] + right[axis] + 1 - side) / 2 / span for axis, side in enumerate((width, height)))
    return np.array([yaw, pitch, roll, x / _SPANS_TO_CAMERA, y / _SPANS_TO_CAMERA, math.log(span / height)])


def calibrated_range(poses: Floats) -> Floats:
    """(2, TERMS) the least and most of (n, TERMS) poses, with the leeway of a person who sits normally."""
    return np.array([poses.min(axis=0) - _LEEWAY, poses.max(axis=0) + _LEEWAY])
