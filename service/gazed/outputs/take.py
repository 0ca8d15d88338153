"""One recording as it is made: turns the hub's messages into rows, and holds them until they are saved."""

from dataclasses import asdict
from typing import TypeVar

from gazed.files.recording.info import Ending, EndReason, RecordingInfo
from gazed.files.recording.layout import EventRow, MarkerRow, Row, SampleRow
from gazed.outputs.video_saver import VideoSaver
from gazed.screen import Screen
from gazed.sources import clock
from gazed.station.messages import EventMessage, GazeMessage, MarkerMessage, Message, ModelMessage

_MOST_UNSAVED = 100_000
"""Rows that may wait in memory for a full disk: about 25 minutes at 60 Hz."""

PlacedRow = TypeVar("PlacedRow", SampleRow, EventRow)


class Take:
    """Used only on the event loop.

    Attributes:
        unsaved: rows in order of arrival. Whoever saves some removes them.
        newest_t: the last sample's time.
    """

    def __init__(self, info: RecordingInfo, video: VideoSaver | None) -> None:
        self.info, self.video = info, video
        self.unsaved: list[Row] = []
        self.newest_t = 0.0
        self._lost_t: list[float] = []
        self._lost = 0
        self._moved_to_mm: float | None = None

    def add(self, message: Message) -> None:
        info = self.info
        if isinstance(message, GazeMessage):
            sample = self._placed(SampleRow, message)
            self.newest_t = sample.t
            if self.video:
                self.video.add(message.frame)
            if self._keep(sample):
                info.samples, info.valid_samples = info.samples + 1, info.valid_samples + sample.valid
        elif isinstance(message, EventMessage):
            self._keep(self._placed(EventRow, message)._replace(type=message.event.type))
        elif isinstance(message, MarkerMessage):
            text = message.marker.encode(errors="replace").decode()
            info.markers += self._keep(MarkerRow(info.markers, message.t, message.arrival_t, text))
        elif isinstance(message, ModelMessage) and message.model:
            self._use(message.model.id, message.model.profile, message.screen)

    def end(self, reason: EndReason) -> None:
        if self.info.running:
            self.info.duration_s, self.info.ended = self._age_s(), Ending(reason=reason)

    def summary(self) -> RecordingInfo:
        """A copy that another thread may keep."""
        problems = self.video.problems if self.video else []
        if self._lost:
            first_s, last_s = (t - self.info.started_t for t in self._lost_t)
            problems.append(
                f"The disk was full or failing, and {self._lost:,} samples, events and markers "
                f"between {first_s:.1f} s and {last_s:.1f} s are lost."
            )
        if self._moved_to_mm:
            problems.append(f"The distance changed to {self._moved_to_mm:g} mm on the way. Exports give the first.")
        duration_s = self._age_s() if self.info.running else self.info.duration_s
        return self.info.model_copy(update={"problems": problems, "duration_s": duration_s}, deep=True)

    def _age_s(self) -> float:
        return round(clock.now() - self.info.started_t, 6)

    def _keep(self, row: Row) -> bool:
        if len(self.unsaved) < _MOST_UNSAVED:
            self.unsaved.append(row)
            return True
        self._lost, self._lost_t = self._lost + 1, [(self._lost_t or [clock.now()])[0], clock.now()]
        return False

    def _placed(self, kind: type[PlacedRow], message: GazeMessage | EventMessage) -> PlacedRow:
        """The message's fields, with its pixels on the recording's screen if the resolution has changed since."""
        fields, ours, theirs = message.fields(), self.info.screen, message.screen
        if ours and theirs and (ours.width_px, ours.height_px) != (theirs.width_px, theirs.height_px):
            for name, value in fields.items():
                if name.endswith("_px") and value is not None:
                    scale = ours.height_px / theirs.height_px if name == "y_px" else ours.width_px / theirs.width_px
                    fields[name] = round(value * scale, 2)
        return kind._make(fields[name] for name in kind._fields)

    def _use(self, model: int, profile: str, screen: Screen | None) -> None:
        info = self.info
        if profile != info.profile:
            self.end("new_person")
        elif screen and info.screen and screen.is_another(info.screen):
            self.end("screen_changed")
        else:
            if model not in info.models:
                info.models.append(model)
            if screen:
                info.screen = info.with_geometry(asdict(screen)).screen
                if info.screen and screen.distance_mm not in (None, info.screen.distance_mm):
                    self._moved_to_mm = screen.distance_mm
