from pathlib import Path
from urllib.parse import quote

import pytest

from drawn import PUSHED
from service import Service


@pytest.fixture(scope="session")
def shared_data():
    """Real recordings, which are kept beside the project and not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared/data"
    if not folder.is_dir():
        pytest.skip("needs the recordings in ../shared/data")
    return folder


@pytest.fixture
def serve():
    """Starts real services, as `serve("demo")`, and stops them after the test."""
    started = []

    def start(*arguments, **options):
        started.append(Service(*arguments, **options))
        return started[-1]

    yield start
    for service in started:
        service.stop()
        assert "Traceback" not in service.log or service.expects_traceback, service.log


@pytest.fixture(scope="session")
def _shared_service():
    service = Service(*PUSHED)
    yield service
    service.stop()


@pytest.fixture
def pushed(_shared_service):
    """A service that takes pushed pictures of the simulated eye. Tests share it, and each finds it with no profiles."""
    service, logged = _shared_service, len(_shared_service.log)
    # Leaving the source and coming back gives a pipeline that remembers nothing.
    for rig in ("crops", "infrared"):
        service.call("PUT", "/v1/source", {"source": "push", "rig": rig})
    for profile in service.call("GET", "/v1/profiles"):
        service.call("DELETE", f"/v1/profiles/{quote(profile['name'], safe='')}")
    yield service
    assert "Traceback" not in service.log[logged:], service.log[logged:]
