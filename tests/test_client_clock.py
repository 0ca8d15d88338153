import time

import pytest

from gazed_client.clock import Clock


def answered(*exchanges):
    clock = Clock(time.perf_counter)
    for exchange in exchanges:
        clock.note_answer(*exchange)
    return clock


def test_the_offset_comes_from_the_quickest_answer():
    clock = answered((0.0, 100.09, 0.1), (1.0, 101.001, 1.002), (2.0, 102.001, 2.2))

    assert clock.offset_s == pytest.approx(100, abs=1e-6)


def test_slow_answers_still_follow_a_clock_that_drifts():
    clock = answered((0.0, 100.001, 0.002), (1000.0, 1099.95, 1000.02))

    assert clock.offset_s == pytest.approx(99.95, abs=1e-6)


def test_a_reset_of_the_callers_clock_takes_effect_at_once():
    start = [0.0]
    clock = Clock(lambda: time.perf_counter() - start[0])
    before = clock.offset_s

    start[0] = 30.0

    assert clock.offset_s - before == pytest.approx(30, abs=0.001)


def test_every_time_in_a_message_is_converted_and_nothing_else():
    clock = answered((0.0, 100.0, 0.0))
    own = {"t": 1.0, "path": [{"from_t": 2.0, "x": 0.5}], "end_t": None, "duration_s": 3.0, "text": "t"}

    sent = clock.to_service(own)

    assert sent == own | {"t": 101.0, "path": [{"from_t": 102.0, "x": 0.5}]}
    assert clock.to_own(sent) == own
