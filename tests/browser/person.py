"""A simulated person, whose eye is pushed to the service and looks at whatever target is really drawn."""

import base64
import threading
import time
from urllib.parse import quote

import cv2
import numpy as np

from browser.browsing import FRAME, MONITOR_HEIGHT, MONITOR_WIDTH
from gazed.simulator.behaviour import Viewer
from gazed.simulator.eye import SimulatedEye
from service import NINE, receive, wait_for

WATCH_TARGETS = f"""
    let last;
    (function watch() {{
        requestAnimationFrame(watch);
        const target = document.querySelector("gazed-stage")?.shadowRoot?.querySelector(".target:not([hidden])")
            ?? document.querySelector("#calibration-point, .validation-point");
        if (!target) return (last = null);
        const {{ x, y, width, height }} = target.getBoundingClientRect();
        const seen = [x + width / 2, y + height / 2, {FRAME}];
        if (last !== (last = seen.join())) seeTarget(...seen);
    }})();
"""


class Person:
    """`stray` maps the target that is drawn to where the eye goes, and `openness` below 1 holds the lid down."""

    def __init__(self, service):
        self.stray = lambda x, y: (x, y)
        self.openness = 1.0
        self._service = service
        self._viewer = Viewer()
        self._leaving = threading.Event()
        self._thread = threading.Thread(target=self._push, daemon=True)
        self._thread.start()
        wait_for(lambda: service.call("GET", "/v1/status")["eyes"]["seen"])

    def watch(self, window):
        window.context.expose_function("seeTarget", lambda *seen: self.look_at(*self.stray(*window.on_monitor(*seen))))
        window.context.add_init_script(WATCH_TARGETS)

    def look_at(self, x, y):
        self._viewer.target = (x, y)

    def calibrate(self, profile, screen_px=(MONITOR_WIDTH, MONITOR_HEIGHT)):
        """Gives a model in no time, from pictures, for tests that are about what comes after."""
        path = f"/v1/profiles/{quote(profile, safe='')}"
        eye = SimulatedEye()
        pictures = [(x, y, cv2.imencode(".jpg", eye.draw(x, y))[1]) for x, y in NINE]
        samples = [{"x": x, "y": y, "image": base64.b64encode(jpeg).decode()} for x, y, jpeg in pictures]
        self._service.call("PUT", path, {"screen": {"width_px": screen_px[0], "height_px": screen_px[1]}})
        self._service.call("POST", f"{path}/samples", samples)
        return self._service.call("POST", f"{path}/models", {})

    def error(self):
        """The active model's mean error, in fractions of the screen, at points that the test chooses itself."""
        errors = []
        for point in [(0.3, 0.35), (0.75, 0.7)]:
            self.look_at(*point)
            with self._service.socket() as socket:
                settled = [gaze for gaze in receive(socket, count=24)[10:] if gaze["valid"]]
            errors.append(np.linalg.norm(np.median([(gaze["x"], gaze["y"]) for gaze in settled], axis=0) - point))
        return np.mean(errors)

    def leave(self):
        self._leaving.set()
        self._thread.join()

    def _push(self):
        eye = SimulatedEye()
        with self._service.socket("/v1/frames", compression=None) as socket:
            while not self._leaving.wait(0.03):
                look = self._viewer.at(time.monotonic())
                picture = eye.draw(look.x, look.y, min(look.openness, self.openness), look.shift_px)
                socket.send(cv2.imencode(".jpg", picture)[1].tobytes())
