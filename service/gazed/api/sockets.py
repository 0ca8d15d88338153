"""Reading clients' messages and answering with errors, for both WebSockets."""

from contextlib import suppress
from typing import TypeVar

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError

from gazed import limits
from gazed.api.failures import invalid
from gazed.errors import GazedError, LimitError
from gazed.station.messages import serialise

T = TypeVar("T")
_POLICY_VIOLATION = 1008
_MOST_TEXT = 16 * limits.MARKER_CHARACTERS
"""Room for the longest marker, with every character escaped."""


def parse(kind: TypeAdapter[T], text: str | bytes) -> T:
    if len(text) > _MOST_TEXT:
        raise LimitError(f"A text message has at most {_MOST_TEXT:,} characters. Send less.")
    try:
        return kind.validate_json(text)
    except ValidationError as error:
        raise invalid(error.errors()) from None


def error_text(error: GazedError) -> str:
    return serialise({"type": "error", "error": {"code": error.code, "message": str(error)}})


async def refuse(socket: WebSocket, error: GazedError, code: int = _POLICY_VIOLATION) -> None:
    """Say why, and close. A browser cannot read a refused handshake, so the socket is accepted first."""
    with suppress(WebSocketDisconnect, RuntimeError):  # The client may have gone first.
        await socket.send_text(error_text(error))
        await socket.close(code)
