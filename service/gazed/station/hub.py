"""Passes each message to every subscriber, on the event loop, without waiting for any."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from gazed import limits
from gazed.errors import LimitError
from gazed.screen import ANY_SCREEN
from gazed.signals.smoothing import Smoother
from gazed.station.messages import EyesMessage, GazeMessage, Message, ModelMessage, Topic, serialise

log = logging.getLogger(__name__)
_BACKLOG = 256


class Subscription:
    """One client's queue of texts. When it is full, the client loses its own oldest."""

    def __init__(self, topics: Collection[Topic], rate_hz: float | None, smooth: bool) -> None:
        self.topics, self.smooth = topics, smooth
        self._interval_s = 1 / rate_hz if rate_hz else 0.0
        self._due_t: dict[Topic | None, float] = {"gaze": -math.inf, "eyes": -math.inf}
        self._queue: deque[tuple[str, bool]] = deque()
        self._lost_model_change: str | None = None
        self._ready = asyncio.Event()
        self._closed = False

    def wants(self, message: Message) -> bool:
        if message.topic and message.topic not in self.topics:
            return False
        if self._interval_s and isinstance(message, GazeMessage | EyesMessage):
            t, due_t = message.reading.gaze.t, self._due_t[message.topic]
            # Frames jitter, so one may go a little early; the next is due no sooner for that.
            if t < due_t - self._interval_s / 10:
                return False
            self._due_t[message.topic] = (due_t if t - due_t < self._interval_s else t) + self._interval_s
        return True

    def put(self, text: str, *, model_change: bool = False) -> None:
        if len(self._queue) >= _BACKLOG:
            oldest, was_model_change = self._queue.popleft()
            if was_model_change:  # However slow, a client must learn whose gaze it gets.
                self._lost_model_change = oldest
        self._queue.append((text, model_change))
        self._ready.set()

    def close(self) -> None:
        self._closed = True
        self._ready.set()

    def __aiter__(self) -> "Subscription":
        return self

    async def __anext__(self) -> str:
        while not self._queue and not self._closed:
            self._ready.clear()
            await self._ready.wait()
        if self._closed:
            raise StopAsyncIteration
        lost, self._lost_model_change = self._lost_model_change, None
        return lost or self._queue.popleft()[0]


class Hub:
    def __init__(self) -> None:
        self.subscriptions: set[Subscription] = set()
        self.wants_eyes = False
        """Read by the worker, which finds pupils only while somebody takes them."""
        self._listeners: list[Callable[[Message], None]] = []
        self._smoother = Smoother()

    @contextmanager
    def subscribe(self, topics: Collection[Topic], rate_hz: float | None, smooth: bool) -> Iterator[Subscription]:
        self.check_room()
        subscription = Subscription(topics, rate_hz, smooth)
        self._set_subscriptions(self.subscriptions | {subscription})
        try:
            yield subscription
        finally:
            self._set_subscriptions(self.subscriptions - {subscription})

    def check_room(self) -> None:
        if len(self.subscriptions) >= limits.SUBSCRIBERS:
            raise LimitError(
                f"The stream has its limit of {limits.SUBSCRIBERS} subscribers. Close one, then try again."
            )

    @contextmanager
    def listen(self, listener: Callable[[Message], None]) -> Iterator[None]:
        """Call an output with every message, in order and with none lost. It must return at once."""
        self._listeners = [*self._listeners, listener]
        try:
            yield
        finally:
            self._listeners = [other for other in self._listeners if other is not listener]

    def publish(self, message: Message) -> None:
        smooth_text = None
        if isinstance(message, ModelMessage):
            self._smoother = Smoother()
        elif isinstance(message, GazeMessage) and any(each.smooth for each in self.subscriptions):
            smooth_text = self._smooth(message)
        model_change = isinstance(message, ModelMessage)
        for subscription in self.subscriptions:
            if subscription.wants(message):
                subscription.put((subscription.smooth and smooth_text) or message.text, model_change=model_change)
        for listener in self._listeners:
            try:
                listener(message)
            except Exception:
                log.exception("An output failed on a message. The others go on; please report this.")

    def close(self) -> None:
        for subscription in self.subscriptions:
            subscription.close()

    def _set_subscriptions(self, subscriptions: set[Subscription]) -> None:
        self.subscriptions = subscriptions
        self.wants_eyes = any("eyes" in subscription.topics for subscription in subscriptions)

    def _smooth(self, message: GazeMessage) -> str | None:
        gaze, screen = message.reading.gaze, message.screen or ANY_SCREEN
        if gaze.x is None or gaze.y is None:
            return None
        x_px, y_px = self._smoother.update(gaze.t, gaze.x * screen.width_px, gaze.y * screen.height_px)
        return serialise(message.fields() | message.place(x_px / screen.width_px, y_px / screen.height_px))
