"""Gazepoint's Open Gaze API, so that PyGaze, OpenSesame and PsychoPy take gazed for one of its trackers."""

from gazed.outputs.opengaze.server import serve_open_gaze

__all__ = ["serve_open_gaze"]
