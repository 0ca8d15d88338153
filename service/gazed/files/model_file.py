"""A model with its samples, as one zip of JSON and NumPy arrays. `docs/files.md` gives the layout."""

import json
import tokenize
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from gazed import limits
from gazed.errors import InputError, LimitError
from gazed.files.output import replacing
from gazed.files.packing import pack_eyes, read_arrays, unpack_eyes, write_arrays
from gazed.model.fitting import restore_model
from gazed.model.model import Model, ModelInfo
from gazed.sample import Sample

FORMAT = 1
_MANIFEST = "model.json"
_MAX_EXPANSION = 50
"""gazed stores its arrays uncompressed, and zipping them again gains far less than this."""
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, tokenize.TokenError, SyntaxError, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, MemoryError),
)
_Number = Annotated[int, Field(ge=0, lt=2**62)]


class _SampleEntry(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    id: _Number
    x: float
    y: float
    run: _Number
    block: _Number | None
    frames: int = Field(ge=1, le=limits.PROFILE_FRAMES)


class _Manifest(BaseModel):
    format: int
    profile: str | None
    model: ModelInfo
    samples: list[_SampleEntry]


@dataclass(frozen=True)
class ModelFile:
    model: Model
    samples: Sequence[Sample]
    profile: str | None = None


def write_model(path: Path, content: ModelFile) -> None:
    entries = [
        _SampleEntry(id=s.id, x=s.x, y=s.y, run=s.run, block=s.block, frames=len(s.frames)) for s in content.samples
    ]
    manifest = _Manifest(format=FORMAT, profile=content.profile, model=content.model.info, samples=entries)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), manifest.model_dump_json(indent=1))
        write_arrays(archive, content.model.arrays, "fit/")
        write_arrays(archive, pack_eyes([eyes for sample in content.samples for eyes in sample.frames]), "eyes/")


def read_model(path: Path, name: str | None = None) -> ModelFile:
    """Open a model file, and prove that it works. `name` stands for the path in messages."""
    name = name or str(path)
    if not path.is_file():
        raise InputError(f"There is no model file {name}. Make one with `gazed fit`, or download one from the service.")
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive, path.stat().st_size, name)
            manifest = _read_manifest(archive, name)
            frames, arrays = unpack_eyes(read_arrays(archive, "eyes/")), read_arrays(archive, "fit/")
        if sum(entry.frames for entry in manifest.samples) != len(frames):
            raise ValueError("its samples do not match its patches")
        rest = iter(frames)
        samples = [Sample(tuple(islice(rest, e.frames)), e.x, e.y, e.run, e.block, e.id) for e in manifest.samples]
        model = restore_model(manifest.model, arrays, lambda: samples)
        for eyes in frames[:1]:
            gaze = model.gaze(0.0, eyes, model.info.screen, still=True)
            if not np.isfinite(np.array([gaze.x, gaze.y], dtype=float)).all():
                raise ValueError("its fit gives no gaze")
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{name} is damaged or is not a gazed model ({cause}). Copy it again, or refit.") from None
    return ModelFile(model, samples, manifest.profile)


def _check_size(archive: zipfile.ZipFile, packed: int, name: str) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    limit = min(limits.MODEL_BYTES, _MAX_EXPANSION * packed + limits.MB)
    if unpacked > limit:
        raise LimitError(f"{name} unpacks to {unpacked:,} bytes, and its limit is {limit:,}. Refit on fewer samples.")


def _read_manifest(archive: zipfile.ZipFile, name: str) -> _Manifest:
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(
            f"{name} has format {manifest['format']}, which is newer than this gazed reads. Upgrade gazed."
        )
    return _Manifest.model_validate(manifest)
