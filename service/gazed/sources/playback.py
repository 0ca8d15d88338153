"""A video file or a network stream, in a camera's place."""

from collections.abc import Generator
from pathlib import Path
from urllib.parse import urlsplit

from gazed.errors import SourceError
from gazed.files.video import Video
from gazed.frame import Frame
from gazed.sources import clock
from gazed.sources.capture import Capture


class VideoFile(Capture):
    """Plays at its own pace, and loops."""

    kind = "video"

    def __init__(self, path: Path) -> None:
        super().__init__(str(path.resolve()))
        next(iter(Video.from_file(path)))  # Unlike a camera, a bad file will not get better: refuse it now.

    def frames(self) -> Generator[Frame]:
        video = Video.from_file(Path(self.name))
        yield from self._paced(video)
        self.stopped.wait(video.interval_s)


class Stream(Capture):
    """An RTSP or HTTP address."""

    kind = "stream"

    def __init__(self, url: str) -> None:
        # The name is shown and stored, so it leaves out the password and the query, where keys travel.
        parts = urlsplit(url)
        super().__init__(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}")
        self._url = url

    def frames(self) -> Generator[Frame]:
        video = Video(self._url, self.name)
        if video.length:
            yield from self._paced(video)
        else:
            yield from self._unfrozen(Frame(frame.image, clock.now()) for frame in video)
            raise SourceError(f"The stream {self.name} has stopped. Check the camera's network;")
