"""Options that several commands share."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)


class Size(click.ParamType):  # type: ignore[type-arg]
    """Width by height, as in 1920x1080."""

    name = "WxH"

    def __init__(self, number: type[int] | type[float]) -> None:
        self._number = number

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> tuple[float, float]:
        try:
            width, height = map(self._number, re.split("[xX×]", value))
        except ValueError:
            self.fail(f"{value!r} is not a width and height such as 1920x1080.", param, ctx)
        return width, height


def setting(flag: str, *names: str, **details: Any) -> Callable[[Command], Command]:
    """An option that a `GAZED_*` variable can set too."""
    variable = "GAZED_" + flag.removeprefix("--").upper().replace("-", "_")
    return click.option(flag, *names, envvar=variable, show_envvar=True, **details)


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator, in the order given."""
    return lambda command: functools.reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


def screen_options(*, required: bool) -> Callable[[Command], Command]:
    """Give a command `screen: Screen | None`."""

    def decorate(command: Command) -> Command:
        @options(
            setting("--screen", type=Size(int), required=required, help="The screen's pixels."),
            setting("--screen-mm", type=Size(float), help="The screen's size, for errors in degrees."),
            setting("--distance-mm", type=float, help="From the eyes to the screen, for errors in degrees."),
        )
        @functools.wraps(command)
        def with_screen(
            screen: tuple[int, int] | None,
            screen_mm: tuple[float, float] | None,
            distance_mm: float | None,
            **rest: Any,
        ) -> None:
            from gazed.screen import Screen

            if (screen_mm is None) != (distance_mm is None) or (screen_mm and not screen):
                raise click.UsageError("Errors in degrees need all of --screen, --screen-mm and --distance-mm.")
            width_mm, height_mm = screen_mm or (None, None)
            command(screen=Screen(*screen, width_mm, height_mm, distance_mm) if screen else None, **rest)

        return with_screen

    return decorate


def rig_options(command: Command) -> Command:
    """Give a command `rig: RigSettings | None`, which is None if the user chose nothing, and `networks`."""

    @options(
        setting(
            "--rig", type=click.Choice(["webcam", "infrared", "crops"]), help="How eyes are found [default: webcam]."
        ),
        setting("--threshold", type=click.IntRange(1, 255), help="Infrared rig: the eye is darker than this level."),
        setting("--region-px", type=click.IntRange(min=1), help="Infrared rig: the dark region's area."),
        setting("--networks", type=click.Path(file_okay=False, path_type=Path), help="A folder of face networks."),
    )
    @functools.wraps(command)
    def with_rig(rig: Any, threshold: int | None, region_px: int | None, **rest: Any) -> None:
        from gazed.rigs.rig import RigSettings

        if (threshold or region_px) and rig != "infrared":
            raise click.UsageError("--threshold and --region-px go with --rig infrared.")
        command(rig=RigSettings(rig, threshold, region_px) if rig else None, **rest)

    return with_rig


method_option = setting(
    "--method", type=click.Choice(["manifold", "tan2002", "pupil"]), default="manifold", help="How gaze is estimated."
)


def keep_inputs(inputs: list[Path | None], outputs: list[Path | None]) -> None:
    """Refuse to write over a file that the command reads, or to write two results to one file."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise click.UsageError(
                f"{path} is named twice, and would be overwritten. Choose another name for the result."
            )
        taken.add(path.resolve())
