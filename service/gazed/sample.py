"""Eyes with the target that they looked at."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats, Integers
from gazed.eyes import Eyes


@dataclass(frozen=True, slots=True)
class Sample:
    """The frames of one look at one target.

    Attributes:
        x, y: the target, in fractions of the screen from its top left.
        run: the calibration run (one sitting) that it belongs to.
        block: for a moving target, the stretch of time that it came from.
        id: its number in the store, or its row in a file.
    """

    frames: tuple[Eyes, ...]
    x: float
    y: float
    run: int = 0
    block: int | None = None
    id: int = 0


@dataclass(frozen=True, slots=True)
class Examples:
    """Samples as an estimator takes them: a row for each frame.

    Attributes:
        targets_px: (n, 2) x right, y down, from the screen's top left.
        groups: (n,) numbered from 0. Frames of one target, or one block of a moving target, are near copies,
            so an honest error leaves a whole group out.
        runs: (n,) each frame's sitting; the highest is the latest.
        samples: (n,) the index of each frame's sample.
        screen_px: (2,) width and height.
    """

    eyes: list[Eyes]
    targets_px: Floats
    groups: Integers
    runs: Integers
    samples: Integers
    screen_px: Floats

    @classmethod
    def of(cls, samples: Sequence[Sample], screen_px: Floats) -> "Examples":
        targets_px = np.array([(sample.x, sample.y) for sample in samples]).reshape(-1, 2) * screen_px
        numbers: dict[object, int] = {}
        keys = (
            tuple(target.round()) if sample.block is None else (sample.run, sample.block, "block")
            for sample, target in zip(samples, targets_px, strict=True)
        )
        groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)
        runs = np.array([sample.run for sample in samples], dtype=int)
        rows = np.repeat(np.arange(len(samples)), [len(sample.frames) for sample in samples])
        eyes = [frame for sample in samples for frame in sample.frames]
        return cls(eyes, targets_px[rows], groups[rows], runs[rows], rows, screen_px)
