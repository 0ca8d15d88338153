"""Validations and drift correction."""

import asyncio

from fastapi import APIRouter
from pydantic import Field

from gazed import limits
from gazed.api.models import StoredModel, describe_model
from gazed.api.parameters import Id, IdFilter, TheStation
from gazed.station.looks import MeasuredLook, Request
from gazed.station.verdict import Validation, summarise

router = APIRouter(tags=["validation"])


class NewValidation(Request):
    targets: list[MeasuredLook] = Field([], max_length=limits.BATCH_SAMPLES, description="Recent windows")


@router.post("/validations", status_code=201)
async def start_validation(station: TheStation, request: NewValidation | None = None) -> Validation:
    """Start measuring the active model on fresh targets."""
    return await station.validator.start(request.targets if request else [])


@router.post("/validations/{id}/targets", status_code=201)
async def add_target(station: TheStation, id: Id, look: MeasuredLook) -> Validation:
    return await station.validator.add_target(id, look)


@router.get("/validations")
def list_validations(station: TheStation, model: IdFilter = None) -> list[Validation]:
    return [summarise(row) for row in station.store.validations.all(model)]


@router.get("/validations/{id}")
def get_validation(station: TheStation, id: Id) -> Validation:
    return summarise(station.store.validations.get(id))


@router.post("/drift", status_code=201)
async def correct_drift(station: TheStation, look: MeasuredLook) -> StoredModel:
    """Activate a copy of the active model that hits this target. To undo, activate its `parent`."""
    return await asyncio.to_thread(describe_model, station, await station.validator.correct_drift(look))
