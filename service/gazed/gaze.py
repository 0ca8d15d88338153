"""Where a person looks in one frame."""

from dataclasses import dataclass
from typing import Literal

Reason = Literal["no_face", "blink", "uncalibrated", "camera_changed", "unfamiliar", "fault"]


@dataclass(frozen=True, slots=True)
class Gaze:
    """One frame's result. With a `reason` it is not valid, and has no coordinates.

    Attributes:
        x, y: fractions of the whole screen from its top left; not clamped.
        x_px, y_px: the same in screen pixels, when the screen is known.
        error_px: the distance from the true point to expect.
        radius90_px: the distance that holds the true point nine times in ten.
        head_moved: the head has left the range that was calibrated.
    """

    t: float
    reason: Reason | None = None
    x: float | None = None
    y: float | None = None
    x_px: float | None = None
    y_px: float | None = None
    error_px: float | None = None
    radius90_px: float | None = None
    head_moved: bool = False

    @property
    def valid(self) -> bool:
        return self.reason is None
