"""The frame rate that a camera really kept, and the frames that it left out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TypeVar

import numpy as np

from gazed.arrays import Floats

Item = TypeVar("Item")
EDGES_S = np.geomspace(0.0005, 10, 991)
"""Bins of intervals, each 1 % wider than the last. The outer two take whatever lies beyond them."""
GAP = 1.75
"""An interval this many times the usual one has lost a frame."""
_RATE_OF_ONE_SAMPLE_HZ = 30.0


def chunks(items: Iterable[Item], size: int = 10_000) -> Iterator[list[Item]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


@dataclass(frozen=True, slots=True)
class Timing:
    """The intervals between samples: how many fell in each bin of `EDGES_S`, and their sum."""

    counts: Floats
    sums_s: Floats
    longest_s: float

    @classmethod
    def of(cls, times: Iterable[float]) -> "Timing":
        counts, sums_s = np.zeros((2, len(EDGES_S) - 1))
        longest_s = 0.0
        for chunk in chunks(later - earlier for earlier, later in pairwise(times)):
            bins = np.searchsorted(EDGES_S[1:-1], chunk)
            counts += np.bincount(bins, minlength=len(counts))
            sums_s += np.bincount(bins, chunk, minlength=len(counts))
            longest_s = max(longest_s, *chunk)
        return cls(counts, sums_s, longest_s)

    @property
    def means_s(self) -> Floats:
        return self.sums_s / np.maximum(self.counts, 1)

    def quantile_s(self, share: float) -> float:
        return float(self.means_s[np.searchsorted(self.counts.cumsum(), share * self.counts.sum())])

    @property
    def rate_hz(self) -> float:
        """From the mean of the usual intervals: gaps would lower a plain mean, and jitter would sway the median."""
        if not self.counts.any():
            return _RATE_OF_ONE_SAMPLE_HZ
        usual = self.means_s < GAP * max(self.quantile_s(0.5), EDGES_S[0])
        return round(1 / max(float(self.sums_s[usual].sum() / self.counts[usual].sum()), float(EDGES_S[0])), 3)

    @property
    def gaps(self) -> int:
        """How often one frame or more was left out."""
        return int(self.counts[self.means_s * self.rate_hz > GAP].sum())
