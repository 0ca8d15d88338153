"""Run one of MediaPipe's face networks on a square part of a picture."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from gazed.arrays import Floats, Pixels
from gazed.errors import InputError
from gazed.rigs.patch import placement

BUNDLED = Path(__file__).with_name("networks")


@dataclass(frozen=True, slots=True)
class Box:
    """A square of a frame, in its pixels, turned clockwise by `angle` radians. It may reach beyond the frame."""

    centre: Floats
    side: float
    angle: float = 0.0

    def is_near(self, other: "Box") -> bool:
        """Whether two faces' boxes could hold the same person, a moment apart."""
        return math.dist(self.centre, other.centre) < 0.4 * self.side and 0.6 < other.side / self.side < 1 / 0.6


class Network:
    """A LiteRT network that takes a square RGB picture with levels from `black` to 1."""

    def __init__(self, folder: Path | None, name: str, side: int, black: float) -> None:
        path = (folder or BUNDLED) / name
        try:
            with _silence():
                self._interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
                self._interpreter.allocate_tensors()
            self._input = self._interpreter.tensor(self._interpreter.get_input_details()[0]["index"])
            if self._input().shape != (1, side, side, 3):
                raise ValueError("it is another network")
        except (OSError, ValueError, RuntimeError) as error:
            remedy = "Name a folder that holds MediaPipe's file of that name" if folder else "Install gazed again"
            why = error.strerror if isinstance(error, OSError) else "not the expected network"
            raise InputError(f"Cannot load the face network {path}: {why}. {remedy}.") from error
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._side, self._black = side, black

    def run(self, image: Pixels, box: Box) -> tuple[list[Floats], Floats]:
        """The network's outputs for a box of a grey or BGR image, and the (2, 3) map from their x and y to its."""
        size = (self._side, self._side)
        to_frame = placement(box.centre, box.side / self._side, box.angle, size)
        square = cv2.warpAffine(image, to_frame, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        rgb = cv2.cvtColor(square, cv2.COLOR_GRAY2RGB if image.ndim == 2 else cv2.COLOR_BGR2RGB)
        np.multiply(rgb, np.float32((1 - self._black) / 255), out=self._input()[0])
        if self._black:
            self._input()[0] += self._black
        self._interpreter.invoke()
        # The networks measure from the first pixel's corner, not from its centre.
        to_frame[:, 2] -= to_frame[:, :2].sum(axis=1) / 2
        return [self._interpreter.get_tensor(index) for index in self._outputs], to_frame


@contextmanager
def _silence() -> Iterator[None]:
    """Hide the notice that LiteRT's native code prints as it starts; it has no setting for that."""
    stderr = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
