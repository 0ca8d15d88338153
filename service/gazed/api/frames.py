"""Frames pushed by a client."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, FiniteFloat, TypeAdapter

from gazed.api.parameters import TheStation
from gazed.api.sockets import error_text, parse, refuse
from gazed.errors import ConflictError, GazedError
from gazed.sources.push import Push

router = APIRouter()
_REPLACED = 4000


class _CaptureTime(BaseModel):
    t: FiniteFloat


_CAPTURE_TIME = TypeAdapter(_CaptureTime)


@router.websocket("/frames")
async def push_frames(socket: WebSocket, station: TheStation) -> None:
    await socket.accept()
    if not isinstance(source := station.tracker.source, Push):
        await refuse(socket, ConflictError('The source is not `push`. PUT {"source": "push"} to /v1/source first.'))
        return
    sender = _Sender(socket, source)
    if source.evict_sender:
        source.evict_sender()
    source.evict_sender = sender.evict
    await sender.run()


class _Sender:
    """`evict` and `_complain` may be called from any thread."""

    def __init__(self, socket: WebSocket, source: Push) -> None:
        self._socket, self._source = socket, source
        self._loop = asyncio.get_running_loop()
        self._evicted = asyncio.Event()
        self._errors: asyncio.Queue[GazedError] = asyncio.Queue(maxsize=16)

    async def run(self) -> None:
        tasks = [asyncio.create_task(job) for job in (self._receive(), self._report(), self._evicted.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        if self._evicted.is_set():
            error = ConflictError("Another sender or source has taken over. Connect again to take it back.")
            await refuse(self._socket, error, _REPLACED)

    def evict(self) -> None:
        self._loop.call_soon_threadsafe(self._evicted.set)

    async def _receive(self) -> None:
        t: float | None = None
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            captured_t, t = t, None
            try:
                if (data := message.get("bytes")) is None:
                    t = parse(_CAPTURE_TIME, message["text"]).t
                else:
                    self._source.push(data, captured_t, self._complain)
            except GazedError as error:
                self._complain(error)

    def _complain(self, error: GazedError) -> None:
        def enqueue() -> None:
            with suppress(asyncio.QueueFull):  # A sender that reads nothing must not be held up.
                self._errors.put_nowait(error)

        self._loop.call_soon_threadsafe(enqueue)

    async def _report(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await self._socket.send_text(error_text(await self._errors.get()))
