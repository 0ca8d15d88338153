"""Machines of the tests' own, as network namespaces. LSL announces itself to any network that it can reach."""

import os
import subprocess
import sys

import pytest

from service import GAZED

STATION_IP, EXPERIMENT_IP = "10.77.0.1", "10.77.0.2"


class Machine:
    """It has loopback and nothing else until it is joined to another."""

    def __init__(self):
        # The holder ends when its input closes, so it cannot outlive the tests.
        command = ["unshare", "--net", "sh", "-c", "ip link set lo up && echo up && exec cat"]
        try:
            self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            made = self._holder.stdout.readline() == b"up\n"
        except FileNotFoundError:
            made = False
        if not made:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("needs root on Linux, with iproute2 and util-linux")
        self.enter = ["nsenter", f"--net=/proc/{self._holder.pid}/ns/net"]
        self.gazed = [*self.enter, *GAZED]

    def join(self, other):
        """A cable from this machine, at `STATION_IP`, to the other, at `EXPERIMENT_IP`."""
        self.run("ip", "link", "add", "cable", "type", "veth", "peer", "name", "cable", "netns", other._holder.pid)
        for machine, address in ((self, STATION_IP), (other, EXPERIMENT_IP)):
            machine.run("ip", "address", "add", f"{address}/24", "dev", "cable")
            machine.run("ip", "link", "set", "cable", "up")
            machine.run("ip", "route", "add", "default", "dev", "cable")

    def run(self, *command, **options):
        """The output of a command that must succeed."""
        result = subprocess.run(
            [*self.enter, *map(str, command)], capture_output=True, text=True, timeout=200, **options
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def python(self, *arguments, **options):
        return self.run(sys.executable, *arguments, **options)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._holder.communicate()


def make_certificate(folder):
    """As docs/headless.md does it. Gives the options of `gazed serve`."""
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 825 -keyout key.pem -out cert.pem "
        f"-subj /CN=gazed -addext subjectAltName=IP:{STATION_IP}"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return ["--ssl-certfile", folder / "cert.pem", "--ssl-keyfile", folder / "key.pem"]
