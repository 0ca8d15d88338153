"""Blinks, found as the frames arrive and with no calibration: `docs/events.md` explains the method."""

import math
from dataclasses import dataclass

from gazed.events import Event
from gazed.eyes import WINDOW_SIZE, Eyes
from gazed.signals.open_eyes import OpenEyes
from gazed.signals.openness import roundness

# Shares of the roundness that the eyes had just before a dip.
OPEN, CLOSING, BLINK = 0.94, 0.78, 0.64
MOVING = 0.05  # Lids that change the roundness by this much are still on their way.
REOPENING = 0.2  # A rise like this from the bottom tells a blink from a look downwards.

SETTLED_S, SETTLED_LOW_S = 0.06, 0.35  # A dip is over when the lids rest this long above, or below, `BLINK`.
CLOSING_S = 0.1  # How far a blink's start may lie before its first flagged frame.
FORGET_LOST_S, FORGET_SHUT_S = 1.0, 10.0  # After this long, eyes are judged as a stranger's.
JUMP_WINDOWS, JUMP_SCALE = 0.3, 0.1  # So are those of a face that moves, or grows, this much in one frame.


@dataclass(slots=True)
class _Dip:
    """Frames in which the eyes are less round than `before`. They last moved to `level`, at `level_t`."""

    start_t: float
    end_t: float
    before: float
    lowest: float
    level: float
    level_t: float

    def is_over(self, t: float, now: float) -> bool:
        wait_s = SETTLED_S if now > BLINK * self.before else SETTLED_LOW_S
        rests = abs(now - self.level) <= MOVING * self.before and t - self.level_t >= wait_s
        return rests or now >= OPEN * self.before

    def closes_again(self, now: float) -> bool:
        return now < BLINK * self.before and self.level > CLOSING * self.before > self.lowest

    def add(self, t: float, now: float) -> None:
        self.end_t, self.lowest = t, min(self.lowest, now)
        if abs(now - self.level) > MOVING * self.before:
            self.level, self.level_t = now, t

    def blink(self, after: float) -> Event | None:
        """The event, if the dip was deep and the eyes then opened, to a roundness of `after`."""
        is_blink = self.lowest < BLINK * self.before and after - self.lowest > REOPENING * self.before
        return Event("blink", self.start_t, self.end_t) if is_blink else None


class BlinkDetector:
    """Follows the dips in the eyes' roundness. It works on any rig's patches, and looks only backwards."""

    def __init__(self) -> None:
        self._open: OpenEyes | None = None
        self._dip: _Dip | None = None
        self._seen: Eyes | None = None
        self._seen_t = self._judged_t = -math.inf

    @property
    def start_t(self) -> float | None:
        """When the lids began to fall, while the last frame with eyes was flagged."""
        return self._dip.start_t if self._dip else None

    def update(self, t: float, eyes: Eyes | None) -> tuple[bool, Event | None]:
        """Whether the frame at `t` seconds is part of a blink, and the blink that ended before it, if any.

        A dip that proves too shallow, or to be a look downwards, flags a few frames and gives no event.
        """
        blink = None if 0 <= t - self._seen_t <= FORGET_LOST_S else self.finish()
        if eyes is None:
            return False, blink
        before, self._seen, self._seen_t = self._seen, eyes, t
        now = roundness(eyes)
        if self._open is None or self._is_stranger(t, before, eyes):
            self._open, self._judged_t = OpenEyes(eyes), t
            if now >= self._open.shut:
                blink = blink or self._end_dip(math.inf)
        known, dip = self._open, self._dip
        if dip and dip.closes_again(now):
            blink, self._dip = dip.blink(dip.level), _Dip(t, t, dip.before, now, now, t)
        elif dip and now >= known.shut and dip.is_over(t, now):
            blink = self._end_dip(now)
            known.recent.clear()
        elif dip:
            dip.add(t, now)
        elif now < known.shut or (known.recent and now < CLOSING * known.lately):
            self._dip = _Dip(_start_of_fall(t, known), t, known.lately, now, now, t)
        if self._dip is None:
            known.add(t, now)
            self._judged_t = t
        return self._dip is not None, blink

    def finish(self) -> Event | None:
        """End the blink in progress and forget the person, as the video ends."""
        self._open = self._seen = None
        return self._end_dip(math.inf)

    def _end_dip(self, after: float) -> Event | None:
        dip, self._dip = self._dip, None
        return dip.blink(after) if dip else None

    def _is_stranger(self, t: float, before: Eyes | None, eyes: Eyes) -> bool:
        """Whether what was learned may no longer hold. A close-up's crop jumps in a blink, so only faces count."""
        if before is None or t - self._judged_t > FORGET_SHUT_S or before.patches.shape != eyes.patches.shape:
            return True
        if not len(eyes.landmarks):
            return False
        (a, _, x), (b, _, y) = eyes.to_frame[0].tolist()
        (old_a, _, old_x), (old_b, _, old_y) = before.to_frame[0].tolist()
        scale, old_scale = math.hypot(a, b), math.hypot(old_a, old_b)
        moved = math.hypot(x - old_x, y - old_y) / (scale * WINDOW_SIZE[0])
        return moved > JUMP_WINDOWS or abs(old_scale / scale - 1) > JUMP_SCALE


def _start_of_fall(t: float, known: OpenEyes) -> float:
    """The time of the first frame in the fall that the frame at `t` has made plain."""
    start_t, fallen = t, (1 - MOVING) * known.lately
    for earlier_t, earlier in reversed(known.recent):
        if earlier >= fallen or t - earlier_t > CLOSING_S:
            break
        start_t = earlier_t
    return start_t
