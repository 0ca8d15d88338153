"""Steady a fixation without lagging behind a jump."""

import math
from collections import deque

from gazed.signals.noise import Noise

MEMORY_S = 0.5
"""The longest stretch that is averaged. After a longer gap, smoothing starts afresh."""

JUMP_FRAMES = 3
JUMP_STEPS = 2.2
"""A change in the mean is a jump when it is this many median steps, scaled by the samples behind each mean."""


class Smoother:
    """The mean of the samples since the last jump, in any unit.

    A jump is a difference between the last one, two or three samples and those before them that the signal's own
    noise does not explain. So a large jump is followed at once, and a small one within three frames.
    """

    def __init__(self) -> None:
        self._noise = Noise()
        self._held: deque[tuple[float, complex]] = deque()
        self._sum = 0j

    def update(self, t: float, x: float, y: float) -> tuple[float, float]:
        """The smoothed point, given the next valid sample and its time in seconds."""
        point = complex(x, y)
        if self._held:
            self._noise.add(t, abs(point - self._held[-1][1]))
        while self._held and not 0 <= t - self._held[0][0] <= MEMORY_S:
            self._sum -= self._held.popleft()[1]
        self._held.append((t, point))
        self._sum += point
        for _ in range(self._count_before_jump()):
            self._sum -= self._held.popleft()[1]
        if len(self._held) == 1:
            self._sum = point
        mean = self._sum / len(self._held)
        return mean.real, mean.imag

    def _count_before_jump(self) -> int:
        """How many of the held samples precede the clearest jump; 0 when there is none."""
        count, clearest, latest = 0, JUMP_STEPS * self._noise.level, 0j
        for after in range(1, min(JUMP_FRAMES + 1, len(self._held))):
            before = len(self._held) - after
            latest += self._held[-after][1]
            change = abs(latest / after - (self._sum - latest) / before) / math.sqrt(1 / after + 1 / before)
            if change > clearest:
                count, clearest = before, change
        return count
