"""Models: fitting, listing, switching, and their files."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi import Request as HttpRequest
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from gazed.api.parameters import MAX_ID, PRIVATE, Id, ProfileName, TheStation
from gazed.api.scratch import Scratch
from gazed.errors import NotFoundError
from gazed.estimators import MethodName
from gazed.model.error import ModelError
from gazed.model.model import FittedOn, SetAside
from gazed.rigs.rig import RigName
from gazed.screen import Screen
from gazed.station.looks import Request
from gazed.station.messages import model_summary
from gazed.station.station import Station
from gazed.station.verdict import Validation, summarise
from gazed.store.models import ModelRow

router = APIRouter(tags=["models"])
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class FitRequest(Request):
    method: MethodName = "manifold"
    earlier: bool = Field(False, description="Add the person's earlier sittings, so that a few new targets are enough")


class ModelChoice(Request):
    id: int = Field(ge=0, le=MAX_ID, examples=[1])


class StoredModel(BaseModel):
    id: int
    profile: str
    active: bool
    created_t: float
    age_s: float
    method: MethodName
    rig: RigName
    source: str
    simulated: bool
    screen: Screen | None
    parent: int | None = Field(description="The model whose drift this one corrects")
    offset: tuple[float, float]
    fitted_on: FittedOn
    error: ModelError
    set_aside: list[SetAside]
    validations: list[Validation]


def describe_model(station: Station, row: ModelRow) -> StoredModel:
    """Blocks."""
    active = station.seat.active
    return StoredModel.model_validate(
        model_summary(row)
        | dict(row.info)
        | {
            "active": active is not None and active.row.id == row.id,
            "rig": row.info.rig.name,
            "source": row.source,
            "parent": row.parent,
            "validations": [summarise(validation) for validation in station.store.validations.all(row.id)],
        }
    )


@router.post("/profiles/{name}/models", status_code=201)
async def fit_model(station: TheStation, name: ProfileName, request: FitRequest | None = None) -> StoredModel:
    """Fit the latest calibration, and activate the model. A fit that is no better than guessing changes nothing."""
    request = request or FitRequest.model_validate({})
    row = await station.calibration.fit(name, request.method, earlier=request.earlier)
    return await asyncio.to_thread(describe_model, station, row)


@router.get("/models")
def list_models(station: TheStation, profile: str | None = None) -> list[StoredModel]:
    return [describe_model(station, row) for row in station.store.models.all(profile)]


@router.post("/models", status_code=201, openapi_extra={"requestBody": {"required": True, "content": _FILE}})
async def upload_model(
    station: TheStation,
    request: HttpRequest,
    scratch: Scratch,
    profile: Annotated[str | None, Query(description="By default, the one that the file names")] = None,
    activate: bool = False,
) -> StoredModel:
    """Store a model file, sent as the body: `curl --data-binary @ada.gazed`."""
    with (scratch / "upload").open("wb") as file:
        async for chunk in request.stream():
            await asyncio.to_thread(file.write, chunk)
    row = await station.library.upload(scratch / "upload", profile, activate=activate)
    return await asyncio.to_thread(describe_model, station, row)


@router.get("/models/{id}")
def get_model(station: TheStation, id: Id) -> StoredModel:
    return describe_model(station, station.store.models.get(id))


@router.delete("/models/{id}", status_code=204, dependencies=PRIVATE)
async def delete_model(station: TheStation, id: Id) -> None:
    await station.library.delete(id)


@router.get("/models/{id}/file", dependencies=PRIVATE, response_class=FileResponse, responses={200: {"content": _FILE}})
def download_model(station: TheStation, id: Id, scratch: Scratch) -> FileResponse:
    """The model with its samples, for `gazed track` or another service."""
    station.library.export(id, scratch / "model")
    return FileResponse(scratch / "model", media_type="application/octet-stream", filename=f"model-{id}.gazed")


@router.get("/active-model")
def get_active_model(station: TheStation) -> StoredModel:
    if (active := station.seat.active) is None:
        raise NotFoundError("No model is active. Calibrate, or PUT a stored model's id here.")
    return describe_model(station, active.row)


@router.put("/active-model")
async def activate_model(station: TheStation, choice: ModelChoice) -> StoredModel:
    return await asyncio.to_thread(describe_model, station, await station.library.activate(choice.id))


@router.delete("/active-model", status_code=204, dependencies=PRIVATE)
async def deactivate_model(station: TheStation) -> None:
    await station.library.deactivate()
