"""Gaze samples in one place, which make a fixation once they have lasted."""

from collections import deque

from gazed.events import Event

SHORTEST_REST_S = 0.04
_TIMES_KEPT = 64


class Rest:
    """Begins with samples that lie together at `times`, the last at `point` (x + iy, in pixels).

    Those before index `first` count towards its duration, but belong to the saccade that led to it.
    """

    def __init__(self, times: list[float], first: int, point: complex) -> None:
        self._settled_t = times[0]
        self._times = deque(times[first:], maxlen=_TIMES_KEPT)
        self._count = 1
        self.before_t, self.start_t = times[max(first - 1, 0)], times[first]
        self.centre = self.last = point
        self.is_fixation = False

    @property
    def end_t(self) -> float:
        return self._times[-1]

    def add(self, t: float, point: complex) -> None:
        self._times.append(t)
        self._count += 1
        self.centre += (point - self.centre) / self._count
        self.last = point
        self.is_fixation = t - self._settled_t >= SHORTEST_REST_S

    def cut(self, t: float) -> None:
        """End before `t`, which is at most a few frames back."""
        while len(self._times) > 1 and self._times[-1] >= t:
            self._times.pop()

    def event(self, end_t: float | None) -> Event:
        return Event("fixation", self.start_t, end_t, self.centre.real, self.centre.imag)
