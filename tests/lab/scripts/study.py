"""A study of three participants, from a machine of its own. It saves what each output gave, in the working folder.

The Python client runs it, as in docs/lab-study.md, while PyGaze and an LSL inlet listen.
"""

import json
import sys
import time
from pathlib import Path

import pylsl
from lsl_listener import Listener
from pygaze._eyetracker.opengaze import OpenGazeTracker

from gazed_client import GazedError, connect

QUICK = {"delay_s": 0.3}
TRIALS = {"left": (0.25, 0.5), "right": (0.75, 0.5)}


def clock():
    return time.time() + 5


def show(x, y):
    tracker.request("PUT", "/v1/demo/target", {"x": x, "y": y})


def attentive(target):
    show(target.x, target.y)


def asleep(target):
    show(0.5, 0.5)


def mark_between_frames(text):
    """Gives the marker's time, and the frames before and after it as the experiment saw them."""
    frames = tracker.gaze()
    before = next(frames)
    t = clock()
    tracker.mark(text, t)
    while (after := next(frames)).t < t:
        before = after
    return {"text": text, "t": t, "before": before._asdict(), "after": after._asdict()}


def sitting(name, draw, targets):
    found = {"model": None, "validation": None, "failure": None, "markers": []}
    tracker.profiles.choose(name)
    try:
        found["model"] = tracker.calibrate(name, draw, targets, **QUICK)["id"]
        found["validation"] = tracker.validate(draw, [(0.3, 0.3), (0.7, 0.7)], duration_s=0.5, **QUICK)
    except GazedError as error:
        found["failure"] = error.code
    with tracker.recordings.record(name, "sides") as recording:
        for side, place in TRIALS.items():
            show(*place)
            time.sleep(0.3)
            found["markers"].append(mark_between_frames(f"{name} looks {side}"))
            time.sleep(0.6)
    tracker.recordings.export(recording["id"], name)
    return found


with connect(sys.argv[1], clock=clock) as tracker:
    inlet, pygaze = Listener("gazed"), OpenGazeTracker(ip=sys.argv[2], port=4242, logfile="pygaze.tsv")
    try:
        pygaze.start_recording()
        stream = tracker.gaze()
        people = [("p01", attentive, 5), ("p02", asleep, 9), ("p03", attentive, 5)]
        sittings = {name: sitting(name, draw, targets) for name, draw, targets in people}
        tracker.recordings.export_bids("bids.zip")
    finally:
        pygaze.close()
    gaze = [each._asdict() for each in stream.drain()]
    found = {
        "sittings": sittings,
        "gaze": gaze,
        "lsl": inlet.take("gaze", lambda row: row["seq"] >= gaze[-1]["seq"]),
        "lsl_markers": inlet.take("markers", lambda row: row["text"] == "p03 looks right"),
        "lsl_to_own_s": clock() - pylsl.local_clock(),
        "offset_s": tracker.clock_offset_s,
    }
Path("found.json").write_text(json.dumps(found))
