"""The rig for an ordinary camera that sees a face."""

import math
from collections import deque
from pathlib import Path

import cv2
import numpy as np

from gazed.arrays import Floats
from gazed.eyes import WINDOW_SIZE, Eyes
from gazed.frame import Frame
from gazed.rigs.detector import Detector, views
from gazed.rigs.head import Head
from gazed.rigs.landmarks import eye_centres, eye_span
from gazed.rigs.mesh import Face, Mesh
from gazed.rigs.network import Box
from gazed.rigs.patch import cut_patch, placement
from gazed.rigs.rig import Rig

_SWEEP_S = 0.8  # While nobody is there, every part of the picture is searched this often.
_KEEP_SEAT_S = 0.6  # For this long after a face is lost, no face elsewhere takes its place.
_CHECK_SEAT_S, _FORGET_SEAT_S = 0.5, 10.0  # If one does, the person is looked for this often, and for this long.
_LEAST_SPAN_PX = 12


class WebcamRig(Rig):
    """Cuts out both eyes of one person: the largest and most central at first, and then that one while they stay."""

    def __init__(self, networks: Path | None = None) -> None:
        self._detector, self._mesh = Detector(networks), Mesh(networks)
        self._size = (0, 0)
        self._views: deque[Box] = deque()
        self._head: Head | None = None
        self._seat: Box | None = None  # Where the person was lost, until somebody is found there.
        self._lost_t = self._checked_t = self._t = 0.0

    def find(self, frame: Frame) -> Eyes | None:
        face = self._search(frame, views(frame.size))
        return _cut_eyes(frame, face.landmarks) if face else None

    def follow(self, frame: Frame) -> Eyes | None:
        if frame.size != self._size:
            face = self._start(frame)
        else:
            if self._head and not self._head.follow(frame.image):
                self._seat, self._lost_t, self._head = self._head.box, frame.t, None
            face = self._returned(frame, self._head) if self._head else self._arrived(frame)
        self._t = frame.t
        if face:
            self._head = Head(self._mesh, frame.image, face)
        if self._head and self._seat and self._seat.is_near(self._head.box):
            self._seat = None
        return _cut_eyes(frame, self._head.landmarks) if self._head else None

    def prepare(self) -> None:
        if self._head:
            self._head.catch_up()

    def _start(self, frame: Frame) -> Face | None:
        """Search all of a first frame. After a change of resolution, look first where the person was."""
        face = None
        if self._head:
            box, growth = self._head.box, np.divide(frame.size, self._size)
            face = self._at(frame, Box(box.centre * growth, box.side * growth[1]))
        self._size, self._head, self._seat, self._views = frame.size, None, None, deque(views(frame.size)[1:])
        return face or self._search(frame, views(frame.size))

    def _arrived(self, frame: Frame) -> Face | None:
        """Search the likeliest places, and a few of the others in turn."""
        if self._seat and frame.t > self._t and abs(frame.t - self._lost_t) < _KEEP_SEAT_S:
            return self._at(frame, self._seat)
        share = min(abs(frame.t - self._t) / _SWEEP_S, 1)
        count = max(round(share * len(self._views)), 1)
        self._views.rotate(-count)
        return self._search(frame, [views(frame.size)[0], *list(self._views)[-count:]])

    def _returned(self, frame: Frame, head: Head) -> Face | None:
        """The person who was lost, if they are back while a bystander is being followed."""
        if self._seat is None or abs(frame.t - self._checked_t) < _CHECK_SEAT_S:
            return None
        self._checked_t = frame.t
        forgotten = abs(frame.t - self._lost_t) > _FORGET_SEAT_S
        if forgotten or _prominence(self._seat, frame) < 0.7 * _prominence(head.box, frame):
            self._seat = None
            return None
        return self._at(frame, self._seat)

    def _at(self, frame: Frame, seat: Box) -> Face | None:
        boxes = self._detector.faces(frame.image, Box(seat.centre, 2 * seat.side))
        return self._first_face(frame, [box for box in boxes if seat.is_near(box)])

    def _search(self, frame: Frame, where: list[Box]) -> Face | None:
        faces = (self._first_face(frame, self._detector.faces(frame.image, view)) for view in where)
        return next(filter(None, faces), None)

    def _first_face(self, frame: Frame, boxes: list[Box]) -> Face | None:
        boxes = sorted(boxes, key=lambda box: -_prominence(box, frame))
        return next(filter(None, (self._mesh.fit_closely(frame.image, box) for box in boxes)), None)


def _prominence(box: Box, frame: Frame) -> float:
    """A face's size, halved at the picture's edge."""
    return box.side / (1 + 2 * math.dist(box.centre / frame.size, (0.5, 0.5)))


def _cut_eyes(frame: Frame, landmarks: Floats) -> Eyes | None:
    """None if an eye is outside the picture: the mesh guesses where it would be."""
    (left_x, left_y, _), (right_x, right_y, _) = centres = eye_centres(landmarks).tolist()
    width, height = frame.size
    span_px = math.hypot(*eye_span(landmarks)[:2])
    if span_px < _LEAST_SPAN_PX or not all(0 <= x < width and 0 <= y < height for x, y, _ in centres):
        return None
    scale, angle = span_px / 2 / WINDOW_SIZE[0], math.atan2(right_y - left_y, right_x - left_x)
    to_frame = np.array([placement(centre, scale, angle) for centre in centres])
    # Linear interpolation blurs by where a patch falls between pixels. That changes with each frame, and reads as gaze.
    patches = np.array([cut_patch(frame.image, place, interpolation=cv2.INTER_CUBIC) for place in to_frame])
    return Eyes(patches, to_frame, landmarks, frame.size)
