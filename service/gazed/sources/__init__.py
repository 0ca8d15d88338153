"""Where live frames come from."""

from pathlib import Path

from gazed.errors import InputError
from gazed.sources.camera import Camera, CameraSettings
from gazed.sources.demo import Demo
from gazed.sources.playback import Stream, VideoFile
from gazed.sources.push import Push
from gazed.sources.source import Source


def make_source(address: str, camera: CameraSettings) -> Source:
    """The source that `--source` names. It is not started yet."""
    if address == "demo":
        return Demo()
    if address == "push":
        return Push()
    if address.isdecimal():
        return Camera(int(address), camera)
    if address.startswith("/dev/"):
        return Camera(address, camera)
    if address.lower().startswith(("rtsp://", "rtsps://", "http://", "https://")):
        return Stream(address)
    if not Path(address).is_file():
        raise InputError(
            f"There is no video file {address}. A source is a camera's number, a video, "
            "an rtsp:// or http:// address, `push` or `demo`."
        )
    return VideoFile(Path(address))
