"""How far a gaze signal moves from sample to sample while the eye rests."""

import math

from gazed.signals.running import RunningQuantile

STEPS = 300
SPACING_S = 0.007
"""A fast tracker's steps are thinned to this spacing, so that `STEPS` of them span several fixations."""

REPEAT_S = 0.07
"""A value that repeats for less than this is a doubled frame or a coarse grid, and no sign of a quiet signal."""


class Noise:
    """The median of the latest steps. An eye rests most of the time, so saccades barely move it."""

    def __init__(self) -> None:
        self._steps = RunningQuantile(STEPS)
        self._added_t = self._moved_t = -math.inf

    def add(self, t: float, step: float) -> None:
        """Take in the length of the step that ended at `t` seconds."""
        if step:
            self._moved_t = t
        if abs(t - self._added_t) >= SPACING_S and (step or abs(t - self._moved_t) > REPEAT_S):
            self._added_t = t
            self._steps.add(step)

    @property
    def level(self) -> float:
        return self._steps.value
