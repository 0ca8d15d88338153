"""`gazed recordings`, `gazed export` and `gazed report`. They read the data folder, with or without a service on it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gazed.cli.options import INPUT, OUTPUT, keep_inputs, options, screen_options, setting

if TYPE_CHECKING:
    from gazed.files.recording.archive import Archive
    from gazed.files.recording.info import RecordingInfo
    from gazed.screen import Screen

_data_dir = setting(
    "--data-dir", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The service's data folder."
)
_filters = options(
    click.option("--profile", help="Only this person's."), click.option("--task", help="Only this task's.")
)


@click.command()
@_data_dir
@_filters
def recordings(data_dir: Path | None, profile: str | None, task: str | None) -> None:
    """List the recordings."""
    found = _archive(data_dir).all(profile, task)
    rows = [("id", "profile", "task", "started", "seconds", "samples", "valid", "markers", "state"), *map(_row, found)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    _warn(found)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, type=click.IntRange(min=1))
@_data_dir
@_filters
@click.option("--format", "kind", type=click.Choice(["csv", "bids", "video"]), default="csv", help="What to write.")
@screen_options(required=False)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write.")
def export(
    ids: tuple[int, ...],
    data_dir: Path | None,
    profile: str | None,
    task: str | None,
    kind: str,
    screen: Screen | None,
    out: Path,
) -> None:
    """Export recordings, by default all of them.

    The screen's options fill in for recordings that were made without them.
    """
    from dataclasses import asdict

    archive = _archive(data_dir)
    found = [archive.get(number) for number in dict.fromkeys(ids)] or archive.all()
    chosen = [info.with_geometry(asdict(screen) if screen else {}) for info in found if info.is_of(profile, task)]
    if kind == "video" and not ids:
        chosen = [info for info in chosen if info.video]
    if not chosen:
        raise click.ClickException("No recording fits. `gazed recordings` lists them; check --data-dir too.")
    _warn(chosen)
    if kind == "bids":
        from gazed.files.export.bids import write_bids

        count = write_bids(archive, chosen, out)
    else:
        count = _write_files(archive, chosen, out, video=kind == "video")
    click.echo(f"Wrote {count} recording{'s' * (count != 1)} to {out}.")


@click.command()
@click.argument("number", metavar="ID", type=click.IntRange(min=1))
@_data_dir
@click.option("--stimulus", type=INPUT, help="A picture of the screen, to draw the gaze over.")
@click.option("--from-s", type=click.FloatRange(min=0), help="Begin this long after the recording's start.")
@click.option("--to-s", type=click.FloatRange(min=0), help="End this long after the recording's start.")
@click.option("--out", type=OUTPUT, required=True, help="The .png, .pdf or .svg file to write.")
def report(
    number: int, data_dir: Path | None, stimulus: Path | None, from_s: float | None, to_s: float | None, out: Path
) -> None:
    """Draw a recording's gaze and its quality on one page."""
    from gazed.files.export.report import write_report

    keep_inputs([stimulus], [out])
    archive = _archive(data_dir)
    write_report(archive.folder(number), archive.get(number), out, stimulus, from_s, to_s)
    click.echo(f"Wrote {out}.")


def _archive(data_dir: Path | None) -> Archive:
    from gazed.files.recording.archive import Archive

    if data_dir is None:
        from gazed.store import default_folder

        data_dir = default_folder()
    return Archive(data_dir)


def _write_files(archive: Archive, chosen: list[RecordingInfo], out: Path, *, video: bool) -> int:
    import shutil

    from gazed.files.export.tables import TABLES, write_table

    out.mkdir(parents=True, exist_ok=True)
    for info in chosen:
        if video:
            source = archive.video(info)
            shutil.copyfile(source, out / info.file_name(source.name))
        else:
            for table in TABLES:
                write_table(archive.folder(info.id), info, table, out / info.file_name(table))
    return len(chosen)


def _row(info: RecordingInfo) -> tuple[str, ...]:
    notes = [info.ended.reason if info.ended else "running", *["video"] * info.video, *["simulated"] * info.simulated]
    valid = f"{info.valid_samples / info.samples:.0%}" if info.samples else "-"
    counts = (f"{info.duration_s:.1f}", str(info.samples), valid, str(info.markers))
    return str(info.id), info.profile, info.task, info.started_text, *counts, ", ".join(notes)


def _warn(found: list[RecordingInfo]) -> None:
    for info in found:
        for problem in info.problems if info.samples else [*info.problems, "It has no samples."]:
            click.echo(f"Recording {info.id}: {problem}", err=True)
