"""Status, the source and its picture."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from gazed.api.parameters import PRIVATE, TheStation
from gazed.errors import ConflictError
from gazed.rigs.rig import RigName
from gazed.simulator.behaviour import Viewer
from gazed.sources import clock
from gazed.sources.demo import Demo
from gazed.station.looks import Request
from gazed.station.station import Station
from gazed.station.status import Status

router = APIRouter(tags=["source"])


class SourceChoice(Request):
    source: Annotated[int, Field(ge=0, le=255)] | Literal["push", "demo"] = Field(
        description="A camera's number, `push` or `demo`. Paths and URLs come only from the command line.",
        examples=["push"],
    )
    rig: RigName | None = None


class DemoTarget(Request):
    x: float = Field(ge=-1, le=2, examples=[0.25])
    y: float = Field(ge=-1, le=2, examples=[0.75])


class Time(BaseModel):
    t: float


@router.get("/status")
async def status(station: TheStation) -> Status:
    return await station.status()


@router.get("/time")
async def time() -> Time:
    """The service's clock."""
    return Time(t=clock.now())


@router.put("/source")
async def switch_source(station: TheStation, choice: SourceChoice) -> Status:
    """A model from another source is deactivated."""
    await station.switch_source(str(choice.source), choice.rig)
    return await station.status()


@router.get("/preview", dependencies=PRIVATE, response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
async def preview(station: TheStation) -> Response:
    """The newest frame, with the eyes marked."""
    if (newest := station.tracker.newest) is None:
        raise ConflictError(f"There is no picture yet. {station.tracker.source.health[1] or 'Try again.'}")
    return Response(await asyncio.to_thread(station.preview.jpeg, newest), media_type="image/jpeg")


@router.put("/demo/target")
async def steer_demo(station: TheStation, target: DemoTarget) -> DemoTarget:
    """Make the simulated eye look at a point."""
    _viewer(station).target = (target.x, target.y)
    return target


@router.delete("/demo/target", status_code=204)
async def release_demo(station: TheStation) -> None:
    """Let the simulated eye look about again."""
    _viewer(station).target = None


def _viewer(station: Station) -> Viewer:
    if not isinstance(source := station.tracker.source, Demo):
        raise ConflictError('Only the simulated eye can be steered. PUT {"source": "demo"} to /v1/source first.')
    return source.viewer
