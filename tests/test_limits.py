import base64
import json
import resource
import socket
from contextlib import ExitStack

import numpy as np
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from drawn import PUSHED, gaze_for, picture
from gazed import limits
from gazed.errors import LimitError
from gazed.eyes import PATCH_SIZE, Eyes
from gazed.sample import Sample
from gazed.store import Store
from gazed.store.samples import NewSample
from service import Service, receive, refusal

SAMPLES = "/v1/profiles/ada/samples"


@pytest.fixture(scope="module")
def _capped():
    service = Service(*PUSHED)
    gaze_for(service, picture(0.5, 0.5))
    if hasattr(resource, "prlimit"):
        room = psutil.Process(service.process.pid).memory_info().data + 700 * limits.MB
        resource.prlimit(service.process.pid, resource.RLIMIT_DATA, (room, room))
    yield service
    service.stop()


@pytest.fixture
def capped(_capped):
    """A service with little memory to spare, which must still work after each refusal."""
    yield _capped
    assert gaze_for(_capped, picture(0.5, 0.5))["reason"] == "uncalibrated"


@pytest.mark.parametrize(("path", "size"), [(SAMPLES, limits.BODY_BYTES), ("/v1/models", limits.MODEL_BYTES)])
def test_a_body_past_the_limit_is_refused_before_it_is_sent(capped, path, size):
    with socket.create_connection(("127.0.0.1", capped.port), timeout=20) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size + 1}\r\n\r\n".encode())

        assert connection.recv(1000).startswith(b"HTTP/1.1 413")


def test_a_body_of_unknown_length_is_refused_at_the_limit(capped):
    chunks = (b" " * limits.MB for _ in range(limits.BODY_BYTES // limits.MB + 1))

    refusal(capped.http.post(SAMPLES, content=chunks), 413)


def test_a_batch_past_the_limit_is_refused(capped):
    assert "1000" in refusal(capped.http.post(SAMPLES, json=[{}] * (limits.BATCH_SAMPLES + 1)), 413)["message"]


@pytest.mark.parametrize("item", ["[]", "{}"])
def test_a_body_of_millions_of_tiny_values_is_refused_without_being_built(capped, item):
    refusal(capped.http.post(SAMPLES, content="[" + f"{item}," * 20_000_000 + "0]"), 413)


def test_deeply_nested_json_is_refused(capped):
    assert capped.http.post(SAMPLES, content="[" * 50_000).status_code in (400, 422)


def test_a_frame_past_the_limit_is_refused(capped):
    image = base64.b64encode(bytes(limits.FRAME_BYTES + 1)).decode()
    refusal(capped.http.post(SAMPLES, json={"x": 0.5, "y": 0.5, "image": image}), 413)
    with capped.socket("/v1/frames") as frames:
        frames.send(bytes(limits.FRAME_BYTES + 1))
        assert receive(frames, "error")["error"]["code"] == "too_large"
        with pytest.raises(ConnectionClosed):
            frames.send(bytes(2 * limits.FRAME_BYTES))
            frames.recv(20)


def test_a_marker_past_the_limit_is_refused(capped):
    text = "😀" * limits.MARKER_CHARACTERS
    refusal(capped.http.post("/v1/markers", json={"text": text + "!"}), 413)
    with capped.socket() as stream:
        stream.send(json.dumps({"type": "marker", "text": text}))
        assert receive(stream, "marker")["text"] == text
        stream.send(json.dumps({"type": "marker", "text": text + "!"}))
        assert receive(stream, "error")["error"]["code"] == "too_large"


def test_a_subscriber_past_the_limit_is_refused(capped):
    with ExitStack() as stack:
        for _ in range(limits.SUBSCRIBERS):
            receive(stack.enter_context(capped.socket()), "hello")

        assert receive(stack.enter_context(capped.socket()), "error")["error"]["code"] == "too_large"
        refusal(capped.http.get("/v1/gaze"), 413)


def test_a_full_profile_takes_no_more_samples(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PROFILE_FRAMES", 10)
    eyes = Eyes(np.zeros((1, *PATCH_SIZE[::-1]), np.uint8), np.zeros((1, 2, 3)), np.zeros((0, 3)), (640, 480))
    store, samples = Store(tmp_path), [NewSample(Sample((eyes,) * 6, 0.5, 0.5), 0.0)]
    store.profiles.ensure("ada", None, 0.0)
    run = store.runs.start("ada", "test", 0.0)
    store.samples.add(run, samples, 0.0)

    with pytest.raises(LimitError, match="Delete its old samples"):
        store.samples.add(run, samples, 0.0)
    assert store.profiles.get("ada").samples == 1
