"""The gaze stream, over WebSocket and as server-sent events, and markers."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError, field_validator

from gazed import __version__
from gazed.api.failures import invalid
from gazed.api.parameters import TheStation
from gazed.api.sockets import error_text, parse, refuse
from gazed.errors import GazedError
from gazed.sources import clock
from gazed.station.hub import Subscription
from gazed.station.looks import Request
from gazed.station.messages import Topic, serialise
from gazed.station.station import Station

router = APIRouter(tags=["stream"])
_COORDINATES = (
    "x and y are fractions of the screen from its top left, x right and y down, not clamped, and null when gaze is "
    "not valid; x_px and y_px are the same in the screen's pixels"
)


class StreamQuery(BaseModel):
    topics: list[Topic] = Field(["gaze"], description="With commas between")
    rate: float | None = Field(None, ge=0.001, le=10_000, description="The most gaze and eyes messages a second")
    smooth: bool = False

    @field_validator("topics", mode="before")
    @classmethod
    def _split(cls, topics: str | list[str]) -> list[str]:
        return [
            topic.strip() for part in ([topics] if isinstance(topics, str) else topics) for topic in part.split(",")
        ]

    @field_validator("smooth", mode="before")
    @classmethod
    def _bare(cls, smooth: object) -> object:
        return True if smooth == "" else smooth


class NewMarker(Request):
    text: str = Field(min_length=1, examples=["trial 1 start"])
    t: float | None = Field(None, description="The time that you meant, on the service's clock; by default, now")


class Marker(BaseModel):
    text: str
    t: float
    arrival_t: float


class _MarkerRequest(NewMarker):
    type: Literal["marker"]


class _TimeRequest(BaseModel):
    type: Literal["time"]
    id: int | float | Annotated[str, Field(max_length=100)] | None = None


_REQUEST: TypeAdapter[_MarkerRequest | _TimeRequest] = TypeAdapter(
    Annotated[_MarkerRequest | _TimeRequest, Field(discriminator="type")]
)


@router.post("/markers", status_code=201)
async def add_marker(station: TheStation, marker: NewMarker) -> Marker:
    """Put a text into the stream, the recording and the other outputs."""
    return Marker(**station.mark(marker.text, marker.t).fields())


@router.get("/gaze", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}})
async def gaze_events(station: TheStation, query: Annotated[StreamQuery, Query()]) -> StreamingResponse:
    """A `hello`, then a message for each frame, without end. A WebSocket to this address gets the same."""

    async def events() -> AsyncIterator[str]:
        with _subscribed(station, query) as subscription:
            async for text in subscription:
                yield f"data: {text}\n\n"

    station.hub.check_room()
    return StreamingResponse(events(), media_type="text/event-stream")


@router.websocket("/gaze")
async def gaze_socket(socket: WebSocket, station: TheStation) -> None:
    await socket.accept()
    given = socket.query_params
    try:
        query = StreamQuery.model_validate({**given, "topics": given.getlist("topics") or ["gaze"]})
        with _subscribed(station, query) as subscription:
            sender = asyncio.create_task(_send(socket, subscription))
            try:
                while (message := await socket.receive())["type"] == "websocket.receive":
                    _answer(station, subscription, message.get("text") or message.get("bytes") or "")
            finally:
                sender.cancel()
    except ValidationError as error:
        await refuse(socket, invalid(error.errors()))
    except GazedError as error:
        await refuse(socket, error)


@contextmanager
def _subscribed(station: Station, query: StreamQuery) -> Iterator[Subscription]:
    with station.hub.subscribe(query.topics, query.rate, query.smooth) as subscription:
        hello: dict[str, Any] = {"type": "hello", "version": __version__, "t": clock.now(), "clock": clock.NAME}
        hello |= {"coordinates": _COORDINATES, "topics": query.topics}
        subscription.put(serialise(station.tracker.in_use.fields() | hello), model_change=True)
        yield subscription


async def _send(socket: WebSocket, subscription: Subscription) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # The receiving side sees the client go, and ends both.
        async for text in subscription:
            await socket.send_text(text)


def _answer(station: Station, subscription: Subscription, text: str | bytes) -> None:
    try:
        request = parse(_REQUEST, text)
        if isinstance(request, _TimeRequest):
            subscription.put(serialise({"type": "time", "id": request.id, "t": clock.now()}))
            return
        marker = station.mark(request.text, request.t)
        if "markers" not in subscription.topics:
            subscription.put(marker.text)
    except GazedError as error:
        subscription.put(error_text(error))
