"""Fixations and saccades, found as the samples arrive.

A velocity threshold in multiples of the signal's own noise, with a limit on drift: `docs/events.md` explains it.
Points are complex numbers, x + iy, in pixels.
"""

import math
from collections import deque
from dataclasses import replace

from gazed.events import Event
from gazed.signals.noise import Noise
from gazed.signals.rest import Rest
from gazed.signals.running import RunningQuantile

STEP_S = 0.005  # A step is measured from the latest sample that is at least this old.
LEAST_NOISE_PX = 0.5  # For signals that are noise-free, or rounded to pixels.
LEAVE_NOISES = 4.0  # A longer step leaves a fixation.
DRIFT_SPREADS = 3.0  # So does lying this many times farther from its centre than samples usually do,
LEAST_DRIFT_PX, MOST_DRIFT_NOISES = 40.0, 8.0  # within these bounds, of which the first prevails.
SPIKE_S, RETURN_NOISES = 0.02, 3.0  # Gaze that is back this soon, or in the next sample, and this near, never left.
SETTLE_S, SETTLE_NOISES = 0.015, 5.0  # Gaze has come to rest when it moves less than this in this time.
SACCADE_NOISES, LONGEST_SACCADE_S = 2.0, 0.25  # A gentler or longer move between fixations is no saccade.
GAP_S, GAP_INTERVALS = 0.1, 3.5  # Losing data for longer than both of these ends a fixation.
LONGEST_INTERVAL_S = 0.25  # A longer wait for a sample is no frame rate.


class FixationDetector:
    """Turns gaze samples into events that never overlap. It looks only backwards, so files and streams agree."""

    def __init__(self) -> None:
        self._noise, self._spread = Noise(), Noise()
        self._intervals_s = RunningQuantile(31)
        self._t = -math.inf
        self._recent: deque[tuple[float, complex]] = deque()
        self._rest: Rest | None = None
        self._take_off: tuple[float, complex] | None = None  # When and whence gaze last leapt from a fixation.

    @property
    def current(self) -> Event | None:
        """The fixation in progress, with its centre so far."""
        return self._rest.event(None) if self._rest and self._rest.is_fixation else None

    def update(self, t: float, x_px: float | None, y_px: float | None) -> list[Event]:
        """The events that the sample at `t` seconds reveals. A lost sample has None or NaN for coordinates."""
        if t == self._t:
            return []
        events = self.finish() if self._is_gap(t) else []
        self._intervals_s.add(min(abs(t - self._t), LONGEST_INTERVAL_S))
        self._t = t
        if x_px is None or y_px is None or not math.isfinite(x_px + y_px):
            return events
        point = complex(x_px, y_px)
        if self._recent:
            events += self._follow(t, point)
        self._recent.append((t, point))
        while len(self._recent) > 1 and t - self._recent[1][0] >= SETTLE_S:
            self._recent.popleft()
        if self._rest is None:
            self._rest = self._settle(t, point)
        return events

    def finish(self, blink_t: float | None = None) -> list[Event]:
        """End the fixation in progress, as the data ends or short of a blink that began at `blink_t`.

        The detector can go on afterwards, with the noise level that it has learned.
        """
        if self._rest and blink_t is not None:
            self._rest.cut(blink_t)
        events = self._end_rest()
        self._recent.clear()
        self._take_off = None
        return events

    @property
    def _noise_px(self) -> float:
        return max(self._noise.level, LEAST_NOISE_PX)

    def _is_gap(self, t: float) -> bool:
        longest_s = max(GAP_S, GAP_INTERVALS * self._intervals_s.value)
        return bool(self._recent) and (t < self._t or t - self._recent[-1][0] > longest_s)

    def _follow(self, t: float, point: complex) -> list[Event]:
        """Add the sample to the rest in progress, or leave that rest."""
        earlier = next((old for old_t, old in reversed(self._recent) if t - old_t >= STEP_S), self._recent[0][1])
        step_px = abs(point - earlier)
        self._noise.add(t, step_px)
        rest, noise_px = self._rest, self._noise_px
        if rest is None:
            return []
        was_inside = rest.end_t == self._recent[-1][0]
        stays = step_px < LEAVE_NOISES * noise_px if was_inside else abs(point - rest.last) < RETURN_NOISES * noise_px
        drift_px = abs(point - rest.centre)
        self._spread.add(t, drift_px)
        reach_px = max(LEAST_DRIFT_PX, min(DRIFT_SPREADS * self._spread.level, MOST_DRIFT_NOISES * noise_px))
        if stays and drift_px < reach_px:
            was_fixation = rest.is_fixation
            rest.add(t, point)
            return self._announce(rest) if rest.is_fixation and not was_fixation else []
        if rest.is_fixation and was_inside:
            self._take_off = (t, rest.centre) if step_px > SACCADE_NOISES * noise_px else None
            self._recent.clear()
            return []
        return [] if rest.is_fixation and t - rest.end_t <= SPIKE_S else self._end_rest()

    def _settle(self, t: float, point: complex) -> Rest | None:
        """A new rest, if the recent samples lie together. After a saccade, their first half is still its wobble."""
        times = [old_t for old_t, _ in self._recent]
        if t - times[0] < SETTLE_S or max(abs(point - old) for _, old in self._recent) > SETTLE_NOISES * self._noise_px:
            return None
        return Rest(times, len(times) // 2 if self._take_off else 0, point)

    def _announce(self, rest: Rest) -> list[Event]:
        """A new fixation, after the saccade that led to it."""
        started = rest.event(None)
        if self._take_off is None or rest.before_t - self._take_off[0] > LONGEST_SACCADE_S:
            return [started]
        start_t, origin = self._take_off
        amplitude_px = abs(rest.centre - origin)
        return [
            replace(started, type="saccade", start_t=start_t, end_t=rest.before_t, amplitude_px=amplitude_px),
            started,
        ]

    def _end_rest(self) -> list[Event]:
        rest, self._rest = self._rest, None
        return [rest.event(rest.end_t)] if rest and rest.is_fixation else []
