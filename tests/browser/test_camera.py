"""The browser's own camera, played by Chromium's fake one."""

import os
import signal
import subprocess
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from browser.browsing import ONLY_LOOPBACK, camera_flags
from service import receive

KEEP_TRACKS = """
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wish) => (window.media = await open(wish));
"""


@pytest.mark.parametrize("lacking", ["nothing", "MediaStreamTrackProcessor"])
def test_one_click_moves_the_demo_to_the_browsers_camera_and_stopping_releases_it(
    serve, open_window, face_clip, lacking
):
    service = serve("demo")
    window = open_window(flags=camera_flags(face_clip))
    page = window.page
    page.add_init_script(f"{KEEP_TRACKS} delete window.{lacking};")
    page.goto(service.url)

    window.button("Use my camera").click()

    expect(page.locator("#state")).to_have_text("Not calibrated")
    expect(page.locator("#temporary")).to_be_visible()
    expect(page.get_by_role("combobox", name="Profile")).to_have_value("me")
    with service.socket() as socket:
        stream = receive(socket, count=20)
    status = service.call("GET", "/v1/status")
    assert (status["source"]["kind"], status["rig"]) == ("push", "webcam")
    assert "uncalibrated" in {gaze["reason"] for gaze in stream}
    assert all(before["t"] < after["t"] < status["t"] < before["t"] + 30 for before, after in pairwise(stream))

    window.press("Stop the camera")
    assert page.evaluate("media.getTracks().map((track) => track.readyState)") == ["ended"]
    expect(page.locator("#state")).to_have_text("No picture")


def test_another_page_goes_on_pushing_from_a_background_tab(serve, chromium, site, face_clip, tmp_path):
    service = serve("serve", "--source", "push")
    (site.folder / "push.html").write_text(f"""<script type="module">
        const gazed = await (await import("{service.url}/gazed.js")).connect();
        await gazed.pushCamera();
        document.onvisibilitychange = () => gazed.mark(document.visibilityState);
        const stop = gazed.on("gaze", () => [stop(), open("about:blank")]);
    </script>""")
    # Playwright keeps every page visible, so this Chromium runs without it.
    flags = ["--headless", "--disable-popup-blocking", "--disable-background-networking", ONLY_LOOPBACK]
    flags += [f"--user-data-dir={tmp_path / 'chromium'}", "--remote-debugging-port=0", *camera_flags(face_clip)]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []

    with service.socket("/v1/gaze?topics=gaze,markers") as socket:
        browser = subprocess.Popen([chromium, *flags, f"{site.local}/push.html"], start_new_session=True)
        try:
            assert receive(socket, "marker", timeout_s=60)["text"] == "hidden"
            stream = receive(socket, count=60, timeout_s=30)  # A throttled tab would send one a second.
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()

    assert "uncalibrated" in {gaze["reason"] for gaze in stream}
