import subprocess
import sys

import cv2
import numpy as np
import pytest

from gazed.errors import InputError
from gazed.eyes import PATCH_SIZE
from gazed.files.video import Video
from gazed.frame import Frame, grey
from gazed.rigs.detector import Detector
from gazed.rigs.landmarks import eye_centres
from gazed.rigs.mesh import Mesh
from gazed.rigs.network import BUNDLED
from gazed.rigs.webcam import WebcamRig
from portrait import between, scene

USER, EMPTY = (320, 220, 2), scene()


def follow(pictures):
    rig = WebcamRig()
    return [rig.follow(Frame(picture, number / 30)) for number, picture in enumerate(pictures)]


def count_calls(monkeypatch, owner, name):
    calls, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(1) or method(*arguments))
    return calls


def test_each_patch_is_centred_on_its_eye_with_the_pictures_left_first():
    eyes = WebcamRig().find(Frame(scene(USER)))

    middles = [eyes.in_frame(eye, (np.array(PATCH_SIZE) - 1) / 2) for eye in (0, 1)]
    assert np.array(middles) == pytest.approx(np.array([[277, 217], [363, 222]]), abs=4)
    assert all(window[20:34, 37:53].mean() < 0.8 * window.mean() for window in eyes.windows)


@pytest.mark.parametrize(
    ("face", "size"),
    [((1600, 300, 0.9), (1920, 1080)), ((320, 170, 5), (640, 360)), ((200, 300, 2), (400, 900))],
    ids=["small in a wide frame", "overfilling", "upright frame"],
)
def test_faces_of_any_size_are_found(face, size):
    assert between(WebcamRig().find(Frame(scene(face, size=size)))) == pytest.approx(face[:2], abs=2.5 * face[2])


def test_grey_and_tilted_faces_give_the_same_upright_patches():
    rig = WebcamRig()
    upright = rig.find(Frame(scene(USER))).windows

    for picture in (grey(scene(USER)), scene(USER, angle_deg=25)):
        assert np.corrcoef(rig.find(Frame(picture)).windows.ravel(), upright.ravel())[0, 1] > 0.9


@pytest.mark.parametrize("shape", [(480, 640, 3), (1, 1), (2, 900), (900, 3, 3)])
def test_noise_has_no_eyes(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)

    assert WebcamRig().find(Frame(noise)) is None
    assert follow([noise] * 3) == [None] * 3


def test_an_eye_outside_the_picture_is_not_made_up():
    leaving = follow(scene((x, 220, 2)) for x in range(120, 10, -10))

    assert leaving[0] is not None
    assert leaving[-1] is None


def test_the_larger_and_more_central_face_is_taken():
    rig = WebcamRig()

    assert between(rig.find(Frame(scene((130, 220, 1.3), (430, 220, 2)))))[0] == pytest.approx(430, abs=5)
    assert between(rig.find(Frame(scene((95, 220, 1.5), (350, 220, 1.5)))))[0] == pytest.approx(350, abs=5)


def test_a_larger_face_that_enters_is_ignored():
    user = (130, 220, 1.3)
    found = follow([scene(user)] * 3 + [scene(user, (430, 220, 2))] * 45)

    assert all(abs(between(eyes)[0] - 130) < 5 for eyes in found)


def test_a_bystander_does_not_stand_in_for_a_moment_and_gives_way_when_the_user_returns():
    user, bystander = (430, 220, 2), (130, 220, 1.5)
    both, alone = scene(user, bystander), scene(bystander)

    found = follow([both] * 2 + [alone] * 40 + [both] * 30)

    assert found[2:15] == [None] * 13
    assert between(found[41])[0] == pytest.approx(130, abs=5)
    assert between(found[-1])[0] == pytest.approx(430, abs=5)


@pytest.mark.parametrize("back", [USER, (120, 150, 1.5), (1700, 850, 0.9)], ids=["same", "elsewhere", "small"])
def test_tracking_resumes_within_a_second(back):
    size = (1920, 1080) if back[0] > 640 else (640, 480)

    found = follow([scene(USER, size=size)] + [scene(size=size)] * 30 + [scene(back, size=size)] * 30)

    assert found[1:31] == [None] * 30
    assert between(found[-1]) == pytest.approx(back[:2], abs=5)


def test_a_change_of_resolution_keeps_the_same_person():
    pictures = [scene((130, 220, 1.3)), scene((260, 440, 2.6), (860, 440, 4), size=(1280, 960))]

    assert between(follow(pictures)[1]) == pytest.approx((260, 440), abs=6)


def test_small_movements_are_followed_to_a_fraction_of_a_pixel_without_the_mesh(monkeypatch):
    rig, shifts = WebcamRig(), np.linspace((0, 0), (1.5, -0.9), 10)
    first = between(rig.follow(Frame(scene(USER))))
    fits = count_calls(monkeypatch, Mesh, "fit")

    found = [between(rig.follow(Frame(scene((320 + x, 220 + y, 2))))) for x, y in shifts]

    assert found - first == pytest.approx(shifts, abs=0.1)
    assert not fits


def test_a_moving_face_is_followed_where_it_is_found_as_a_still():
    pictures = [scene((320 + 60 * np.sin(n / 8), 220 + n, 2 + n / 100), angle_deg=n / 3) for n in range(40)]

    found, again = follow(pictures), follow(pictures)

    stills = [WebcamRig().find(Frame(picture)) for picture in pictures[3::6]]
    gaps = [eye_centres(a.landmarks - b.landmarks)[:, :2] for a, b in zip(found[3::6], stills, strict=True)]
    assert np.abs(np.mean(gaps, axis=0)).max() < 1
    assert np.abs(gaps).max() < 2
    assert all((a.patches == b.patches).all() for a, b in zip(found, again, strict=True))


@pytest.mark.parametrize("upset", ["jump", "hand"])
def test_the_landmarks_are_right_again_soon_after_an_upset(upset):
    still = scene(USER)
    other = scene((370, 220, 2)) if upset == "jump" else cv2.circle(still.copy(), (277, 217), 32, (150, 170, 210), -1)

    found = follow([still] + [other] * 30 + [still] * 8)

    assert eye_centres(found[-1].landmarks)[:, :2] == pytest.approx(eye_centres(found[0].landmarks)[:, :2], abs=1)


def test_an_empty_room_costs_two_detections_a_frame(monkeypatch):
    rig = WebcamRig()
    rig.follow(Frame(EMPTY))
    detections = count_calls(monkeypatch, Detector, "faces")

    for number in range(1, 31):
        rig.follow(Frame(EMPTY, number / 30))

    assert len(detections) <= 60


def test_the_network_runtime_prints_nothing():
    script = "from gazed.rigs.webcam import WebcamRig; WebcamRig()"

    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)

    assert done.stdout + done.stderr == b""


@pytest.mark.parametrize(
    "content", [None, b"", b"not a network", (BUNDLED / "face_landmark.tflite").read_bytes()], ids=range(4)
)
def test_a_missing_or_wrong_network_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "face_detection_short_range.tflite").write_bytes(content)

    with pytest.raises(InputError, match="face_detection_short_range"):
        WebcamRig(tmp_path)


@pytest.mark.parametrize("name", ["two-faces", "blinks-720p", "portrait-blinks", "left-right"])
def test_one_real_face_is_held_throughout(shared_data, name):
    rig = WebcamRig()

    found = [rig.follow(frame) for frame in Video.from_file(shared_data / f"videos/{name}.mp4")]

    steps = np.diff([between(eyes) for eyes in found], axis=0)
    assert np.abs(steps).max() < 0.05 * found[0].frame_size[0]


def test_preparing_between_frames_changes_nothing_that_is_found():
    frames = [Frame(scene((320 + number / 2, 220, 2)), number / 30) for number in range(45)]
    plain, prepared = WebcamRig(), WebcamRig()

    for frame in frames:
        assert np.array_equal(plain.follow(frame).landmarks, prepared.follow(frame).landmarks)
        prepared.prepare()
