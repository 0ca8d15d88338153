"""Checks every request, HTTP and WebSocket alike, before the app sees it."""

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from gazed import limits
from gazed.api.access import Access, ForbiddenError
from gazed.api.failures import error_response
from gazed.errors import GazedError, LimitError

_UPLOAD = "/v1/models"
_HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "no-referrer"}


class Guard:
    """Only /v1/ holds anything personal. The page, the client and the docs are for anyone who can reach them."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        try:
            self._admit(connection)
        except GazedError as error:
            if scope["type"] == "websocket":
                await WebSocket(scope, receive, send).send_denial_response(error_response(error))
            else:
                await error_response(error)(scope, receive, send)
            return
        if scope["type"] == "http":
            # `curl -d` calls JSON a form. Insisting on the type guards nothing here, as Origin is checked.
            MutableHeaders(scope=scope)["content-type"] = "application/json"
            receive, send = _limited(receive, scope), _with_headers(send, scope["path"])
        await self._app(scope, receive, send)

    def _admit(self, connection: HTTPConnection) -> None:
        method, headers = connection.scope.get("method"), connection.headers
        # A preflight cannot carry the token in a header; it can only say that the request will.
        announces_token = method == "OPTIONS" and "authorization" in headers.get("access-control-request-headers", "")
        if connection.scope["path"].startswith("/v1"):
            if not (announces_token and self._access.token):
                connection.state.trust = self._access.trust(connection)
        elif not self._access.token:
            self._access.check_host(connection)
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > _body_limit(connection.scope):
            raise _too_large(_body_limit(connection.scope), "bytes")


async def require_full_trust(request: Request) -> None:
    """A dependency of the calls that show a person's picture, download or delete."""
    if request.state.trust != "full":
        raise ForbiddenError(
            "Pictures, downloads and deleting are not for other pages. Use the service's own, or the token."
        )


def _body_limit(scope: Scope) -> int:
    return limits.MODEL_BYTES if scope["path"] == _UPLOAD else limits.BODY_BYTES


def _too_large(limit: int, unit: str) -> LimitError:
    return LimitError(f"The request's body is over the limit of {limit:,} {unit}. Send it in smaller parts.")


def _limited(receive: Receive, scope: Scope) -> Receive:
    limit, size, values = _body_limit(scope), 0, 0
    is_json = scope["path"] != _UPLOAD and not scope["path"].endswith(".png")

    async def limited() -> Message:
        nonlocal size, values
        message = await receive()
        chunk = message.get("body", b"")
        # Parsed, a JSON value takes up to 30 times its bytes, so values are counted too.
        size, values = size + len(chunk), values + (sum(map(chunk.count, (b",", b"[", b"{"))) if is_json else 0)
        # FastAPI lets no other kind of exception out of its body reader.
        if size > limit:
            raise HTTPException(413, str(_too_large(limit, "bytes")))
        if values > limits.BODY_VALUES:
            raise HTTPException(413, str(_too_large(limits.BODY_VALUES, "JSON values")))
        return message

    return limited


def _with_headers(send: Send, path: str) -> Send:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            caching = "no-store" if path.startswith("/v1") else "no-cache"
            MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": caching})
        await send(message)

    return with_headers
