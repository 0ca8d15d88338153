"""Listens for clients, and passes each frame's record to those that asked for it."""

import asyncio
import ipaddress
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from gazed.errors import InputError
from gazed.outputs.opengaze.calibration import Procedures
from gazed.outputs.opengaze.connection import Connection
from gazed.outputs.opengaze.lines import LINE_BYTES
from gazed.outputs.opengaze.records import Records
from gazed.station.messages import GazeMessage, Message
from gazed.station.station import Station

log = logging.getLogger(__name__)
MOST_CLIENTS = 16
_OTHER_LOOPBACK = "127.0.0.2"
"""At 127.0.0.1, PsychoPy takes the tracker's ticks for its own clock, which they are only on Windows."""


@asynccontextmanager
async def serve_open_gaze(station: Station, host: str, port: int) -> AsyncIterator[None]:
    """The port listens once this is entered. Port 0 takes a free one, which the log names."""
    with closing(_Server(station)) as server, station.hub.listen(server.publish):
        try:
            address, port = await server.listen(host, port)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise InputError(
                f"Cannot listen for Open Gaze clients on {host} port {port}: {cause}. Stop what uses it, or choose "
                "another --open-gaze or --open-gaze-host."
            ) from None
        if host in ("127.0.0.1", "localhost"):
            with suppress(OSError):  # macOS has no such address unless it is added.
                await server.listen(_OTHER_LOOPBACK, port)
        log.info("Open Gaze listens on %s port %d.", address, port)
        if not ipaddress.ip_address(address).is_loopback:
            log.warning("Open Gaze has no token: whoever reaches that port can read gaze and calibrate. Firewall it.")
        yield


class _Server:
    def __init__(self, station: Station) -> None:
        self._station, self._records, self._procedures = station, Records(), Procedures()
        self._listeners: list[asyncio.Server] = []
        self._connections: list[Connection] = []

    async def listen(self, host: str, port: int) -> tuple[str, int]:
        listener = await asyncio.start_server(self._serve, host, port, limit=LINE_BYTES)
        self._listeners.append(listener)
        address, port, *_ = listener.sockets[0].getsockname()
        return address, port

    def publish(self, message: Message) -> None:
        if not isinstance(message, GazeMessage):
            self._records.note(message)
            return
        markers = self._records.take_markers(message.reading.gaze.t)
        if takers := [connection for connection in self._connections if connection.wants_records]:
            record = self._records.record(message)
            for connection in takers:
                connection.send_record(record, markers)

    def close(self) -> None:
        self._procedures.close()
        for listener in self._listeners:
            listener.close()
        for connection in self._connections:
            connection.drop()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Connection(reader, writer, self._station, self._procedures)
        self._connections.append(connection)
        if len(self._connections) > MOST_CLIENTS:
            # The oldest that has said nothing makes room. Failing that, it is the new one.
            silent = next(each for each in self._connections if not each.has_spoken)
            self._connections.remove(silent)
            silent.drop()
            log.warning("Open Gaze has its limit of %d clients, so one was dropped. Close some.", MOST_CLIENTS)
        try:
            await connection.run()
        finally:
            with suppress(ValueError):
                self._connections.remove(connection)
