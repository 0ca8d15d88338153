"""Runs inside EyeTrax's own environment, started by `benchmarks.peers`. It uses EyeTrax's default pipeline.

Arguments: the landmark model, a video, and a JSON file that maps calibration frames to their targets.
"""

import json
import resource
import sys
import time
from pathlib import Path


def frames(cv2, video):
    capture = cv2.VideoCapture(video)
    while (read := capture.read())[0]:
        yield read[1]


def main():
    import cv2
    import numpy as np
    from eyetrax import GazeEstimator

    landmarker, video, calibration = sys.argv[1:]
    estimator = GazeEstimator(face_landmarker_model=landmarker)
    estimator.extract_features(next(frames(cv2, video)))
    ready_t, start_cpu_s = time.time(), time.process_time()

    targets, rows = json.loads(Path(calibration).read_text()), []
    for number, image in enumerate(frames(cv2, video)):
        features, blink = estimator.extract_features(image)
        if str(number) in targets and features is not None and not blink:
            rows.append((features, targets[str(number)]))
    estimator.train(*(np.array(column) for column in zip(*rows, strict=True)))

    began_s, gaze_px = time.process_time(), []
    for image in frames(cv2, video):
        features, blink = estimator.extract_features(image)
        gaze_px.append([np.nan] * 2 if features is None or blink else estimator.predict(features[None])[0].tolist())
    cpu_s, peak_kb = time.process_time() - began_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures = {"ready_t": ready_t, "start_cpu_s": start_cpu_s, "cpu_s": cpu_s, "peak_kb": peak_kb, "gaze_px": gaze_px}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
