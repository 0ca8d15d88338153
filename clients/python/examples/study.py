"""One participant's sitting: calibrate, validate, record two trials, and save the files.

    python study.py p01 results

It has no window. It steers the eye of `gazed demo` where a real study would draw.
"""

import sys
import time
from pathlib import Path

from gazed_client import connect

participant, folder = sys.argv[1], Path(sys.argv[2])

with connect() as tracker:

    def show(x, y):
        tracker.request("PUT", "/v1/demo/target", {"x": x, "y": y})

    tracker.calibrate(participant, lambda target: show(target.x, target.y), targets=5)
    validation = tracker.validate(lambda target: show(target.x, target.y))
    print(validation["verdict"]["text"])

    with tracker.recordings.record(participant, "sides") as recording:
        for side, x in [("left", 0.25), ("right", 0.75)]:
            show(x, 0.5)
            tracker.mark(f"show {side}")
            time.sleep(1)

    for file in tracker.recordings.export(recording["id"], folder / participant):
        print(file)
