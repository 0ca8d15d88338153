"""Subscribers of the hub that pass gaze on: to disk, LSL and Open Gaze clients."""
