"""All the recordings of a data folder. Each has a folder named by its id, never by a user's text."""

from contextlib import suppress
from pathlib import Path

from gazed.errors import ConflictError, NotFoundError
from gazed.files.recording.info import RecordingInfo
from gazed.files.recording.layout import INFO, VIDEO
from gazed.files.recording.reader import read_info


class Archive:
    def __init__(self, data_dir: Path) -> None:
        self._root = data_dir / "recordings"

    def folder(self, number: int) -> Path:
        return self._root / str(number)

    def all(self, profile: str | None = None, task: str | None = None) -> list[RecordingInfo]:
        """Oldest first."""
        found = []
        for number in self._numbers():
            with suppress(NotFoundError):
                found.append(self.get(number))
        return [info for info in found if info.is_of(profile, task)]

    def get(self, number: int) -> RecordingInfo:
        try:
            return read_info(self.folder(number)).model_copy(update={"id": number})
        except FileNotFoundError:
            raise _not_found(number) from None

    def video(self, info: RecordingInfo) -> Path:
        path = self.folder(info.id) / VIDEO
        if info.running and info.video:
            raise ConflictError(f"Recording {info.id} is still running. Stop it, then ask for its video.")
        if not path.exists():
            raise NotFoundError(f'Recording {info.id} has no video. Start the next one with "video": true.')
        return path

    def new_id(self) -> int:
        """Make the next recording's folder. The newest folder stays when it is emptied, so no id is used twice."""
        self._root.mkdir(0o700, exist_ok=True)
        last = max(self._numbers(), default=0)
        self.folder(last + 1).mkdir(0o700)
        with suppress(OSError):
            self.folder(last).rmdir()
        return last + 1

    def delete(self, number: int) -> None:
        """Works on a damaged recording too."""
        folder = self.folder(number)
        # The file that names the person goes last: after a crash, deleting them still finds the rest.
        files = sorted(folder.glob("*"), key=lambda path: path.name == INFO)
        if not files:
            raise _not_found(number)
        for path in files:
            path.unlink(missing_ok=True)
        if number < self._numbers()[-1]:
            folder.rmdir()

    def _numbers(self) -> list[int]:
        return sorted(int(path.name) for path in self._root.glob("[1-9]*") if path.name.isdecimal())


def _not_found(number: int) -> NotFoundError:
    return NotFoundError(f"There is no recording {number}. GET /v1/recordings and `gazed recordings` list them.")
