"""One consumer's queue of the stream's messages."""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Collection
from time import perf_counter
from typing import Callable, Generic, TypeVar

from gazed_client.api import Json
from gazed_client.errors import GazedError

T = TypeVar("T")
BACKLOG = 100_000
_WAKE_S = 0.2
"""On Windows, Ctrl-C does not end a wait."""


class Subscription(Generic[T]):
    """Holds what has arrived since it was made, up to the newest `BACKLOG`. Iterate to wait for each, or `drain`."""

    def __init__(self, types: Collection[str], convert: Callable[[Json], T], duration_s: float | None) -> None:
        self._types, self._convert = types, convert
        self._until = math.inf if duration_s is None else perf_counter() + duration_s
        self._queue: deque[T] = deque(maxlen=BACKLOG)
        self._changed = threading.Condition()
        self._failure: GazedError | None = None

    def __iter__(self) -> Subscription[T]:
        return self

    def __next__(self) -> T:
        with self._changed:
            while not self._queue:
                if self._failure:
                    raise self._failure
                if (left_s := self._until - perf_counter()) <= 0:
                    raise StopIteration
                self._changed.wait(min(left_s, _WAKE_S))
            return self._queue.popleft()

    def drain(self) -> list[T]:
        """All that has arrived and has not been taken yet, without waiting."""
        with self._changed:
            if self._failure and not self._queue:
                raise self._failure
            taken = list(self._queue)
            self._queue.clear()
        return taken

    def close(self, failure: GazedError | None = None) -> None:
        """Take no more. What has arrived can still be read."""
        with self._changed:
            self._until, self._failure = -math.inf, failure
            self._changed.notify_all()

    def offer(self, message: Json) -> None:
        if message["type"] in self._types and perf_counter() < self._until:
            with self._changed:
                self._queue.append(self._convert(message))
                self._changed.notify()
