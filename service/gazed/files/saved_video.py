"""A recording's video: JPEG frames in a Matroska file (RFC 9559), each with its capture time.

OpenCV's writer knows one frame rate and one size, and its reader forgets when a video began. So the few elements that
are needed are written here. Every frame is a cluster of its own, and the file plays wherever it is cut off.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import cv2

from gazed import limits
from gazed.errors import SourceError
from gazed.files.pictures import decode_picture
from gazed.frame import Frame

_JPEG_QUALITY = 95
_MATROSKA_EPOCH_US = 978_307_200_000_000
_APP = b"gazed"


def _element(identifier: str, *parts: bytes | int) -> bytes:
    """Sizes and numbers always take 8 bytes, so that each field has a fixed place."""
    body = b"".join(part.to_bytes(8, signed=True) if isinstance(part, int) else part for part in parts)
    return bytes.fromhex(identifier) + (1 << 56 | len(body)).to_bytes(8) + body


def _header(start_us: int, duration_us: int | None, width: int, height: int) -> bytes:
    document = _element("1A45DFA3", _element("4282", b"matroska"), _element("4287", 2), _element("4285", 2))
    segment_of_unknown_size = bytes.fromhex("18538067 01FFFFFFFFFFFFFF")
    tick_ns, apps = _element("2AD7B1", 1000), _element("4D80", _APP) + _element("5741", _APP)
    date = _element("4461", (start_us - _MATROSKA_EPOCH_US) * 1000)
    # Until the duration is known, a void element keeps its place.
    duration = _element("4489", struct.pack(">d", duration_us)) if duration_us else _element("EC", bytes(9))
    number, unique_id, kind = _element("D7", 1), _element("73C5", 1), _element("83", 1)
    picture = _element("86", b"V_MJPEG") + _element("E0", _element("B0", width), _element("BA", height))
    tracks = _element("1654AE6B", _element("AE", number, unique_id, kind, picture))
    return document + segment_of_unknown_size + _element("1549A966", tick_ns, apps, date, duration) + tracks


def _cluster(offset_us: int, jpeg: bytes) -> bytes:
    key_frame_of_track_1 = bytes.fromhex("81 0000 80")
    return _element("1F43B675", _element("E7", offset_us), _element("A3", key_frame_of_track_1, jpeg))


_BLANK_HEADER, _BLANK_CLUSTER = _header(_MATROSKA_EPOCH_US, None, 0, 0), _cluster(0, b"")
_DATE_AT = _BLANK_HEADER.index(_element("4461", 0)) + 10
_CLUSTER_FIELDS = struct.Struct(">4s17xq2x7s4x")
"""A cluster's identifier, its time, and the size of its block."""


class VideoWriter:
    """The file is made with the first frame. A frame that cannot be written whole leaves no trace."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._first: tuple[int, int, int] | None = None
        self._frames = self._last_us = self._length = 0

    def write(self, frame: Frame) -> None:
        t_us = round(frame.t * 1e6)
        start_us, width, height = self._first or (t_us, *frame.size)
        jpeg = cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
        data = (b"" if self._first else _header(start_us, None, width, height)) + _cluster(t_us - start_us, jpeg)
        try:
            with self._path.open("ab") as file:
                file.write(data)
        except OSError:
            with suppress(OSError):
                os.truncate(self._path, self._length)
            raise
        self._first, self._last_us = (start_us, width, height), t_us
        self._frames, self._length = self._frames + 1, self._length + len(data)

    def sync(self) -> None:
        """Note the duration so far, and put everything on the disk."""
        if self._first:
            start_us, width, height = self._first
            duration_us = (self._last_us - start_us) * self._frames // max(self._frames - 1, 1)
            with self._path.open("r+b") as file:
                file.write(_header(start_us, duration_us, width, height))
                file.flush()
                os.fsync(file.fileno())


def is_saved_video(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_DATE_AT) == _BLANK_HEADER[:_DATE_AT]


class SavedVideo:
    """The frames as they were captured: each at its own size, and at its time on the service's clock."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __iter__(self) -> Iterator[Frame]:
        with self._path.open("rb") as file:
            date_ns = int.from_bytes(file.read(len(_BLANK_HEADER))[_DATE_AT : _DATE_AT + 8], signed=True)
            for offset_us, jpeg in self._clusters(file):
                t = (date_ns // 1000 + _MATROSKA_EPOCH_US + offset_us) / 1e6
                yield Frame(decode_picture(jpeg, f"The frame at {offset_us / 1e6:.3f} s of {self._path}"), t)

    def _clusters(self, file: BinaryIO) -> Iterator[tuple[int, bytes]]:
        """A crash may leave the last one unfinished, and a power cut may leave zeros in its place."""
        while len(fields := file.read(_CLUSTER_FIELDS.size)) == _CLUSTER_FIELDS.size and any(fields):
            identifier, offset_us, block_size = _CLUSTER_FIELDS.unpack(fields)
            size = int.from_bytes(block_size) - 4
            if identifier != _BLANK_CLUSTER[:4] or not 0 < size <= limits.FRAME_BYTES:
                raise SourceError(f"{self._path} is damaged near byte {file.tell():,}. Export the video again.")
            if len(jpeg := file.read(size)) == size:
                yield offset_us, jpeg
