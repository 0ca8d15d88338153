"""A real service in a process of its own, on a free port."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from websockets.sync.client import connect

GAZED = [sys.executable, "-m", "gazed"]
NINE = [(x, y) for y in (0.1, 0.5, 0.9) for x in (0.1, 0.5, 0.9)]


def gazed(*arguments, command=GAZED, **options):
    """Run a command to its end."""
    return subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True, timeout=200, **options)


def wait_for(condition, timeout_s=20):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come true in time"
        time.sleep(0.03)
    return value


class Service:
    """`Service("demo")` or `Service("serve", "--source", "push", "--data-dir", folder)`.

    `command` replaces `python -m gazed`, to run it in a namespace or with a fault planted.
    """

    expects_traceback = False

    def __init__(self, *arguments, env=None, command=GAZED, token=None):
        self._scratch = tempfile.TemporaryDirectory()
        self._log = Path(self._scratch.name, "log")
        arguments = [*map(str, arguments), *([] if "--port" in arguments else ["--port", "0"])]
        # Whatever the arguments, a test must not touch the user's own data.
        environment = os.environ | {"XDG_DATA_HOME": self._scratch.name, "HOME": self._scratch.name} | (env or {})
        with self._log.open("w") as log:
            self.process = subprocess.Popen([*command, *arguments], stdout=log, stderr=log, env=environment)
        try:
            wait_for(lambda: "gazed is at" in self.log or self.process.poll() is not None, 60)
            found = re.search(r"gazed is at (\w+)://(\S+):(\d+)/(?:#token=(\S+))?", self.log)
            assert found, self.log
        except BaseException:
            self.kill()
            raise
        scheme, host, self.port, self.token = found[1], found[2], int(found[3]), token or found[4]
        self.url = f"{scheme}://{host if host[0].isdigit() else '127.0.0.1'}:{self.port}"
        self._headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        self.http = httpx.Client(base_url=self.url, headers=self._headers, timeout=60, trust_env=False, verify=False)

    @property
    def log(self):
        return self._log.read_text()

    def call(self, method, path, body=None, **options):
        """The JSON answer of a call that must succeed."""
        response = self.http.request(method, path, json=body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def socket(self, path="/v1/gaze", **options):
        options = {"additional_headers": self._headers, "proxy": None, "max_size": None} | options
        return connect(self.url.replace("http", "ws", 1) + path, **options)

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()


def receive(socket, kind="gaze", count=None, timeout_s=20):
    """The next message of a type, or a list of the next `count`."""
    found, deadline = [], time.monotonic() + timeout_s
    while len(found) < (count or 1):
        message = json.loads(socket.recv(deadline - time.monotonic()))
        if message["type"] == kind:
            found.append(message)
    return found if count else found[0]


def refusal(response, status):
    """The error of a call that must fail with this status."""
    assert response.status_code == status, response.text
    error = response.json()["error"]
    assert set(error) == {"code", "message"}
    return error


def failure(done):
    """The one message of a command that must fail."""
    assert done.returncode != 0
    assert "Traceback" not in done.stderr, done.stderr
    return done.stderr
