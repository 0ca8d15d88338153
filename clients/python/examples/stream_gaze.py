"""Print three seconds of gaze. Start `gazed demo` first."""

from gazed_client import connect

with connect() as tracker:
    for gaze in tracker.gaze(duration_s=3):
        print((gaze.x, gaze.y) if gaze.valid else gaze.reason)
