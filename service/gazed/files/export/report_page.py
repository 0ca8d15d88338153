"""The report's layout and heading."""

import textwrap
import warnings
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure, SubFigure

from gazed.arrays import Pixels
from gazed.files.export.report_maps import draw_heat_map, draw_scan_path, draw_validation
from gazed.files.export.report_times import draw_intervals, draw_loss, draw_over_time
from gazed.files.export.survey import Survey
from gazed.files.figures import ORANGE, save_figure

_STYLE = {
    "font.size": 9,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "0.55",
    "text.parse_math": False,  # Names and markers are text, whatever dollar signs they hold.
}


def draw_page(survey: Survey, stimulus: Pixels | None, path: Path) -> None:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type, unused-ignore]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure, notes = Figure((12, 13), layout="constrained"), _notes(survey)
        rows = figure.add_gridspec(4, height_ratios=[0.85 + 0.18 * len(notes), 3.8, 5, 3])
        heading, maps, times, quality = (figure.add_subfigure(rows[row]) for row in range(4))
        _draw_heading(heading, survey, notes)
        scan_path, heat_map = maps.subplots(1, 2)
        draw_scan_path(scan_path, survey, stimulus)
        draw_heat_map(heat_map, survey, stimulus)
        draw_over_time(times, survey)
        loss, intervals, validation = quality.subplots(1, 3, width_ratios=[2.6, 3.2, 4.4])
        draw_loss(loss, survey)
        draw_intervals(intervals, survey)
        draw_validation(validation, survey)
        save_figure(figure, path)


def _draw_heading(heading: SubFigure, survey: Survey, notes: list[str]) -> None:
    info, axes = survey.recording.info, heading.subplots()
    axes.set_axis_off()
    screen = f"{info.screen.width_px}×{info.screen.height_px} px" if info.screen else "screen unknown"
    facts = [info.started_text, f"{info.duration_s:,.1f} s", f"{info.samples:,} samples", f"{info.rig} rig", screen]
    if survey.samples != info.samples and not info.running:
        facts.append(f"shown from {survey.from_s:,.1f} s to {survey.to_s:,.1f} s")
    lines: list[tuple[int, str, dict[str, Any]]] = [
        (0, f"Recording {info.id}:  {info.profile[:32]},  {info.task[:32]}", {"size": 15, "weight": "bold"}),
        (24, "  ·  ".join(facts), {}),
        (38, _models(survey), {}),
        (52, "\n".join(notes), {"color": ORANGE}),
    ]
    for down, text, style in lines:
        placed = axes.annotate(text, (0, 1), (0, -down), "axes fraction", "offset points", va="top")
        placed.set(in_layout=False, **style)


def _models(survey: Survey) -> str:
    models = survey.recording.models()
    if not models:
        return "No model"
    info, others = models[0]["info"], len(models) - 1
    error = info["error"]
    amount = f"{error['mean']:.1%} of the diagonal" if error["mean_px"] is None else f"{error['mean_px']:.0f} px"
    degrees = "" if error["mean_deg"] is None else f" ({error['mean_deg']:.2f}°)"
    text = f"Model {models[0]['id']}: {info['method']}, {info['fitted_on']['targets']} targets, "
    return text + f"{amount}{degrees} off on left-out targets" + (f"; then {others} more" if others else "")


def _notes(survey: Survey) -> list[str]:
    info = survey.recording.info
    notes = ["This is the simulated eye, not a person."] if info.simulated else []
    if info.ended is None or info.ended.reason != "stopped":
        notes.append(info.ended.message if info.ended else "It is still running.")
    return textwrap.wrap("  ".join(notes + info.problems), 165)
