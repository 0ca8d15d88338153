"""The frames of a video file or network stream."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from gazed.errors import SourceError
from gazed.files.pictures import check_pixels
from gazed.frame import Frame

_NETWORK_TIMEOUT_MS = 4000


class Video:
    """Upright frames, each with its own time in the video. `name` stands for `address` in messages."""

    def __init__(self, address: str, name: str) -> None:
        settings = {
            cv2.CAP_PROP_N_THREADS: 1,
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: _NETWORK_TIMEOUT_MS,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC: _NETWORK_TIMEOUT_MS,
        }
        self._name = name
        self._capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, [n for pair in settings.items() for n in pair])
        if not self._capture.isOpened():
            raise SourceError(f"Cannot open {name} as a video. Check that it is there and that it plays.")
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        check_pixels(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH), self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT), name)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.interval_s = 1 / fps if 0 < fps < 10_000 else 1 / 30
        self.length = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0) or None
        """The number of frames that the container claims; None for a live stream."""

    @classmethod
    def from_file(cls, path: Path) -> "Video":
        # FFmpeg would take a relative name with a colon for a protocol.
        return cls(str(path.resolve()), str(path))

    def __iter__(self) -> Iterator[Frame]:
        """Play it once, and release it."""
        t: float | None = None
        try:
            while True:
                read, image = self._capture.read()
                if not read:
                    break
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = stamp if t is None or stamp > t else t + self.interval_s
                yield Frame(np.asarray(image), round(t, 6))
        finally:
            self._capture.release()
        if t is None:
            raise SourceError(f"{self._name} has no frames that can be decoded. Convert it to H.264 in an MP4 file.")
