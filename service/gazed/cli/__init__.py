"""The command line. Commands import their work when they run, so that `--help` answers at once."""

import os
import sys

import click

from gazed import __version__
from gazed.cli.doctor import doctor
from gazed.cli.evaluate import evaluate
from gazed.cli.events import events
from gazed.cli.export import export, recordings, report
from gazed.cli.fit import fit
from gazed.cli.serve import demo, serve
from gazed.cli.track import track
from gazed.errors import GazedError

# The libraries read these as they load. At camera rates, idle thread pools cost more CPU than the work itself.
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM")
# Their own logs repeat what our errors say, and may show a stream's password.
_QUIET = {"OPENCV_LOG_LEVEL": "OFF", "OPENCV_FFMPEG_LOGLEVEL": "-8"}


@click.group(
    commands=[serve, demo, fit, track, evaluate, events, recordings, export, report, doctor],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(__version__, prog_name="gazed")
def commands() -> None:
    """Turn a camera into an eye tracker that any program can use."""


def main() -> None:
    for name, value in (dict.fromkeys(_ONE_THREAD, "1") | _QUIET).items():
        os.environ.setdefault(name, value)
    try:
        commands(prog_name="gazed")
    except (GazedError, OSError) as error:
        sys.exit(f"Error: {error}")
