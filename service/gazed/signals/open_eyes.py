"""What one person's eyes look like when open, learned from the frames as they pass."""

import math
import statistics
from collections import deque

from gazed.eyes import Eyes
from gazed.signals.openness import lid_gap
from gazed.signals.running import RunningQuantile

RECENT_S = 0.25
USUAL_COUNT, USUAL_SPACING_S = 200, 0.1
STARE, STARE_DISCOUNT = 1.1, 0.8  # Coming back from a stare, this much wider than usual, is not closing.
SHUT_SHARE, SHUT_CAP = 0.52, 0.36  # Eyes are shut below this share of the usual roundness, but never above the cap.
# Before any open frame the limit is fixed. It is lower if the face mesh's lids are apart, as narrow eyes may be open.
STRANGER_SHUT, LIDS_APART, STRANGER_SHUT_LIDS_APART = 0.3, 0.165, 0.13


class OpenEyes:
    """The roundness of a person's open eyes, lately and usually. `first` is the frame in which they appeared."""

    def __init__(self, first: Eyes) -> None:
        gap = lid_gap(first)
        self._stranger_shut = STRANGER_SHUT if gap is None or gap < LIDS_APART else STRANGER_SHUT_LIDS_APART
        self._usual = RunningQuantile(USUAL_COUNT)
        self._usual_t = -math.inf
        self.recent: deque[tuple[float, float]] = deque()

    def add(self, t: float, roundness: float) -> None:
        """Learn from a frame that is no part of a blink."""
        self.recent.append((t, roundness))
        while t - self.recent[0][0] > RECENT_S:
            self.recent.popleft()
        if t - self._usual_t >= USUAL_SPACING_S:
            self._usual_t = t
            self._usual.add(roundness)

    @property
    def shut(self) -> float:
        """The roundness below which the eyes are shut, however slowly they got there and however long they stay."""
        return min(SHUT_SHARE * self._usual.value, SHUT_CAP) if self._usual else self._stranger_shut

    @property
    def lately(self) -> float:
        """The roundness to expect now, which depends on where the person looks."""
        if not self.recent:
            return self._stranger_shut / SHUT_SHARE
        lately = statistics.median(roundness for _, roundness in self.recent)
        return max(min(lately, STARE * self._usual.value), STARE_DISCOUNT * lately)
