"""A drawn eye whose gaze is known."""
