import cv2
import numpy as np
import pytest

from gazed.simulator.behaviour import Viewer
from gazed.simulator.eye import SimulatedEye


@pytest.fixture(scope="module")
def eye():
    return SimulatedEye()


def pupil_in(picture):
    """The centroid of the darkest disc, with the glint's hole filled."""
    dark = cv2.morphologyEx((picture < 35).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    outline = max(cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=cv2.contourArea)
    moments = cv2.moments(cv2.convexHull(outline))
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def watch(viewer, start_s, end_s):
    looks = [viewer.at(t) for t in np.arange(start_s, end_s, 1 / 60)]
    return np.array([(look.x, look.y, look.openness) for look in looks])


@pytest.mark.parametrize("x, y", [(0.5, 0.5), (0.1, 0.2), (0.9, 0.8), (1.1, -0.1)])
def test_the_pupil_is_drawn_where_the_geometry_puts_it(eye, x, y):
    assert pupil_in(eye.draw(x, y, shift_px=(3.5, -2))) - (3.5, -2) == pytest.approx(eye.pupil_px(x, y), abs=0.7)


def test_a_look_to_the_screens_lower_right_goes_to_the_pictures_lower_left(eye):
    assert np.sign(eye.pupil_px(1, 1) - eye.pupil_px(0.5, 0.5)).tolist() == [-1, 1]


def test_a_turn_of_a_fifth_of_a_pixel_changes_the_picture_in_proportion(eye):
    start, near, far = (np.mean([eye.draw(x, 0.5) for _ in range(30)], axis=0) for x in (0.5, 0.503, 0.515))
    edges = np.abs(far - start) > 10

    assert np.median((near - start)[edges] / (far - start)[edges]) == pytest.approx(0.2, abs=0.05)


def test_a_shut_eye_hides_the_pupil(eye):
    assert (eye.draw(0.5, 0.5, openness=0) < 25).sum() < 0.1 * (eye.draw(0.5, 0.5) < 25).sum()


def test_the_seed_fixes_the_person():
    first, again, other = (SimulatedEye(seed).draw(0.5, 0.5) for seed in (1, 1, 2))

    assert (first == again).all()
    assert cv2.absdiff(first, other).mean() > 3


def test_a_viewer_reacts_within_a_fifth_of_a_second_and_stays_with_a_little_jitter():
    viewer = Viewer()
    watch(viewer, 0, 2)
    viewer.target = (0.95, 0.05)

    errors = np.linalg.norm(watch(viewer, 2, 5)[:, :2] - viewer.target, axis=1)

    assert errors[0] > 0.1
    assert 0.001 < errors[12:].max() < 0.015


def test_a_viewer_follows_a_moving_target_smoothly():
    viewer, path = Viewer(), []
    for t in np.arange(0, 4, 1 / 30):
        viewer.target = (0.1 + 0.2 * t, 0.5)
        path.append(viewer.at(t).x - viewer.target[0])

    assert np.abs(path[10:]).max() < 0.015


def test_a_viewer_with_no_target_roams_the_screen_and_blinks():
    x, y, openness = watch(Viewer(), 100, 160).T

    assert min(np.ptp(x), np.ptp(y)) > 0.7
    assert np.mean(np.abs(np.diff(x)) < 0.005) > 0.8
    assert 8 <= np.sum(np.diff((openness < 0.5).astype(int)) == 1) <= 20
