"""Fixations, saccades and blinks."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Event:
    """Something that the eyes did.

    Attributes:
        start_t, end_t: the times of its first and last sample, both included. A fixation is announced
            when it starts, with no `end_t`, and again when it ends.
        x_px, y_px: a fixation's centre, or where a saccade landed.
        amplitude_px: how far a saccade went.
    """

    type: Literal["fixation", "saccade", "blink"]
    start_t: float
    end_t: float | None
    x_px: float | None = None
    y_px: float | None = None
    amplitude_px: float | None = None
