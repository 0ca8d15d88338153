from pathlib import Path

import numpy as np
import pytest

from drawn import eye, write_video
from gazed.files.video import Video
from gazed.frame import grey
from service import gazed


def test_a_phone_video_is_turned_upright_and_keeps_its_uneven_times():
    """Six frames stored as 64×32 with a white top left corner, a quarter turn clockwise, and a pause in the middle."""
    frames = list(Video.from_file(Path(__file__).with_name("videos") / "phone.mp4"))

    assert [frame.t for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.6, 0.8, 0.9])
    assert np.argwhere(grey(frames[0].image)[8::16, 8::16] > 128).tolist() == [[0, 1]]
    assert frames[0].size == (32, 64)


def test_a_video_that_was_cut_short_is_tracked_as_far_as_it_goes_and_says_so(tmp_path):
    video = write_video(tmp_path / "cut.avi", [eye().draw(0.5, 0.5)] * 40, fps=10)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    done = gazed("track", video, "--rig", "infrared", "--out", tmp_path / "gaze.csv")

    assert "claims 4.0 s" in done.stderr
    assert len((tmp_path / "gaze.csv").read_text().splitlines()) > 15
