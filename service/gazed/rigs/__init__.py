"""Rigs find the eyes in a frame and cut them out."""

from pathlib import Path

from gazed.rigs.rig import Rig, RigSettings


def make_rig(settings: RigSettings, networks: Path | None = None) -> Rig:
    """A fresh rig. `networks` is a folder with the face networks, to use in place of the bundled ones."""
    # Imported on demand: only a face needs the network runtime, which is slow to load.
    if settings.name == "webcam":
        from gazed.rigs.webcam import WebcamRig

        return WebcamRig(networks)
    if settings.name == "infrared":
        from gazed.rigs.infrared import InfraredRig

        return InfraredRig(settings.threshold, settings.region_px)
    from gazed.rigs.crops import CropsRig

    return CropsRig()
