"""Listens to two stations over LSL and through the client, and prints what each way gave."""

import json
import sys
from itertools import islice

import pylsl
from lsl_listener import Listener

from gazed_client import connect


def listen(name, url, t):
    with connect(url, clock=pylsl.local_clock) as tracker:
        listener = Listener(name)
        gaze = [each._asdict() for each in islice(tracker.gaze(), 5, 20)]
        tracker.mark(f"{name} é\0!", t)
        return {
            "gaze": gaze,
            "lsl": listener.take("gaze", lambda row: row["seq"] >= gaze[-1]["seq"]),
            "markers": listener.take("markers", lambda row: True),
            "info": listener.info.as_xml(),
        }


t = pylsl.local_clock()
print(json.dumps({"t": t, "left": listen("left", sys.argv[1], t), "right": listen("right", sys.argv[2], t)}))
