"""A model's error on targets that were left out of its fit."""

import numpy as np
from pydantic import BaseModel, Field

from gazed.arrays import Flags, Floats, Integers
from gazed.errors import CalibrationError
from gazed.estimators.estimator import Fit
from gazed.sample import Examples
from gazed.screen import ANY_SCREEN, Screen

# A fit that has learned nothing scores about as guessing does, and by luck somewhat better.
_SHARE_OF_GUESSING = 0.8


class TargetError(BaseModel):
    """One target, or one stretch of a moving target, as estimated by a fit that never saw it."""

    x: float
    y: float
    x_px: float | None
    y_px: float | None
    estimate_x: float
    estimate_y: float
    error: float = Field(description="In fractions of the screen's diagonal")
    error_px: float | None
    error_deg: float | None
    frames: int
    set_aside: bool = Field(description="The target looks wrong, and the fit ignores it")


class MeanError(BaseModel):
    """The mean distance between a frame's estimate and its target."""

    mean: float = Field(description="In fractions of the screen's diagonal")
    mean_px: float | None
    mean_deg: float | None


class ModelError(MeanError):
    """The error on left-out targets."""

    guessing: float = Field(description="The `mean` of always answering the targets' centre")
    targets: list[TargetError]

    @property
    def beats_guessing(self) -> bool:
        return self.mean < _SHARE_OF_GUESSING * self.guessing


def mean_error(errors_px: Floats, screen: Screen | None, weights: Floats | None = None) -> MeanError:
    """Summarise (n, 2) errors, which are in the pixels of `ANY_SCREEN` if the screen is unknown."""
    mean_px = float(np.average(np.linalg.norm(errors_px, axis=1), weights=weights))
    return MeanError(
        mean=mean_px / (screen or ANY_SCREEN).diagonal_px,
        mean_px=mean_px if screen else None,
        mean_deg=screen.mean_error_deg(errors_px, weights) if screen else None,
    )


def target_weights(groups: Integers) -> Floats:
    """(n,) weights of frames with which each target counts the same, however long it was looked at."""
    weights: Floats = 1 / np.bincount(groups)[groups]
    return weights


def scored_rows(fit: Fit) -> Flags:
    """(n,) the frames that count towards a fit's error."""
    rows: Flags = np.isfinite(fit.left_out_px).all(axis=1) & ~fit.set_aside
    if not rows.any():
        raise CalibrationError("No target can be checked against the others. Add targets all over the screen.")
    return rows


def left_out_error(examples: Examples, fit: Fit, screen: Screen | None) -> ModelError:
    rows = scored_rows(fit)
    targets_px, weights = examples.targets_px[rows], target_weights(examples.groups[rows])
    estimated = np.flatnonzero(np.isfinite(fit.left_out_px).all(axis=1))
    by_group = estimated[np.argsort(examples.groups[estimated], kind="stable")]
    groups = np.split(by_group, np.flatnonzero(np.diff(examples.groups[by_group])) + 1)
    return ModelError(
        **mean_error(fit.left_out_px[rows] - targets_px, screen, weights).model_dump(),
        guessing=mean_error(targets_px - np.average(targets_px, axis=0, weights=weights), screen, weights).mean,
        targets=[_target_error(examples.targets_px[g], fit.left_out_px[g], fit.set_aside[g], screen) for g in groups],
    )


def _target_error(targets_px: Floats, estimates_px: Floats, set_aside: Flags, screen: Screen | None) -> TargetError:
    if not set_aside.all():
        targets_px, estimates_px = targets_px[~set_aside], estimates_px[~set_aside]
    size_px = (screen or ANY_SCREEN).size_px
    target_px = targets_px.mean(axis=0).tolist()
    x, y = (target_px / size_px).tolist()
    estimate_x, estimate_y = estimates_px.mean(axis=0) / size_px
    error = mean_error(estimates_px - targets_px, screen)
    return TargetError(
        x=round(x, 9),
        y=round(y, 9),
        x_px=round(target_px[0], 6) if screen else None,
        y_px=round(target_px[1], 6) if screen else None,
        estimate_x=estimate_x,
        estimate_y=estimate_y,
        error=error.mean,
        error_px=error.mean_px,
        error_deg=error.mean_deg,
        frames=len(targets_px),
        set_aside=bool(set_aside.all()),
    )
