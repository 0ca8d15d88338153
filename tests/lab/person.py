"""The demo's eye as a participant, who looks at what is drawn."""

QUICK_S = 0.3
"""The simulated eye reaches a target in 0.17 s."""


def look_at(tracker, x, y):
    tracker.request("PUT", "/v1/demo/target", {"x": x, "y": y})


class Person:
    """A `draw` callback. `looks` gives where they really look, and may raise."""

    def __init__(self, tracker, looks=lambda target: (target.x, target.y)):
        self.shown = []
        self._tracker, self._looks = tracker, looks

    def __call__(self, target):
        self.shown.append(target)
        look_at(self._tracker, *self._looks(target))
