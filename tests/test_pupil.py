import numpy as np
import pytest

from gazed.estimators import pupil
from gazed.frame import Frame
from gazed.rigs.infrared import InfraredRig
from gazed.sample import Examples, Sample
from gazed.simulator.eye import DEMO_SCREEN, SimulatedEye

FIVE = [(0.1, 0.1), (0.9, 0.1), (0.5, 0.5), (0.1, 0.9), (0.9, 0.9)]


def examples_at(targets, frames=1):
    eye, rig = SimulatedEye(), InfraredRig()
    samples = [Sample(tuple(rig.find(Frame(eye.draw(x, y))) for _ in range(frames)), x, y) for x, y in targets]
    return Examples.of(samples, DEMO_SCREEN.size_px)


def test_five_targets_give_gaze_within_two_degrees_on_the_simulated_eye():
    estimator = pupil.load(pupil.fit(examples_at(FIVE)).arrays)
    tests = examples_at(np.random.default_rng(0).uniform(0.1, 0.9, (20, 2)))

    estimates_px = [(estimate.x_px, estimate.y_px) for estimate in map(estimator.estimate, tests.eyes)]

    assert DEMO_SCREEN.mean_error_deg(estimates_px - tests.targets_px) < 2


def test_a_left_out_estimate_owes_nothing_to_any_frame_of_its_target():
    examples = examples_at(FIVE, frames=2)
    before = pupil.fit(examples).left_out_px
    examples.targets_px[:2] += 100

    after = pupil.fit(examples).left_out_px

    assert after[:2] == pytest.approx(before[:2])
    assert np.abs(after[2:] - before[2:]).max() > 20
