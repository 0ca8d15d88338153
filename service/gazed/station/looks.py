"""How a client says where a person looks, or looked."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gazed import limits
from gazed.errors import InputError
from gazed.screen import Screen
from gazed.sources import clock

REACTION_S = 0.8
_AHEAD_S = 1.0


class Request(BaseModel):
    """A misspelt field is refused, since ignoring it would give wrong data without a word."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Point(Request):
    """A place on the screen: `x` and `y` in fractions from its top left, or `x_px` and `y_px`."""

    x: float | None = None
    y: float | None = None
    x_px: float | None = None
    y_px: float | None = None

    def fractions(self, screen: Screen | None) -> tuple[float, float]:
        match (self.x, self.y, self.x_px, self.y_px):
            case (float() as x, float() as y, None, None):
                hint = "x and y are fractions of the screen from 0 to 1; for pixels, send x_px and y_px"
            case (None, None, float() as x_px, float() as y_px) if screen:
                x, y = x_px / screen.width_px, y_px / screen.height_px
                hint = f"The profile's screen is {screen.width_px}x{screen.height_px} pixels"
            case (None, None, float(), float()):
                raise InputError("Pixel targets need the profile's screen. PUT the profile first, or send x and y.")
            case _:
                raise InputError("A target is either x and y, or x_px and y_px. Send one of these pairs.")
        if max(abs(x - 0.5), abs(y - 0.5)) > 0.5 + limits.OFF_SCREEN:
            raise InputError(f"The target ({x:g}, {y:g}) is far off the screen. {hint}.")
        return x, y


class Look(Point):
    """A target that the person looks at now, or looked at from `from_t` to `to_t`."""

    delay_s: float = Field(REACTION_S, ge=0, le=5, description="Looking now: how long the eye needs to get there")
    from_t: float | None = None
    to_t: float | None = None

    def window(self) -> tuple[float, float] | None:
        if self.from_t is None and self.to_t is None:
            return None
        if self.from_t is None or self.to_t is None or self.from_t >= self.to_t:
            raise InputError("A window needs from_t, and a to_t that is later. Send both, or neither for looking now.")
        return checked_window(self.from_t, self.to_t)


class MeasuredLook(Look):
    """A target on which the active model is measured."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"x": 0.3, "y": 0.7}]})

    duration_s: float = Field(1.0, ge=0.1, le=10, description="Looking now: how long to measure")


class PathPoint(Point):
    """Where a moving target was at time `t`."""

    t: float


class SampleLook(Look):
    """A calibration sample: looking now, a past window, a picture, or the path of a moving target."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"x": 0.1, "y": 0.9}, {"x": 0.5, "y": 0.5, "image": "/9j/4AAQ..."}]}
    )

    image: str | None = Field(None, description="A JPEG or PNG in base64")
    image_right: str | None = Field(None, description="The second eye, for the `crops` rig")
    path: Annotated[list[PathPoint], Field(min_length=2, max_length=10_000)] | None = None
    lag_s: float = Field(0.1, ge=0, le=1, description="How far the eye trails a moving target")
    replace: bool = Field(False, description="Have fits ignore earlier samples of this target")

    @property
    def is_now(self) -> bool:
        return self.image is None and self.path is None and self.from_t is None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(part is not None for part in (self.image, self.path, self.from_t or self.to_t)) > 1:
            raise ValueError("send only one of image, path, or from_t with to_t")
        if self.image_right is not None and self.image is None:
            raise ValueError("image_right needs image too")
        return self


def checked_window(from_t: float, to_t: float) -> tuple[float, float]:
    for name, t in (("The window's start", from_t), ("The window's end", to_t)):
        clock.check_recent(t, name, past_s=limits.HISTORY_S, future_s=_AHEAD_S)
    return from_t, to_t
