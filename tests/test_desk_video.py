"""The whole service on a real person."""

import math
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.desk_video import DeskVideo
from drawn import Pusher, jpeg
from gazed.files.video import Video
from service import receive


def clips(video, steady):
    """The JPEGs of each target's steady frames, by the target in pixels."""
    found = {}
    for number, frame in enumerate(Video.from_file(video.path)):
        if number in steady:
            found.setdefault(tuple(steady[number]), []).append(jpeg(frame.image))
    return found


def mean_error_px(service, clips):
    errors = []
    with service.socket() as stream, service.socket("/v1/frames") as frames:
        receive(stream, "hello")
        for target, clip in clips.items():
            for frame in clip:
                frames.send(frame)
                gaze = receive(stream)
                errors.append(math.dist(target, (gaze["x_px"], gaze["y_px"])) if gaze["valid"] else math.nan)
                time.sleep(0.025)
    assert np.isnan(errors).mean() < 0.05
    return np.nanmean(errors)


def test_nine_targets_posted_before_the_eye_arrives_give_16_px_on_the_others_also_after_kill_9(
    shared_data, serve, tmp_path
):
    video = DeskVideo(shared_data)
    nine, others = clips(video, video.calibration), clips(video, video.test)
    service = serve("serve", "--source", "push", "--screen", "640x480", "--data-dir", tmp_path)
    with Pusher(service, next(iter(others.values()))) as pusher, ThreadPoolExecutor() as pool:
        for (x_px, y_px), clip in nine.items():
            answer = pool.submit(service.call, "POST", "/v1/profiles/desk/samples", {"x_px": x_px, "y_px": y_px})
            time.sleep(0.5)
            pusher.clip = clip
            answer.result()
    service.call("POST", "/v1/profiles/desk/models")
    errors = [mean_error_px(service, others)]
    service.kill()
    errors.append(mean_error_px(serve("serve", "--source", "push", "--data-dir", tmp_path), others))

    print(f"mean error before and after the restart: {errors} px")
    assert max(errors) <= 16
