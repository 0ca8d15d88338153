"""Times the Python client as an experiment calls it, against `gazed demo` on this machine.

Run: python -m benchmarks.client
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np
from websockets.sync.client import connect as connect_socket

from gazed_client import Tracker, connect

FRAMES = 300


def main() -> None:
    command = [sys.executable, "-m", "gazed", "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as service:
        try:
            assert service.stdout
            measure(re.findall(r"http://[\d.:]+", service.stdout.readline())[0])
        finally:
            service.terminate()


def measure(url: str) -> None:
    """The service's clock starts from `time.time`, so that clock's true offset is nought."""
    print(f"{'milliseconds':52}{'median':>8}{'99 %':>8}")
    report("connect() and close()", timed(lambda: connect(url).close(), 20))
    with connect_socket(url.replace("http", "ws") + "/v1/gaze", proxy=None) as socket:
        times = (message["t"] for message in map(json.loads, socket) if message["type"] == "gaze")
        report("capture to a bare WebSocket loop", (time.time() - t for t in islice(times, FRAMES)))
    with connect(url, clock=time.time) as tracker:
        report("capture to `for gaze in tracker.gaze()`", (time.time() - g.t for g in islice(tracker.gaze(), FRAMES)))
        report("capture to `latest`, in a loop that never sleeps", islice(polled(tracker), FRAMES))
        report("error of the clock offset, after that loop", [abs(tracker.clock_offset_s)])
        report("latest", timed(lambda: tracker.latest))
        report("mark()", timed(lambda: tracker.mark("trial")))
        report("a POST of a marker that waits", timed(lambda: tracker.request("POST", "/v1/markers", {"text": "a"})))


def polled(tracker: Tracker) -> Iterator[float]:
    seen = tracker.latest
    while True:
        if (gaze := tracker.latest) and gaze is not seen:
            seen = gaze
            yield time.time() - gaze.t


def timed(call: Callable[[], object], count: int = 200) -> Iterator[float]:
    for _ in range(count):
        time.sleep(1 / 60)
        start = time.perf_counter()
        call()
        yield time.perf_counter() - start


def report(name: str, seconds: Iterable[float]) -> None:
    median, slow = np.percentile(list(seconds), [50, 99]) * 1000
    print(f"{name:52}{median:8.3f}{slow:8.3f}")


if __name__ == "__main__":
    main()
