"""Recordings: starting, stopping, listing and deleting."""

from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi import Request as HttpRequest
from pydantic import Field

from gazed.api.parameters import PRIVATE, Id
from gazed.files.recording.info import RecordingInfo
from gazed.outputs.recorder import Recorder
from gazed.station.looks import Request
from gazed.station.names import check_name

router = APIRouter(tags=["recordings"])


async def _recorder(request: HttpRequest) -> Recorder:
    recorder: Recorder = request.app.state.recorder
    return recorder


TheRecorder = Annotated[Recorder, Depends(_recorder)]


class NewRecording(Request):
    profile: str = Field(examples=["ada"])
    task: str = Field("gaze", examples=["reading"])
    video: bool = Field(False, description="Also save the camera's frames, so that `gazed track` can redo it")


@router.post("/recordings", status_code=201)
async def start_recording(recorder: TheRecorder, request: NewRecording) -> RecordingInfo:
    """Record every sample, event and marker until it is stopped. Refused if the active model is someone else's."""
    return await recorder.start(check_name(request.profile), check_name(request.task), video=request.video)


@router.post("/recordings/{id}/stop")
async def stop_recording(recorder: TheRecorder, id: Id) -> RecordingInfo:
    """Answers once all of it is on the disk."""
    return await recorder.stop(id)


@router.get("/recordings")
async def list_recordings(
    recorder: TheRecorder, profile: str | None = None, task: str | None = None
) -> list[RecordingInfo]:
    return await recorder.all(profile, task)


@router.get("/recordings/{id}")
async def get_recording(recorder: TheRecorder, id: Id) -> RecordingInfo:
    return await recorder.get(id)


@router.delete("/recordings/{id}", status_code=204, dependencies=PRIVATE)
async def delete_recording(recorder: TheRecorder, id: Id) -> None:
    await recorder.delete(id)
