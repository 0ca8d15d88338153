"""The rig for pictures that are already eyes."""

import math

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.eyes import WINDOW_SIZE, Eyes
from gazed.frame import Frame
from gazed.rigs.patch import cut_patch, placement
from gazed.rigs.rig import Rig


class CropsRig(Rig):
    """Takes one or two crops of any size. Each is centred on the window and scaled to its area, keeping its shape."""

    def find(self, frame: Frame) -> Eyes:
        crops = [frame.image] if frame.image_right is None else [frame.image, frame.image_right]
        to_frame = np.array([_placement(crop) for crop in crops])
        patches = np.array([cut_patch(crop, place) for crop, place in zip(crops, to_frame, strict=True)])
        return Eyes(patches, to_frame, np.empty((0, 3)), frame.size)

    def follow(self, frame: Frame) -> Eyes:
        return self.find(frame)


def _placement(crop: Pixels) -> Floats:
    height, width = crop.shape[:2]
    return placement((np.array([width, height]) - 1) / 2, math.sqrt(width * height / math.prod(WINDOW_SIZE)))
