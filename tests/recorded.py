"""Recordings with a known content, written without a service."""

import math

from gazed.files.recording.archive import Archive
from gazed.files.recording.info import Ending, RecordingInfo
from gazed.files.recording.layout import INFO, MarkerRow, SampleRow
from gazed.files.recording.writer import RecordingWriter
from gazed.screen import Screen

START_T = 1_798_917_000.0
DESK = Screen(1920, 1080, 530, 300, 600)


def sample(seq, s=None, reason=None, x=None, y=None):
    """At `s` seconds from the start, or at 30 Hz; by default on a slow circle."""
    s = seq / 30 if s is None else s
    t = round(START_T + s, 6)
    if reason:
        return SampleRow(seq, t, False, reason, None, None, None, None, None, None, False, None)
    x, y = x or round(0.5 + 0.3 * math.cos(s), 6), y or round(0.5 + 0.3 * math.sin(s), 6)
    return SampleRow(seq, t, True, None, x, y, round(1920 * x, 2), round(1080 * y, 2), 30.0, 55.0, False, 1)


def markers(*timed_texts):
    return [MarkerRow(n, round(START_T + s, 6), START_T + 100, text) for n, (s, text) in enumerate(timed_texts)]


def record(data_dir, rows, profile="ada", task="reading", screen=DESK):
    """Write a finished recording, and give its folder and info."""
    archive = Archive(data_dir)
    number = archive.new_id()
    writer = RecordingWriter(archive.folder(number))
    facts = {"profile": profile, "task": task, "screen": screen, "simulated": True, "rig": "infrared"}
    writer.put(INFO, RecordingInfo(id=number, started_t=START_T, **facts))
    writer.append(rows)
    info = archive.get(number).model_copy(update={"ended": Ending(reason="stopped")})
    writer.put(INFO, info)
    writer.close()
    return writer.folder, info
