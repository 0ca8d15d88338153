"""Track pictures from your own camera or files, and print where the pupil is.

python push_pictures.py infrared frames/*.png
"""

import sys
from pathlib import Path

from gazed_client import connect

rig, *files = sys.argv[1:]

with connect(eyes=True) as tracker, tracker.push_frames(rig) as frames:
    for file in files:
        answers = tracker.messages("eyes", duration_s=10)
        frames.send(Path(file).read_bytes())
        eye = next(answers, {}).get("left")
        print(file, eye["pupil"] if eye else "no eye")
