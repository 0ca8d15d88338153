import json
import time
from contextlib import ExitStack

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from drawn import Pusher, calibrate, eye, gaze_for, jpeg, picture, stamp
from gazed import limits
from service import receive, refusal, wait_for

BLANK = jpeg(np.full((480, 640), 200, np.uint8))


def test_hello_states_the_clock_the_coordinates_the_screen_and_whose_model_it_is(pushed):
    model = calibrate(pushed)
    with pushed.socket() as stream:
        hello = json.loads(stream.recv())

    assert hello["type"] == "hello"
    assert "monotonic" in hello["clock"]
    assert "top left" in hello["coordinates"]
    assert hello["screen"]["width_px"] == 1920
    assert hello["model"]["profile"] == "ada"
    assert hello["model"]["age_s"] >= 0
    assert hello["model"]["error"]["mean_px"] == model["error"]["mean_px"]


def test_each_frame_gives_every_client_one_message_with_a_rising_number_and_time(pushed):
    calibrate(pushed)
    with pushed.socket() as first, pushed.socket() as second, pushed.socket("/v1/frames") as frames:
        receive(first, "hello"), receive(second, "hello")
        seen = []
        for frame in [picture(0.5, 0.5)] * 3 + [BLANK] * 2 + [picture(0.5, 0.5)] * 3:
            frames.send(frame)
            seen.append(receive(first))
        assert receive(second, count=len(seen)) == seen

    assert set(np.diff([gaze["seq"] for gaze in seen])) == {1}
    assert min(np.diff([gaze["t"] for gaze in seen])) > 0
    assert [gaze["valid"] for gaze in seen] == [True] * 3 + [False] * 2 + [True] * 3
    assert (seen[4]["reason"], seen[4]["x"], seen[4]["y_px"], seen[4]["on_screen"]) == ("no_face", None, None, None)


def test_gaze_beyond_the_screen_is_valid_and_told_apart_from_lost_gaze(pushed):
    calibrate(pushed)
    gaze = gaze_for(pushed, picture(1.15, 0.5))

    assert (gaze["valid"], gaze["on_screen"]) == (True, False)
    assert gaze["x"] > 1


def test_with_no_frames_only_status_goes_out(pushed):
    with pushed.socket() as stream:
        _hello, *rest = (json.loads(stream.recv(10)) for _ in range(3))

    assert [message["type"] for message in rest] == ["status", "status"]
    assert rest[0]["source"]["state"] == "waiting"


def test_a_frame_keeps_its_capture_time_however_late_it_is_processed(pushed):
    time.sleep(0.6)
    with pushed.socket() as stream, pushed.socket("/v1/frames") as frames:
        stream.send('{"type": "time", "id": 7}')
        answer = receive(stream, "time")
        frames.send(stamp(answer["t"] - 0.5))
        frames.send(picture(0.5, 0.5))

        assert answer["id"] == 7
        assert receive(stream)["t"] == pytest.approx(answer["t"] - 0.5, abs=1e-6)


@pytest.mark.parametrize(
    ("messages", "says"),
    [
        ([b"no picture"], "JPEG"),
        ([picture(0.5, 0.5)[:2000]], "whole"),
        ([stamp(12.5), BLANK], "clock"),
        (["{"], "JSON"),
    ],
    ids=["junk", "cut", "time", "text"],
)
def test_a_bad_frame_or_time_gets_an_error_and_the_next_frame_is_taken(pushed, messages, says):
    with pushed.socket() as stream, pushed.socket("/v1/frames") as frames:
        receive(stream, "hello")
        for message in messages:
            frames.send(message)
        assert says in receive(frames, "error")["error"]["message"]
        frames.send(picture(0.5, 0.5))

        assert receive(stream)["reason"] == "uncalibrated"


def test_a_new_sender_replaces_the_old(pushed):
    with pushed.socket("/v1/frames") as old:
        assert gaze_for(pushed, picture(0.5, 0.5))["reason"] == "uncalibrated"
        assert receive(old, "error")["error"]["code"] == "conflict"
        with pytest.raises(ConnectionClosed, match="4000"):
            old.recv(10)


def test_when_behind_old_frames_are_dropped_and_counted(pushed):
    large, before = jpeg(cv2.resize(eye().draw(0.5, 0.5), (2560, 1920))), pushed.call("GET", "/v1/status")

    def since(count):
        return pushed.call("GET", "/v1/status")[count] - before[count]

    with pushed.socket("/v1/frames") as frames:
        for _ in range(60):
            frames.send(large)
        wait_for(lambda: since("frames") + since("dropped") == 60)

    assert since("dropped") > 0


def test_a_stalled_subscriber_loses_its_own_oldest_messages_and_nobody_elses(pushed):
    count, text = 1500, "x" * limits.MARKER_CHARACTERS
    with (
        pushed.socket("/v1/gaze?topics=markers", max_queue=1) as stalled,
        pushed.socket("/v1/gaze?topics=markers") as healthy,
    ):
        receive(stalled, "hello")
        for number in range(count * 3):
            healthy.send(json.dumps({"type": "marker", "text": f"{number} {text}"[: len(text)]}))
            assert receive(healthy, "marker")["text"].startswith(f"{number} ")
        numbers = [-1]
        while numbers[-1] < count * 3 - 1:
            numbers.append(int(receive(stalled, "marker")["text"].split()[0]))

    assert len(numbers) < count * 2
    assert numbers == sorted(numbers)


def test_the_query_chooses_topics_a_top_rate_and_smoothing(pushed):
    calibrate(pushed)
    clip = [jpeg(eye().draw(*np.random.default_rng(n).normal(0.5, 0.01, 2))) for n in range(30)]
    with ExitStack() as stack:
        raw, slow, smooth, other = (
            stack.enter_context(pushed.socket(f"/v1/gaze?{query}"))
            for query in ("", "rate=5", "smooth", "topics=eyes,events")
        )
        with Pusher(pushed, clip):
            scatter = [np.std([gaze["x"] for gaze in receive(each, count=60)[30:]]) for each in (raw, smooth)]
            times = [gaze["t"] for gaze in receive(slow, count=8)]
            eyes, event = receive(other, "eyes"), receive(other, "event")

    assert scatter[1] < scatter[0] / 1.5
    assert times[-1] - times[0] >= 7 / 5 - 0.05
    assert eyes["left"]["pupil"] == pytest.approx(eye().pupil_px(0.5, 0.5), abs=8)
    assert eyes["right"] is None
    assert event["event"] == "fixation"


def test_a_plain_get_streams_the_same_as_server_sent_events(pushed):
    with (
        Pusher(pushed, [picture(0.5, 0.5)]),
        pushed.http.stream("GET", "/v1/gaze?smooth&topics=gaze,events") as response,
    ):
        lines = filter(None, response.iter_lines())
        kinds = [json.loads(next(lines).removeprefix("data: "))["type"] for _ in range(4)]

    assert response.headers["content-type"].startswith("text/event-stream")
    assert (kinds[0], kinds[-1]) == ("hello", "gaze")
    wait_for(lambda: pushed.call("GET", "/v1/status")["subscribers"] == 0)


def test_a_bad_query_is_explained(pushed):
    assert "topics" in refusal(pushed.http.get("/v1/gaze?topics=gase"), 422)["message"]
    with pushed.socket("/v1/gaze?rate=fast") as stream:
        assert "rate" in receive(stream, "error")["error"]["message"]


def test_a_marker_carries_its_arrival_and_the_time_that_was_meant(pushed):
    t = pushed.call("GET", "/v1/time")["t"] - 2
    with pushed.socket("/v1/gaze?topics=markers") as stream:
        receive(stream, "hello")
        answer = pushed.call("POST", "/v1/markers", {"text": '=1+1 "<b>\n', "t": t})

        assert receive(stream, "marker") == {"type": "marker", **answer}
    assert (answer["text"], answer["t"]) == ('=1+1 "<b>\n', t)
    assert answer["arrival_t"] >= t + 2
    refusal(pushed.http.post("/v1/markers", json={"text": "in milliseconds", "t": t * 1000}), 422)


_JSON = st.recursive(st.none() | st.floats() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3))
_MESSAGES = st.fixed_dictionaries(
    {"type": st.sampled_from(["time", "marker"]) | _JSON}, optional={"id": _JSON, "t": _JSON, "text": _JSON}
)


def test_any_socket_message_gets_one_answer(pushed):
    with pushed.socket() as stream:

        @settings(
            derandomize=True, deadline=None, database=None, max_examples=200, suppress_health_check=list(HealthCheck)
        )
        @given(st.binary() | st.text() | _MESSAGES.map(json.dumps))
        def check(message):
            stream.send(message)
            while (kind := json.loads(stream.recv(10))["type"]) in ("hello", "status"):
                pass
            assert kind in ("error", "time", "marker")

        check()


def test_status_and_preview_show_where_the_eyes_are(pushed):
    refusal(pushed.http.get("/v1/preview"), 409)
    with Pusher(pushed, [picture(0.5, 0.5)]) as pusher:
        status = wait_for(lambda: (status := pushed.call("GET", "/v1/status"))["fps"] and status)
        preview = cv2.imdecode(np.frombuffer(pushed.http.get("/v1/preview").content, np.uint8), cv2.IMREAD_COLOR)
        pusher.clip = [jpeg(np.full((480, 640), 10, np.uint8))]
        dark = wait_for(lambda: not (eyes := pushed.call("GET", "/v1/status")["eyes"])["seen"] and eyes)

    (box,), (x, y) = status["eyes"]["boxes"], eye().pupil_px(0.5, 0.5)
    assert box["x"] < x / 640 < box["x"] + box["width"]
    assert box["y"] < y / 480 < box["y"] + box["height"]
    assert np.ptp(preview, axis=2).max() > 50, "the grey picture has coloured marks"
    assert [advice["code"] for advice in dark["advice"]] == ["too_dark", "no_face"]
