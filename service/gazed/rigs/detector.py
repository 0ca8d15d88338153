"""Find faces with BlazeFace: Bazarevsky et al. (2019), "Sub-millisecond Neural Face Detection on Mobile GPUs"."""

import math
from pathlib import Path

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.rigs.network import Box, Network

_SIDE = 128
_FACE_TO_BOX = 1.5


def _anchors(cells: int, repeats: int) -> Floats:
    steps = (np.arange(cells) + 0.5) * _SIDE / cells
    return np.repeat(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2), repeats, axis=0)


_ANCHORS = np.concatenate([_anchors(16, 2), _anchors(8, 6)])


def views(frame_size: tuple[int, int]) -> list[Box]:
    """Where to look, likeliest first. The network sees only faces from about a tenth to most of its view's width."""
    size = np.array(frame_size)
    middle, longer, shorter = (size - 1) / 2, max(frame_size), min(frame_size)
    found = [Box(middle, longer), Box(middle, 1.7 * longer)]
    for side in (min(shorter, 0.6 * longer), 0.3 * longer):
        reaches = np.maximum(size - side, 0) / 2
        xs, ys = (np.linspace(-reach, reach, 1 + math.ceil(3 * reach / side)) for reach in reaches)
        offsets = sorted(((x, y) for x in xs for y in ys), key=lambda offset: math.hypot(*offset))
        found += [Box(middle + offset, side) for offset in offsets]
    return found


class Detector:
    def __init__(self, networks: Path | None) -> None:
        self._network = Network(networks, "face_detection_short_range.tflite", _SIDE, black=-1)

    def faces(self, image: Pixels, view: Box) -> list[Box]:
        """An upright box, with the margin that the mesh wants, for each face in a view."""
        (shapes, logits), to_frame = self._network.run(image, view)
        likely = np.flatnonzero(logits > 0)
        shapes, logits = shapes[0, likely], logits[0, likely, 0]
        # Of each anchor's eight pairs, the first four are the centre, the size and the two eyes.
        centres, sides, eye_lines = shapes[:, :2] + _ANCHORS[likely], shapes[:, 2], shapes[:, 6:8] - shapes[:, 4:6]
        boxes = []
        while logits.any():
            best = logits.argmax()
            same = np.linalg.norm(centres - centres[best], axis=1) <= abs(sides[best]) / 2
            weights = logits * same / logits[same].sum()
            x, y = weights @ eye_lines
            side = _FACE_TO_BOX * float(weights @ sides) * view.side / _SIDE
            boxes.append(Box(to_frame @ [*(weights @ centres), 1], side, math.atan2(y, x)))
            logits = logits * ~same
        return boxes
