"""One client's socket."""

import asyncio
import logging
import socket
from functools import partial

from gazed.errors import InputError
from gazed.outputs.opengaze.calibration import Procedures
from gazed.outputs.opengaze.commands import Commands
from gazed.outputs.opengaze.lines import Attributes, element, read_command
from gazed.outputs.opengaze.records import Record
from gazed.sources import clock
from gazed.station.station import Station

log = logging.getLogger(__name__)
_BACKLOG_BYTES = 64 * 1024
_FILLER_S = 1 / 30
_FRAME_GAP_S = 0.2


class Connection:
    """A client that stops reading loses records, which shows as a gap in CNT, and its commands wait."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, station: Station, procedures: Procedures
    ) -> None:
        self.has_spoken = False
        self._reader, self._writer = reader, writer
        self._commands = Commands(station, procedures, partial(self._send, "CAL"))
        self._record_t = 0.0
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BACKLOG_BYTES)

    @property
    def wants_records(self) -> bool:
        return "ENABLE_SEND_DATA" in self._commands.switches

    async def run(self) -> None:
        filler = asyncio.create_task(self._fill_silence())
        try:
            while (command := await read_command(self._reader)) and not self._writer.is_closing():
                self.has_spoken = True
                self._send("ACK", self._commands.answer(command))
                await self._writer.drain()
                await asyncio.sleep(0)  # Neither reading nor draining yields while a flood of commands lasts.
        except InputError as error:
            log.warning("A connection to the Open Gaze port was dropped: %s.", error)
        except OSError:
            pass  # The client has gone.
        finally:
            filler.cancel()
            self._commands.close()
            self.drop()

    def send_record(self, record: Record, markers: str) -> None:
        if self._writer.transport.get_write_buffer_size() < _BACKLOG_BYTES:
            # USER goes last: PyGaze would misread whatever came after an odd value.
            groups = (record | {"USER_DATA": {"USER": markers or self._commands.held_marker}}).items()
            wanted = (fields for switch, fields in groups if f"ENABLE_SEND_{switch}" in self._commands.switches)
            self._send("REC", {name: value for fields in wanted for name, value in fields.items()})
            self._record_t = clock.now()

    def drop(self) -> None:
        self._writer.transport.abort()

    def _send(self, tag: str, attributes: Attributes) -> None:
        if not self._writer.is_closing():
            self._writer.write(element(tag, attributes))

    async def _fill_silence(self) -> None:
        """PyGaze can send only between two lines that it receives, so a silent server stalls it for many seconds."""
        while True:
            await asyncio.sleep(_FILLER_S)
            records_flow = self.wants_records and clock.now() - self._record_t < _FRAME_GAP_S
            if not records_flow and not self._writer.transport.get_write_buffer_size():
                self._send("ACK", {"ID": "KEEPALIVE"})
