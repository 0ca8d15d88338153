"""How a simulated person moves their eye: fixations, saccades, pursuit, blinks and a swaying head."""

import math
from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats

_REACTION_S = 0.12
_SACCADE_S = 0.05
_FIXATION_S = (0.35, 1.1)
_PURSUIT_LAG_S = 0.04
_PURSUIT_STEP = 0.05  # A target that moves further than this, in screens, has jumped.
_JITTER = np.array([0.0015, 0.0027])  # In screens: about 0.08° each way on the demo's.
_JITTER_S = 0.15
_BLINK_S = 0.24
_BETWEEN_BLINKS_S = (3.0, 7.0)
_SWAY_PX = 2.0


@dataclass(frozen=True, slots=True)
class Look:
    """The arguments of `SimulatedEye.draw` at one moment."""

    x: float
    y: float
    openness: float
    shift_px: tuple[float, float]


class Viewer:
    """A person at a screen, who looks at `target` (in fractions of the screen), or about the screen when it is None."""

    def __init__(self, seed: int = 0) -> None:
        self.target: tuple[float, float] | None = None
        self._random = np.random.default_rng(seed)
        self._sway_phases = self._random.uniform(0, 2 * math.pi, 2)
        self._t: float | None = None
        self._gaze: Floats = np.array([0.5, 0.5])
        self._goal = self._origin = self._gaze
        self._jitter: Floats = np.zeros(2)
        self._saccade_t = self._bored_t = self._blink_t = -math.inf

    def at(self, t: float) -> Look:
        """The eye at `t` seconds, which must not fall from one call to the next."""
        if self._t is None:
            self._t, self._bored_t = t, t + self._random.uniform(*_FIXATION_S)
        elapsed_s, self._t = t - self._t, t
        self._choose_goal(t)
        self._move(t, elapsed_s)
        x, y = self._gaze + self._jitter
        sway = _SWAY_PX * np.sin(np.array([0.7, 0.45]) * t + self._sway_phases)
        return Look(float(x), float(y), self._openness(t), (float(sway[0]), float(sway[1])))

    def _choose_goal(self, t: float) -> None:
        target = self.target  # Read once: another thread may set it.
        if target is not None:
            goal = np.array(target)
        elif t >= self._bored_t:
            goal = self._random.uniform(0.08, 0.92, 2)
            self._bored_t = t + self._random.uniform(*_FIXATION_S)
        else:
            return
        jumped = target is None or np.linalg.norm(goal - self._goal) > _PURSUIT_STEP
        if jumped and t >= self._saccade_t:
            self._origin, self._saccade_t = self._gaze, t + _REACTION_S
        self._goal = goal

    def _move(self, t: float, elapsed_s: float) -> None:
        if t - elapsed_s < self._saccade_t + _SACCADE_S:
            progress = min(max((t - self._saccade_t) / _SACCADE_S, 0), 1)
            self._gaze = self._origin + (self._goal - self._origin) * (1 - math.cos(math.pi * progress)) / 2
        else:
            self._gaze = self._goal + (self._gaze - self._goal) * math.exp(-elapsed_s / _PURSUIT_LAG_S)
        kept = math.exp(-elapsed_s / _JITTER_S)
        self._jitter = kept * self._jitter + math.sqrt(1 - kept**2) * self._random.normal(0, _JITTER)

    def _openness(self, t: float) -> float:
        """A lid falls quickly, rests, and rises more slowly."""
        if t > self._blink_t + _BLINK_S:
            self._blink_t = t + self._random.uniform(*_BETWEEN_BLINKS_S)
        return float(np.interp((t - self._blink_t) / _BLINK_S, [0, 0.25, 0.55, 1], [1, 0, 0, 1]))
