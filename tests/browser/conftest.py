import os
import shutil

import cv2
import pytest
import skimage.data
from playwright.sync_api import expect, sync_playwright

from browser.browsing import HERE, PATIENCE_S, Window, serving
from browser.person import Person

expect.set_options(timeout=PATIENCE_S * 1000)


def _lacking(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(what)


@pytest.fixture
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    return found or _lacking("needs Chromium on PATH: on Debian, `apt-get install chromium`")


@pytest.fixture
def node_modules():
    if not (HERE / "node_modules/jspsych").is_dir():
        _lacking("needs Node.js and `npm install --prefix tests/browser --no-package-lock`")
    return HERE / "node_modules"


@pytest.fixture
def open_window(chromium, tmp_path):
    """Opens a `Window`, and fails the test if its page threw or broke its Content-Security-Policy."""
    windows = []
    with sync_playwright() as playwright:

        def open_one(**options):
            windows.append(Window(playwright, chromium, tmp_path / f"chromium-{len(windows)}", **options))
            return windows[-1]

        yield open_one
        for window in windows:
            window.context.close()
    assert not [fault for window in windows for fault in window.faults]


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    with serving(tmp_path / "site") as served:
        yield served


@pytest.fixture
def sit_down(serve, open_window):
    """Starts a service that a simulated person's eye is pushed to, and a window that they watch."""
    people = []

    def start(*arguments, token=None, **options):
        service = serve("serve", "--source", "push", "--rig", "infrared", *arguments, token=token)
        people.append(Person(service))
        window = open_window(**options)
        people[-1].watch(window)
        return service, people[-1], window

    yield start
    for person in people:
        person.leave()


@pytest.fixture
def face_clip(tmp_path):
    """A clip for Chromium's fake camera: real video where the recordings are at hand, or else a photograph."""
    video = cv2.VideoCapture()
    if (recording := HERE.parents[2] / "shared/data/videos/desk-36-targets.mp4").exists():
        video.open(str(recording))
    photograph = cv2.resize(skimage.data.astronaut()[20:260, 70:390, ::-1], (640, 480))
    frames = [video.read()[1] for _ in range(60)] if video.isOpened() else [photograph] * 5
    path = tmp_path / "face.mjpeg"
    path.write_bytes(b"".join(cv2.imencode(".jpg", frame)[1].tobytes() for frame in frames))
    return path
