"""Gaze and markers as two Lab Streaming Layer streams, stamped on its clock at capture."""

import asyncio
import logging
import math
import socket
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from gazed import __version__
from gazed.errors import InputError
from gazed.sources import clock
from gazed.station.messages import GazeMessage, MarkerMessage, Message
from gazed.station.names import check_name
from gazed.station.station import Station

log = logging.getLogger(__name__)
_CHANNELS = {
    "x": ("ScreenX", "normalized"),
    "y": ("ScreenY", "normalized"),
    "x_px": ("ScreenX", "pixels"),
    "y_px": ("ScreenY", "pixels"),
    "valid": ("Confidence", "normalized"),
    "error_px": ("ExpectedError", "pixels"),
    "head_moved": ("Flag", "boolean"),
    "model": ("Identifier", "count"),
    "seq": ("FrameNumber", "count"),
}
"""The type and unit of each field of a gaze message that is sent."""


@asynccontextmanager
async def publish_lsl(station: Station, name: str) -> AsyncIterator[None]:
    """The streams `name` and `name-markers` can be found once this is entered."""
    home = "" if station.settings.temporary else station.store.database.folder.resolve()
    # An inlet finds a restarted station again by this, so it differs between stations and not between runs.
    source_id = f"gazed-{uuid.uuid5(uuid.NAMESPACE_URL, f'{socket.gethostname()} {home!r} {check_name(name)}')}"
    outlets = await asyncio.to_thread(_Outlets, name, source_id)
    log.info(
        "Lab Streaming Layer has the streams %r and %r. It has no token: the local network can read them.",
        *outlets.names,
    )
    with station.hub.listen(outlets.push):
        yield


class _Outlets:
    def __init__(self, name: str, source_id: str) -> None:
        pylsl = _import_pylsl()
        self.names = (name, f"{name}-markers")
        gaze = pylsl.StreamInfo(name, "Gaze", len(_CHANNELS), pylsl.IRREGULAR_RATE, "double64", source_id)
        markers = pylsl.StreamInfo(self.names[1], "Markers", 1, pylsl.IRREGULAR_RATE, "string", f"{source_id}-markers")
        _describe(gaze.desc())
        try:
            self._gaze, self._markers = pylsl.StreamOutlet(gaze), pylsl.StreamOutlet(markers)
        except RuntimeError:
            raise InputError(
                "Lab Streaming Layer could not open its ports. Check the network, or leave out --lsl."
            ) from None
        self._offset_s = _offset_s(pylsl.local_clock)

    def push(self, message: Message) -> None:
        """liblsl queues each sample for each inlet, up to a limit, and sends from threads of its own."""
        if isinstance(message, GazeMessage):
            fields = message.fields()
            values = [math.nan if fields[name] is None else float(fields[name]) for name in _CHANNELS]
            self._gaze.push_sample(values, fields["t"] + self._offset_s)
        elif isinstance(message, MarkerMessage):
            # The text crosses into C, where a null would end it.
            self._markers.push_sample([message.marker.replace("\0", " ")], message.t + self._offset_s)


def _import_pylsl() -> Any:
    try:
        import pylsl
    except ImportError:
        raise InputError('--lsl needs pylsl. In the folder of gazed, run: pip install ".[lsl]"') from None
    except (RuntimeError, OSError):
        raise InputError("pylsl cannot load liblsl. Install that library, and name its file in PYLSL_LIB.") from None
    return pylsl


def _describe(description: Any) -> None:
    channels = description.append_child("channels")
    for label, (kind, unit) in _CHANNELS.items():
        channel = channels.append_child("channel")
        for key, value in {"label": label, "eye": "both", "type": kind, "unit": unit}.items():
            channel.append_child_value(key, value)
    acquisition = description.append_child("acquisition")
    for key, value in {"manufacturer": "gazed", "version": __version__, "screen_origin": "top left"}.items():
        acquisition.append_child_value(key, value)


def _offset_s(lsl_clock: Callable[[], float]) -> float:
    """What to add to the service's time. Another thread can come between two readings, so the quickest counts."""
    readings = [(lsl_clock(), clock.now(), lsl_clock()) for _ in range(20)]
    before, t, after = min(readings, key=lambda reading: reading[2] - reading[0])
    return (before + after) / 2 - t
