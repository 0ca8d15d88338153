import cv2
import numpy as np
import pytest

from gazed.eyes import PATCH_SIZE, WINDOW_SIZE
from gazed.frame import Frame
from gazed.rigs.infrared import InfraredRig
from gazed.simulator.eye import SimulatedEye


@pytest.fixture(scope="module")
def eye():
    return SimulatedEye()


def window_of(eyes):
    """The x and y of its middle, and its width."""
    return np.append(eyes.in_frame(0, (np.array(PATCH_SIZE) - 1) / 2), eyes.to_frame[0, 0, 0] * WINDOW_SIZE[0])


def from_afar(picture):
    """The eye at about the paper's size, 4000 pixels."""
    small = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, 60, 180, 220, 100, cv2.BORDER_REPLICATE)


@pytest.mark.parametrize("seed", range(4))
def test_the_crop_stays_on_the_eye_wherever_it_looks(seed):
    eye = SimulatedEye(seed)
    for x, y in [(0.5, 0.5), (-0.1, -0.1), (1.1, 0), (0, 1), (1.1, 1.1)]:
        window = window_of(InfraredRig().find(Frame(eye.draw(x, y))))
        assert window[:2] == pytest.approx([322, 234], abs=14)
        assert window[2] == pytest.approx(330, rel=0.1)


def test_the_crop_moves_with_the_head_to_a_fraction_of_a_pixel(eye):
    rest, moved = (window_of(InfraredRig().find(Frame(eye.draw(0.3, 0.6, 1, by)))) for by in [(0, 0), (21.4, -9.7)])

    assert (moved - rest)[:2] == pytest.approx([21.4, -9.7], abs=0.4)


@pytest.mark.parametrize(
    "change",
    [lambda image: image // 3, lambda image: image // 3 + 130, lambda image: cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)],
)
def test_dim_hazy_and_colour_pictures_get_the_same_crop(eye, change):
    picture = eye.draw(0.5, 0.5)

    changed, plain = (window_of(InfraredRig().find(Frame(image))) for image in (change(picture), picture))

    assert changed == pytest.approx(plain, abs=2)


@pytest.mark.parametrize("settings", [(None, None), (200, 4000), (200, None), (None, 4000)])
def test_the_papers_settings_and_the_defaults_find_an_eye_of_the_papers_size(eye, settings):
    window = window_of(InfraredRig(*settings).find(Frame(from_afar(eye.draw(0.5, 0.5)))))

    assert window[:2] == pytest.approx([381, 176], abs=4)
    assert window[2] == pytest.approx(165, rel=0.12)


def test_the_region_size_chooses_between_dark_regions(eye):
    picture = cv2.circle(cv2.add(from_afar(eye.draw(0.5, 0.5)), 12), (150, 380), 60, 60, cv2.FILLED)

    assert window_of(InfraredRig(200, 4000).find(Frame(picture)))[:2] == pytest.approx([381, 176], abs=4)
    assert window_of(InfraredRig(200, 11000).find(Frame(picture)))[1] > 330


@pytest.mark.parametrize("shape", [(480, 640), (120, 160), (1, 1), (2, 90000)])
@pytest.mark.parametrize("levels", [(0, 1), (255, 256), (0, 12), (0, 256)])
def test_blank_and_noisy_pictures_have_no_eye_even_straight_after_one(eye, shape, levels):
    rig, nothing = InfraredRig(), Frame(np.random.default_rng(0).integers(*levels, shape, dtype=np.uint8))
    rig.follow(Frame(eye.draw(0.5, 0.5)))

    assert rig.find(nothing) is None
    assert rig.follow(nothing) is None


def test_a_shut_eye_keeps_its_crop_however_long(eye):
    rig, openness = InfraredRig(), [1, 1, 0.6, 0.2, *[0] * 40, 0.3, 1]

    crops = np.array([rig.follow(Frame(eye.draw(0.5, 0.5, gap), t / 10)).to_frame for t, gap in enumerate(openness)])

    assert np.abs(crops - crops[0]).max() < 1


def test_video_and_stills_agree_across_the_widest_saccades(eye):
    rig = InfraredRig()
    for t, (x, y) in enumerate([(0.5, 0), (0, 1), (1, 0), (1, 1), (0.5, 0.5)]):
        frame = Frame(eye.draw(x, y, shift_px=(8 * t, 0)), t / 30)
        assert (rig.follow(frame).patches == rig.find(frame).patches).all()


@pytest.mark.parametrize("name", ["closeup-3-blinks.mp4", "closeup-headset.avi"])
def test_the_crop_holds_still_on_real_close_ups(shared_data, name):
    video, rig, windows = cv2.VideoCapture(str(shared_data / "videos" / name)), InfraredRig(), []
    while (image := video.read()[1]) is not None:
        windows.append(window_of(rig.follow(Frame(image, len(windows) / video.get(cv2.CAP_PROP_FPS)))))

    assert len(windows) > 280
    assert np.ptp(windows, axis=0).max() < 0.03 * windows[0][2]
