from dataclasses import replace

import numpy as np
import pytest

from gazed.frame import Frame
from gazed.rigs.infrared import InfraredRig
from gazed.signals.steadiness import is_steady
from gazed.simulator.eye import SimulatedEye


def film(looks):
    """The eyes in pictures drawn from each look's x, y, openness and head shift."""
    eye, rig = SimulatedEye(), InfraredRig()
    return [rig.follow(Frame(eye.draw(*look), number / 30)) for number, look in enumerate(looks)]


def test_a_resting_eye_is_steady_while_the_head_moves():
    assert is_steady(film([(0.3, 0.6, 1, (frame, frame / 2)) for frame in range(10)]))


def test_a_resting_eye_is_steady_in_dim_flickering_noisy_video():
    random = np.random.default_rng(0)
    frames = film([(0.3, 0.6)] * 10)
    dim = [eyes.patches * random.uniform(0.15, 0.3) + random.normal(0, 3, eyes.patches.shape) for eyes in frames]

    assert is_steady([replace(frames[0], patches=patches.clip(0).astype(np.uint8)) for patches in dim])


@pytest.mark.parametrize("count", [1, 2, 10])
def test_one_picture_repeated_is_steady(count):
    assert is_steady(film([(0.5, 0.5)]) * count)


def test_an_eye_that_follows_a_slow_target_is_steady():
    assert is_steady(film([(0.3 + 0.002 * frame, 0.5) for frame in range(10)]))


@pytest.mark.parametrize("before", [1, 5, 9])
@pytest.mark.parametrize("later", [(0.6, 0.5), (0.5, 0.65), (0.05, 0.95), (0.5, 0.5, 0.7)])
def test_a_saccade_or_a_falling_lid_anywhere_in_the_window_is_seen(before, later):
    assert not is_steady(film([(0.5, 0.5)] * before + [later] * (10 - before)))
