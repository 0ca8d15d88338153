"""Who may connect. Eye images and gaze are personal, and any web page can open a socket to localhost."""

import ipaddress
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from gazed.errors import GazedError, InputError

Trust = Literal["full", "page"]
"""Another page may stream and calibrate. Pictures, downloads and deleting take full trust."""

_DEFAULT_PORTS = {"http": 80, "https": 443}


class UnauthorizedError(GazedError):
    code = "unauthorized"


class ForbiddenError(GazedError):
    code = "forbidden"


@dataclass(frozen=True, slots=True)
class Access:
    """`exposed`: the service listens beyond loopback, so that only the token opens it."""

    token: str | None = None
    origins: frozenset[str] = frozenset()
    exposed: bool = False

    def trust(self, connection: HTTPConnection) -> Trust:
        """How far a request is trusted. Raises if it is not."""
        scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
        offered = bearer.strip() if scheme.lower() == "bearer" else connection.query_params.get("token")
        if offered and self.token:
            if secrets.compare_digest(offered.encode(), self.token.encode()):
                return "full"
            raise UnauthorizedError(
                "That is not the service's token. Use the one that it was started with, or printed."
            )
        if self.exposed:
            raise UnauthorizedError("This service needs its token. Send `Authorization: Bearer TOKEN` or ?token=TOKEN.")
        self.check_host(connection)
        return self._trust_in_origin(connection)

    def check_host(self, connection: HTTPConnection) -> None:
        """A foreign page can point its own host name at loopback, and so pass for the service's own page."""
        if not self.exposed and not is_loopback(_host_of(f"//{connection.headers.get('host', '')}")):
            raise ForbiddenError("The Host header does not name this machine. Use localhost, or send the token.")

    def _trust_in_origin(self, connection: HTTPConnection) -> Trust:
        origin = connection.headers.get("origin")
        if origin is None:
            # A program sends neither header. A page's <img> sends no Origin, but the browser says whose page it is.
            if connection.headers.get("sec-fetch-site") in (None, "none", "same-origin"):
                return "full"
            raise ForbiddenError("Another page may not embed or link to this. Use fetch(), or the service's own page.")
        scheme = "https" if connection.url.is_secure else "http"
        if origin == f"{scheme}://{connection.headers['host']}":
            return "full"
        if origin in self.origins or (origin.startswith(("http://", "https://")) and is_loopback(_host_of(origin))):
            return "page"
        raise ForbiddenError(
            "Pages from this origin may not use gazed. Serve the page from localhost, name its origin with "
            "--allow-origin, or send the token."
        )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def parse_origin(address: str) -> str:
    """An address as a user gives it, in the form that browsers send."""
    try:
        parts = urlsplit(address)
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and "*" not in parts.hostname:
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
            port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{host}{port}"
    except ValueError:
        pass
    raise InputError(
        f"--allow-origin {address} is not one origin. Write it like https://lab.example.org, or use --token."
    )


def kept_token(folder: Path) -> str:
    """The data folder's token, made on first use."""
    path = folder / "token"
    path.touch(0o600)
    if not path.read_text().strip():
        path.write_text(secrets.token_urlsafe(24) + "\n")
    return path.read_text().strip()


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
