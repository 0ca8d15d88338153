"""What is kept between runs, in SQLite. Every call may wait for the disk, so the event loop makes them in a thread."""

from pathlib import Path

from platformdirs import user_data_path

from gazed.store.database import Database
from gazed.store.models import Models
from gazed.store.profiles import Profiles
from gazed.store.runs import Runs
from gazed.store.samples import Samples
from gazed.store.validations import Validations


def default_folder() -> Path:
    return user_data_path("gazed", appauthor=False)


class Store:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder)
        self.profiles = Profiles(self.database)
        self.runs = Runs(self.database)
        self.samples = Samples(self.database)
        self.models = Models(self.database, self.samples)
        self.validations = Validations(self.database)
