"""What the stream gives. Places are fractions of the screen from its top left, and times are the caller's."""

from __future__ import annotations

from typing import NamedTuple

from gazed_client.api import Json


class Gaze(NamedTuple):
    """One frame's result. When it is not `valid`, the coordinates are None and `reason` says why.

    Attributes:
        t: when the frame was captured.
        seq: the frame's number, which recordings and the other outputs have too.
        x_px, y_px: None until the profile has a screen.
        error_px: the distance from the true point to expect; `radius90_px` holds it nine times in ten.
        head_moved: the head has left the range that was calibrated.
    """

    t: float
    x: float | None
    y: float | None
    valid: bool
    reason: str | None
    x_px: float | None
    y_px: float | None
    on_screen: bool | None
    error_px: float | None
    radius90_px: float | None
    head_moved: bool
    model: int | None
    seq: int


class Event(NamedTuple):
    """A `fixation`, `saccade` or `blink`. A fixation comes twice: with no `end_t` when it starts, and when it ends."""

    type: str
    start_t: float
    end_t: float | None
    duration_s: float | None
    x: float | None
    y: float | None
    x_px: float | None
    y_px: float | None
    amplitude_px: float | None


def as_gaze(message: Json) -> Gaze:
    return Gaze._make(message[name] for name in Gaze._fields)


def as_event(message: Json) -> Event:
    return Event._make(message["event" if name == "type" else name] for name in Event._fields)
