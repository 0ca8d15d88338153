import os
from pathlib import Path

import pytest

for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(pool, "1")


@pytest.fixture(scope="session")
def shared_data():
    """Real recordings, which are kept beside the project and not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared/data"
    if not folder.is_dir():
        pytest.skip("needs the recordings in ../shared/data")
    return folder
