"""What all sources share: they hold their newest frame for the worker, and say how they are."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gazed.arrays import Pixels
from gazed.errors import GazedError
from gazed.sources import clock

Kind = Literal["camera", "video", "stream", "push", "demo"]
State = Literal["waiting", "running", "lost"]
SILENCE_S = 1.0


@dataclass(frozen=True, slots=True)
class Arrival:
    """A frame on its way to the worker. A pushed one is still encoded, so that a dropped frame is never decoded."""

    picture: Pixels | bytes
    t: float
    refuse: Callable[[GazedError], None] | None = None


class Source:
    kind: Kind

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.granted: dict[str, float | str] = {}
        self.dropped = 0
        self.newest_t = 0.0
        self.stopped = threading.Event()
        self._fault: str | None = None
        self._arrived_t: float | None = None
        self._waiting: Arrival | None = None
        self._changed = threading.Condition()

    @property
    def identity(self) -> str:
        """Models and samples remember this, as they suit no other source."""
        return f"{self.kind} {self.name}".strip()

    @property
    def health(self) -> tuple[State, str | None]:
        """The state, and what to do about it."""
        if self._fault:
            return "lost", self._fault
        if self._arrived_t is not None and clock.now() - self._arrived_t < SILENCE_S:
            return "running", None
        return self._silence()

    def start(self) -> None:
        """Begin to deliver frames."""

    def stop(self) -> None:
        with self._changed:
            self.stopped.set()
            self._changed.notify()

    def take(self) -> Arrival | None:
        """Wait for a frame that has not been taken yet; None once the source has stopped."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.stopped.is_set())
            arrival, self._waiting = self._waiting, None
        return None if self.stopped.is_set() else arrival

    def _deliver(self, arrival: Arrival) -> None:
        with self._changed:
            self.dropped += self._waiting is not None
            self._waiting, self.newest_t, self._arrived_t, self._fault = arrival, arrival.t, clock.now(), None
            self._changed.notify()

    def _silence(self) -> tuple[State, str | None]:
        if self._arrived_t is None:
            return "waiting", f"Opening {self.identity}."
        return "lost", f"No new frames come from {self.identity}. Check its cable or network; gazed keeps trying."
