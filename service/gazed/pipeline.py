"""Frame to eyes to gaze to events: the same steps for a live camera, a video and a list of stills."""

from dataclasses import dataclass, field

from gazed.events import Event
from gazed.eyes import Eyes
from gazed.frame import Frame
from gazed.gaze import Gaze
from gazed.model.model import Model
from gazed.rigs.pupils import Pupil, PupilFinder
from gazed.rigs.rig import Rig
from gazed.screen import ANY_SCREEN, Screen
from gazed.signals.blinks import BlinkDetector
from gazed.signals.fixations import FixationDetector


@dataclass(frozen=True, slots=True)
class Reading:
    """All that one frame told. Events are in the screen's pixels, or in those of `ANY_SCREEN` if there is none."""

    gaze: Gaze
    eyes: Eyes | None
    events: list[Event] = field(default_factory=list)
    pupils: list[Pupil] = field(default_factory=list)

    @property
    def pupils_by_side(self) -> dict[str, Pupil | None]:
        """The person's own left and right. A face shows its right eye first; a single eye counts as the left."""
        is_face = self.eyes is not None and len(self.eyes.landmarks) > 0
        left, right, *_ = *(self.pupils[::-1] if is_face else self.pupils), None, None
        return {"left": left, "right": right}


class Pipeline:
    """Reads the frames of one source, in order."""

    def __init__(self, rig: Rig) -> None:
        self.pupil_finder: PupilFinder | None = None
        """Set it to have pupils found too, which costs more than all the rest."""
        self._rig = rig
        self._blinks = BlinkDetector()
        self._fixations = FixationDetector()
        self._model: Model | None = None
        self._screen: Screen | None = None

    def use(self, model: Model | None, screen: Screen | None) -> list[Event]:
        """Change the model. Gives the events that this ends, as no fixation spans two models."""
        ended = self._fixations.finish()
        self._model, self._screen, self._fixations = model, screen, FixationDetector()
        return ended

    def read_still(self, number: int, eyes: Eyes | None) -> Reading:
        """From what a rig found in a still. A still has no time, so its `t` is its number."""
        pupils = self.pupil_finder.find(eyes) if eyes and self.pupil_finder else []
        return Reading(self._gaze(number, eyes, still=True), eyes, pupils=pupils)

    def read(self, frame: Frame) -> Reading:
        eyes = self._rig.follow(frame)
        closed, blink = self._blinks.update(frame.t, eyes)
        gaze = Gaze(frame.t, "blink") if eyes and closed else self._gaze(frame.t, eyes, still=False)
        pupils = self.pupil_finder.follow(eyes) if eyes and self.pupil_finder and not closed else []
        screen = self._screen or ANY_SCREEN
        if closed:
            events = self._fixations.finish(self._blinks.start_t)  # A fixation may bridge a lost frame, not a blink.
        elif gaze.x is None or gaze.y is None:
            events = self._fixations.update(frame.t, None, None)
        else:
            events = self._fixations.update(frame.t, gaze.x * screen.width_px, gaze.y * screen.height_px)
        return Reading(gaze, eyes, [blink, *events] if blink else events, pupils)

    def prepare(self) -> None:
        """Use the wait for the next frame. What is read does not depend on this call."""
        self._rig.prepare()

    def finish(self) -> list[Event]:
        """The events still going on when the frames end."""
        blink = self._blinks.finish()
        return [*self._fixations.finish(), *([blink] if blink else [])]

    def _gaze(self, t: float, eyes: Eyes | None, *, still: bool) -> Gaze:
        if eyes is None:
            return Gaze(t, "no_face")
        if self._model is None:
            return Gaze(t, "uncalibrated")
        return self._model.gaze(t, eyes, self._screen, still=still)
