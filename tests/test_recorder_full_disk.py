"""A real full disk: a tiny file system that only the service sees."""

import io
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazed.files.recording.archive import Archive
from service import GAZED, wait_for

_MOUNT = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o size=20m tmpfs "$0" && exec "$@"']


@pytest.fixture
def cramped(serve, tmp_path):
    """A service, and its data folder as seen from here."""
    try:
        subprocess.run([*_MOUNT, tmp_path, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs the right to mount a file system")
    service = serve("demo", "--data-dir", tmp_path, command=[*_MOUNT, tmp_path, *GAZED])
    return service, Path(f"/proc/{service.process.pid}/root{tmp_path}")


def problems(service):
    return " ".join(service.call("GET", "/v1/status")["problems"])


def test_a_full_disk_is_reported_and_no_sample_is_lost_if_room_is_made(cramped):
    service, folder = cramped
    service.call("POST", "/v1/recordings", {"profile": "demo", "video": True})
    wait_for(lambda: "video of recording 1 is not being saved" in problems(service))

    with suppress(OSError):
        (folder / "filler").write_bytes(bytes(21_000_000))
    wait_for(lambda: "Recording 1 cannot be saved" in problems(service))
    wait_for(lambda: "Nothing could be saved after" in (folder / "recordings/1/recording.json").read_text())
    service.call("POST", "/v1/markers", {"text": "while full"})
    with (folder / "more filler").open("wb", buffering=0) as filler, suppress(OSError):
        while filler.write(bytes(4096)):
            pass
    assert service.http.post("/v1/recordings/1/stop").status_code == 507
    assert service.http.post("/v1/recordings", json={"profile": "demo"}).status_code == 507
    (folder / "filler").unlink()
    wait_for(lambda: not problems(service))

    info = Archive(folder).get(1)
    gaze = pd.read_csv(io.BytesIO(service.http.get("/v1/recordings/1/gaze.csv").content))
    assert (info.ended.reason, info.samples, set(np.diff(gaze.seq))) == ("stopped", len(gaze), {1})
    assert list(gaze.marker.dropna()) == ["while full"]
    assert info.problems == [f"The video lacks {len(gaze)} frames, as the disk was full or failing."]
    assert len(service.call("GET", "/v1/recordings")) == 1
