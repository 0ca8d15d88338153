import os
from pathlib import Path

import pytest

from service import Service

for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(pool, "1")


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
