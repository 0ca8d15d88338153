"""The few calls of PsychoPy that the example makes, since the real one is too large for the tests.

The demo's eye looks at the last filled circle that was flipped onto the window.
"""

import time
from types import SimpleNamespace

import numpy as np

from gazed_client import connect

_START = time.perf_counter()


def _now():
    return time.perf_counter() - _START


class Window:
    size = np.array([1600, 900])

    def __init__(self, fullscr, units, color):
        self.dot = None
        self._tracker = connect()

    def getContentScaleFactor(self):
        return 1.0

    def flip(self):
        if self.dot is not None:
            x, y = 0.5 + self.dot * np.array([1, -1]) / self.size
            self._tracker.request("PUT", "/v1/demo/target", {"x": x, "y": y})
        self.dot = None
        time.sleep(1 / 60)
        return _now()

    def close(self):
        self._tracker.close()


class Circle:
    def __init__(self, window, radius, fillColor, lineColor):
        self._window, self._filled = window, fillColor is not None

    def draw(self):
        if self._filled:
            self._window.dot = self.pos


core = SimpleNamespace(getTime=_now)
event = SimpleNamespace(getKeys=lambda keys: [])
visual = SimpleNamespace(Window=Window, Circle=Circle)
