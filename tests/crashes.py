"""Kills a busy service at random moments, and checks after each restart that nothing acknowledged was lost."""

import random
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
from websockets.exceptions import ConnectionClosed

from drawn import PUSHED, picture, pictured
from service import Service, receive, wait_for


@dataclass
class Ledger:
    samples: set = field(default_factory=set)
    models: list = field(default_factory=list)
    recordings: dict = field(default_factory=dict)
    """The time of the last gaze that a subscriber got during each."""
    most_lost_s: float = 0.0

    @property
    def acknowledged(self):
        return len(self.samples) + len(self.models) + len(self.recordings)


def crash_repeatedly(folder, kills, seed=0):
    chance, ledger = random.Random(seed), Ledger()
    for round in range(kills + 1):
        service = Service(*PUSHED, "--data-dir", folder)
        try:
            _check(service, ledger)
            if round < kills:
                _work_until_killed(service, ledger, chance.uniform(0, 1.5))
        finally:
            service.kill()
    return ledger


def _work_until_killed(service, ledger, after_s):
    recording = service.call("POST", "/v1/recordings", {"profile": "ada", "task": "crash"})["id"]

    def calibrate():
        with suppress(httpx.TransportError):
            while True:
                ledger.samples.update(s["id"] for s in service.call("POST", "/v1/profiles/ada/samples", pictured()))
                ledger.models.append(service.call("POST", "/v1/profiles/ada/models")["id"])

    def stream():
        with suppress(ConnectionClosed, OSError), service.socket() as gaze, service.socket("/v1/frames") as frames:
            receive(gaze, "hello")
            while True:
                frames.send(picture(0.5, 0.5))
                ledger.recordings[recording] = receive(gaze)["t"]
                time.sleep(1 / 60)

    threads = [threading.Thread(target=job) for job in (calibrate, stream)]
    for thread in threads:
        thread.start()
    wait_for(lambda: recording in ledger.recordings)
    time.sleep(after_s)
    service.kill()
    for thread in threads:
        thread.join()


def _check(service, ledger):
    service.call("PUT", "/v1/profiles/ada")
    samples = service.call("GET", "/v1/profiles/ada/samples")
    assert ledger.samples <= {sample["id"] for sample in samples}
    assert len(samples) % 9 == 0, "a list is stored whole or not at all"
    assert set(ledger.models) <= {model["id"] for model in service.call("GET", "/v1/models")}
    if ledger.models:
        assert service.call("GET", "/v1/active-model")["id"] >= ledger.models[-1]
    recordings = {recording["id"]: recording for recording in service.call("GET", "/v1/recordings")}
    for number, last_t in ledger.recordings.items():
        ledger.most_lost_s = max(
            ledger.most_lost_s, last_t - recordings[number]["started_t"] - recordings[number]["duration_s"]
        )
    assert ledger.most_lost_s <= 1
