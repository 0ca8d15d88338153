"""The thread that reads the gaze socket, keeps the clocks in step, and connects again when the link is lost."""

from __future__ import annotations

import json
import logging
import threading
import weakref
from concurrent.futures import Future
from contextlib import suppress
from time import perf_counter, sleep
from typing import Any, TypeVar

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from gazed_client.api import Api, Json
from gazed_client.errors import GazedError, refusal
from gazed_client.messages import Gaze, as_gaze
from gazed_client.subscription import Subscription

log = logging.getLogger("gazed_client")
T = TypeVar("T")
_FIRST_QUESTIONS = 8
_ASK_EVERY_S = 1.0
_SILENCE_S = 5.0
_RETRY_S = 0.5
_STALE_S = 0.5
_SPINNING_S = 0.001


class Stream:
    """Made once the first connection stands and the clocks agree; raises if that fails."""

    def __init__(self, api: Api, query: Json) -> None:
        self.connected = False
        self.screen: Json | None = None
        self._api, self._query = api, query
        self._latest: tuple[Gaze | None, float] = (None, 0.0)
        self._polled = 0.0
        interval_s = 1 / query["rate"] if query["rate"] else 0.0
        self._fresh_s, self._silence_s = _STALE_S + interval_s, _SILENCE_S + interval_s
        self._subscriptions: weakref.WeakSet[Subscription[Any]] = weakref.WeakSet()
        self._subscribing = threading.Lock()
        self._socket: ClientConnection | None = None
        self._closed = threading.Event()
        self._first: Future[None] = Future()
        threading.Thread(target=self._run, name="gazed reader", daemon=True).start()
        try:
            self._first.result()
        except BaseException:
            self.close()
            raise

    @property
    def latest(self) -> Gaze | None:
        # A loop that only polls would keep the interpreter from the reader, for 5 ms at each of its steps.
        if perf_counter() - self._polled < _SPINNING_S:
            sleep(0)
        self._polled = perf_counter()
        gaze, arrived = self._latest
        return gaze if perf_counter() - arrived < self._fresh_s else None

    def add(self, subscription: Subscription[T]) -> Subscription[T]:
        with self._subscribing:
            if self._closed.is_set():
                raise GazedError("closed", "This tracker is closed. Call connect() again.")
            self._subscriptions.add(subscription)
        return subscription

    def close(self, failure: GazedError | None = None) -> None:
        with self._subscribing:
            self._closed.set()
            for subscription in self._subscriptions:
                subscription.close(failure)
        if self._socket:
            self._socket.close()
        self.connected, self._latest = False, (None, 0.0)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with self._api.socket("/v1/gaze", **self._query) as self._socket:
                    self._read(self._socket)
            except Exception as error:
                self._lost(
                    error if isinstance(error, GazedError) else GazedError("failed", f"The reader failed: {error!r}")
                )
            self._closed.wait(_RETRY_S)

    def _lost(self, error: GazedError) -> None:
        was_connected, self.connected, self._latest = self.connected, False, (None, 0.0)
        if not self._first.done():
            self._closed.set()
            self._first.set_exception(error)
        elif error.code not in ("unreachable", "too_large"):
            log.error("The gaze stream has ended. %s", error)
            self.close(error)
        elif was_connected and not self._closed.is_set():
            log.warning("The link to %s is lost. The client keeps trying.", self._api.url)

    def _read(self, socket: ClientConnection) -> None:
        self._api.clock.start_over()
        early: list[Json] = []
        for _ in range(_FIRST_QUESTIONS):
            _ask_time(socket)
            while message := self._receive(socket):
                early.append(message)
        for message in early:
            self._pass_on(message)
        self.connected = True
        if not self._first.done():
            self._first.set_result(None)
        asked = perf_counter()
        while not self._closed.is_set():
            if message := self._receive(socket):
                self._pass_on(message)
            if perf_counter() - asked > _ASK_EVERY_S:
                asked = _ask_time(socket)

    def _receive(self, socket: ClientConnection) -> Json | None:
        """The next message, or None if it was the time. Even with no frames, a live link is never silent for long."""
        text = socket.recv(self._silence_s)
        received = perf_counter()
        message: Json = json.loads(text)
        if message["type"] == "error":
            raise refusal(text)
        if message["type"] != "time":
            return message
        self._api.clock.note_answer(message["id"], message["t"], received)
        return None

    def _pass_on(self, message: Json) -> None:
        message = self._api.clock.to_own(message)
        if message["type"] == "gaze":
            self._latest = (as_gaze(message), perf_counter())
        elif message["type"] in ("hello", "model"):
            self.screen, self._latest = message["screen"], (None, 0.0)
        with self._subscribing:
            for subscription in self._subscriptions:
                subscription.offer(message)


def _ask_time(socket: ClientConnection) -> float:
    asked = perf_counter()
    with suppress(ConnectionClosed):  # The service's last words, which are still to be read, say why.
        socket.send(json.dumps({"type": "time", "id": asked}))
    return asked
