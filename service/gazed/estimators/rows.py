"""Bound the work of a fit: thin the frames, and average near copies into rows."""

from dataclasses import dataclass

import numpy as np

from gazed.arrays import Flags, Floats, Integers
from gazed.sample import Examples

_MOST_LOOKS, _MOST_FRAMES, _MOST_ROWS = 800, 1600, 300
_LATEST_LOOKS = 200  # Of too many looks, these are all kept, and the earlier ones are thinned evenly.


@dataclass(frozen=True, slots=True)
class Rows:
    """A look is all the frames of one group in one run. Each look keeps a row, however many frames the others have.

    Attributes:
        frames: (m,) the examples that are used, look by look.
        row_of: (m,) each one's row.
        firsts: (rows,) where each row starts in `frames`.
        looks: (rows,) each row's look, numbered from 0 with the latest run last.
    """

    frames: Integers
    row_of: Integers
    firsts: Integers
    looks: Integers

    @classmethod
    def of(cls, examples: Examples) -> "Rows":
        order = np.lexsort((examples.groups, examples.runs))
        changes = np.diff(examples.groups[order]).astype(bool) | np.diff(examples.runs[order]).astype(bool)
        looks = np.split(order, np.flatnonzero(changes) + 1)
        if len(looks) > _MOST_LOOKS:
            earlier = _spread_out(len(looks) - _LATEST_LOOKS, _MOST_LOOKS - _LATEST_LOOKS)
            looks = [looks[look] for look in earlier] + looks[-_LATEST_LOOKS:]
        kept = _shares(np.array([len(look) for look in looks]), _MOST_FRAMES)
        frames = np.concatenate([look[_spread_out(len(look), count)] for look, count in zip(looks, kept, strict=True)])
        rows = _shares(kept, _MOST_ROWS)
        sizes = np.concatenate([np.diff(np.arange(n + 1) * count // n) for n, count in zip(rows, kept, strict=True)])
        row_of = np.repeat(np.arange(len(sizes)), sizes)
        return cls(frames, row_of, np.cumsum(sizes) - sizes, np.repeat(np.arange(len(looks)), rows))

    @property
    def weights(self) -> Floats:
        """(rows,) summing to one, and the same for each look."""
        counts = np.bincount(self.looks)
        return (1 / counts[self.looks] / len(counts)).astype(np.float32)

    @property
    def frame_weights(self) -> Floats:
        """(m,) each row's weight, shared between its frames."""
        return (self.weights / np.bincount(self.row_of)).astype(np.float32)[self.row_of]

    def average(self, values: Floats) -> Floats:
        """(rows, ...) from a value for each of `frames`."""
        if len(self.firsts) == len(self.frames):
            return values
        return np.array([part.mean(axis=0) for part in np.split(values, self.firsts[1:])])

    def typical(self, count: int, among: Flags | bool = True) -> Integers:
        """Up to `count` places in `frames`, from the flagged rows, shared evenly between the looks."""
        totals = np.cumsum(self.weights * among)
        rows = np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1])
        return np.unique(self.firsts[rows])


def _spread_out(length: int, count: int) -> Integers:
    """`count` evenly spaced indices below `length`."""
    return (2 * np.arange(count) + 1) * length // (2 * count)


def _shares(sizes: Integers, total: int) -> Integers:
    """Cut down the largest sizes until the sum is at most `total`, or all are one."""
    sums = np.minimum(sizes, np.arange(1, min(sizes.max(), total) + 1)[:, None]).sum(axis=1)
    return np.minimum(sizes, max(int((sums <= total).sum()), 1))
