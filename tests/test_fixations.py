from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.lund import RATES_HZ, find_events, fixation_kappa, read_lund
from gazed.signals.fixations import FixationDetector

PLACES_PX = np.array([[200, 200], [900, 300], [600, 700], [1400, 650], [1100, 150]])


def looks(rate_hz, noise_px=0.0):
    """Half a second at each place, with 30 ms on the way to it."""
    times = np.arange(0, 2.5, 1 / rate_hz)
    knots = np.ravel([(index / 2 + 0.03, index / 2 + 0.5) for index in range(len(PLACES_PX))])
    path = np.column_stack([np.interp(times, knots, np.repeat(axis, 2)) for axis in PLACES_PX.T])
    return times, path + np.random.default_rng(0).normal(0, noise_px, path.shape)


def centres(times, points):
    return np.array([(event.x_px, event.y_px) for event in find_events(times, points) if event.type == "fixation"])


@pytest.mark.parametrize("rate_hz", [10, 30, 60, 500, 2000])
@pytest.mark.parametrize("noise_px", [0, 1, 20])
def test_each_look_is_one_fixation_at_any_rate_and_noise(rate_hz, noise_px):
    assert centres(*looks(rate_hz, noise_px)) == pytest.approx(PLACES_PX, abs=1.5 * noise_px + 3)


def test_saccades_fill_the_time_between_fixations_and_give_their_length():
    times, points = looks(500, 1)
    events = find_events(times, points)

    assert [event.type for event in events] == ["fixation", "saccade"] * 4 + ["fixation"]
    assert [later.start_t - earlier.end_t for earlier, later in pairwise(events)] == pytest.approx([0.002] * 8)
    assert events[0].start_t < 0.05 and events[-1].end_t == times[-1]
    lengths_px = np.linalg.norm(np.diff(PLACES_PX, axis=0), axis=1)
    assert [saccade.amplitude_px for saccade in events[1::2]] == pytest.approx(lengths_px, abs=3)


@pytest.mark.parametrize("grid_px", [1, 8])
def test_coordinates_rounded_to_a_grid_do_not_split_fixations(grid_px):
    times, points = looks(60, 0.4 * grid_px)

    assert centres(times, (points / grid_px).round() * grid_px) == pytest.approx(PLACES_PX, abs=grid_px + 3)


def test_doubled_frames_do_not_hide_the_noise():
    times, points = looks(30, 10)

    assert centres(times, np.repeat(points[::2], 2, axis=0)[: len(times)]) == pytest.approx(PLACES_PX, abs=15)


def test_uneven_times_change_nothing():
    times, points = looks(120, 3)
    kept = np.random.default_rng(1).random(len(times)) < 0.6

    assert centres(times[kept], points[kept]) == pytest.approx(PLACES_PX, abs=5)


@pytest.mark.parametrize("fault", [np.nan, 5000])
def test_one_lost_or_wild_sample_does_not_split_a_fixation(fault):
    times, points = looks(30, 3)
    points[22] = fault

    assert centres(times, points) == pytest.approx(PLACES_PX, abs=5)


@pytest.mark.parametrize("marked", [True, False])
def test_no_event_spans_a_long_loss_whether_its_samples_are_marked_or_missing(marked):
    times = np.arange(90) / 30
    points = np.where((abs(times - 1.5) < 0.2)[:, None], np.nan, [300.0, 300.0])
    kept = np.full(90, marked) | ~np.isnan(points[:, 0])

    first, second = find_events(times[kept], points[kept])

    assert first.end_t <= 1.3 < 1.7 <= second.start_t


def test_a_slow_pursuit_is_not_one_long_fixation_and_has_no_saccades():
    times = np.arange(150) / 30
    events = find_events(times, np.column_stack([100 * times, 0 * times]))

    assert {event.type for event in events} == {"fixation"}
    assert max(event.end_t - event.start_t for event in events) < 1


def test_a_fixation_is_announced_at_once_and_can_be_read_while_it_lasts():
    detector = FixationDetector()

    [started] = [event for frame in range(3) for event in detector.update(frame / 30, 100, 50)]
    detector.update(0.1, 101.5, 50)

    assert (started.type, started.start_t, started.end_t) == ("fixation", 0, None)
    assert detector.current.x_px == pytest.approx(100.5)
    assert detector.update(0.5, None, None)[0].end_t == 0.1
    assert detector.current is None


def test_a_fixation_ends_before_the_true_start_of_a_blink():
    detector = FixationDetector()
    for frame in range(10):
        detector.update(frame / 30, 100, 50)

    assert detector.finish(blink_t=8 / 30)[0].end_t == 7 / 30


def test_a_clock_that_is_set_back_ends_the_fixation_and_loses_no_data():
    times = np.r_[np.arange(10), np.arange(10)] / 30

    assert [(event.start_t, event.end_t) for event in find_events(times, np.ones((20, 2)))] == [(0, 0.3)] * 2


STRETCHES = st.tuples(
    st.integers(1, 25),
    st.lists(st.sampled_from([0, 0.001, 0.002, 0.009, 0.017, 0.033, 0.3]), min_size=1, max_size=3),
    st.sampled_from([0, 3, 50, 500, -1e9, np.nan, np.inf]),
    st.sampled_from([0, 0, 1, 30]),
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(STRETCHES, min_size=1, max_size=12))
def test_any_signal_gives_ordered_events_on_valid_samples_each_fixation_announced_once(stretches):
    times = np.cumsum(np.concatenate([np.resize(intervals_s, count) for count, intervals_s, _, _ in stretches]))
    random = np.random.default_rng(0)
    points = np.vstack([place + random.normal(0, noise, (count, 2)) for count, _, place, noise in stretches])
    detector = FixationDetector()

    events = [event for t, point in zip(times, points, strict=True) for event in detector.update(t, *point)]
    events += detector.finish()

    ended = [event for event in events if event.end_t is not None]
    valid_times = set(times[np.isfinite(points[:, 0])])
    assert all(event.start_t <= event.end_t and {event.start_t, event.end_t} <= valid_times for event in ended)
    assert all(earlier.end_t < later.start_t for earlier, later in pairwise(ended))
    assert all(np.isfinite([event.x_px, event.y_px]).all() for event in events)
    fixations = [event for event in events if event.type == "fixation"]
    assert [(event.start_t, event.end_t) for event in fixations[::2]] == [(e.start_t, None) for e in fixations[1::2]]
    assert detector.finish() == []


@pytest.mark.parametrize(("rate_hz", "least"), list(zip(RATES_HZ, [0.80, 0.78, 0.74], strict=True)))
def test_fixations_agree_with_a_human_coder(shared_data, rate_hz, least):
    assert fixation_kappa(read_lund(shared_data, rate_hz)) >= least
