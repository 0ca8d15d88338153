"""Markers, stamped when they are made and sent in the background."""

from __future__ import annotations

import time
from functools import partial

from gazed_client.api import Api
from gazed_client.errors import GazedError
from gazed_client.outbox import Outbox

_PATIENCE_S = 10.0
_RETRY_S = 0.25


class Markers(Outbox):
    def __init__(self, api: Api) -> None:
        super().__init__()
        self._api = api
        self._failure: GazedError | None = None

    def add(self, text: str, t: float | None) -> None:
        marker = self._api.encode({"text": str(text), "t": self._api.clock.now() if t is None else t})
        self.send(partial(self._deliver, marker, time.perf_counter() + _PATIENCE_S))

    def _deliver(self, marker: bytes, deadline: float) -> None:
        """While the link is down, markers that are past their deadline are not tried, so that `flush` ends soon."""
        while not self._failure or time.perf_counter() < deadline:
            try:
                self._api.call("POST", "/v1/markers", marker)
            except GazedError as error:
                if error.code != "unreachable":
                    raise _lost(marker, error) from None
                self._failure = error
                time.sleep(_RETRY_S)
            else:
                self._failure = None
                return
        raise _lost(marker, self._failure)


def _lost(marker: bytes, error: GazedError) -> GazedError:
    return GazedError(error.code, f"The marker {marker[:200].decode()} was lost. {error}")
