"""The report's pictures of the screen: scan path, heat map and validation."""

from typing import Any

import cv2
import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from gazed.arrays import Pixels
from gazed.files.export.survey import MARGIN, Survey
from gazed.files.figures import BLUE, ORANGE
from gazed.frame import grey
from gazed.screen import ANY_SCREEN

_MOST_NUMBERED = 40
_HEAT_SIGMA = 0.015
"""In screen widths: about 0.75° on a desktop screen."""
_STIMULUS_PX = 1200


def draw_scan_path(axes: Axes, survey: Survey, stimulus: Pixels | None) -> None:
    _draw_screen(axes, survey, stimulus)
    shown, count = survey.fixations, survey.fixation_count
    first = f"the first {len(shown)} of " if len(shown) < count else ""
    axes.set_title(f"Scan path: {first}{count:,} fixation{'s' * (count != 1)}, area by duration")
    x, y, duration_s = np.array([(each.x, each.y, each.duration_s) for each in shown], dtype=float).reshape(-1, 3).T
    numbered = len(shown) <= _MOST_NUMBERED
    axes.plot(x, y, color=BLUE, linewidth=0.8, alpha=0.6)
    area = np.clip(duration_s, 0.25 if numbered else 0.05, 3) * (420 if numbered else 160)
    for index in range(len(shown)):  # One by one, so that a later fixation covers an earlier one's number.
        axes.scatter(x[index], y[index], area[index], BLUE, alpha=0.85, edgecolors="white", zorder=3 + index)
        if numbered:
            label = axes.annotate(str(index + 1), (x[index], y[index]), color="white", size=7, zorder=3 + index)
            label.set(ha="center", va="center_baseline")


def draw_heat_map(axes: Axes, survey: Survey, stimulus: Pixels | None) -> None:
    aspect = _draw_screen(axes, survey, None if stimulus is None else grey(stimulus))
    axes.set_title(f"Heat map: {survey.valid_samples:,} valid samples")
    if survey.heat.any():
        sigma = _HEAT_SIGMA * len(survey.heat) / (1 + 2 * MARGIN)
        heat = cv2.GaussianBlur(survey.heat, (0, 0), sigma, sigmaY=sigma / aspect, borderType=cv2.BORDER_CONSTANT)
        level = np.sqrt(heat / heat.max())
        colours = matplotlib.colormaps["YlOrRd"](level)
        colours[..., 3] = np.clip(2.5 * level, 0, 0.9 if stimulus is None else 0.7)
        axes.imshow(colours, extent=(-MARGIN, 1 + MARGIN, 1 + MARGIN, -MARGIN), aspect=aspect, interpolation="bilinear")


def draw_validation(axes: Axes, survey: Survey) -> None:
    """The last validation before the recording's end, and the first one after it."""
    _draw_screen(axes, survey, None)
    info, validations = survey.recording.info, survey.recording.validations()
    end_t = info.started_t + info.duration_s
    shown = [each for each in validations if each["t"] <= end_t][-1:]
    shown += [each for each in validations if each["t"] > end_t][:1]
    of = f": {len(shown)} of {len(validations)}" if len(shown) < len(validations) else ""
    axes.set_title(f"Validation error, from target to mean gaze{of}" if shown else "Validation error")
    for validation, colour in zip(shown, (BLUE, ORANGE), strict=False):
        places = [(each["x"], each["gaze_x"], each["y"], each["gaze_y"]) for each in validation["targets"]]
        x, gaze_x, y, gaze_y = np.array(places, dtype=float).T
        when = "before" if validation["t"] < info.started_t else "during" if validation["t"] <= end_t else "after"
        axes.plot(x, y, "+", color="0.2", markersize=9, markeredgewidth=0.8)
        axes.plot([x, gaze_x], [y, gaze_y], color=colour, linewidth=1)
        axes.plot(gaze_x, gaze_y, "o", color=colour, markersize=3.5, label=f"{when}: {_quality(validation)}")
    if shown:
        axes.legend(loc="upper left", bbox_to_anchor=(0, 0), frameon=False, borderaxespad=0, handletextpad=0.2)
    else:
        axes.text(0.5, 0.5, "No validation was made", ha="center", va="center", color="0.4")


def _quality(validation: dict[str, Any]) -> str:
    unit, digits = ("deg", 2) if validation["accuracy_deg"] is not None else ("px", 0)
    measures = {"accuracy": validation[f"accuracy_{unit}"], "RMS-S2S": validation[f"rms_s2s_{unit}"]}
    sign = "°" if unit == "deg" else " px"
    parts = [f"{name} {value:.{digits}f}{sign}" for name, value in measures.items() if value is not None]
    if not parts and validation["accuracy"] is not None:
        parts = [f"accuracy {validation['accuracy']:.1%} of the diagonal"]
    return ", ".join([validation["verdict"]["grade"], *parts, f"{validation['data_loss_percent']:.0f}% lost"])


def _draw_screen(axes: Axes, survey: Survey, stimulus: Pixels | None) -> float:
    """Set the axes to screen fractions, and give the screen's height over its width."""
    screen = survey.recording.info.screen or ANY_SCREEN
    aspect = screen.height_px / screen.width_px
    if stimulus is not None:
        height, width = stimulus.shape[:2]
        if (scale := _STIMULUS_PX / max(height, width)) < 1:
            size = (max(round(width * scale), 1), max(round(height * scale), 1))
            stimulus = np.asarray(cv2.resize(stimulus, size, interpolation=cv2.INTER_AREA))
        # As large as fits, in the middle of the screen, and never stretched.
        dx, dy = min(aspect * width / height, 1) / 2, min(height / width / aspect, 1) / 2
        colours = cv2.cvtColor(stimulus, cv2.COLOR_GRAY2RGB if stimulus.ndim == 2 else cv2.COLOR_BGR2RGB)
        axes.imshow(colours, extent=(0.5 - dx, 0.5 + dx, 0.5 + dy, 0.5 - dy), alpha=0.8)
    axes.add_patch(Rectangle((0, 0), 1, 1, facecolor="0.97", edgecolor="0.55", zorder=-1))
    axes.set(xlim=(-MARGIN, 1 + MARGIN), ylim=(1 + MARGIN, -MARGIN), aspect=aspect, anchor="N")
    axes.set_axis_off()
    return aspect
