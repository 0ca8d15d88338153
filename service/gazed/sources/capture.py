"""Sources that a thread of their own must read."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

import numpy as np

from gazed.errors import GazedError, SourceError
from gazed.frame import Frame
from gazed.sources import clock
from gazed.sources.source import SILENCE_S, Arrival, Source

log = logging.getLogger(__name__)
_RETRY_S = 0.5
_RELEASE_S = 0.5


class Capture(Source, ABC):
    """Reads frames until stopped, and starts over whenever they fail."""

    def __init__(self, name: str = "") -> None:
        super().__init__(name)
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._previous: Frame | None = None

    @abstractmethod
    def frames(self) -> Generator[Frame]:
        """Open the device and give its frames, timed on the service's clock. Closing the generator releases it."""

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        super().stop()
        if self._thread.is_alive():
            self._thread.join(_RELEASE_S)  # A stalled read can block for 10 s; it releases the device when it ends.

    def _run(self) -> None:
        while not self.stopped.is_set():
            try:
                self._read()
            except Exception as error:
                if not (self._fault or "").startswith(str(error)):
                    log.warning("%s", error, exc_info=not isinstance(error, GazedError))
                self._fault = f"{error} gazed keeps trying."
                self.stopped.wait(_RETRY_S)

    def _read(self) -> None:
        with closing(self.frames()) as frames:
            for frame in frames:
                if self.stopped.is_set():
                    return
                if self._fault:
                    log.info("Frames come from %s again.", self.identity)
                self._deliver(Arrival(frame.image, max(frame.t, round(self.newest_t + 1e-6, 6))))

    def _paced(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        """Give frames that are timed from zero when their time comes, as a camera would."""
        start_t: float | None = None
        for frame in frames:
            if start_t is None or clock.now() - (start_t + frame.t) > SILENCE_S / 4:
                start_t = clock.now() - frame.t  # After a hold-up, go on from here rather than race to catch up.
            self.stopped.wait(start_t + frame.t - clock.now())
            yield Frame(frame.image, clock.now())

    def _unfrozen(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        """Pass over exact repeats: an unplugged camera may give its last picture for ever, and report success."""
        changed_t = clock.now()
        for frame in frames:
            if self._previous is None or not _same_picture(frame, self._previous):
                self._previous, changed_t = frame, clock.now()
                yield frame
            elif clock.now() - changed_t > SILENCE_S or self.stopped.wait(0.002):
                raise SourceError(f"The picture from {self.identity} is frozen. Plug it in again;")


def _same_picture(frame: Frame, other: Frame) -> bool:
    middle = len(frame.image) // 2
    return all(
        np.array_equal(frame.image[rows], other.image[rows]) for rows in (slice(middle, middle + 1), slice(None))
    )
