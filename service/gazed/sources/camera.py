"""A camera on this machine."""

import sys
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from gazed.errors import SourceError
from gazed.frame import Frame
from gazed.sources import clock
from gazed.sources.capture import Capture

_BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
_MANUAL_EXPOSURE = 0 if _BACKEND == cv2.CAP_DSHOW else 1
_PLAUSIBLE_AGE_S = 0.5


@dataclass(frozen=True, slots=True)
class CameraSettings:
    """What to ask of a camera; None leaves it to the camera. Exposure and focus are in the driver's own units."""

    size: tuple[int, int] | None = None
    fps: float | None = None
    exposure: float | None = None
    focus: float | None = None


class Camera(Capture):
    kind = "camera"

    def __init__(self, device: int | str, settings: CameraSettings) -> None:
        """`device` is a camera's number, or a path such as /dev/v4l/by-id/... that outlasts a replugging."""
        super().__init__(str(device))
        self._device, self._settings = device, settings

    def frames(self) -> Generator[Frame]:
        capture = cv2.VideoCapture(self._device, _BACKEND)
        try:
            if not capture.isOpened():
                raise SourceError(
                    f"Camera {self.name} cannot be opened. Plug it in and close other programs that use it; "
                    "`gazed doctor` lists the cameras."
                )
            for setting, value in self._requests():
                capture.set(setting, value)
            self.granted = _granted(capture)
            yield from self._unfrozen(self._read_from(capture))
        finally:
            capture.release()

    def _requests(self) -> list[tuple[int, float]]:
        wanted = self._settings
        requests: list[tuple[int, float]] = []
        if wanted.size:
            requests += [(cv2.CAP_PROP_FRAME_WIDTH, wanted.size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, wanted.size[1])]
        if wanted.fps:
            requests.append((cv2.CAP_PROP_FPS, wanted.fps))
        if requests:
            # Over USB, large or fast modes exist only compressed. V4L2 wants the format first, DirectShow last.
            compressed = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            requests.insert(len(requests) if _BACKEND == cv2.CAP_DSHOW else 0, compressed)
        if wanted.exposure is not None:
            requests += [(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL_EXPOSURE), (cv2.CAP_PROP_EXPOSURE, wanted.exposure)]
        if wanted.focus is not None:
            requests += [(cv2.CAP_PROP_AUTOFOCUS, 0), (cv2.CAP_PROP_FOCUS, wanted.focus)]
        return requests

    def _read_from(self, capture: cv2.VideoCapture) -> Iterator[Frame]:
        while True:
            read, image = capture.read()
            if not read:
                raise SourceError(f"Camera {self.name} has stopped. Plug it in again;")
            # The driver's stamp is nearer to the exposure, but the driver picks its clock.
            stamp, present = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.perf_counter()
            captured = stamp if 0 <= present - stamp < _PLAUSIBLE_AGE_S else present
            yield Frame(np.asarray(image), clock.from_monotonic(captured))


def _granted(capture: cv2.VideoCapture) -> dict[str, float | str]:
    fourcc = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
    return {
        "width": capture.get(cv2.CAP_PROP_FRAME_WIDTH),
        "height": capture.get(cv2.CAP_PROP_FRAME_HEIGHT),
        "fps": capture.get(cv2.CAP_PROP_FPS),
        "format": fourcc.decode("ascii", "ignore").strip("\0"),
        "exposure": capture.get(cv2.CAP_PROP_EXPOSURE),
        "focus": capture.get(cv2.CAP_PROP_FOCUS),
    }
