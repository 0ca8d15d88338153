"""Calibration runs and their samples."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Discriminator, Field, Tag

from gazed import limits
from gazed.api.parameters import PRIVATE, Id, IdFilter, ProfileName, TheStation
from gazed.screen import Screen
from gazed.station.looks import Request, SampleLook
from gazed.store.samples import SampleRow

router = APIRouter(prefix="/profiles/{name}", tags=["calibration"])
_Batch = Annotated[list[SampleLook], Field(min_length=1, max_length=limits.BATCH_SAMPLES)]
_Looks = Annotated[
    Annotated[SampleLook, Tag("sample")] | Annotated[_Batch, Tag("list")],
    Discriminator(lambda body: "list" if isinstance(body, list) else "sample"),
]


class StoredSample(BaseModel):
    id: int
    calibration: int
    t: float
    x: float
    y: float
    x_px: float | None
    y_px: float | None
    frames: int
    simulated: bool


class NewCalibration(Request):
    extend: bool = Field(False, description="Begin with the samples of the run in progress, or else the active model's")


class StartedCalibration(BaseModel):
    id: int
    profile: str
    samples: int


@router.post("/samples", status_code=201)
async def add_samples(
    station: TheStation, name: ProfileName, looks: Annotated[_Looks, Body()]
) -> StoredSample | list[StoredSample]:
    """Say where the person looks. For "looking now", post as you draw the target; the answer comes when it is done."""
    rows = await station.calibration.add_looks(name, looks if isinstance(looks, list) else [looks])
    screen = (await asyncio.to_thread(station.store.profiles.get, name)).screen
    samples = [_shown(row, screen) for row in rows]
    return samples if isinstance(looks, list) or looks.path else samples[0]


@router.get("/samples")
def list_samples(station: TheStation, name: ProfileName, calibration: IdFilter = None) -> list[StoredSample]:
    screen = station.store.profiles.get(name).screen
    return [_shown(row, screen) for row in station.store.samples.of_profile(name, calibration)]


@router.delete("/samples", status_code=204, dependencies=PRIVATE)
def delete_samples(station: TheStation, name: ProfileName) -> None:
    station.store.samples.delete(station.store.profiles.get(name).name)


@router.delete("/samples/{id}", status_code=204, dependencies=PRIVATE)
def delete_sample(station: TheStation, name: ProfileName, id: Id) -> None:
    station.store.samples.delete(name, id)


@router.post("/calibrations", status_code=201)
async def start_calibration(
    station: TheStation, name: ProfileName, request: NewCalibration | None = None
) -> StartedCalibration:
    """Start a new run now. Anyone else's model is deactivated."""
    run = await station.calibration.start(name, extend=bool(request and request.extend))
    samples = await asyncio.to_thread(station.store.samples.for_fit, run)
    return StartedCalibration(id=run.id, profile=name, samples=len(samples))


@router.post("/calibrations/cancel", status_code=204)
async def cancel_calibration(station: TheStation, name: ProfileName) -> None:
    """Discard the run in progress, if there is one. No model changes."""
    await station.calibration.cancel(name)


def _shown(row: SampleRow, screen: Screen | None) -> StoredSample:
    return StoredSample(
        id=row.id,
        calibration=row.run,
        t=row.t,
        x=row.x,
        y=row.y,
        x_px=round(row.x * screen.width_px, 6) if screen else None,
        y_px=round(row.y * screen.height_px, 6) if screen else None,
        frames=row.frames,
        simulated=row.simulated,
    )
