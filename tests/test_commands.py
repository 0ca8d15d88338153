import csv
import random
import re

import cv2
import numpy as np
import pytest

from drawn import eye, write_samples, write_video
from service import NINE, failure, gazed

OPTIONS = ("--screen", "1920x1080", "--rig", "infrared")


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Samples, their model, and a video: a look at (0.3, 0.7), a blink, one at (0.8, 0.2), and nobody."""
    folder = tmp_path_factory.mktemp("commands")
    assert gazed("fit", write_samples(folder), *OPTIONS, "--out", folder / "model.gazed").returncode == 0
    looks = [(0.3, 0.7, 1)] * 30 + [(0.3, 0.7, lid) for lid in (0.5, 0, 0, 0, 0.5)] + [(0.8, 0.2, 1)] * 25
    write_video(folder / "video.avi", [eye().draw(*look) for look in looks] + [np.full((480, 640), 200, np.uint8)] * 2)
    return folder


def test_track_gives_a_row_for_every_frame_with_events_and_the_same_twice(folder, tmp_path):
    for name in "ab":
        done = gazed(
            "track",
            "video.avi",
            "--model",
            "model.gazed",
            "--out",
            tmp_path / name,
            "--events",
            tmp_path / "e",
            cwd=folder,
        )
    gaze = rows(tmp_path / "a")

    assert f"{[row['reason'] for row in gaze].count('no_face')} no_face" in done.stderr
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert list(gaze[0])[:8] == ["frame", "t", "valid", "reason", "x", "y", "x_px", "y_px"]
    assert [int(row["frame"]) for row in gaze] == list(range(62))
    assert float(gaze[30]["t"]) == pytest.approx(1.0)
    assert (float(gaze[10]["x_px"]), float(gaze[10]["y_px"])) == pytest.approx((576, 756), abs=60)
    assert [(gaze[n]["valid"], gaze[n]["reason"], gaze[n]["x"]) for n in (32, 61)] == [
        ("false", "blink", ""),
        ("false", "no_face", ""),
    ]
    assert [e["type"] for e in rows(tmp_path / "e") if e["type"] != "saccade"] == ["fixation", "blink", "fixation"]

    gazed("events", tmp_path / "a", "--screen", "1920x1080", "--out", tmp_path / "again")
    assert [e["type"] for e in rows(tmp_path / "again")] == [e["type"] for e in rows(tmp_path / "e")]


def test_stills_are_unrelated_so_their_order_does_not_matter(folder, tmp_path):
    paths = [str(folder / f"eyes/{n}.jpg") for n in range(9)]
    found = []
    for order in (paths, paths[::-1]):
        (tmp_path / "images.csv").write_text("\n".join(["path", *order]))
        gazed(
            "track",
            tmp_path / "images.csv",
            "--model",
            folder / "model.gazed",
            "--eyes",
            "--out",
            tmp_path / "gaze.csv",
        )
        found.append([(row["x"], row["y"], row["left_pupil_x"]) for row in rows(tmp_path / "gaze.csv")])

    assert found[0] == found[1][::-1]
    assert np.array(found[0], dtype=float)[:, :2] == pytest.approx(np.array(NINE), abs=0.03)


def test_eyes_need_no_model_and_can_be_plotted(folder, tmp_path):
    out, plot = tmp_path / "gaze.csv", tmp_path / "eyes.png"
    gazed(
        "track", "video.avi", "--rig", "infrared", "--eye-model", "eyes/4.jpg", "--plot", plot, "--out", out, cwd=folder
    )
    row = rows(out)[50]

    assert row["reason"] == "uncalibrated"
    assert (float(row["left_pupil_x"]), float(row["left_pupil_y"])) == pytest.approx(eye().pupil_px(0.8, 0.2), abs=6)
    assert row["right_pupil_x"] == ""
    assert cv2.imread(str(plot)).std() > 10


def test_on_a_face_left_and_right_are_the_persons_own(tmp_path):
    from skimage.data import astronaut

    cv2.imwrite(str(tmp_path / "face.png"), astronaut()[..., ::-1])
    (tmp_path / "images.csv").write_text("path\nface.png\n")
    done = gazed("track", "images.csv", "--eyes", "--out", "gaze.csv", cwd=tmp_path)
    (row,) = rows(tmp_path / "gaze.csv")

    assert float(row["right_pupil_x"]) == pytest.approx(204, abs=4)
    assert float(row["left_pupil_x"]) == pytest.approx(247, abs=4)
    assert len(done.stderr.splitlines()) == 1, done.stderr


def test_evaluate_gives_degrees_and_a_plot_and_shuffled_targets_are_plainly_worse(tmp_path, monkeypatch):
    samples = write_samples(tmp_path, [(x / 7, y / 7) for x in range(1, 7) for y in range(1, 7)])
    monkeypatch.setenv("GAZED_SCREEN_MM", "531x299")
    right = gazed("evaluate", samples, *OPTIONS, "--distance-mm", 600, "--plot", tmp_path / "errors.png").stdout
    header, *lines = (line.split(",", 1) for line in samples.read_text().splitlines())
    targets = random.Random(0).sample([target for _, target in lines], len(lines))
    samples.write_text("\n".join(map(",".join, [header, *zip([path for path, _ in lines], targets, strict=True)])))
    wrong = gazed("evaluate", samples, *OPTIONS, "--distance-mm", 600).stdout

    assert re.search(r"Without the two outer hulls: [\d.]+ px, [\d.]+ degrees \(4 targets\)", right)
    errors = [float(re.search(r"All targets: ([\d.]+) px", report)[1]) for report in (right, wrong)]
    assert errors[1] > 10 * errors[0]
    assert (tmp_path / "errors.png").stat().st_size > 5000


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("fit absent.csv --screen 1920x1080", "does not exist"),
        ("fit samples.csv --screen 1920", "such as 1920x1080"),
        ("fit samples.csv --screen 0x0", "from 1 to"),
        ("fit samples.csv --screen 640x480", "far off a screen"),
        ("fit samples.csv --screen 1920x1080 --screen-mm 500x300", "--distance-mm"),
        ("fit samples.csv --screen 1920x1080", "webcam rig found no eyes"),
        ("fit model.gazed --screen 1920x1080", "not CSV"),
        ("track video.avi --model samples.csv", "not a gazed model"),
        ("track video.avi --model model.gazed --rig webcam", "for the rig infrared"),
        ("track model.gazed --rig infrared", "as a video"),
        ("events samples.csv --screen 1920x1080", "no header row with the columns t"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_an_old_result_as_it_was(folder, tmp_path, arguments, says):
    (tmp_path / "out").write_text("old")

    assert says in failure(gazed(*arguments.split(), "--out", tmp_path / "out", cwd=folder))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_broken_picture_is_named_and_no_half_result_is_left(tmp_path):
    samples = write_samples(tmp_path)
    (tmp_path / "eyes/5.jpg").write_bytes(b"\xff\xd8 broken")

    assert "5.jpg" in failure(gazed("track", samples, "--rig", "infrared", "--out", tmp_path / "gaze.csv"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["eyes", "samples.csv"]


def test_a_result_never_overwrites_an_input(folder):
    assert "overwritten" in failure(gazed("track", "samples.csv", "--out", folder / "samples.csv", cwd=folder))


def test_a_missing_video_is_no_source(tmp_path):
    assert "no video file" in failure(gazed("serve", "--source", "absent.mp4", "--port", 0, "--data-dir", tmp_path))


def test_help_loads_none_of_the_heavy_libraries(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = gazed("--help")

    assert "track" in done.stdout
    assert not re.search(r"\| +(numpy|cv2|fastapi|pydantic)$", done.stderr, re.MULTILINE)
