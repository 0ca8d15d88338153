from types import SimpleNamespace

import pytest

from gazed.files.recording.info import RecordingInfo
from gazed.outputs import take as take_module
from gazed.outputs.take import Take
from gazed.screen import Screen
from gazed.sources import clock
from gazed.station.messages import MarkerMessage, ModelMessage
from recorded import DESK


def new_take(screen=DESK):
    facts = {"profile": "ada", "task": "t", "simulated": False, "rig": "webcam"}
    return Take(RecordingInfo(id=1, started_t=clock.now(), screen=screen, **facts), None)


def model(number, screen=DESK, profile="ada"):
    return ModelMessage(SimpleNamespace(id=number, profile=profile), screen)


@pytest.mark.parametrize(
    ("message", "reason"),
    [(model(2, profile="bob"), "new_person"), (model(2, Screen(1280, 1024)), "screen_changed")],
)
def test_another_persons_model_or_another_screen_ends_it(message, reason):
    take = new_take()

    take.add(message)

    assert (take.info.ended.reason, take.info.models, take.info.screen) == (reason, [], DESK)


@pytest.mark.parametrize("first", [None, Screen(1920, 1080)])
def test_a_screen_that_becomes_known_is_adopted(first):
    take = new_take(first)

    for number in (4, 5, 4):
        take.add(model(number))

    assert (take.info.running, take.info.screen, take.info.models) == (True, DESK, [4, 5])


def test_a_change_of_distance_is_noted():
    take = new_take()

    take.add(model(1, Screen(1920, 1080, 530, 300, 900)))

    assert take.info.screen == DESK
    assert "900 mm" in take.summary().problems[0]


def test_what_no_longer_fits_in_memory_is_counted_as_lost(monkeypatch):
    monkeypatch.setattr(take_module, "_MOST_UNSAVED", 3)
    take = new_take()

    for _ in range(5):
        take.add(MarkerMessage("half of a pair: \ud83d", clock.now(), clock.now()))

    assert [row.text for row in take.unsaved] == ["half of a pair: ?"] * take.info.markers
    assert "2 samples, events and markers" in take.summary().problems[0]
