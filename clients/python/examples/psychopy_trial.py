"""Calibrate in a PsychoPy window, then record a trial in which a ring follows the gaze. Escape cancels.

python psychopy_trial.py p01
"""

import sys

from psychopy import core, event, visual

from gazed_client import connect

participant = sys.argv[1]
window = visual.Window(fullscr=True, units="pix", color="grey")
width, height = window.size / window.getContentScaleFactor()
dot = visual.Circle(window, radius=8, fillColor="white", lineColor="black")
ring = visual.Circle(window, radius=40, fillColor=None, lineColor="yellow")


def show(shape, x, y):
    """gazed counts fractions from the top left, and PsychoPy pixels from the centre, upwards."""
    if event.getKeys(["escape"]):
        core.quit()
    shape.pos = ((x - 0.5) * width, (0.5 - y) * height)
    shape.draw()
    window.flip()


with connect(clock=core.getTime) as tracker:
    tracker.calibrate(participant, lambda target: show(dot, target.x, target.y), targets=5)
    validation = tracker.validate(lambda target: show(dot, target.x, target.y))
    print(validation["verdict"]["text"])

    with tracker.recordings.record(participant, "ring") as recording:
        onset = window.flip()
        tracker.mark("trial start", onset)
        while core.getTime() < onset + 3:
            gaze = tracker.latest
            if gaze and gaze.valid:
                show(ring, gaze.x, gaze.y)
            else:
                window.flip()
    print(f"Recording {recording['id']} has {recording['samples']} samples.")

window.close()
