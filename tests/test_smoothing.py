import numpy as np
import pytest

from gazed.signals.smoothing import Smoother


def smooth(times, points):
    smoother = Smoother()
    return np.array([smoother.update(t, *point) for t, point in zip(times, points, strict=True)])


@pytest.mark.parametrize("rate_hz", [15, 30, 500])
@pytest.mark.parametrize("noise", [0.002, 30])
def test_scatter_at_rest_is_halved_in_any_unit_at_any_rate(rate_hz, noise):
    points = np.random.default_rng(0).normal(0, noise, (1000, 2))

    assert smooth(np.arange(1000) / rate_hz, points).std() < noise / 2


@pytest.mark.parametrize("rate_hz", [30, 500])
@pytest.mark.parametrize("jump", [6, 10, 100])
def test_a_jump_is_reached_by_its_third_frame(rate_hz, jump):
    truth = np.column_stack([jump * (np.arange(3000) // 30 % 2), np.zeros(3000)])
    points = truth + np.random.default_rng(0).normal(0, 1, truth.shape)

    misses = (smooth(np.arange(3000) / rate_hz, points) - truth)[32::30, 0]

    assert np.sqrt(np.mean(misses**2)) < 1


def test_a_noise_free_signal_passes_unchanged():
    points = np.repeat([[0.1, 0.2], [0.7, 0.3], [0.71, 0.3]], 20, axis=0)

    assert smooth(np.arange(60) / 30, points) == pytest.approx(points)


def test_nothing_carries_over_a_gap():
    points = np.random.default_rng(0).normal(0, 1, (31, 2))

    assert smooth([*np.arange(30) / 30, 5], points)[-1] == pytest.approx(points[-1])
