import cv2
import numpy as np
import pytest

from gazed.rigs.marking import Ellipse
from gazed.rigs.patch import cut_patch, placement
from gazed.rigs.units import TABLE_1, Learning, Units, eye_centre
from gazed.simulator.eye import SimulatedEye

OUTLINE = Ellipse(71.5, 47.5, 30, 21)


@pytest.fixture(scope="module")
def picture():
    return SimulatedEye().draw(0.5, 0.5)


def patch_of(picture, shift=(0, 0), size=1.0):
    """With the eye moved by `shift` patch pixels from the middle, and `size` times as large."""
    scale = 3.7 / size
    return cut_patch(picture, placement(np.array([319.5, 239.5]) - scale * np.array(shift), scale))


def test_the_kernel_is_equation_4_with_table_1s_values_and_decays_each_epoch():
    first, third = TABLE_1.kernel(0)[:, 0], TABLE_1.kernel(2)[:, 0]

    assert first[[0, 3, 97, 5, 6]] == pytest.approx(np.exp([0, -0.09, -0.09, -0.25, -np.inf]) / 2**0.5)
    assert third[3] == pytest.approx(0.75**2 / 2**0.5 * np.exp(-9 / (10 * 0.75**2) ** 2))


@pytest.mark.parametrize("epoch", [0, 4])
def test_an_epoch_equals_clockwise_moves_that_each_take_effect_at_once(epoch):
    ring, best = np.random.default_rng(0).random((2, 100, 2))
    rate, width, expected = 0.75**epoch / 2**0.5, 10 * 0.75**epoch, ring.copy()
    for i in range(100):
        for apart in range(-5, 6):
            k = (i + apart) % 100
            expected[k] += rate * np.exp(-(apart**2) / width**2) * (best[i] - expected[k])

    assert TABLE_1.pull(ring, best, epoch) == pytest.approx(expected)


def test_a_units_correlations_are_equation_2():
    model, trial = np.random.default_rng(0).integers(0, 256, (2, 96, 144), dtype=np.uint8)
    small_model, small_trial = (cv2.pyrDown(patch.astype(np.float32)) for patch in (model, trial))
    rightmost_unit = small_model[24 - 6 : 24 + 7, 51 - 3 : 51 + 4]

    maps = Units(model, Ellipse(72, 48, 30, 20)).correlate(trial)

    expected = cv2.matchTemplate(small_trial, rightmost_unit, cv2.TM_CCOEFF_NORMED)
    assert maps[0, 6:-6, 3:-3] == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("shift, size", [((0, 0), 1), ((15, -11), 1), ((-13.3, 14.5), 0.8), ((7.6, 9), 1.25)])
def test_the_ring_settles_round_a_shifted_and_scaled_eye(picture, shift, size):
    units = Units(patch_of(picture), OUTLINE)

    ring = units.learn(patch_of(picture, shift, size))

    assert eye_centre(ring) - OUTLINE.centre == pytest.approx(shift, abs=0.8)
    assert units.scale(ring) == pytest.approx(size, rel=0.06)


def test_learning_improves_on_the_starting_ring(picture):
    trial, true_centre = patch_of(picture, (3.4, -2.6)), OUTLINE.centre + np.array([3.4, -2.6])

    start, learned = (Units(patch_of(picture), OUTLINE, Learning(epochs=n)).learn(trial) for n in (0, 10))

    assert np.linalg.norm(eye_centre(learned) - true_centre) < 0.5 * np.linalg.norm(eye_centre(start) - true_centre)


def test_the_ring_ignores_brightness_and_contrast(picture):
    units, trial = Units(patch_of(picture), OUTLINE), patch_of(picture, (5, 3))

    assert eye_centre(units.learn(trial // 3 + 40)) == pytest.approx(eye_centre(units.learn(trial)), abs=0.3)
