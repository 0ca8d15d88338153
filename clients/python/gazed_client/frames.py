"""Sends the caller's own pictures to the service."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from gazed_client.api import Api
from gazed_client.errors import refusal


class Frames:
    def __init__(self, api: Api, socket: ClientConnection) -> None:
        self._api, self._socket = api, socket

    def send(self, picture: bytes, t: float | None = None) -> None:
        """Send the bytes of a JPEG or PNG, captured now or at `t`. A frame that is refused raises at a later call."""
        clock = self._api.clock
        with suppress(ConnectionClosed):  # The service's last words say why.
            self._socket.send(json.dumps({"t": float(clock.now() if t is None else t) + clock.offset_s}))
            self._socket.send(bytes(picture))
        try:
            complaint = self._socket.recv(timeout=0)
        except TimeoutError:
            return
        except ConnectionClosed as error:
            raise self._api.failure(error) from None
        raise refusal(complaint)


@contextmanager
def pushing(api: Api, rig: str | None) -> Iterator[Frames]:
    api.call("PUT", "/v1/source", {"source": "push", "rig": rig})
    stack = ExitStack()
    try:
        yield Frames(api, stack.enter_context(api.socket("/v1/frames")))
    finally:
        stack.close()  # Not `with`, which would pass the caller's own OSError off as the link's.
