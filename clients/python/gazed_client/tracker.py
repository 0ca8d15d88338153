"""The client as a script sees it."""

from __future__ import annotations

import os
import time
from contextlib import AbstractContextManager
from typing import Any, Callable

from gazed_client.api import Api, File, Json
from gazed_client.clicks import Clicks
from gazed_client.clock import Clock
from gazed_client.errors import GazedError
from gazed_client.frames import Frames, pushing
from gazed_client.markers import Markers
from gazed_client.messages import Event, Gaze, as_event, as_gaze
from gazed_client.procedures import Procedures
from gazed_client.recordings import Recordings
from gazed_client.stored import Profiles
from gazed_client.stream import Stream
from gazed_client.subscription import Subscription


def connect(
    url: str | None = None,
    *,
    token: str | None = None,
    certificate: File | None = None,
    clock: Callable[[], float] = time.perf_counter,
    smooth: bool = False,
    rate: float | None = None,
    eyes: bool = False,
) -> Tracker:
    """Connect to a service, or raise `GazedError`. After that, a lost link is made again in the background.

    Args:
        url: by default `GAZED_URL`, or else http://127.0.0.1:8420.
        token: by default the one in the address, or else `GAZED_TOKEN`.
        certificate: a PEM file to trust for an https address; by default `GAZED_CERTIFICATE`, or else the system's.
        clock: gives your time in seconds. Every time that you pass or get is on it.
        smooth: steady the gaze within fixations.
        rate: the most gaze messages a second.
        eyes: have the service find the pupils too, for `messages("eyes")`.
    """
    url = url or os.environ.get("GAZED_URL") or "http://127.0.0.1:8420"
    api = Api(url, token, certificate or os.environ.get("GAZED_CERTIFICATE") or None, Clock(clock))
    stream = Stream(api, {"topics": "gaze,events,markers" + ",eyes" * eyes, "smooth": smooth, "rate": rate})
    try:
        api.clock.check_unit()
    except GazedError:
        stream.close()
        raise
    return Tracker(api, stream)


class Tracker(Procedures):
    """Made by `connect`. Close it, or use it in a `with`."""

    def __init__(self, api: Api, stream: Stream) -> None:
        super().__init__(api)
        self._stream, self._markers = stream, Markers(api)
        self.profiles = Profiles(api)
        self.recordings = Recordings(api, self._markers)
        self.clicks = Clicks(api, self.models.active)

    def gaze(self, duration_s: float | None = None) -> Subscription[Gaze]:
        """Every frame's gaze, from now until that time has passed or the tracker is closed."""
        return self._stream.add(Subscription(["gaze"], as_gaze, duration_s))

    def events(self, duration_s: float | None = None) -> Subscription[Event]:
        """Fixations, saccades and blinks."""
        return self._stream.add(Subscription(["event"], as_event, duration_s))

    def messages(self, *types: str, duration_s: float | None = None) -> Subscription[Json]:
        """The stream's messages of some types, such as `marker`, `model` or `eyes`, as dicts."""
        return self._stream.add(Subscription(types, dict, duration_s))

    @property
    def latest(self) -> Gaze | None:
        """The newest gaze, without waiting. None if there has been none for half a second, or the link is lost."""
        return self._stream.latest

    @property
    def connected(self) -> bool:
        return self._stream.connected

    @property
    def screen(self) -> Json | None:
        """The screen that `x_px` and `y_px` are on."""
        return self._stream.screen

    @property
    def clock_offset_s(self) -> float:
        """Add it to one of your times to get the service's, which exported files have."""
        return self._api.clock.offset_s

    def mark(self, text: str, t: float | None = None) -> None:
        """Put a text into the recording and the other outputs, at `t` or now, without waiting.

        A marker that is refused, or cannot be delivered in 10 seconds, raises at a later `mark`, when a recording
        starts or stops, or on `close`.
        """
        self._markers.add(text, t)

    def push_frames(self, rig: str | None = None) -> AbstractContextManager[Frames]:
        """Switch the service to your own pictures: `with tracker.push_frames() as frames: frames.send(jpeg)`."""
        return pushing(self._api, rig)

    def status(self) -> Json:
        return dict(self.request("GET", "/v1/status"))

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Any other call of the API. Each `t` and `..._t` is on your clock. An answer that is not JSON is bytes."""
        return self._api.call(method, path, body)

    def close(self) -> None:
        """Deliver the markers on their way, and end every subscription."""
        try:
            self._markers.flush()
        finally:
            self._stream.close()
            self._api.close()

    def __enter__(self) -> Tracker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
