import math
import time

import pytest

from gazed_client import GazedError, connect, run
from lab.person import QUICK_S, Person, look_at
from service import Service


@pytest.fixture(scope="module")
def demo():
    service = Service("demo")
    yield service
    service.stop()


@pytest.fixture
def tracker(demo):
    """With the demo's own model active, and a clock that is far from the service's."""
    with connect(demo.url, clock=lambda: time.perf_counter() + 5) as tracker:
        tracker.models.activate(tracker.models.list("demo")[-1]["id"])
        yield tracker


def miss(tracker, x=0.3, y=0.7):
    """How far gaze is from a fresh target, in screens."""
    (target,) = tracker.validate(Person(tracker), [(x, y)], delay_s=QUICK_S, duration_s=0.5)["targets"]
    return math.dist((target["gaze_x"], target["gaze_y"]), (x, y))


def plant(monkeypatch, tracker, change):
    """Pass each answer through `change(path, answer)`, for faults that the simulated eye cannot be made to have."""
    call = tracker._api.call
    monkeypatch.setattr(tracker._api, "call", lambda verb, path, *a, **k: change(path, call(verb, path, *a, **k)))


def test_a_calibration_gives_gaze_and_a_return_takes_one_target(tracker, monkeypatch):
    monkeypatch.setattr(run, "_HEAD_S", 0.8)
    person = Person(tracker)

    first = tracker.calibrate("ada", person, 5, head=True, delay_s=QUICK_S)
    second = tracker.calibrate("ada", Person(tracker), 1, earlier=True, delay_s=QUICK_S)

    assert "head" in [target.step for target in person.shown]
    assert (first["fitted_on"]["samples"], second["fitted_on"]["sittings"], second["active"]) == (6, 2, True)
    assert miss(tracker) < 0.1


def test_a_moving_target_gives_a_sample_for_each_frame(tracker, monkeypatch):
    monkeypatch.setattr(run, "_MOVING_S", 7.0)
    monkeypatch.setattr(run, "_FRAME_S", 1 / 30)

    model = tracker.calibrate("bo", Person(tracker), "moving")

    assert model["fitted_on"]["samples"] > 30
    assert miss(tracker) < 0.15


def test_a_target_that_was_looked_away_from_is_shown_again(tracker):
    wrong = (0.93, 0.93)
    person = Person(tracker, lambda t: (0.1, 0.2) if (t[:2], t.step) == (wrong, "calibrate") else t[:2])

    model = tracker.calibrate("cy", person, delay_s=QUICK_S)

    assert wrong in [target[:2] for target in person.shown if target.step == "again"]
    assert (model["fitted_on"]["targets"], model["set_aside"]) == (9, [])


def test_an_unseen_target_is_shown_again_and_too_many_end_the_calibration(tracker, monkeypatch):
    def no_eyes(path, answer):
        if path.endswith("/samples"):
            raise GazedError("no_eyes", "No eyes.")
        return answer

    plant(monkeypatch, tracker, no_eyes)
    person = Person(tracker)

    with pytest.raises(GazedError, match="No eyes"):
        tracker.calibrate("di", person, 5, delay_s=0)

    assert [target.step for target in person.shown] == ["calibrate", "again"] * 2
    assert person.shown[0][:2] == person.shown[1][:2] != person.shown[2][:2]
    assert tracker.models.active() is None
    assert tracker.profiles.get("di")["samples"] == 0


def test_an_interruption_after_the_first_fit_brings_the_old_model_back(tracker, monkeypatch, tmp_path):
    def doubt(path, answer):
        return answer | {"set_aside": [{"x": 0.5, "y": 0.5}]} if path.endswith("eve/models") else answer

    def interrupt(target):
        if target.step == "again":
            raise KeyboardInterrupt
        return target[:2]

    file = tracker.models.download(tracker.models.active()["id"], tmp_path / "model")
    old = tracker.models.upload(file, "eve", activate=True)
    plant(monkeypatch, tracker, doubt)

    with pytest.raises(KeyboardInterrupt):
        tracker.calibrate("eve", Person(tracker, interrupt), 5, delay_s=QUICK_S)

    assert [(model["id"], model["active"]) for model in tracker.models.list("eve")] == [(old["id"], True)]


@pytest.mark.parametrize("options", [{"targets": 7}, {"targets": 3}, {"targets": [(960, 540)] * 9}, {"method": "x"}])
def test_a_bad_request_is_refused_before_anyones_model_is_deactivated(tracker, options):
    with pytest.raises(GazedError) as raised:
        tracker.calibrate("ed", Person(tracker), **options)

    assert raised.value.code == "bad_input"
    assert tracker.models.active()["profile"] == "demo"


def test_drift_correction_makes_a_model_that_hits_the_target(tracker):
    old = tracker.models.active()

    model = tracker.correct_drift(Person(tracker, lambda target: (target.x + 0.1, target.y)), delay_s=QUICK_S)

    assert model["parent"] == old["id"]
    assert model["offset"] == pytest.approx([-0.1, 0], abs=0.03)


def test_clicks_change_the_model_only_on_refit(tracker):
    with pytest.raises(GazedError, match="no new clicks"):
        tracker.clicks.refit()
    old = tracker.models.active()

    for x, y in [(0.2, 0.4), (0.6, 0.8)]:
        look_at(tracker, x, y)
        time.sleep(0.6)
        tracker.clicks.add(x, y)

    assert tracker.models.active()["id"] == old["id"]
    assert tracker.clicks.refit()["fitted_on"]["targets"] > old["fitted_on"]["targets"]
