import pytest

from lab.network import Machine


@pytest.fixture
def station():
    with Machine() as machine:
        yield machine


@pytest.fixture
def experiment(station):
    """A second machine, with a cable to the station."""
    with Machine() as machine:
        station.join(machine)
        yield machine
