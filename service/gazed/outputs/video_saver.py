"""Saves a recording's frames in a thread of its own, so that video never holds up gaze."""

import queue
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

import cv2

from gazed import limits
from gazed.files.saved_video import VideoWriter
from gazed.frame import Frame

_BACKLOG_BYTES = 128 * limits.MB
_SPARE_BYTES = 200 * limits.MB
"""Video leaves this much of the disk to gaze, for which it is enough for hours."""
_SYNC_S = 0.5


class VideoSaver:
    """`fault` says why frames are not being saved just now."""

    def __init__(self, path: Path) -> None:
        self.fault: str | None = None
        self._folder, self._writer = path.parent, VideoWriter(path)
        self._frames: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        self._too_late = self._refused = 0
        self._thread = threading.Thread(target=self._run, name="video", daemon=True)
        self._thread.start()

    @property
    def problems(self) -> list[str]:
        causes = {"the disk was full or failing": self._refused, "saving fell behind the camera": self._too_late}
        return [f"The video lacks {count:,} frames, as {cause}." for cause, count in causes.items() if count]

    def add(self, frame: Frame) -> None:
        if self._frames.qsize() * frame.image.nbytes > _BACKLOG_BYTES:
            self._too_late += 1
        else:
            self._frames.put(frame)

    def close(self) -> None:
        """Blocks until the frames that wait are on the disk."""
        self._frames.put(None)
        self._thread.join()
        self.fault = None

    def _run(self) -> None:
        synced_at = time.monotonic()
        for frame in iter(self._frames.get, None):
            try:
                self._write(frame)
            except (OSError, cv2.error) as error:
                self.fault, self._refused = getattr(error, "strerror", None) or str(error), self._refused + 1
            if time.monotonic() - synced_at > _SYNC_S:
                synced_at = time.monotonic()
                self._sync()
        self._sync()

    def _write(self, frame: Frame) -> None:
        if shutil.disk_usage(self._folder).free < _SPARE_BYTES:
            raise OSError(f"under {_SPARE_BYTES // limits.MB} MB of the disk is free")
        self._writer.write(frame)
        self.fault = None

    def _sync(self) -> None:
        with suppress(OSError):  # The next frame meets the same fault, and reports it.
            self._writer.sync()
