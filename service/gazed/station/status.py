"""The station's state, as `GET /v1/status` and `status` messages give it."""

from typing import Any

from pydantic import BaseModel, Field

from gazed import __version__
from gazed.rigs.rig import RigName
from gazed.screen import Screen
from gazed.sources.source import Kind, State
from gazed.station.positioning import EyesStatus


class SourceStatus(BaseModel):
    kind: Kind
    name: str
    state: State
    message: str | None = Field(description="What is wrong, and what to do")
    width: int | None
    height: int | None
    granted: dict[str, float | str] = Field(description="The settings that a camera says it has")


class Status(BaseModel):
    t: float
    version: str = __version__
    rig: RigName
    source: SourceStatus
    fps: float
    latency_ms: float | None = Field(description="From capture to the stream")
    frames: int
    dropped: int = Field(description="Frames passed over because a newer one had come")
    subscribers: int
    eyes: EyesStatus
    model: dict[str, Any] | None = Field(description="The active model's id, profile, age and error")
    profile: str | None = Field(description="Who sits at the station")
    screen: Screen | None = Field(description="The active model's screen, or else the station's")
    temporary: bool = Field(description="Calibrations are lost when the service stops")
    problems: list[str]
