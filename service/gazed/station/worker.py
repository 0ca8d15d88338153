"""The one thread that turns a source's frames into messages."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from gazed.errors import GazedError
from gazed.files.pictures import decode_picture
from gazed.frame import Frame
from gazed.gaze import Gaze
from gazed.model.model import Model
from gazed.pipeline import Pipeline, Reading
from gazed.rigs.pupils import PupilFinder
from gazed.rigs.rig import Rig
from gazed.sources.source import Arrival, Source
from gazed.station.messages import EventMessage, EyesMessage, GazeMessage, Message, ModelMessage

log = logging.getLogger(__name__)
_NEW_PERSON_S = 2.0
"""After so long with nobody there, the eyes that come may be someone else's."""


class Worker:
    """Runs the pipeline on the newest frame.

    Args:
        seq: numbers the frames.
        publish: takes messages, from any thread.
        wants_eyes: whether to find pupils in the next frame.
    """

    def __init__(
        self,
        source: Source,
        new_rig: Callable[[], Rig],
        seq: Iterator[int],
        publish: Callable[[list[Message]], None],
        wants_eyes: Callable[[], bool],
    ) -> None:
        self.fault: str | None = None
        self._source, self._new_rig, self._seq = source, new_rig, seq
        self._publish, self._wants_eyes = publish, wants_eyes
        self._pipeline = Pipeline(new_rig())
        self._model: Model | None = None
        self._in_use = ModelMessage(None, None)
        self._seen_t = 0.0
        self._between_frames = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="worker", daemon=True)

    def start(self) -> None:
        self._source.start()
        self._thread.start()

    def stop(self) -> None:
        self._source.stop()
        self._thread.join(timeout=0.5)
        with self._between_frames:
            self._publish([EventMessage(event, self._in_use.screen) for event in self._pipeline.finish()])

    def use(self, model: Model | None, change: ModelMessage) -> None:
        """Switch models, and announce it, between two frames."""
        with self._between_frames:
            ended = [EventMessage(event, self._in_use.screen) for event in self._pipeline.use(model, change.screen)]
            if not (change.model and self._in_use.model and change.model.profile == self._in_use.model.profile):
                self._pipeline.pupil_finder = None
            self._model, self._in_use = model, change
            self._publish([*ended, change])

    def _run(self) -> None:
        for arrival in iter(self._source.take, None):
            if frame := _decoded(arrival):
                with self._between_frames:
                    self._publish(self._messages(frame))
                with suppress(Exception):  # The next frame meets it again, and reports it.
                    self._pipeline.prepare()

    def _messages(self, frame: Frame) -> list[Message]:
        wants_eyes = self._wants_eyes()
        finder = self._pipeline.pupil_finder if frame.t - self._seen_t < _NEW_PERSON_S else None
        self._pipeline.pupil_finder = (finder or PupilFinder()) if wants_eyes else None
        reading = self._read(frame)
        if reading.eyes:
            self._seen_t = frame.t
        seq, model, screen = next(self._seq), self._in_use.model, self._in_use.screen
        return [
            GazeMessage(seq, frame, reading, model.id if model else None, screen),
            *([EyesMessage(seq, reading)] if wants_eyes else []),
            *(EventMessage(event, screen) for event in reading.events),
        ]

    def _read(self, frame: Frame) -> Reading:
        try:
            reading = self._pipeline.read(frame)
        except Exception as error:
            if self.fault is None:
                log.error("A frame could not be processed: %s", error, exc_info=not isinstance(error, GazedError))
            self.fault = f"Frames cannot be processed: {error}. gazed keeps trying; its log has the details."
            # Whatever the pipeline remembers may be the cause.
            self._pipeline = Pipeline(self._new_rig())
            self._pipeline.use(self._model, self._in_use.screen)
            return Reading(Gaze(frame.t, "fault"), None)
        self.fault = None
        return reading


def _decoded(arrival: Arrival) -> Frame | None:
    if not isinstance(arrival.picture, bytes):
        return Frame(arrival.picture, arrival.t)
    try:
        return Frame(decode_picture(arrival.picture, "The frame"), arrival.t)
    except GazedError as error:
        if arrival.refuse:
            arrival.refuse(error)
        return None
