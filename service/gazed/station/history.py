"""The last few seconds of eyes and gaze, from which samples and validations are taken."""

import asyncio
from collections import deque
from dataclasses import dataclass

from gazed import limits
from gazed.eyes import Eyes
from gazed.gaze import Gaze
from gazed.sources import clock
from gazed.station.messages import EventMessage, GazeMessage, Message

BLINK_MARGIN_S = 0.1
"""The lids are still on their way for about this long on both sides of a blink."""
POLL_S = 0.03
_MOST_FRAMES = 3000
_LATE_FRAMES_S = 0.5


@dataclass(frozen=True, slots=True)
class Moment:
    gaze: Gaze
    eyes: Eyes | None
    model: int | None

    @property
    def t(self) -> float:
        return self.gaze.t


class History:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=_MOST_FRAMES)
        self._blinks: deque[tuple[float, float]] = deque(maxlen=100)

    @property
    def newest_t(self) -> float:
        return self._moments[-1].t if self._moments else 0.0

    def note(self, message: Message) -> None:
        if isinstance(message, GazeMessage):
            self._moments.append(Moment(message.reading.gaze, message.reading.eyes, message.model))
            # The spare seconds are for a request that was on time when it came, and then waited for its last frame.
            while self._moments[0].t < self.newest_t - limits.HISTORY_S - 2:
                self._moments.popleft()
        elif isinstance(message, EventMessage) and message.event.type == "blink" and message.event.end_t:
            self._blinks.append((message.event.start_t, message.event.end_t))

    def between(self, from_t: float, to_t: float) -> list[Moment]:
        return [moment for moment in self._moments if from_t <= moment.t <= to_t]

    def open_eyed(self, from_t: float, to_t: float) -> list[Moment]:
        """The moments with eyes that are neither in a blink nor next to one."""
        start_t, end_t = from_t - BLINK_MARGIN_S, to_t + BLINK_MARGIN_S
        near = self.between(start_t, end_t)
        blinks = [(m.t, m.t) for m in near if m.gaze.reason == "blink"]
        blinks += [(start, end) for start, end in self._blinks if start <= end_t and end >= start_t]
        return [
            moment
            for moment in near
            if moment.eyes
            and from_t <= moment.t <= to_t
            and not any(start - BLINK_MARGIN_S <= moment.t <= end + BLINK_MARGIN_S for start, end in blinks)
        ]

    async def catch_up(self, t: float) -> None:
        """Wait until the frames up to `t` are in, and enough after it to tell whether a blink follows."""
        while self.newest_t < t + BLINK_MARGIN_S and clock.now() < t + _LATE_FRAMES_S:
            await asyncio.sleep(POLL_S)
