import numpy as np
import pytest
from skimage.data import astronaut

from benchmarks import betke_kawai
from gazed.errors import InputError
from gazed.files.figures import plot_eyes
from gazed.frame import Frame
from gazed.rigs.crops import CropsRig
from gazed.rigs.infrared import InfraredRig
from gazed.rigs.marking import Ellipse
from gazed.rigs.pupils import PupilFinder, direction_of
from gazed.rigs.webcam import WebcamRig
from gazed.simulator.eye import SimulatedEye

LOOKS = {"centre": (0.5, 0.5), "left": (0.05, 0.5), "right": (0.95, 0.5), "up": (0.5, 0.0), "down": (0.5, 1.0)}


@pytest.fixture
def eye():
    return SimulatedEye()


def seen(eye, x, y, openness=1.0):
    return InfraredRig().find(Frame(eye.draw(x, y, openness)))


@pytest.mark.parametrize("model_seed", [0, 3], ids=["own eye", "another person's"])
@pytest.mark.parametrize("direction", LOOKS)
def test_a_model_eye_gives_pupil_centre_and_direction_with_no_calibration(eye, model_seed, direction):
    finder = PupilFinder(seen(SimulatedEye(model_seed), 0.5, 0.5))

    (found,) = finder.find(seen(eye, *LOOKS[direction]))

    assert found.pupil == pytest.approx(eye.pupil_px(*LOOKS[direction]), abs=6)  # Its radius is 17.
    assert found.eye_centre == pytest.approx(eye.pupil_px(0.5, 0.5), abs=10)
    assert found.direction == direction
    assert found.ring.shape == (100, 2)


def test_stills_with_no_model_tell_left_from_right_in_any_order(eye):
    stills, finder = [seen(eye, *LOOKS[direction]) for direction in ("left", "centre", "right")], PupilFinder()

    forwards, backwards = ([finder.find(still)[0] for still in order] for order in (stills, stills[::-1]))

    assert [found.direction for found in forwards] == ["left", "centre", "right"]
    assert np.array_equal([found.offset for found in forwards], [found.offset for found in backwards[::-1]])


def test_a_video_that_starts_aside_and_half_shut_gets_its_model_from_a_later_look_ahead(eye):
    finder = PupilFinder()
    for look in [(0.5, 0.5, 0.3)] * 5 + [(0.0, 0.1)] * 10 + [(0.5, 0.5)] * 20:
        finder.follow(seen(eye, *look))

    assert [direction_of(finder.follow(seen(eye, *look))) for look in LOOKS.values()] == list(LOOKS)


def test_a_users_ellipse_takes_the_place_of_the_automatic_one(eye):
    model = seen(eye, 0.5, 0.5)

    (found,) = PupilFinder(model, Ellipse(319.5, 239.5, 125, 60)).find(model)

    assert found.eye_centre == pytest.approx([319.5, 239.5], abs=2)
    assert np.ptp(found.ring, axis=0) == pytest.approx([250, 120], rel=0.06)


@pytest.mark.parametrize(
    "numbers", [(20, 20, 110, 60), (320, 240, 2, 1), (320, 240, 900, 60), (320, 240, 110, -5), (np.nan, 240, 110, 60)]
)
def test_an_ellipse_that_fits_no_eye_is_refused_with_a_better_one(eye, numbers):
    with pytest.raises(InputError, match=r"nearest eye is at about 3[12]\d 2[34]\d "):
        PupilFinder(seen(eye, 0.5, 0.5), Ellipse(*numbers))


def test_one_model_eye_serves_two_crops(eye):
    model, first, second = (eye.draw(x, 0.5)[140:338, 155:485] for x in (0.5, 0.1, 0.9))

    found = PupilFinder(CropsRig().find(Frame(model))).find(CropsRig().find(Frame(first, image_right=second)))

    expected = np.array([eye.pupil_px(0.1, 0.5), eye.pupil_px(0.9, 0.5)]) - (155, 140)
    assert np.array([one.pupil for one in found]) == pytest.approx(expected, abs=4)


def test_a_blank_crop_matches_nothing():
    (found,) = PupilFinder().find(CropsRig().find(Frame(np.full((36, 60), 128, np.uint8))))

    assert np.isfinite(found.ring).all()
    assert found.match < 0.5


def test_both_pupils_of_a_portrait_are_found_and_drawn(tmp_path):
    eyes = WebcamRig().find(Frame(astronaut()[..., ::-1].copy()))

    found = PupilFinder().find(eyes)
    plot_eyes(
        eyes, found, np.arange(3.0), np.array([found[0].offset, [np.nan] * 2, found[1].offset]), tmp_path / "a.svg"
    )

    assert np.array([one.pupil for one in found]) == pytest.approx(np.array([[203.5, 101], [246.5, 103.5]]), abs=2)
    assert "eye radii" in (tmp_path / "a.svg").read_text()


def test_nine_in_ten_of_bioids_pupils_are_found_even_in_displaced_regions(shared_data):
    pictures, random = betke_kawai.read_bioid(shared_data), np.random.default_rng(0)
    pairs = list(zip(pictures[::2], pictures[1::2], strict=True))
    displaced = [(model, betke_kawai.displaced(trial, random)) for model, trial in pairs * 3]

    for trials in (pairs, displaced):
        assert np.mean(betke_kawai.errors_of(betke_kawai.with_model, trials)[0] < 0.05) >= 0.9
