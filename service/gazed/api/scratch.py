"""Files on their way in or out. They show a person's eyes, so they stay inside the private data folder."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from fastapi import Depends

from gazed.api.parameters import TheStation

_FOLDER = "scratch"


def clear_scratch(data_dir: Path) -> None:
    """Remove what a crash left behind."""
    shutil.rmtree(data_dir / _FOLDER, ignore_errors=True)


def _scratch_folder(station: TheStation) -> Iterator[Path]:
    parent = station.store.database.folder / _FOLDER
    parent.mkdir(0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


Scratch = Annotated[Path, Depends(_scratch_folder)]
"""An empty folder that lasts until the response has been sent."""
