"""The simulated eye, as a camera."""

from collections.abc import Generator

from gazed.frame import Frame
from gazed.simulator.behaviour import Viewer
from gazed.simulator.eye import SimulatedEye
from gazed.sources import clock
from gazed.sources.capture import Capture

_RATE_HZ = 30


class Demo(Capture):
    kind = "demo"

    def __init__(self) -> None:
        super().__init__()
        self._eye = SimulatedEye()
        self.viewer = Viewer(0)

    def frames(self) -> Generator[Frame]:
        start_t = clock.now()
        while True:
            self.stopped.wait(1 / _RATE_HZ - (clock.now() - start_t) % (1 / _RATE_HZ))
            t = clock.now()
            look = self.viewer.at(t - start_t)
            yield Frame(self._eye.draw(look.x, look.y, look.openness, look.shift_px), t)
