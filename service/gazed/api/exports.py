"""Recordings on their way out: CSV, report, video and BIDS."""

import asyncio
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query
from fastapi import Request as HttpRequest
from fastapi.responses import FileResponse

from gazed.api.child import in_child
from gazed.api.parameters import PRIVATE, Id
from gazed.api.recordings import TheRecorder
from gazed.api.scratch import Scratch
from gazed.files.export.bids import write_bids_zip
from gazed.files.export.report import write_report
from gazed.files.export.tables import write_table
from gazed.files.recording.info import RecordingInfo

router = APIRouter(tags=["recordings"], dependencies=PRIVATE, default_response_class=FileResponse)
_BINARY = {"schema": {"type": "string", "format": "binary"}}
_OBJECT = {"schema": {"type": "object"}}
_TYPES = {".csv": "text/csv", ".json": "application/json", ".png": "image/png", ".mkv": "video/x-matroska"}

Seconds = Annotated[float | None, Query(ge=0, le=1e9, description="From the recording's start")]
Pixels = Annotated[int | None, Query(ge=1, le=100_000)]
Millimetres = Annotated[float | None, Query(ge=1, le=100_000)]


async def _saved(recorder: TheRecorder, id: Id) -> RecordingInfo:
    await recorder.flush()
    return await recorder.get(id)


async def _geometry(
    width_px: Pixels = None,
    height_px: Pixels = None,
    width_mm: Millimetres = None,
    height_mm: Millimetres = None,
    distance_mm: Millimetres = None,
) -> dict[str, float | None]:
    return {
        "width_px": width_px,
        "height_px": height_px,
        "width_mm": width_mm,
        "height_mm": height_mm,
        "distance_mm": distance_mm,
    }


Saved = Annotated[RecordingInfo, Depends(_saved)]


def _gives(*types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {kind: _OBJECT if kind == "application/json" else _BINARY for kind in types}}}


def _download(path: Path, info: RecordingInfo) -> FileResponse:
    return FileResponse(path, media_type=_TYPES[path.suffix], filename=info.file_name(path.name))


@router.get("/recordings/{id}/report.png", responses=_gives("image/png"))
async def download_report(
    recorder: TheRecorder, info: Saved, scratch: Scratch, from_s: Seconds = None, to_s: Seconds = None
) -> FileResponse:
    """Scan path, heat map, gaze over time, data loss, frame timing and validation error."""
    path = scratch / "report.png"
    await in_child(write_report, recorder.archive.folder(info.id), info, path, None, from_s, to_s)
    return _download(path, info)


@router.post(
    "/recordings/{id}/report.png",
    responses=_gives("image/png"),
    openapi_extra={"requestBody": {"required": True, "content": {"image/png": _BINARY, "image/jpeg": _BINARY}}},
)
async def download_report_over_stimulus(
    recorder: TheRecorder,
    info: Saved,
    scratch: Scratch,
    request: HttpRequest,
    from_s: Seconds = None,
    to_s: Seconds = None,
) -> FileResponse:
    """The report, drawn over the picture in the body: `curl --data-binary @page.png`."""
    path = scratch / "report.png"
    await in_child(write_report, recorder.archive.folder(info.id), info, path, await request.body(), from_s, to_s)
    return _download(path, info)


@router.get("/recordings/{id}/video.mkv", responses=_gives("video/x-matroska"))
def download_video(recorder: TheRecorder, info: Saved) -> FileResponse:
    """`gazed track` redoes the recording from this file, at the original times."""
    return _download(recorder.archive.video(info), info)


@router.get("/recordings/{id}/{table}", responses=_gives("text/csv", "application/json"))
async def download_table(
    recorder: TheRecorder,
    info: Saved,
    scratch: Scratch,
    table: Literal["gaze.csv", "markers.csv", "events.csv", "details.json"],
) -> FileResponse:
    await in_child(write_table, recorder.archive.folder(info.id), info, table, scratch / table)
    return _download(scratch / table, info)


@router.get("/bids.zip", responses=_gives("application/zip"))
async def download_bids(
    recorder: TheRecorder,
    scratch: Scratch,
    geometry: Annotated[dict[str, float | None], Depends(_geometry)],
    profile: str | None = None,
    task: str | None = None,
) -> FileResponse:
    """One dataset of all recordings. The screen's fields fill in for recordings that were made without them."""
    await recorder.flush()
    chosen = [info.with_geometry(geometry) for info in await asyncio.to_thread(recorder.archive.all, profile, task)]
    await in_child(write_bids_zip, recorder.archive, chosen, scratch / "bids.zip")
    return FileResponse(scratch / "bids.zip", media_type="application/zip", filename="bids.zip")
