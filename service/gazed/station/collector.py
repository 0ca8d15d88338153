"""Picks out of the history the frames in which a person looks at a target."""

import asyncio
import math
from collections import Counter
from dataclasses import dataclass

from gazed.errors import ConflictError, NoEyesError
from gazed.signals.steadiness import is_steady
from gazed.sources import clock
from gazed.station.history import BLINK_MARGIN_S, POLL_S, History, Moment
from gazed.station.looks import REACTION_S
from gazed.station.tracker import Tracker

STEADY_S = 0.3
_LEAST_FRAMES = 3
_PATIENCE_S = 3.0 - REACTION_S
_CAUSES = {
    "none": "no frames came from the source. Check GET /v1/status",
    "no_face": "no eyes were found. Face the camera and light the face from the front",
    "blink": "the eyes were closed. Keep them open",
    "moving": "the eyes did not rest. Look steadily at the target",
}


@dataclass
class _Showing:
    """A target on the screen, which stays until the next is posted."""

    name: str
    end_t: float = math.inf

    def check(self) -> None:
        if self.end_t < math.inf:
            raise ConflictError(
                f"{self.name} was not finished when the next was posted. Wait for each answer before showing the "
                "next target, and record this one again."
            )


class Collector:
    """In each method, `name` says which target an error is about."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._showing = _Showing("")

    async def steady_now(self, name: str, delay_s: float) -> list[Moment]:
        """Wait out the reaction, then take the first few tenths of a second of steady, open eyes."""
        showing, history = self._show(name), self._tracker.history
        from_t = clock.now() + delay_s
        while clock.now() < from_t + _PATIENCE_S:
            await asyncio.sleep(POLL_S)
            moments = _last_stretch(history, from_t, min(history.newest_t - BLINK_MARGIN_S, showing.end_t))
            eyes = [moment.eyes for moment in moments if moment.eyes]
            steady = bool(eyes) and await asyncio.to_thread(is_steady, eyes)
            if steady:
                return moments
            showing.check()
        raise _no_eyes(name, history.between(from_t, clock.now()))

    async def watch_now(self, name: str, delay_s: float, duration_s: float) -> tuple[float, float]:
        """Wait out the reaction and a fixed time more, and give that window."""
        showing, from_t = self._show(name), clock.now() + delay_s
        while clock.now() < from_t + duration_s:
            showing.check()
            await asyncio.sleep(POLL_S)
        return from_t, from_t + duration_s

    async def open_eyed(self, name: str, from_t: float, to_t: float) -> list[Moment]:
        history = self._tracker.history
        await history.catch_up(to_t)
        if moments := history.open_eyed(from_t, to_t):
            return moments
        raise _no_eyes(name, history.between(from_t, to_t))

    async def all_frames(self, name: str, from_t: float, to_t: float) -> list[Moment]:
        history = self._tracker.history
        await history.catch_up(to_t)
        if moments := history.between(from_t, to_t):
            return moments
        raise _no_eyes(name, [])

    def abandon(self) -> None:
        """End the wait for the target being shown."""
        self._showing.end_t = min(self._showing.end_t, clock.now())

    def _show(self, name: str) -> _Showing:
        self.abandon()
        self._showing = _Showing(name)
        return self._showing


def target_name(x: float, y: float) -> str:
    return f"Target ({x:.3g}, {y:.3g})"


def _last_stretch(history: History, from_t: float, to_t: float) -> list[Moment]:
    """The fewest last frames that span `STEADY_S`, if the eyes are open in them all."""
    moments = history.between(from_t, to_t)
    for start in range(len(moments) - _LEAST_FRAMES, -1, -1):
        if moments[-1].t - moments[start].t >= STEADY_S:
            stretch = history.open_eyed(moments[start].t, moments[-1].t)
            return stretch if len(stretch) == len(moments) - start else []
    return []


def _no_eyes(name: str, moments: list[Moment]) -> NoEyesError:
    unusable = Counter("blink" if m.eyes else "no_face" for m in moments if not m.eyes or m.gaze.reason == "blink")
    if unusable.total() > len(moments) / 4:
        cause = unusable.most_common(1)[0][0]
    else:
        cause = "moving" if len(moments) >= _LEAST_FRAMES else "none"
    return NoEyesError(f"{name} has no usable frames: {_CAUSES[cause]}, then record this target again.")
