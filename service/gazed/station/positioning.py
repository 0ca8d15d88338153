"""Where the eyes are in the picture, and plain advice on sitting and lighting."""

import numpy as np
from pydantic import BaseModel, Field

from gazed.arrays import Floats
from gazed.eyes import PATCH_SIZE, WINDOW_SIZE, Eyes
from gazed.frame import Frame

_DARK, _BRIGHT = 45, 235
_LEAST_WINDOW_PX = 30
"""A narrower window holds an eye of under 20 pixels."""
_MOST_SPAN = 0.6
_MIDDLE = 0.3
_ADVICE = {
    "no_face": "No eyes are in view. Face the camera.",
    "too_dark": "The picture is too dark. Light your face from the front.",
    "too_bright": "The picture is washed out. Turn away from the lamp or window, or dim it.",
    "too_far": "Your eyes are small in the picture. Come closer.",
    "too_close": "You are too close. Lean back a little.",
    "off_centre": "You are near the picture's edge. Move to the middle, or turn the camera.",
}


class Box(BaseModel):
    """In fractions of the frame."""

    x: float
    y: float
    width: float
    height: float


class Advice(BaseModel):
    code: str
    message: str


class EyesStatus(BaseModel):
    seen: bool = False
    boxes: list[Box] = Field(default_factory=list)
    advice: list[Advice] = Field(default_factory=list)


def window_corners(eyes: Eyes) -> Floats:
    """(n, 4, 2) the corners of each eye's window, in frame pixels."""
    corners = (np.array(PATCH_SIZE) - 1 + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * WINDOW_SIZE) / 2
    return np.array([eyes.in_frame(eye, corners) for eye in range(len(eyes.patches))])


def describe_eyes(frame: Frame, eyes: Eyes | None) -> EyesStatus:
    if eyes is None:
        return EyesStatus(advice=_advice(too_dark=frame.image[::8, ::8].mean() < _DARK, no_face=True))
    corners = window_corners(eyes) / frame.size
    low, high = corners.min(axis=1), corners.max(axis=1)
    boxes = [Box(x=x, y=y, width=w, height=h) for x, y, w, h in np.hstack([low, high - low]).round(4).tolist()]
    is_face, brightness = len(eyes.landmarks) > 0, eyes.windows.mean()
    advice = _advice(
        too_dark=brightness < _DARK,
        too_bright=brightness > _BRIGHT,
        too_far=is_face and boxes[0].width * frame.size[0] < _LEAST_WINDOW_PX,
        too_close=is_face and np.ptp(corners[..., 0]) > _MOST_SPAN,
        off_centre=np.abs(corners.mean(axis=(0, 1)) - 0.5).max() > _MIDDLE,
    )
    return EyesStatus(seen=True, boxes=boxes, advice=advice)


def _advice(**applies: object) -> list[Advice]:
    return [Advice(code=code, message=_ADVICE[code]) for code, needed in applies.items() if needed]
