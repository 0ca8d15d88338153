"""What `fit` and `evaluate` share: cutting the eyes out of a list of samples, and wording an error."""

from pathlib import Path

import click
from tqdm import tqdm

from gazed.cli.stills import find_eyes
from gazed.errors import NoEyesError
from gazed.files.lists import read_samples
from gazed.model.error import MeanError
from gazed.rigs.rig import RigSettings
from gazed.sample import Sample
from gazed.screen import Screen


def load_samples(path: Path, screen: Screen, settings: RigSettings, networks: Path | None) -> list[Sample]:
    """A sample for each row with eyes. Its id is its line in the file."""
    stills, targets = read_samples(path, screen)
    seen = tqdm(
        find_eyes(stills, settings, networks), "Finding eyes", len(stills), unit=" pictures", delay=0.5, disable=None
    )
    found = zip(seen, targets.tolist(), stills.lines, strict=True)
    samples = [Sample((eyes,), x, y, id=line) for eyes, (x, y), line in found if eyes]
    if not samples:
        raise NoEyesError(
            f"The {settings.name} rig found no eyes in any picture of {path}. "
            "Choose --rig webcam for faces, infrared for one eye close up, or crops for pictures of eyes alone."
        )
    if missing := sorted(set(stills.lines) - {sample.id for sample in samples}):
        click.echo(f"Left out, with no eyes found: {name_lines(missing)}.", err=True)
    return samples


def name_lines(lines: list[int]) -> str:
    more = f" and {len(lines) - 20} more" if len(lines) > 20 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:20]))}{more}"


def in_words(error: MeanError) -> str:
    return f"{error.mean_px:.1f} px" + ("" if error.mean_deg is None else f", {error.mean_deg:.2f} degrees")
