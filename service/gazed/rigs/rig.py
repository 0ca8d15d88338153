"""What every rig does, and the settings that choose one."""

from dataclasses import dataclass
from typing import Literal, Protocol

from gazed.eyes import Eyes
from gazed.frame import Frame

RigName = Literal["webcam", "infrared", "crops"]


@dataclass(frozen=True, slots=True)
class RigSettings:
    """A model keeps these, because its frames must be cropped as its samples were.

    Attributes:
        threshold, region_px: the `infrared` cropper's grey level and dark area; derived from the picture if None.
    """

    name: RigName = "webcam"
    threshold: int | None = None
    region_px: int | None = None

    def __str__(self) -> str:
        """As it is typed after `--rig`."""
        chosen = {"--threshold": self.threshold, "--region-px": self.region_px}
        return " ".join([self.name, *(f"{flag} {value}" for flag, value in chosen.items() if value)])


class Rig(Protocol):
    """Finds eyes in pictures. An instance belongs to one thread."""

    def find(self, frame: Frame) -> Eyes | None:
        """The eyes in a still. Nothing carries over from one call to the next."""

    def follow(self, frame: Frame) -> Eyes | None:
        """The eyes in a video's next frame."""

    def prepare(self) -> None:
        """Do now any work that the next `follow` would begin with. Most rigs have none."""
        return
