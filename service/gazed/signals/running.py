"""A quantile of the latest values of a signal."""

from bisect import bisect_left, insort
from collections import deque


class RunningQuantile:
    """The value that a `fraction` of the last `size` values lie below; 0 before the first."""

    def __init__(self, size: int, fraction: float = 0.5) -> None:
        self._size = size
        self._fraction = fraction
        self._latest: deque[float] = deque()
        self._sorted: list[float] = []

    def __len__(self) -> int:
        return len(self._latest)

    def add(self, value: float) -> None:
        if len(self._latest) == self._size:
            del self._sorted[bisect_left(self._sorted, self._latest.popleft())]
        self._latest.append(value)
        insort(self._sorted, value)

    @property
    def value(self) -> float:
        return self._sorted[int(self._fraction * (len(self._sorted) - 1))] if self._sorted else 0.0
