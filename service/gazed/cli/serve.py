"""`gazed serve` and `gazed demo`"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gazed.cli.options import INPUT, Size, options, rig_options, screen_options, setting

if TYPE_CHECKING:
    import asyncio

    from gazed.rigs.rig import RigSettings
    from gazed.screen import Screen

_service_options = options(
    rig_options,
    setting("--host", default="127.0.0.1", help="The address to listen on. Any but loopback needs the token."),
    setting("--port", type=click.IntRange(0, 65535), default=8420, help="The HTTP port; 0 takes a free one."),
    setting("--data-dir", type=click.Path(file_okay=False, path_type=Path), help="Where calibrations are kept."),
    setting("--token", help="Opens everything, from any origin. Made and printed if it is needed and not set."),
    setting("--allow-origin", "origins", multiple=True, help="A site whose pages may stream and calibrate."),
    setting("--ssl-certfile", type=INPUT, help="Serve HTTPS with this PEM certificate."),
    setting("--ssl-keyfile", type=INPUT, help="The certificate's key."),
    setting(
        "--open-gaze", type=click.IntRange(0, 65535), metavar="PORT", help="Speak the Open Gaze API, usually on 4242."
    ),
    setting("--open-gaze-host", default="127.0.0.1", help="Its address. The protocol has no authentication."),
    setting("--lsl", is_flag=True, help="Publish gaze and markers to Lab Streaming Layer, on the whole network."),
    setting("--lsl-name", default="gazed", help="Tells this station's streams from the others'."),
    screen_options(required=False),
    setting("--camera-size", type=Size(int), help="The picture size to ask of the camera."),
    setting("--camera-fps", type=click.FloatRange(1, 2000), help="The frame rate to ask of the camera."),
    setting("--exposure", type=float, help="A fixed exposure, in the driver's unit (100 µs on Linux)."),
    setting("--focus", type=float, help="A fixed focus, in the driver's unit."),
)


@click.command()
@setting("--source", default="0", help="A camera's number, a video, an RTSP or HTTP address, push or demo.")
@_service_options
def serve(**settings: Any) -> None:
    """Run the eye tracker, with its page and its API."""
    _run(calibrate_demo=False, **settings)


@click.command()
@_service_options
def demo(**settings: Any) -> None:
    """Run the service on a simulated eye, already calibrated."""
    _run(source="demo", calibrate_demo=True, **settings)


def _run(
    source: str,
    rig: RigSettings | None,
    networks: Path | None,
    screen: Screen | None,
    data_dir: Path | None,
    camera_size: tuple[int, int] | None,
    camera_fps: float | None,
    exposure: float | None,
    focus: float | None,
    **server: Any,
) -> None:
    import logging
    import os
    import tempfile
    from contextlib import nullcontext

    from gazed.api.server import ServerSettings, run_service
    from gazed.sources.camera import CameraSettings
    from gazed.station.station import StationSettings
    from gazed.store import default_folder

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("gazed").setLevel(logging.INFO)
    os.umask(0o077)
    # During a fit, the worker and the event loop would otherwise wait 5 ms for each turn at the interpreter.
    sys.setswitchinterval(0.0005)
    temporary = source == "demo" and data_dir is None
    station = StationSettings(
        source, rig, networks, screen, CameraSettings(camera_size, camera_fps, exposure, focus), temporary
    )
    with (
        tempfile.TemporaryDirectory(prefix="gazed-")
        if temporary
        else nullcontext(data_dir or default_folder()) as folder
    ):
        _new_loop().run_until_complete(run_service(ServerSettings(Path(folder), **server), station, click.echo))
    # Everything is closed and on the disk. Don't wait for a fit, or for a read from a stalled camera.
    os._exit(0)


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        import asyncio

        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()
