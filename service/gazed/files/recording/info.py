"""What a recording is: the content of its `recording.json`, and the API's answer."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Literal

from pydantic import BaseModel, Field, computed_field

from gazed.screen import Screen

FORMAT = 1

EndReason = Literal["stopped", "new_person", "source_changed", "screen_changed", "shutdown", "interrupted"]
_IN_WORDS: dict[EndReason, str] = {
    "stopped": "It was stopped.",
    "new_person": "It ended because someone else took the station.",
    "source_changed": "It ended because the station switched to another source or rig.",
    "screen_changed": "It ended because the person moved to another screen.",
    "shutdown": "It ended because the service was stopped.",
    "interrupted": "It was cut short by a crash, a power cut or a full disk. It holds all that had been written.",
}


class Ending(BaseModel):
    reason: EndReason

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        return _IN_WORDS[self.reason]


class RecordingInfo(BaseModel):
    format: int = FORMAT
    id: int
    profile: str
    task: str
    started_t: float
    duration_s: float = 0.0
    ended: Ending | None = None
    samples: int = 0
    valid_samples: int = 0
    markers: int = 0
    video: bool = False
    simulated: bool
    rig: str
    screen: Screen | None = Field(description="All of the recording's pixels are on this screen")
    models: list[int] = Field(default=[], description="Those that were active, in order of first use")
    problems: list[str] = Field(default=[], description="What it lacks, and why")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def running(self) -> bool:
        return self.ended is None

    @property
    def started_text(self) -> str:
        """In local time."""
        return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(self.started_t))

    def is_of(self, profile: str | None, task: str | None) -> bool:
        """None stands for any."""
        return profile in (None, self.profile) and task in (None, self.task)

    def file_name(self, part: str) -> str:
        """What an exported part is called."""
        return f"recording-{self.id}-{part}"

    def with_geometry(self, given: Mapping[str, Any]) -> "RecordingInfo":
        """With what its screen lacks taken from these fields of a `Screen`. What it knows is never overruled."""
        known = {name: value for name, value in asdict(self.screen).items() if value} if self.screen else {}
        fields = {**given, **known}
        screen = Screen(**fields) if fields.get("width_px") and fields.get("height_px") else None
        return self.model_copy(update={"screen": screen})
