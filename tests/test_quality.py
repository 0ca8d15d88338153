import ETDQualitizer as reference
import numpy as np
import pytest

from gazed.screen import Screen
from gazed.signals.quality import Quality, measure_quality

SCREEN = Screen(1920, 1080, width_mm=520, height_mm=310, distance_mm=550)


@pytest.mark.parametrize("target_px", [(960, 540), (60, 1000), (1900, 20)])
def test_degrees_and_data_loss_match_etdqualitizer(target_px):
    gaze_px = np.random.default_rng(0).normal(np.add(target_px, (70, -40)), 50, (60, 2))
    gaze_px[[0, 17, 18, 40]] = np.nan
    screen = reference.ScreenConfiguration(520, 310, 1920, 1080, 550)
    gaze_deg = screen.pix_to_deg(*(gaze_px - (960, 540)).T)
    target_deg = screen.pix_to_deg(*np.subtract(target_px, (960, 540)))

    quality = measure_quality(gaze_px, np.array(target_px), SCREEN)

    assert quality.accuracy_deg == pytest.approx(reference.accuracy(*gaze_deg, *target_deg)[0])
    assert quality.rms_s2s_deg == pytest.approx(reference.rms_s2s(*gaze_deg)[0])
    assert quality.std_deg == pytest.approx(reference.std(*gaze_deg)[0])
    assert quality.data_loss_percent == pytest.approx(reference.data_loss_from_invalid(*gaze_deg))


def test_without_the_screens_size_there_are_pixels_and_no_degrees():
    gaze_px = np.array([[1, 0], [2, 0], [9, np.nan], [1, 1], [3, 1]])

    quality = measure_quality(gaze_px, np.zeros(2), Screen(1920, 1080))

    assert (quality.mean_px, quality.data_loss_percent) == ((1.75, 0.5), 20)
    assert (quality.accuracy_px, quality.rms_s2s_px, quality.std_px) == pytest.approx((1.82, 1.5811, 0.9682), abs=1e-4)
    assert quality.accuracy_deg is quality.rms_s2s_deg is quality.std_deg is None


@pytest.mark.parametrize("count", [0, 5])
def test_with_no_valid_sample_all_is_lost(count):
    assert measure_quality(np.full((count, 2), np.nan), np.zeros(2), SCREEN) == Quality(data_loss_percent=100)


def test_steps_need_two_valid_neighbours():
    quality = measure_quality(np.array([[3, 4], [np.nan, np.nan], [3, 4]]), np.zeros(2), SCREEN)

    assert (quality.accuracy_px, quality.rms_s2s_px, quality.rms_s2s_deg) == (5, None, None)
