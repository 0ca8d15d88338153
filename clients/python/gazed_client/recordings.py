"""Recordings, which the service writes, and their export."""

from __future__ import annotations

import builtins
import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from gazed_client.api import Api, File, Json
from gazed_client.markers import Markers
from gazed_client.stored import Resource

log = logging.getLogger("gazed_client")


class Recordings(Resource):
    """Starting and stopping wait for the markers on their way, so that each lands in the right recording."""

    def __init__(self, api: Api, markers: Markers) -> None:
        super().__init__(api)
        self._markers = markers

    @contextmanager
    def record(self, profile: str, task: str, *, video: bool = False) -> Iterator[Json]:
        """Record while the block runs. After it, the dict describes the finished recording."""
        recording = self.start(profile, task, video=video)
        try:
            yield recording
        finally:
            recording.update(self.stop(recording["id"]))

    def start(self, profile: str, task: str, *, video: bool = False) -> Json:
        """It goes on until it is stopped, even if this script ends."""
        self._markers.flush()
        return self._one("POST", "/v1/recordings", {"profile": profile, "task": task, "video": video})

    def stop(self, recording_id: int) -> Json:
        try:
            self._markers.flush()
        finally:
            recording = self._one("POST", f"/v1/recordings/{recording_id:d}/stop")
        if recording["ended"]["reason"] != "stopped":
            log.warning("Recording %d ended early. %s", recording_id, recording["ended"]["message"])
        for problem in recording["problems"]:
            log.warning("Recording %d: %s", recording_id, problem)
        return recording

    def list(self, profile: str | None = None, task: str | None = None) -> builtins.list[Json]:
        """Newest first."""
        return self._many("/v1/recordings", profile=profile, task=task)

    def get(self, recording_id: int) -> Json:
        return self._one("GET", f"/v1/recordings/{recording_id:d}")

    def delete(self, recording_id: int) -> None:
        self._api.call("DELETE", f"/v1/recordings/{recording_id:d}")

    def export(self, recording_id: int, folder: File) -> builtins.list[Path]:
        """Save the tables, the details and any video in a folder. Their times are the service's."""
        names = ["gaze.csv", "markers.csv", "events.csv", "details.json"]
        names += ["video.mkv"] if self.get(recording_id)["video"] else []
        return [self._api.download(f"/v1/recordings/{recording_id:d}/{name}", Path(folder, name)) for name in names]

    def report(self, recording_id: int, file: File, stimulus: File | None = None) -> Path:
        """Save the report as a PNG, drawn over a picture of the stimulus if one is given."""
        with Path(stimulus).open("rb") if stimulus else nullcontext() as picture:
            return self._api.download(f"/v1/recordings/{recording_id:d}/report.png", file, picture)

    def export_bids(self, file: File, profile: str | None = None, task: str | None = None, **screen: float) -> Path:
        """Save one BIDS dataset as a ZIP file. `screen` fills in what recordings lack, named as in `profiles.put`."""
        return self._api.download("/v1/bids.zip", file, None, profile=profile, task=task, **screen)
