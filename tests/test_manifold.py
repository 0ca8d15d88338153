from dataclasses import replace
from functools import cache
from itertools import product
from statistics import geometric_mean

import cv2
import numpy as np
import pytest

from benchmarks.accuracy_cases import Trial, load_cases
from benchmarks.accuracy_video import CHANGES, followed
from benchmarks.desk_video import SCREEN, DeskVideo
from gazed.errors import CalibrationError
from gazed.estimators import manifold
from gazed.frame import Frame
from gazed.rigs.infrared import InfraredRig
from gazed.rigs.landmarks import MESH_POINTS, OUTER_CORNERS
from gazed.sample import Examples, Sample
from gazed.simulator.eye import DEMO_SCREEN, SimulatedEye

GRID = list(product((0.1, 0.5, 0.9), repeat=2))


def looks(targets, frames=1):
    eye, rig, sway = SimulatedEye(), InfraredRig(), np.random.default_rng(0)

    def see(x, y):
        return rig.find(Frame(eye.draw(x, y, shift_px=tuple(sway.normal(0, 2, 2)))))

    return [Sample(tuple(see(x, y) for _ in range(frames)), x, y) for x, y in targets]


@cache
def nine():
    return looks(GRID, frames=3)


@cache
def elsewhere():
    return looks(np.random.default_rng(1).uniform(0.1, 0.9, (30, 2)))


def trial(calibration, test=None):
    return Trial.run(calibration, test or elsewhere(), DEMO_SCREEN)


def changed(samples, change):
    return [replace(s, frames=tuple(replace(e, patches=change(e.patches)) for e in s.frames)) for s in samples]


def left_out_over_guessing(samples, screen=DEMO_SCREEN):
    examples = Examples.of(samples, screen.size_px)
    fit = manifold.fit(examples)
    targets_px, left_out_px = examples.targets_px[~fit.set_aside], fit.left_out_px[~fit.set_aside]
    misses_px, guesses_px = (np.linalg.norm(targets_px - px, axis=1) for px in (left_out_px, targets_px.mean(axis=0)))
    return misses_px.mean() / guesses_px.mean()


def test_nine_targets_give_gaze_between_them_with_an_honest_error():
    result = trial(nine())

    assert result.error_px < 20
    assert 0.5 < np.mean([e.error_px for e in result.estimates]) / result.error_px < 2.5
    assert not result.fit.set_aside.any()
    assert not any(e.unfamiliar or e.head_moved for e in result.estimates)


def test_a_camera_that_mirrors_errs_about_as_much():
    def mirror(patches):
        return patches[..., ::-1]

    assert trial(changed(nine(), mirror), changed(elsewhere(), mirror)).error_px < 1.2 * trial(nine()).error_px


def test_a_second_eye_is_used():
    def with_a_blank_first(patches):
        return np.array([np.full_like(patches[0], 128), patches[0]])

    assert trial(changed(nine(), with_a_blank_first), changed(elsewhere(), with_a_blank_first)).error_px < 30


@pytest.mark.parametrize(
    "change",
    [
        lambda patches: patches // 2,
        lambda patches: (patches * np.linspace(0.6, 1, patches.shape[2])).astype(np.uint8),
        lambda patches: cv2.GaussianBlur(patches[0], (0, 0), 1.2)[None],
    ],
    ids=["dim", "from the side", "blurred"],
)
def test_other_light_and_blur_cost_little_and_raise_the_expected_error(change):
    before, after = trial(nine()), trial(nine(), changed(elsewhere(), change))

    assert after.error_px < 35
    assert np.mean([e.error_px for e in after.estimates]) > np.mean([e.error_px for e in before.estimates])
    assert not any(e.unfamiliar for e in after.estimates)


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_gaze_past_the_edge_keeps_going_outwards(way):
    estimates = trial(nine(), looks(0.5 + np.outer([0.4, 0.55, 0.7, 0.85], way))).estimates

    outwards = (np.array([(e.x_px, e.y_px) for e in estimates]) / DEMO_SCREEN.size_px - 0.5) @ way
    assert (np.diff(outwards) > 0).all()
    assert outwards[1] > 0.5
    assert not any(e.unfamiliar for e in estimates)


@pytest.mark.parametrize(
    "change",
    [
        np.zeros_like,
        lambda patches: np.random.default_rng(0).integers(0, 256, patches.shape, dtype=np.uint8),
        lambda patches: cv2.circle(patches[0].copy(), (72, 48), 25, 255, -1)[None],
    ],
    ids=["black", "noise", "glare"],
)
def test_what_is_no_eye_is_unfamiliar_and_still_finite(change):
    estimates = trial(nine(), changed(elsewhere()[:3], change)).estimates

    assert all(e.unfamiliar and np.isfinite([e.x_px, e.y_px, e.error_px]).all() for e in estimates)


def test_a_head_far_from_where_it_was_calibrated_is_flagged():
    aside = np.array([[0, 0, 150], [0, 0, 0]])
    far = [replace(s, frames=(replace(s.frames[0], to_frame=s.frames[0].to_frame + aside),)) for s in nine()]

    assert all(e.head_moved for e in trial(nine(), far).estimates)


def with_face(sample, roll=0.0, size=1.0, mirrored=False):
    landmarks = np.zeros((len(MESH_POINTS), 3))
    landmarks[OUTER_CORNERS, :2] = 300 + size * np.outer((-50, 50), (1, -roll if mirrored else roll))
    patches = sample.frames[0].patches[..., :: -1 if mirrored else 1]
    return replace(sample, frames=(replace(sample.frames[0], patches=patches, landmarks=landmarks),))


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_head_that_tilts_with_its_eyes_still_swings_its_gaze_round_the_camera(mirrored):
    upright = [with_face(sample, mirrored=mirrored) for sample in nine()]
    bottom = nine()[GRID.index((0.5, 0.9))]

    # Clockwise in a true picture is anticlockwise for the person, so a look below the camera swings to their right.
    (estimate,) = trial(upright, [with_face(bottom, roll=0.1, mirrored=mirrored)]).estimates

    assert estimate.x_px == pytest.approx(960 + 0.1 * 972, abs=30)


def test_a_head_that_comes_nearer_with_its_eyes_still_moves_its_gaze_towards_the_camera():
    camera_px, corner = np.array([960, 0]), nine()[GRID.index((0.9, 0.9))]

    estimates = trial([*map(with_face, nine())], [with_face(corner), with_face(corner, size=1.25)]).estimates

    before, after = np.array([(e.x_px, e.y_px) for e in estimates]) - camera_px
    assert after / before == pytest.approx([1 / 1.25] * 2, abs=0.08)


@pytest.mark.parametrize("wrong", [(4,), (0, 8), (1, 2), (3, 7)])
def test_wrong_targets_are_set_aside_and_at_most_double_the_error(wrong):
    samples = [
        replace(sample, frames=looks([((sample.x + 0.45) % 1, (sample.y + 0.3) % 1)], 3)[0].frames)
        if n in wrong
        else sample
        for n, sample in enumerate(nine())
    ]

    result = trial(samples)

    assert tuple(np.flatnonzero(result.fit.set_aside[::3])) == wrong
    assert result.error_px < 2 * trial(nine()).error_px


def test_a_target_recorded_again_keeps_its_good_sample():
    result = trial([replace(nine()[0], frames=nine()[8].frames), *nine()])

    assert np.flatnonzero(result.fit.set_aside).tolist() == [0, 1, 2]


def test_shuffled_labels_are_no_better_than_guessing_but_for_a_lucky_order():
    random = np.random.default_rng(0)
    shuffles = (
        [replace(s, frames=nine()[n].frames[:1]) for s, n in zip(nine(), random.permutation(9), strict=True)]
        for _ in range(60)
    )

    assert sum(left_out_over_guessing(samples) < 0.8 for samples in shuffles) <= 3


def test_an_eye_that_never_moved_is_no_better_than_guessing():
    staring = [replace(s, x=x, y=y) for s, (x, y) in zip(looks([(0.5, 0.5)] * 9, 3), GRID, strict=True)]

    assert left_out_over_guessing(staring) > 0.8


def test_one_picture_for_every_target_is_refused():
    with pytest.raises(CalibrationError, match="same at every target"):
        trial([replace(sample, frames=nine()[0].frames[:1]) for sample in nine()])


def test_a_long_look_at_one_target_does_not_drown_the_others():
    few = [replace(sample, frames=sample.frames[:1]) for sample in nine()]

    result = trial(few + looks([(0.5, 0.5)], frames=150))

    assert result.error_px < 1.1 * trial(few).error_px
    assert not result.fit.set_aside.any()


def test_a_moving_target_in_blocks_lowers_the_error():
    t = np.linspace(0, 2 * np.pi, 450)
    path = looks(0.5 + 0.42 * np.column_stack([np.sin(3 * t), np.sin(4 * t)]))

    result = trial(nine() + [replace(sample, block=n // 30) for n, sample in enumerate(path)])

    assert result.error_px < 0.5 * trial(nine()).error_px
    assert np.isfinite(result.fit.left_out_px).all()
    assert not result.fit.set_aside.any()


def test_the_same_samples_give_the_same_model():
    first, second = trial(nine()).fit.arrays, trial(nine()).fit.arrays

    assert all(np.array_equal(first[name], second[name]) for name in first)


def test_damaged_arrays_do_not_load():
    arrays = trial(nine()).fit.arrays

    for name, array in arrays.items():
        for damaged in (array[None], array * np.nan, np.zeros(0), np.array("text")):
            with pytest.raises(ValueError, match="does not belong"):
                manifold.load(arrays | {name: damaged})
        with pytest.raises(KeyError):
            manifold.load({other: arrays[other] for other in arrays if other != name})


def test_real_eyes_err_far_less_than_with_the_peers_and_as_much_as_expected(shared_data):
    cases = load_cases(shared_data, ["crops9", "desk"])

    trials = [case.trial() for case in cases]

    assert geometric_mean(t.error_px / case.reference_px for t, case in zip(trials, cases, strict=True)) < 0.47
    held = [miss <= e.radius90_px for t in trials for miss, e in zip(t.misses_px, t.estimates, strict=True)]
    assert 0.85 < np.mean(held) < 0.97


def test_on_real_video_a_person_is_tracked_and_a_stranger_is_not(shared_data):
    calibration, test = followed(DeskVideo(shared_data), CHANGES["unchanged"])
    strangers = [sample for case in load_cases(shared_data, ["desk"]) for sample in case.test]

    result = Trial.run(calibration, test, SCREEN)

    assert result.error_px < 12.5
    assert not any(e.unfamiliar or e.head_moved for e in result.estimates)
    assert np.mean([e.unfamiliar for e in Trial.run(calibration, strangers, SCREEN).estimates]) > 0.9
