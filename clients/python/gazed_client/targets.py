"""Where targets go."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import Callable, NamedTuple

from gazed_client.errors import GazedError

Point = tuple[float, float]
CENTRE = (0.5, 0.5)
_LOW, _HIGH = 0.07, 0.93
_CHECKS = ((0.2, 0.25), (0.8, 0.25), (0.2, 0.75), (0.8, 0.75), (0.5, 0.33))
_CHECK_SCATTER = 0.05


class Target(NamedTuple):
    """What to draw, in fractions of the screen from its top left.

    Attributes:
        step: `calibrate`, `again` (its first look was of no use), `moving`, `head`, `validate` or `drift`.
        progress: how much of that step is done, from 0 to 1.
    """

    x: float
    y: float
    step: str
    progress: float


Draw = Callable[[Target], object]
"""Puts a target on the screen in place of the last, and returns once it shows. An exception cancels the procedure."""


def calibration_points(targets: int | Sequence[Point]) -> list[Point]:
    """The centre and corners, or a grid in an order that cannot be foreseen; or the caller's own points."""
    if not isinstance(targets, int):
        return checked(targets)
    if 1 <= targets <= 5:
        return [CENTRE, (_LOW, _LOW), (_HIGH, _HIGH), (_HIGH, _LOW), (_LOW, _HIGH)][:targets]
    if targets not in (9, 16, 25):
        raise GazedError("bad_input", "Ask for 1 to 5, 9, 16 or 25 targets, or give a list of (x, y).")
    side = math.isqrt(targets)
    steps = [round(_LOW + (_HIGH - _LOW) * step / (side - 1), 4) for step in range(side)]
    return random.Random().sample([(x, y) for x in steps for y in steps], targets)


def validation_points() -> list[Point]:
    """Five places where no calibration target was. A generator of its own leaves an experiment's seed alone."""
    chance = random.Random()

    def scattered(share: float) -> float:
        return round(share + chance.uniform(-_CHECK_SCATTER, _CHECK_SCATTER), 3)

    return [(scattered(x), scattered(y)) for x, y in chance.sample(_CHECKS, len(_CHECKS))]


def moving_point(progress: float) -> Point:
    """A Lissajous figure from the centre, three times across and twice down, with a gentle start."""
    turns = 1.04 * progress**2 / (progress + 0.04)
    x, y = (0.5 + (_HIGH - 0.5) * math.sin(math.tau * rate * turns) for rate in (3, 2))
    return x, y


def checked(points: Sequence[Point]) -> list[Point]:
    try:
        places = [(float(x), float(y)) for x, y in points]
        if places and all(0 <= x <= 1 and 0 <= y <= 1 for x, y in places):
            return places
    except (TypeError, ValueError):
        pass
    raise GazedError("bad_input", "Give targets as a list of (x, y), in fractions of the screen from 0 to 1.")
