import cv2
import numpy as np
import pytest

from gazed.errors import SourceError
from gazed.files.saved_video import SavedVideo, VideoWriter, is_saved_video
from gazed.files.video import Video
from gazed.frame import Frame

TIMES = [1798917000.123456, 1798917000.157001, 1798917000.251, 1798917003.5]
SHAPES = [(48, 64, 3), (48, 64, 3), (90, 160, 3), (30, 40)]


@pytest.fixture
def path(tmp_path):
    writer = VideoWriter(tmp_path / "video.mkv")
    for number, (t, shape) in enumerate(zip(TIMES, SHAPES, strict=True)):
        writer.write(Frame(np.full(shape, 50 * number, np.uint8), t))
    writer.sync()
    return tmp_path / "video.mkv"


def test_frames_come_back_at_their_own_times_and_sizes(path):
    frames = list(SavedVideo(path))

    assert [frame.t for frame in frames] == TIMES
    assert [frame.image.shape for frame in frames] == SHAPES
    assert [frame.image.mean() for frame in frames] == pytest.approx([0, 50, 100, 150], abs=1)


def test_another_player_shows_it_at_the_right_pace(path):
    times = [frame.t for frame in Video.from_file(path)]

    assert times == pytest.approx([t - TIMES[0] for t in TIMES], abs=1e-5)


@pytest.mark.parametrize("cut", [1, 100, 360])
def test_a_file_cut_off_by_a_crash_keeps_its_whole_frames(path, cut):
    path.write_bytes(path.read_bytes()[:-cut])

    assert [frame.t for frame in SavedVideo(path)] == TIMES[:3]


def test_damage_in_the_middle_is_not_taken_for_the_end(path):
    before, _, after = path.read_bytes().rpartition(bytes.fromhex("1F43B675"))
    path.write_bytes(before + b"oops" + after)

    with pytest.raises(SourceError, match="damaged near byte"):
        list(SavedVideo(path))


def test_other_videos_are_left_to_opencv(path, tmp_path):
    other = cv2.VideoWriter(str(tmp_path / "other.mkv"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 48))
    other.write(np.zeros((48, 64, 3), np.uint8))
    other.release()

    assert is_saved_video(path)
    assert not is_saved_video(tmp_path / "other.mkv")
