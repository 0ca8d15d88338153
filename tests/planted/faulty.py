"""`gazed` with a pretend camera and planted faults. The word in the file $FAULT says what goes wrong just now."""

import os
import time
from pathlib import Path

import cv2

from gazed.cli import main
from gazed.pipeline import Pipeline
from gazed.simulator.eye import SimulatedEye

FAULT = Path(os.environ["FAULT"])


class PretendCamera:
    eye = SimulatedEye()
    image = eye.draw(0.3, 0.7)

    def __init__(self, device, backend):
        self.opened = device == 0 and FAULT.read_text() != "unplugged"
        self.settings = {cv2.CAP_PROP_FPS: 30.0}
        if self.opened:
            FAULT.with_suffix(".held").touch()

    def isOpened(self):
        return self.opened

    def set(self, setting, value):
        self.settings[setting] = min(value, 30.0) if setting == cv2.CAP_PROP_FPS else value

    def get(self, setting):
        return self.settings.get(setting, 0.0)

    def read(self):
        time.sleep(1 / 30)
        while (fault := FAULT.read_text()) == "stalled":
            time.sleep(0.05)
        if fault != "frozen":
            PretendCamera.image = self.eye.draw(0.3, 0.7)
        return fault != "unplugged", cv2.resize(self.image, (1280, 960)) if fault == "resized" else self.image

    def release(self):
        if self.opened:
            FAULT.with_suffix(".held").unlink(missing_ok=True)


def read(pipeline, frame, read=Pipeline.read):
    if FAULT.read_text() == "raises":
        raise ZeroDivisionError("planted")
    return read(pipeline, frame)


def wall_clock(real=time.time):
    return real() - 3600 * (FAULT.read_text() == "clock")


cv2.VideoCapture, Pipeline.read, time.time = PretendCamera, read, wall_clock
main()
