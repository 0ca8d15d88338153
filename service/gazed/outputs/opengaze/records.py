"""Turns the hub's messages into the fields of data records."""

import time
from collections import deque

from gazed import limits
from gazed.events import Event
from gazed.outputs.opengaze.lines import Attributes
from gazed.sources import clock
from gazed.station.messages import EventMessage, GazeMessage, MarkerMessage, Message

Record = dict[str, Attributes]
"""A record's fields, by the `ENABLE_SEND_` switch that asks for them."""

TICKS_A_SECOND = 1_000_000_000
NO_MARKER = "0"
_NOWHERE = (-1.0, -1.0)
"""Clients ignore the valid flags, so lost gaze is put far off the screen."""
_UNMEASURED: Record = {
    "PUPIL_LEFT": dict.fromkeys(("LPCX", "LPCY", "LPD", "LPS", "LPV"), 0),
    "PUPIL_RIGHT": dict.fromkeys(("RPCX", "RPCY", "RPD", "RPS", "RPV"), 0),
    "EYE_LEFT": dict.fromkeys(("LEYEX", "LEYEY", "LEYEZ", "LPUPILD", "LPUPILV"), 0),
    "EYE_RIGHT": dict.fromkeys(("REYEX", "REYEY", "REYEZ", "RPUPILD", "RPUPILV"), 0),
}
_MOST_WAITING_MARKERS = 256


class Records:
    """Remembers the fixation in progress, and the markers that wait for their frame."""

    def __init__(self) -> None:
        self._start_t = clock.now()
        # On Windows, PsychoPy compares ticks with the performance counter.
        self._start_ticks = time.perf_counter_ns()
        self._fixation: EventMessage | None = None
        self._fixations = 0
        self._markers: deque[MarkerMessage] = deque(maxlen=_MOST_WAITING_MARKERS)

    def note(self, message: Message) -> None:
        if isinstance(message, MarkerMessage):
            self._markers.append(message)
        elif isinstance(message, EventMessage) and message.event.type == "fixation":
            self._fixation = message if message.event.end_t is None else None
            self._fixations += self._fixation is not None

    def take_markers(self, t: float) -> str:
        """The markers for the frame at `t`, which is the first captured at or after each one's time."""
        due = [marker.marker for marker in self._markers if marker.t <= t]
        if due:
            self._markers = deque((marker for marker in self._markers if marker.t > t), _MOST_WAITING_MARKERS)
        return " | ".join(due)[: limits.MARKER_CHARACTERS]

    def record(self, message: GazeMessage) -> Record:
        gaze = message.reading.gaze
        x, y = _NOWHERE if gaze.x is None or gaze.y is None else (gaze.x, gaze.y)
        elapsed_s = gaze.t - self._start_t
        return {
            "COUNTER": {"CNT": message.seq},
            "TIME": {"TIME": elapsed_s},
            "TIME_TICK": {"TIME_TICK": self._start_ticks + round(elapsed_s * TICKS_A_SECOND)},
            "POG_FIX": self._fixation_fields(message, x, y),
            **{
                f"POG_{eye}": {f"{eye[0]}POGX": x, f"{eye[0]}POGY": y, f"{eye[0]}POGV": gaze.valid}
                for eye in ("LEFT", "RIGHT", "BEST")
            },
            **_UNMEASURED,
        }

    def _fixation_fields(self, message: GazeMessage, x: float, y: float) -> Attributes:
        """PsychoPy reads its gaze position here, so between fixations these follow the gaze."""
        gaze = message.reading.gaze
        # A frame comes before the events that it causes.
        ends_now = any(map(_ends_a_fixation, message.reading.events))
        fixation = self._fixation.fields() if self._fixation and gaze.valid and not ends_now else None
        x, y, start_t = (fixation["x"], fixation["y"], fixation["start_t"]) if fixation else (x, y, gaze.t)
        return {
            "FPOGX": x,
            "FPOGY": y,
            "FPOGS": start_t - self._start_t,
            "FPOGD": gaze.t - start_t,
            "FPOGID": self._fixations,
            "FPOGV": fixation is not None,
        }


def _ends_a_fixation(event: Event) -> bool:
    return event.type == "fixation" and event.end_t is not None
