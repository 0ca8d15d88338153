"""Scenes made from scikit-image's public-domain portrait of Eileen Collins."""

from functools import cache

import cv2
import numpy as np
from skimage.data import astronaut

from gazed.rigs.landmarks import eye_centres

BETWEEN_THE_EYES = np.array([224.5, 102.5])


@cache
def _portrait():
    return astronaut()[:, :, ::-1].copy()


def scene(*faces, size=(640, 480), angle_deg=0.0):
    """A grey picture with the portrait's head at each (x, y, zoom); x and y are of the point between the eyes."""
    picture = np.full((size[1], size[0], 3), 110, np.uint8)
    corner = np.array([140, 10])
    for x, y, zoom in faces:
        place = cv2.getRotationMatrix2D(tuple(BETWEEN_THE_EYES - corner), angle_deg, zoom)
        place[:, 2] += (x, y) - (BETWEEN_THE_EYES - corner)
        cv2.warpAffine(_portrait()[10:210, 140:310], place, size, picture, borderMode=cv2.BORDER_TRANSPARENT)
    return picture


def between(eyes):
    return eye_centres(eyes.landmarks).mean(axis=0)[:2]
