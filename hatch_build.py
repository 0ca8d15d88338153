"""Bundle MediaPipe's face networks into the package, so that nothing is downloaded at run time."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WHEEL = "mediapipe==0.10.21"
SHA256 = {
    "face_detection/face_detection_short_range.tflite": (
        "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8"
    ),
    "face_landmark/face_landmark.tflite": "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
}


class FaceNetworks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folder = Path(self.root, "service/gazed/rigs/networks")
        paths = {name: folder / Path(name).name for name in SHA256}
        if all(path.exists() and _matches(name, path.read_bytes()) for name, path in paths.items()):
            return
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(_download(scratch)) as wheel:
            for name, path in paths.items():
                network = wheel.read(f"mediapipe/modules/{name}")
                if not _matches(name, network):
                    raise RuntimeError(f"{name} in {WHEEL} has the wrong checksum. Check your package index.")
                path.write_bytes(network)


def _matches(name: str, network: bytes) -> bool:
    return hashlib.sha256(network).hexdigest() == SHA256[name]


def _download(folder: str) -> Path:
    # The networks are the same in every wheel, so any one platform's will do.
    platform = ["--only-binary=:all:", "--python-version=3.11", "--platform=manylinux_2_28_x86_64"]
    subprocess.run([sys.executable, "-m", "pip", "download", "--no-deps", *platform, "-d", folder, WHEEL], check=True)
    return next(Path(folder).glob("*.whl"))
