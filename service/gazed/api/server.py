"""Runs a station behind its HTTP port until a signal ends it."""

import os
import signal
import socket
import ssl
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

import uvicorn
from fastapi import FastAPI

from gazed import limits
from gazed.api.access import Access, is_loopback, kept_token, parse_origin
from gazed.api.app import make_app
from gazed.api.scratch import clear_scratch
from gazed.errors import InputError
from gazed.outputs.lsl import publish_lsl
from gazed.outputs.opengaze import serve_open_gaze
from gazed.outputs.recorder import Recorder
from gazed.station.demo import calibrate_demo
from gazed.station.station import Station, StationSettings
from gazed.store import Store

_SEND_BUFFER_BYTES = 64 * 1024
"""Left to grow, the system's buffers hide a stalled client for tens of thousands of messages."""
_PING_S = 15.0


@dataclass(frozen=True, slots=True)
class ServerSettings:
    data_dir: Path
    host: str
    port: int
    token: str | None = None
    origins: tuple[str, ...] = ()
    ssl_certfile: Path | None = None
    ssl_keyfile: Path | None = None
    open_gaze: int | None = None
    open_gaze_host: str = "127.0.0.1"
    lsl: bool = False
    lsl_name: str = "gazed"
    calibrate_demo: bool = False


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, station: Station) -> None:
        super().__init__(config)
        self._station = station

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._station.hub.close()  # Streams have no end of their own to wait for.
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit = True  # uvicorn's own would raise the signal again, before the outputs have closed.


async def run_service(settings: ServerSettings, wanted: StationSettings, announce: Callable[[str], None]) -> None:
    """HTTP answers only once the stored model is active and every port listens."""
    origins, exposed = frozenset(map(parse_origin, settings.origins)), not is_loopback(settings.host)
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings.host, settings.port))
        store = Store(settings.data_dir)
        stack.enter_context(closing(store.database))
        clear_scratch(settings.data_dir)
        made_token = kept_token(settings.data_dir) if exposed and not settings.token else None
        station = Station(store, wanted)
        app = make_app(station, Access(settings.token or made_token, origins, exposed))
        server = _Server(_config(app, settings), station)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        await stack.enter_async_context(station.running())
        if settings.calibrate_demo:
            await calibrate_demo(station)
        app.state.recorder = await stack.enter_async_context(Recorder(station).running())
        if settings.open_gaze is not None:
            await stack.enter_async_context(serve_open_gaze(station, settings.open_gaze_host, settings.open_gaze))
        if settings.lsl:
            await stack.enter_async_context(publish_lsl(station, settings.lsl_name))
        announce(_welcome(settings, listener.getsockname()[1], made_token))
        await server.serve([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InputError(
            f"Cannot listen on {host} port {port}: {cause}. Stop what uses it, or choose another --host or --port."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Server-sent events have no pings to miss.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(4000 * _PING_S))
    return listener


def _config(app: FastAPI, settings: ServerSettings) -> uvicorn.Config:
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        log_level="error",  # Lower levels print addresses, which may hold the token.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws_max_size=limits.FRAME_BYTES + limits.MB,
        ws_per_message_deflate=False,
        ws_ping_interval=_PING_S,
        ws_ping_timeout=_PING_S,
        timeout_graceful_shutdown=0.5,  # type: ignore[arg-type]
        ssl_certfile=settings.ssl_certfile,
        ssl_keyfile=settings.ssl_keyfile,
    )
    try:
        config.load()
    except ssl.SSLError as error:
        raise InputError(f"The certificate or its key cannot be used ({error}). Give a matching PEM pair.") from None
    return config


def _welcome(settings: ServerSettings, port: int, made_token: str | None) -> str:
    host = socket.gethostname() if settings.host in ("0.0.0.0", "::") else settings.host
    url = f"http{'s' * bool(settings.ssl_certfile)}://{f'[{host}]' if ':' in host else host}:{port}/"
    if made_token:
        return f"gazed is at {url}#token={made_token}\nToken: {made_token}"
    return f"gazed is at {url}"
