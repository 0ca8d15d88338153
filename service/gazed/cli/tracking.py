"""The parts of `gazed track`."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from gazed.arrays import Floats
from gazed.cli.stills import find_eyes
from gazed.errors import InputError, NoEyesError
from gazed.files.lists import read_images
from gazed.files.pictures import read_picture
from gazed.files.saved_video import SavedVideo, is_saved_video
from gazed.files.video import Video
from gazed.frame import Frame
from gazed.model.model import Model
from gazed.pipeline import Pipeline, Reading
from gazed.rigs import make_rig
from gazed.rigs.marking import Ellipse
from gazed.rigs.pupils import PupilFinder
from gazed.rigs.rig import RigSettings


def rig_for(model: Model | None, chosen: RigSettings | None) -> RigSettings:
    if model is None:
        return chosen or RigSettings()
    if chosen not in (None, model.info.rig, RigSettings(model.info.rig.name)):
        raise InputError(f"The model is for the rig {model.info.rig}, not {chosen}. Leave out --rig, or fit another.")
    return model.info.rig


def pupil_finder(
    picture: Path | None, ellipse: tuple[float, float, float, float] | None, rig: RigSettings, networks: Path | None
) -> PupilFinder:
    if picture is None:
        return PupilFinder()
    if eyes := make_rig(rig, networks).find(Frame(read_picture(picture))):
        return PupilFinder(eyes, Ellipse(*ellipse) if ellipse else None)
    raise NoEyesError(f"The {rig.name} rig finds no eyes in {picture}. Choose a picture like the frames.")


def is_list(source: Path) -> bool:
    return source.suffix.lower() in (".csv", ".tsv", ".txt")


def readings(source: Path, pipeline: Pipeline, rig: RigSettings, networks: Path | None) -> Iterator[Reading]:
    if is_list(source):
        stills = read_images(source)
        results, length = map(pipeline.read_still, count(), find_eyes(stills, rig, networks)), len(stills) or None
    elif is_saved_video(source):
        results, length = map(pipeline.read, SavedVideo(source)), None
    else:
        video = Video.from_file(source)
        results, length = map(pipeline.read, _to_the_end(video, source)), video.length
    yield from tqdm(results, "Tracking", length, unit=" frames", delay=0.5, disable=None)


def _to_the_end(video: Video, path: Path) -> Iterator[Frame]:
    """A decoder ends a damaged file as it ends a whole one, so compare with the length that the file claims."""
    t = 0.0
    for frame in video:
        t = frame.t
        yield frame
    if video.length and t + 1 < (claimed_s := video.length * video.interval_s):
        click.echo(f"{path} claims {claimed_s:.1f} s, but its frames end at {t:.1f} s. It may be damaged.", err=True)


class EyePlot:
    """Gathers what figures 3 and 4 of Betke and Kawai (1999) show."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._offsets: list[Floats] = []
        self._clearest: Reading | None = None

    def add(self, reading: Reading) -> None:
        self._times.append(reading.gaze.t)
        self._offsets.append(np.mean([pupil.offset for pupil in reading.pupils] or [np.full(2, np.nan)], axis=0))
        if reading.pupils and (self._clearest is None or _match(reading) > _match(self._clearest)):
            self._clearest = reading

    def save(self, path: Path) -> None:
        from gazed.files.figures import plot_eyes

        if self._clearest is None or self._clearest.eyes is None:
            raise NoEyesError("No frame shows open eyes, so there is nothing to plot. Check --rig.")
        plot_eyes(self._clearest.eyes, self._clearest.pupils, np.array(self._times), np.array(self._offsets), path)


def _match(reading: Reading) -> float:
    return min(pupil.match for pupil in reading.pupils)
