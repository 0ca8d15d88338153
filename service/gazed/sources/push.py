"""Frames that a client sends."""

from collections.abc import Callable

from gazed.errors import GazedError, InputError
from gazed.sources import clock
from gazed.sources.source import Arrival, Source, State


class Push(Source):
    kind = "push"

    def __init__(self) -> None:
        super().__init__()
        self.evict_sender: Callable[[], object] | None = None
        """Disconnects the present sender, when another comes or the source stops."""

    def push(self, data: bytes, t: float | None, refuse: Callable[[GazedError], None]) -> None:
        """Take an encoded picture, captured at `t` or now. The worker calls `refuse` if it cannot be decoded."""
        present = clock.now()
        if t is not None:
            clock.check_recent(t, "The frame's capture time", past_s=3.0, future_s=0.25)
            if t <= self.newest_t:
                raise InputError("The frame's capture time is not after the last frame's. Send frames in order.")
        # A time a little ahead is the error of the sender's clock offset.
        captured = max(min(t or present, present), round(self.newest_t + 1e-6, 6))
        self._deliver(Arrival(data, captured, refuse))

    def stop(self) -> None:
        super().stop()
        if self.evict_sender:
            self.evict_sender()

    def _silence(self) -> tuple[State, str | None]:
        return "waiting", "No frames are being pushed. Turn on the browser's camera in the page, or send to /v1/frames."
