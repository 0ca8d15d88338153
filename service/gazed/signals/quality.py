"""Accuracy, precision and data loss while a person looks at one target."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gazed.arrays import Floats
from gazed.screen import Screen


@dataclass(frozen=True, slots=True)
class Quality:
    """The measures as ETDQualitizer defines them. Each is None without the samples, or the geometry, that it needs.

    Attributes:
        data_loss_percent: the share of samples that are lost; 100 when there are none at all.
        mean_px: the mean gaze.
        accuracy_px, accuracy_deg: from the target to the mean gaze, which is not the mean of the errors.
        rms_s2s_px, rms_s2s_deg: root mean square of the steps between neighbours that are both valid.
        std_px, std_deg: root of the summed population variances in x and y.
    """

    data_loss_percent: float
    mean_px: tuple[float, float] | None = None
    accuracy_px: float | None = None
    rms_s2s_px: float | None = None
    std_px: float | None = None
    accuracy_deg: float | None = None
    rms_s2s_deg: float | None = None
    std_deg: float | None = None


def measure_quality(gaze_px: Floats, target_px: Floats, screen: Screen) -> Quality:
    """Measure one look at one target. Degrees take the eye to be straight in front of the screen's centre.

    Args:
        gaze_px: (n, 2) consecutive samples from the screen's top left, with NaN for those that are lost.
        target_px: (2,) where the person was asked to look.
    """
    gaze_px = np.reshape(gaze_px, (-1, 2))
    valid = np.isfinite(gaze_px.sum(axis=1))
    if not valid.any():
        return Quality(data_loss_percent=100.0)
    gaze_px = np.where(valid[:, None], gaze_px, np.nan)
    mean_px = gaze_px[valid].mean(axis=0)
    in_pixels = Quality(
        data_loss_percent=100 * float(np.mean(~valid)),
        mean_px=(float(mean_px[0]), float(mean_px[1])),
        accuracy_px=math.dist(mean_px, target_px),
        rms_s2s_px=_rms_s2s(gaze_px),
        std_px=_std(gaze_px),
    )
    if screen.mm_per_px is None or screen.distance_mm is None:
        return in_pixels

    on_screen_mm = (np.vstack([target_px, gaze_px]) - screen.size_px / 2) * screen.mm_per_px
    rays = np.column_stack([on_screen_mm, np.full(len(on_screen_mm), screen.distance_mm)])
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    target_ray, gaze_rays = rays[0], rays[1:]
    mean_ray = gaze_rays[valid].mean(axis=0)
    x, y, z = gaze_rays.T
    fick_deg = np.degrees(np.column_stack([np.arctan2(x, z), np.arcsin(y)]))
    return replace(
        in_pixels,
        accuracy_deg=math.degrees(math.atan2(np.linalg.norm(np.cross(mean_ray, target_ray)), mean_ray @ target_ray)),
        rms_s2s_deg=_rms_s2s(fick_deg),
        std_deg=_std(fick_deg),
    )


def _rms_s2s(points: Floats) -> float | None:
    squares = np.sum(np.diff(points, axis=0) ** 2, axis=1)
    return None if np.isnan(squares).all() else math.sqrt(np.nanmean(squares))


def _std(points: Floats) -> float:
    return math.sqrt(np.nanvar(points, axis=0).sum())
