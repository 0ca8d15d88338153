"""What every method of estimating gaze provides."""

from dataclasses import dataclass
from typing import Protocol

from gazed.arrays import Flags, Floats, NamedArrays
from gazed.eyes import Eyes
from gazed.sample import Examples


@dataclass(frozen=True, slots=True)
class Estimate:
    """Gaze in screen pixels, and how far to trust it.

    Attributes:
        error_px, radius90_px: this frame's expected error and 90 % radius; None leaves them to the model's
            error on left-out targets.
        unfamiliar: the image is unlike any sample: a hand, glare or another person.
        head_moved: the head has left the range that was calibrated.
    """

    x_px: float
    y_px: float
    error_px: float | None = None
    radius90_px: float | None = None
    unfamiliar: bool = False
    head_moved: bool = False


@dataclass(frozen=True, slots=True)
class Fit:
    """What a method learned from n examples.

    Attributes:
        arrays: plain numeric arrays, all that `load` needs.
        left_out_px: (n, 2) each frame's estimate with its whole group left out; NaN where there is none.
        set_aside: (n,) frames whose target looks wrong, and that the fit therefore ignores.
    """

    arrays: NamedArrays
    left_out_px: Floats
    set_aside: Flags


class Estimator(Protocol):
    def estimate(self, eyes: Eyes) -> Estimate:
        """Gaze for one frame. Nothing carries over from one call to the next."""


class Method(Protocol):
    """A module of `gazed.estimators`. A stored model is refitted from its samples when `VERSION` differs."""

    VERSION: int

    def fit(self, examples: Examples) -> Fit:
        """Learn from at least four groups whose targets are not in one line, or raise `CalibrationError`."""

    def load(self, arrays: NamedArrays) -> Estimator: ...
