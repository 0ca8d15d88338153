"""The one failure that the client raises."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager


class GazedError(Exception):
    """The message says what to do next. `code` is one of the API's, or `unreachable`, `untrusted` or `closed`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message


def refusal(answer: bytes | bytearray | str) -> GazedError:
    """The failure that the service has sent."""
    try:
        error = json.loads(answer)["error"]
        return GazedError(error["code"], error["message"])
    except (ValueError, LookupError, TypeError):
        return GazedError("unreachable", "What answers at that address is not gazed. Check the host and the port.")


@contextmanager
def ignoring(*codes: str) -> Iterator[None]:
    try:
        yield
    except GazedError as error:
        if error.code not in codes:
            raise
