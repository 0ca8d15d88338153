"""Blinks, from the eye patches alone."""

import numpy as np

from gazed.events import Event
from gazed.eyes import Eyes
from gazed.signals.running import RunningQuantile


class BlinkDetector:
    """Takes the eyes for closed while their vertical edges are much weaker than usual."""

    def __init__(self) -> None:
        self._usual = RunningQuantile(300, 0.7)
        self._blink: Event | None = None

    def update(self, t: float, eyes: Eyes | None) -> tuple[bool, Event | None]:
        if eyes is None:
            return False, self.finish()
        small = np.log(eyes.windows[:, ::3, ::3] + 8.0)
        openness = float(np.mean(np.diff(small, axis=2) ** 2))
        self._usual.add(openness)
        if openness > 0.5 * self._usual.value:
            return False, self.finish()
        self._blink = Event("blink", self._blink.start_t if self._blink else t, t)
        return True, None

    def finish(self) -> Event | None:
        blink, self._blink = self._blink, None
        return blink
