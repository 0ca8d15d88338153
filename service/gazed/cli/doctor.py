"""`gazed doctor`"""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gazed import __version__
from gazed.cli.options import rig_options, setting

if TYPE_CHECKING:
    from gazed.rigs.rig import Rig, RigSettings
    from gazed.sources.source import Source

_CAMERAS = 10
_WATCH_S = 2.0


@click.command()
@setting("--source", help="Check only this camera, video or stream.")
@rig_options
def doctor(source: str | None, rig: RigSettings | None, networks: Path | None) -> None:
    """List the cameras, their real frame rates, and whether eyes are seen."""
    import platform

    import cv2

    from gazed.errors import SourceError
    from gazed.rigs import make_rig
    from gazed.rigs.rig import RigSettings
    from gazed.sources import make_source
    from gazed.sources.camera import CameraSettings
    from gazed.store import default_folder

    rig = rig or RigSettings()
    click.echo(f"gazed {__version__}, Python {platform.python_version()}, OpenCV {cv2.__version__}, {rig} rig")
    click.echo(f"Data folder: {default_folder()}")
    working = 0
    for address in [source] if source else map(str, range(_CAMERAS)):
        candidate = make_source(address, CameraSettings())
        try:
            click.echo(f"{candidate.identity}: {_examine(candidate, make_rig(rig, networks))}")
            working += 1
        except SourceError as error:
            if source:
                raise
            if candidate.granted or Path(f"/dev/video{address}").exists():
                click.echo(f"{candidate.identity}: {error}")
    if not working:
        sys.exit(
            "No camera gives pictures. Plug one in, close programs that use it, and check that you may read it "
            "(on Linux, the `video` group). Otherwise try `gazed demo`, or `--source push` and a browser's camera."
        )


def _examine(source: Source, rig: Rig) -> str:
    from contextlib import closing

    from gazed.errors import InputError
    from gazed.sources.capture import Capture
    from gazed.station.positioning import describe_eyes

    if not isinstance(source, Capture):
        raise InputError("Pushed frames can be checked only in a running service. Open its page.")
    times, seen = [], 0
    with closing(source.frames()) as frames:
        for frame in frames:
            eyes = rig.follow(frame)
            times.append(time.monotonic())
            seen += eyes is not None
            if times[-1] - times[0] > _WATCH_S:
                break
    rate = (len(times) - 1) / max(times[-1] - times[0], 1e-3)
    advice = "".join(f"\n  {tip.message}" for tip in describe_eyes(frame, eyes).advice)
    return f"{frame.size[0]}x{frame.size[1]} at {rate:.1f} frames a second, eyes in {seen} of {len(times)}{advice}"
