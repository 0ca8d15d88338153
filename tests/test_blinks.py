from dataclasses import replace

import cv2
import numpy as np
import pytest
import skimage.data

from benchmarks.events import BLINK_VIDEOS, count_blinks
from gazed.frame import Frame
from gazed.rigs.infrared import InfraredRig
from gazed.rigs.landmarks import LOWER_LIDS, UPPER_LIDS
from gazed.rigs.webcam import WebcamRig
from gazed.signals.blinks import BlinkDetector
from gazed.simulator.eye import SimulatedEye

OPEN = [1] * 15
BLINK = [0.6, 0.1, 0, 0, 0.3, 0.6]


def film(openness, rate_hz=30, gaze=lambda frame: (0.5, 0.5), seed=0):
    eye, rig = SimulatedEye(seed), InfraredRig()
    return [rig.follow(Frame(eye.draw(*gaze(n), share), n / rate_hz)) for n, share in enumerate(openness)]


def watch(frames, rate_hz=30):
    """Each frame's flag, and each blink's first and last frame."""
    detector = BlinkDetector()
    flags, events = zip(*(detector.update(number / rate_hz, eyes) for number, eyes in enumerate(frames)), strict=True)
    blinks = [event for event in (*events, detector.finish()) if event]
    return np.array(flags), [(round(blink.start_t * rate_hz), round(blink.end_t * rate_hz)) for blink in blinks]


@pytest.fixture(scope="module")
def face():
    return WebcamRig().find(Frame(cv2.cvtColor(skimage.data.astronaut(), cv2.COLOR_RGB2BGR)))


def drawn(face, iris_height_px):
    """The face with a dark ellipse for each eye: the flatter, the more shut."""
    width_px = 12 + 2 * (12 - iris_height_px)
    patch = cv2.ellipse(np.full((96, 144), 180, np.uint8), (72, 48), (width_px, iris_height_px), 0, 0, 360, 40, -1)
    return replace(face, patches=np.array([patch, patch]))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_blink_is_one_event_and_its_half_shut_frames_are_flagged(seed):
    flags, [(start, end)] = watch(film(OPEN + BLINK + OPEN, seed=seed))

    assert flags[16:20].all() and not flags[:15].any() and not flags[21:].any()
    assert start in (15, 16) and end in (19, 20)


def test_the_event_starts_before_the_first_flagged_frame():
    flags, [(start, _)] = watch(film([*OPEN, 0.88, *BLINK, *OPEN]))

    assert (start, flags.argmax()) == (15, 16)


def test_a_long_closure_stays_flagged_and_counts_once():
    frames = film([*OPEN, 0, 0, 0, *OPEN])

    flags, blinks = watch(frames[:15] + frames[15:18] * 200 + frames[18:])

    assert flags[15:615].all()
    assert blinks == [(15, 614)]


def test_two_blinks_in_quick_succession_count_twice():
    assert len(watch(film([*OPEN, 0, 0, 0.5, 0.9, 0, 0, 0.5, *OPEN]))[1]) == 2


def test_eyes_that_close_slowly_are_seen_to_be_shut():
    flags, blinks = watch(film([*OPEN * 4, *np.linspace(1, 0, 60), *[0] * 10]))

    assert flags[-15:].all() and len(blinks) == 1


def test_losing_the_eyes_within_a_blink_does_not_split_it():
    frames = film(OPEN + BLINK + OPEN)
    frames[17:19] = [None, None]

    assert len(watch(frames)[1]) == 1


def test_a_blink_ends_when_the_face_stays_away():
    detector = BlinkDetector()
    frames = film([*OPEN, 0, 0]) + [None] * 60

    [blink] = [event for number, eyes in enumerate(frames) if (event := detector.update(number / 30, eyes)[1])]

    assert blink.end_t == 16 / 30


def test_looks_between_the_screens_corners_are_no_blinks():
    corners = [(0, 0), (1, 1), (1, 0), (0.5, 1), (0.5, 0), (0, 1)]

    flags, blinks = watch(film([1] * 90, gaze=lambda frame: corners[frame // 15]))

    assert not flags.any() and not blinks


def test_a_change_of_light_is_no_blink(face):
    lights = [1, 0.2, np.linspace(0.2, 1, 144), 1]

    flags, _ = watch([replace(face, patches=np.uint8(face.patches * light)) for light in lights for _ in range(15)])

    assert not flags.any()


def test_eyes_that_are_shut_from_the_first_frame_are_flagged(face):
    landmarks = face.landmarks.copy()
    landmarks[UPPER_LIDS] = landmarks[LOWER_LIDS]

    flags, blinks = watch([replace(drawn(face, 7), landmarks=landmarks)] * 30 + [face] * 10)

    assert flags[:30].all() and blinks == [(0, 29)]


def test_a_new_person_with_narrow_eyes_is_not_taken_for_a_blink(face):
    newcomer = replace(drawn(face, 7), to_frame=face.to_frame * 1.3)

    assert not watch([drawn(face, 12)] * 30 + [newcomer] * 30)[0].any()


def test_eyes_that_stay_narrow_are_not_flagged_for_ever(face):
    flags, _ = watch([drawn(face, 12)] * 30 + [drawn(face, 7)] * 330)

    assert flags[30] and not flags[-20:].any()


@pytest.mark.parametrize("name", ["closeup-3-blinks.mp4", "blinks-720p.mp4", "portrait-blinks.mp4", "left-right.mp4"])
def test_real_blinks_are_counted(shared_data, name):
    rig, count = BLINK_VIDEOS[name]

    assert count_blinks(shared_data / "videos" / name, rig).events == count
