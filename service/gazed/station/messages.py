"""What the hub carries. Each message is serialised at most once, however many subscribers take it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from pydantic_core import to_json

from gazed.events import Event
from gazed.files.results import event_fields, rounded
from gazed.frame import Frame
from gazed.pipeline import Reading
from gazed.rigs.pupils import Pupil
from gazed.screen import Screen
from gazed.sources import clock
from gazed.store.models import ModelRow

Topic = Literal["gaze", "events", "eyes", "markers"]
Fields = dict[str, Any]


def serialise(fields: Fields) -> str:
    return to_json(fields, inf_nan_mode="null").decode()


class Message(ABC):
    topic: ClassVar[Topic | None] = None
    """Messages with no topic go to every subscriber."""

    @abstractmethod
    def fields(self) -> Fields: ...

    @cached_property
    def text(self) -> str:
        return serialise(self.fields())


@dataclass
class GazeMessage(Message):
    """One processed frame. It holds the picture, so keep its fields rather than the message."""

    topic = "gaze"
    seq: int
    frame: Frame
    reading: Reading
    model: int | None
    screen: Screen | None

    def fields(self) -> Fields:
        gaze = self.reading.gaze
        return {
            "type": "gaze",
            "seq": self.seq,
            "t": gaze.t,
            "valid": gaze.valid,
            "reason": gaze.reason,
            "model": self.model,
            **self.place(gaze.x, gaze.y),
            "error_px": rounded(gaze.error_px, 2),
            "radius90_px": rounded(gaze.radius90_px, 2),
            "head_moved": gaze.head_moved,
        }

    def place(self, x: float | None, y: float | None) -> Fields:
        if x is None or y is None:
            return dict.fromkeys(("x", "y", "x_px", "y_px", "on_screen"))
        return {
            "x": round(x, 6),
            "y": round(y, 6),
            "x_px": round(x * self.screen.width_px, 2) if self.screen else None,
            "y_px": round(y * self.screen.height_px, 2) if self.screen else None,
            "on_screen": 0 <= x <= 1 and 0 <= y <= 1,
        }


@dataclass
class EyesMessage(Message):
    topic = "eyes"
    seq: int
    reading: Reading

    def fields(self) -> Fields:
        sides = {side: pupil and _pupil_fields(pupil) for side, pupil in self.reading.pupils_by_side.items()}
        return {"type": "eyes", "seq": self.seq, "t": self.reading.gaze.t, **sides}


def _pupil_fields(pupil: Pupil) -> Fields:
    points = {"pupil": pupil.pupil, "eye": pupil.eye_centre, "offset": pupil.offset}
    return {name: [rounded(value, 3) for value in point] for name, point in points.items()} | {
        "direction": pupil.direction
    }


@dataclass
class EventMessage(Message):
    topic = "events"
    event: Event
    screen: Screen | None

    def fields(self) -> Fields:
        return {"type": "event", "event": self.event.type, **event_fields(self.event, self.screen)}


@dataclass
class MarkerMessage(Message):
    """`t` is the time that the sender meant; it is `arrival_t` if they named none."""

    topic = "markers"
    marker: str
    t: float
    arrival_t: float

    def fields(self) -> Fields:
        return {"type": "marker", "text": self.marker, "t": self.t, "arrival_t": self.arrival_t}


@dataclass
class ModelMessage(Message):
    """The active model, or its screen, has changed. Every later gaze comes from this one."""

    model: ModelRow | None
    screen: Screen | None

    def fields(self) -> Fields:
        return {"type": "model", "model": self.model and model_summary(self.model), "screen": self.screen}


def model_summary(model: ModelRow) -> Fields:
    return {
        "id": model.id,
        "profile": model.profile,
        "method": model.info.method,
        "created_t": model.created_t,
        "age_s": round(max(clock.now() - model.created_t, 0.0), 3),
        "simulated": model.info.simulated,
        "error": model.info.error.model_dump(include={"mean", "mean_px", "mean_deg"}),
    }


@dataclass
class StatusMessage(Message):
    status: Fields

    def fields(self) -> Fields:
        return {"type": "status", **self.status}
