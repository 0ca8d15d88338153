"""Recordings as one BIDS 1.11 eye-tracking dataset, by participant and task."""

import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from gazed import __version__
from gazed.errors import ConflictError, InputError, NotFoundError
from gazed.files.export.bids_run import write_json, write_run, write_tsv
from gazed.files.export.labels import labels_for
from gazed.files.export.text import tsv_cell
from gazed.files.recording.archive import Archive
from gazed.files.recording.info import RecordingInfo
from gazed.files.recording.reader import open_recording

_README = """Gaze on a screen, recorded with gazed {version}.

Each run is one recording. Its events file holds the experiment's markers, and its physioevents file holds the
fixations, saccades, blinks and markers. All onsets and timestamps are seconds from the run's first sample.

Cameras do not keep an exact rate, so each row of a physio file takes the nearest camera sample, and nothing is
interpolated. Coordinates are n/a where gaze was not valid or no frame came.

participants.tsv gives each participant's profile name. Remove that column before sharing, if names identify people.
"""


def write_bids(archive: Archive, chosen: Sequence[RecordingInfo], out: Path) -> int:
    """Write the recordings that have samples into a new or empty folder, and count them."""
    runs = {info.id: info for info in chosen if info.samples}
    _check(list(runs.values()), out)
    # Names are given over the whole archive, so that a part of it is exported under the same names as the whole.
    everything = [info for info in archive.all() if info.samples]
    subjects = labels_for((info.profile for info in everything), "sub")
    tasks = labels_for((info.task for info in everything), "task")
    repeats: Counter[tuple[str, str]] = Counter()
    for info in everything:
        repeats[info.profile, info.task] += 1
        if info.id in runs:
            subject = f"sub-{subjects[info.profile]}"
            folder, run = out / subject / "beh", repeats[info.profile, info.task]
            folder.mkdir(parents=True, exist_ok=True)
            with open_recording(archive.folder(info.id), runs[info.id]) as recording:
                write_run(recording, f"{folder / subject}_task-{tasks[info.task]}_run-{run}")
    _describe(out, {subjects[info.profile]: info.profile for info in runs.values()})
    return len(runs)


def write_bids_zip(archive: Archive, chosen: Sequence[RecordingInfo], path: Path) -> None:
    """Builds the dataset beside `path`, which should be in a scratch folder."""
    write_bids(archive, chosen, dataset := path.with_name("dataset"))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
        for file in sorted(dataset.rglob("*")):
            packed.write(file, file.relative_to(dataset))


def _check(runs: Sequence[RecordingInfo], out: Path) -> None:
    if not runs:
        raise NotFoundError(
            "There is no recording with samples to export. Make one, or choose another profile or task."
        )
    if lacking := [info for info in runs if info.screen is None or info.screen.mm_per_px is None]:
        pixels = "" if all(info.screen for info in lacking) else "width_px=1920&height_px=1080&"
        numbers = ", ".join(str(info.id) for info in lacking[:10]) + ("..." if len(lacking) > 10 else "")
        raise ConflictError(
            f"BIDS needs the screen's pixels, size and distance, and these recordings were made without: {numbers}. "
            f"Give yours, as in ?{pixels}width_mm=530&height_mm=300&distance_mm=600 or "
            "--screen 1920x1080 --screen-mm 530x300 --distance-mm 600. Put them in the profile for later recordings."
        )
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder, and old runs would mix with the new. Choose a new folder.")


def _describe(out: Path, profiles: dict[str, str]) -> None:
    description = {
        "Name": "Eye tracking with gazed",
        "BIDSVersion": "1.11.1",
        "DatasetType": "raw",
        "GeneratedBy": [{"Name": "gazed", "Version": __version__}],
    }
    write_json(out / "dataset_description.json", description)
    (out / "README").write_text(_README.format(version=__version__), encoding="utf-8")
    rows = [(f"sub-{label}", tsv_cell(profile)) for label, profile in sorted(profiles.items())]
    write_tsv(out / "participants.tsv", [("participant_id", "profile"), *rows])
    write_json(out / "participants.json", {"profile": {"Description": "The participant's profile name in gazed"}})
