"""The simulated eye as files, uploads and pushed frames."""

import base64
import itertools
import json
import threading
import time
from functools import cache

import cv2

from gazed.simulator.eye import SimulatedEye
from service import NINE, receive

SCREEN = {"width_px": 1920, "height_px": 1080, "width_mm": 531, "height_mm": 299, "distance_mm": 600}
PUSHED = ("serve", "--source", "push", "--rig", "infrared")
eye = cache(SimulatedEye)


def jpeg(image):
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()


@cache
def picture(x, y, openness=1.0):
    return jpeg(eye().draw(x, y, openness))


def pictured(targets=NINE, looked_at=None):
    """Samples to post, each with an image of the eye on its target, or on the matching one of `looked_at`."""
    return [
        {"x": x, "y": y, "image": base64.b64encode(picture(*look)).decode()}
        for (x, y), look in zip(targets, looked_at or targets, strict=True)
    ]


def calibrate(service, name="ada", screen=SCREEN):
    service.call("PUT", f"/v1/profiles/{name}", {"screen": screen})
    service.call("POST", f"/v1/profiles/{name}/samples", pictured())
    return service.call("POST", f"/v1/profiles/{name}/models")


def gaze_for(service, frame):
    """The message that one pushed frame gives."""
    with service.socket() as stream, service.socket("/v1/frames") as frames:
        receive(stream, "hello")
        frames.send(frame)
        return receive(stream)


def write_samples(folder, targets=NINE):
    """A SAMPLES.csv for a 1920x1080 screen, with its pictures beside it."""
    rows = ["path,x_px,y_px"]
    (folder / "eyes").mkdir(exist_ok=True)
    for number, (x, y) in enumerate(targets):
        (folder / f"eyes/{number}.jpg").write_bytes(picture(x, y))
        rows.append(f"eyes/{number}.jpg,{x * 1920:g},{y * 1080:g}")
    (folder / "samples.csv").write_text("\n".join(rows) + "\n")
    return folder / "samples.csv"


def write_video(path, images, fps=30):
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, images[0].shape[1::-1], images[0].ndim == 3
    )
    for image in images:
        writer.write(image)
    writer.release()
    return path


class Pusher:
    """Loops `clip`, a list of encoded frames that a test may replace, into a service."""

    def __init__(self, service, clip, rate_hz=30):
        self.clip, self._service, self._interval_s = clip, service, 1 / rate_hz
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._push)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        self._thread.join()

    def _push(self):
        with self._service.socket("/v1/frames") as frames:
            for number in itertools.count():
                if self._stop.wait(self._interval_s - time.monotonic() % self._interval_s):
                    return
                clip = self.clip
                frames.send(clip[number % len(clip)])


def stamp(t):
    return json.dumps({"t": t})
