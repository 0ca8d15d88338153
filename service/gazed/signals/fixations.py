"""Fixations and saccades, found as the samples arrive."""

import math
from dataclasses import replace

from gazed.events import Event
from gazed.signals.running import RunningQuantile


class FixationDetector:
    """Parts fixations where a step exceeds the signal's own noise."""

    def __init__(self) -> None:
        self._steps = RunningQuantile(200)
        self._last: tuple[float, complex] | None = None
        self._start_t, self._sum, self._count = 0.0, 0j, 0
        self.current: Event | None = None

    def update(self, t: float, x_px: float | None, y_px: float | None) -> list[Event]:
        if x_px is None or y_px is None or not math.isfinite(x_px + y_px):
            return self.finish()
        point, events = complex(x_px, y_px), []
        if self._last:
            step = abs(point - self._last[1])
            self._steps.add(step)
            if step > 4 * self._steps.value:
                events = self.finish()
        if not self._count:
            self._start_t = t
        self._last, self._sum, self._count = (t, point), self._sum + point, self._count + 1
        if t - self._start_t >= 0.05:
            centre, announced = self._sum / self._count, self.current
            self.current = Event("fixation", self._start_t, None, centre.real, centre.imag)
            if not announced:
                events.append(self.current)
        return events

    def finish(self) -> list[Event]:
        events = [replace(self.current, end_t=self._last[0])] if self.current and self._last else []
        self.current, self._last, self._sum, self._count = None, None, 0j, 0
        return events
