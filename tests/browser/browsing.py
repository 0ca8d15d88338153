"""A Chromium window at a known place on a second monitor, and a small site to show in it."""

import json
import math
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from service import wait_for

HERE = Path(__file__).parent
CLIENT = HERE.parents[1] / "clients/js"
MONITOR_LEFT, MONITOR_WIDTH, MONITOR_HEIGHT = 1024, 1600, 900
PATIENCE_S = 35
FRAME = "[screenX, screenY, outerHeight, innerHeight]"
FOREIGN_HOST = "study.test"
ONLY_LOOPBACK = f"--host-resolver-rules=MAP {FOREIGN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def camera_flags(clip):
    return [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
    ]


class Window:
    """`zoom` is the browser's own page zoom, and `ratio` the monitor's pixel ratio: neither is emulated."""

    def __init__(self, playwright, chromium, folder, zoom=1.0, ratio=1, flags=()):
        self.zoom = zoom
        self.faults = []
        (folder / "Default").mkdir(parents=True)
        preferences = {"partition": {"default_zoom_level": {"x": math.log(zoom, 1.2)}}}
        (folder / "Default/Preferences").write_text(json.dumps(preferences))
        monitor = f"{MONITOR_LEFT},0 {MONITOR_WIDTH * ratio}x{MONITOR_HEIGHT * ratio} devicePixelRatio={ratio}"
        placing = [
            f"--screen-info={{0,0 {MONITOR_LEFT}x768}}{{{monitor}}}",
            f"--window-position={MONITOR_LEFT + 170},40",
            "--window-size=1300,830",
        ]
        self.context = playwright.chromium.launch_persistent_context(
            folder, executable_path=chromium, no_viewport=True, args=[*placing, ONLY_LOOPBACK, *flags]
        )
        self.context.set_default_timeout(PATIENCE_S * 1000)
        self.page = self.context.pages[0]
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        self._session = self.context.new_cdp_session(self.page)
        self._id = self._session.send("Browser.getWindowForTarget")["windowId"]
        # Under Playwright, Chromium grants full screen but leaves the window as it is. This does the resizing.
        self.context.expose_function("resizeWindow", lambda state: self.set_bounds(windowState=state))
        state = "document.fullscreenElement ? 'fullscreen' : 'normal'"
        self.context.add_init_script(f"addEventListener('fullscreenchange', () => resizeWindow({state}))")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        """Works a button from the keyboard."""
        self.button(name).press("Enter")

    def connect(self, address, service_url, **options):
        """Opens a page, and connects the client there as `gazed`."""
        self.page.goto(address)
        client = "await (await import(`${url}/gazed.js`)).connect(url, options)"
        self.page.evaluate(f"async ([url, options]) => void (window.gazed = {client})", [service_url, options])

    def wait_for_validation(self):
        """Its title shows only briefly, but stays in the stage for as long as its targets do."""
        expect(self.page.locator(".panel h1")).to_have_text("Checking the accuracy")

    def until(self, expression):
        """The first true value. Unlike `wait_for_function`, it works under a Content-Security-Policy."""
        return wait_for(lambda: self.page.evaluate(expression), PATIENCE_S)

    def set_bounds(self, **bounds):
        self._session.send("Browser.setWindowBounds", {"windowId": self._id, "bounds": bounds})

    def on_monitor(self, x, y, frame=None):
        """Where a viewport point truly is, in fractions of the monitor, from what the test knows of the window."""
        left, top, outer_height, inner_height = frame or self.page.evaluate(FRAME)
        toolbar = outer_height - inner_height * self.zoom
        return (left - MONITOR_LEFT + x * self.zoom) / MONITOR_WIDTH, (top + toolbar + y * self.zoom) / MONITOR_HEIGHT


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Site:
    """A web site of someone else's, on a free port."""

    def __init__(self, folder, port):
        self.folder, self.port = folder, port
        self.local, self.foreign = f"http://127.0.0.1:{port}", f"http://{FOREIGN_HOST}:{port}"
        (folder / "index.html").write_text("<!doctype html><body style='height: 100vh; margin: 0'><button>Go</button>")

    def add_example(self, name, service_url, changes=()):
        text = (CLIENT / "examples" / name).read_text()
        for old, new in [("http://127.0.0.1:8420", service_url), *changes]:
            assert old in text
            text = text.replace(old, new)
        (self.folder / name).write_text(text)
        return f"{self.local}/{name}"


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield Site(folder, server.server_port)
        server.shutdown()
