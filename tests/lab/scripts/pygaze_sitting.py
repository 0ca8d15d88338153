"""PyGaze's own `EyeTracker` calibrates twice and records. Its keyboard and screen are stand-ins, and its clock is fast.

Its address is fixed, at 127.0.0.1:4242, so this runs in a namespace.
"""

import json
import sys
import time

from pygaze import settings

from gazed_client import connect

settings.DISPTYPE, settings.DISPSIZE, settings.FULLSCREEN = "pygame", (320, 180), False

from pygaze._eyetracker import libopengaze  # noqa: E402
from pygaze.eyetracker import EyeTracker  # noqa: E402

SPEED = 4


class Keyboard:
    """Presses space whenever that is asked for."""

    def __init__(self, **options):
        pass

    def get_key(self, keylist, timeout, flush):
        time.sleep((timeout or 0) / 1000)
        return ("space" if "space" in keylist else None), 0


class Screen:
    """Draws nothing. The demo's eye looks at the red centre of each target."""

    looked_at = None

    def __getattr__(self, name):
        return lambda *arguments, **options: None

    def draw_circle(self, colour, pos, **options):
        if colour == (255, 0, 0) and pos != self.looked_at:
            self.looked_at = pos
            gazed.request("PUT", "/v1/demo/target", {"x": pos[0] / 320, "y": pos[1] / 180})

    def show(self):
        return libopengaze.clock.get_time()


class Hurried(libopengaze.OpenGaze):
    def calibrate_delay(self, value):
        return super().calibrate_delay(value / SPEED)

    def calibrate_timeout(self, value):
        return super().calibrate_timeout(value / SPEED)


libopengaze.Keyboard, libopengaze.Screen, libopengaze.OpenGaze = Keyboard, Screen, Hurried
libopengaze.clock.get_time = lambda: time.perf_counter() * 1000 * SPEED

with connect(sys.argv[1]) as gazed:
    tracker = EyeTracker(Screen(), trackertype="opengaze", logfile="log")
    try:
        calibrated = [tracker.calibrate()]
        gazed.profiles.choose("ada")
        calibrated.append(tracker.calibrate())
        gazed.request("PUT", "/v1/demo/target", {"x": 0.25, "y": 0.75})
        with gazed.recordings.record("ada", "looking") as recording:
            tracker.start_recording()
            tracker.log('Q&A = "é" <1>')
            samples = []
            for _ in gazed.gaze(duration_s=1.5):
                samples.append(tracker.sample())
            tracker.stop_recording()
            tracker.close()
            time.sleep(0.7)
    except BaseException:
        tracker.close()
        raise
    gazed.recordings.export(recording["id"], ".")
    found = {"calibrated": calibrated, "accuracy_px": tracker.pxaccuracy, "samples": samples}
    print(json.dumps(found | {"profiles": [model["profile"] for model in gazed.models.list()]}))
