"""A validation as clients get it: each target's quality, their means, and a verdict in words."""

from statistics import fmean
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from gazed.screen import ANY_SCREEN, Screen
from gazed.signals.quality import measure_quality
from gazed.station.history import Moment
from gazed.store.validations import ValidationRow

_BOUNDS_DEG = (1.5, 3.0)
_BOUNDS_OF_DIAGONAL = (0.03, 0.06)
_MOST_LOSS_PERCENT = 20.0
_USES = {
    "good": "That is enough to tell large buttons or paragraphs apart.",
    "fair": "That is enough to tell regions of the screen apart, but not words or small buttons.",
    "poor": "Light the face from the front, keep the head still, and calibrate again.",
}


class Measures(BaseModel):
    accuracy: float | None = Field(description="From the target to the mean gaze, in fractions of the diagonal")
    accuracy_px: float | None
    accuracy_deg: float | None
    rms_s2s_px: float | None
    rms_s2s_deg: float | None
    std_px: float | None
    std_deg: float | None
    data_loss_percent: float | None


class TargetMeasures(Measures):
    x: float
    y: float
    gaze_x: float | None
    gaze_y: float | None
    frames: int


class Verdict(BaseModel):
    grade: Literal["good", "fair", "poor"]
    text: str


class Validation(Measures):
    """The measures are means over the targets."""

    id: int
    model: int
    profile: str
    t: float
    verdict: Verdict | None
    targets: list[TargetMeasures]


def measure_target(x: float, y: float, moments: list[Moment], screen: Screen | None) -> TargetMeasures:
    size = screen or ANY_SCREEN
    gaze = np.array([(moment.gaze.x, moment.gaze.y) for moment in moments], dtype=float)
    quality = measure_quality(gaze * size.size_px, np.array([x, y]) * size.size_px, size)
    gaze_x, gaze_y = np.divide(quality.mean_px, size.size_px) if quality.mean_px else (None, None)
    measures = {
        name: None if name.endswith("_px") and not screen else getattr(quality, name)
        for name in Measures.model_fields.keys() - {"accuracy"}
    }
    accuracy = None if quality.accuracy_px is None else quality.accuracy_px / size.diagonal_px
    return TargetMeasures(x=x, y=y, gaze_x=gaze_x, gaze_y=gaze_y, frames=len(moments), accuracy=accuracy, **measures)


def summarise(row: ValidationRow) -> Validation:
    known = {name: [t[name] for t in row.targets if t[name] is not None] for name in Measures.model_fields}
    means = Measures(**{name: fmean(values) if values else None for name, values in known.items()})
    return Validation(
        **means.model_dump(),
        id=row.id,
        model=row.model,
        profile=row.profile,
        t=row.t,
        verdict=_verdict(means) if row.targets else None,
        targets=[TargetMeasures(**target) for target in row.targets],
    )


def _verdict(means: Measures) -> Verdict:
    loss = means.data_loss_percent or 0.0
    if means.accuracy is None or loss > _MOST_LOSS_PERCENT:
        return Verdict(grade="poor", text=f"There was no gaze for {loss:.0f} % of the time. {_USES['poor']}")
    if means.accuracy_deg is None:
        error, (good, fair) = means.accuracy, _BOUNDS_OF_DIAGONAL
        amount = f"{100 * error:.1f} % of the screen's diagonal"
    else:
        error, (good, fair) = means.accuracy_deg, _BOUNDS_DEG
        amount = f"{error:.1f}°"
    grade: Literal["good", "fair", "poor"] = "good" if error <= good else "fair" if error <= fair else "poor"
    pixels = "" if means.accuracy_px is None else f" ({means.accuracy_px:.0f} px)"
    return Verdict(grade=grade, text=f"Gaze is off by {amount}{pixels} on average. {_USES[grade]}")
