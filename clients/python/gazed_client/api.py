"""Reaches the service: its HTTP calls and its WebSockets, with the token and the certificate."""

from __future__ import annotations

import json
import os
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import IOBase
from pathlib import Path
from typing import Any, BinaryIO, Union
from urllib.parse import parse_qs, quote, urlencode, urlsplit

import urllib3
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from gazed_client.clock import Clock
from gazed_client.errors import GazedError, refusal

Json = dict[str, Any]
File = Union[str, "os.PathLike[str]"]

_CONNECT_S = 5.0
_ANSWER_S = 60.0
_EXPORT_S = 900.0


class Api:
    """Safe to use from several threads. It takes no proxy and follows no redirect, so the token goes nowhere else."""

    def __init__(self, url: str, token: str | None, certificate: File | None, clock: Clock) -> None:
        self.clock = clock
        self.url, token_in_url = _split(url)
        token = (token or token_in_url or os.environ.get("GAZED_TOKEN", "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise GazedError("bad_input", "A token is printable ASCII. Copy it again from the service.")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._tls = _trusting(certificate) if self.url.startswith("https") else None
        self._pool = urllib3.PoolManager(maxsize=4, retries=False, ssl_context=self._tls)

    def call(self, method: str, path: str, body: object = None, **query: object) -> Any:
        """Send JSON, with times on the caller's clock both ways. Bytes, or an open file, go as they are."""
        content = body if body is None or isinstance(body, (bytes, IOBase)) else self.encode(body)
        with self._answer(method, path, content, query, _ANSWER_S) as answer:
            data = answer.read()
        is_json = answer.headers.get("Content-Type", "").startswith("application/json")
        return (self.clock.to_own(json.loads(data)) if is_json else data) if data else None

    def encode(self, body: object) -> bytes:
        """A request's body, with its times converted now: the caller's clock may be reset before it is sent."""
        return json.dumps(self.clock.to_service(body), default=float).encode()  # `float` takes NumPy's numbers.

    def download(self, path: str, file: File, upload: BinaryIO | None = None, **query: object) -> Path:
        """A download that fails leaves an earlier file of that name as it was."""
        whole = Path(file)
        part = whole.with_name(f".{whole.name}.{os.getpid()}.part")
        whole.parent.mkdir(parents=True, exist_ok=True)
        try:
            part.touch(0o600)
            method = "POST" if upload else "GET"
            with part.open("wb") as output, self._answer(method, path, upload, query, _EXPORT_S) as answer:
                output.writelines(answer.stream())
            return part.replace(whole)
        finally:
            part.unlink(missing_ok=True)

    @contextmanager
    def socket(self, path: str, **query: object) -> Iterator[ClientConnection]:
        """A WebSocket, whose loss raises `GazedError`."""
        address = "ws" + self._address(path, query).removeprefix("http")
        try:
            with connect(
                address,
                ssl=self._tls,
                additional_headers=self._headers,
                proxy=None,
                compression=None,
                open_timeout=_CONNECT_S,
                close_timeout=1,
                ping_interval=None,
            ) as socket:
                yield socket
        except InvalidStatus as error:
            raise refusal(error.response.body or b"") from None
        except (OSError, EOFError, WebSocketException) as error:
            raise self.failure(error) from None

    def failure(self, error: BaseException) -> GazedError:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return GazedError(
                "untrusted",
                f"The certificate of {self.url} is not trusted ({error}). Pass its PEM file as `certificate`, and "
                "use a host name that it lists.",
            )
        return GazedError("unreachable", f"No answer from {self.url} ({error}). Start gazed, or check the address.")

    def close(self) -> None:
        self._pool.clear()

    @contextmanager
    def _answer(
        self, method: str, path: str, content: Any, query: Mapping[str, object], wait_s: float
    ) -> Iterator[Any]:
        try:
            answer = self._pool.urlopen(
                method,
                self._address(path, query),
                body=content,
                headers=self._headers | {"Content-Type": "application/json"},
                timeout=urllib3.Timeout(connect=_CONNECT_S, read=wait_s),
                preload_content=False,
                enforce_content_length=True,
                redirect=False,
            )
            with answer:
                if answer.status >= 300:
                    raise refusal(answer.read())
                yield answer
        except urllib3.exceptions.HTTPError as error:
            raise self.failure(error) from None

    def _address(self, path: str, query: Mapping[str, object]) -> str:
        if not path.startswith("/"):
            raise GazedError("bad_input", f"A path starts with a slash, as /v1/status does, and {path!r} does not.")
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return self.url + path + (f"?{given}" if given else "")


def profile_path(name: str) -> str:
    # The service would read a slash as one, even if it were encoded.
    if not isinstance(name, str) or "/" in name or not name.strip(". "):
        raise GazedError("bad_input", f"{name!r} cannot name a profile. Use text with no slash.")
    return f"/v1/profiles/{quote(name, safe='')}"


def _split(url: str) -> tuple[str, str | None]:
    """The service's address, and the token in the link that it prints."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            token = parse_qs(parts.fragment or parts.query).get("token", [""])[0]
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}", token
    except ValueError:
        pass
    raise GazedError("bad_input", "That is not an address of gazed. Write it like http://127.0.0.1:8420.")


def _trusting(certificate: File | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=certificate and os.fspath(certificate))
    except OSError as error:
        raise GazedError(
            "bad_input", f"The certificate {certificate} cannot be read ({error}). Give a PEM file."
        ) from None
