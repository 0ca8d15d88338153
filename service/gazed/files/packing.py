"""Eyes and fitted arrays as plain NumPy arrays, for the store and for model files. Never a pickle."""

import io
import zipfile
from collections.abc import Sequence

import numpy as np

from gazed.arrays import NamedArrays
from gazed.eyes import PATCH_SIZE, Eyes


def pack_eyes(frames: Sequence[Eyes]) -> NamedArrays:
    """Stack the frames of one rig."""
    return {
        "patches": np.array([eyes.patches for eyes in frames]),
        "to_frame": np.array([eyes.to_frame for eyes in frames]),
        "landmarks": np.array([eyes.landmarks for eyes in frames]),
        "frame_sizes": np.array([eyes.frame_size for eyes in frames]),
    }


def unpack_eyes(arrays: NamedArrays) -> tuple[Eyes, ...]:
    """Undo `pack_eyes`. Raises KeyError or ValueError for arrays that it cannot have made."""
    patches, to_frame, landmarks, sizes = (arrays[name] for name in ("patches", "to_frame", "landmarks", "frame_sizes"))
    if not len(patches):
        return ()
    if not (
        patches.dtype == np.uint8
        and patches.shape[2:] == PATCH_SIZE[::-1]
        and to_frame.shape == (*patches.shape[:2], 2, 3)
        and landmarks.shape[2:] == (3,)
        and sizes.shape == (len(patches), 2)
        and sizes.min() >= 1
        and all(np.isfinite(array).all() for array in (to_frame, landmarks, sizes))
    ):
        raise ValueError("its eye patches are malformed")
    rows = zip(patches, to_frame, landmarks, sizes.astype(int).tolist(), strict=True)
    return tuple(Eyes(patch, place, points, (width, height)) for patch, place, points, (width, height) in rows)


def write_arrays(archive: zipfile.ZipFile, arrays: NamedArrays, folder: str = "") -> None:
    for name, array in arrays.items():
        with archive.open(f"{folder}{name}.npy", "w") as member:
            np.save(member, array, allow_pickle=False)


def read_arrays(archive: zipfile.ZipFile, folder: str = "") -> NamedArrays:
    arrays = {}
    for member in archive.namelist():
        if member.startswith(folder) and member.endswith(".npy"):
            with archive.open(member) as file:
                arrays[member[len(folder) : -len(".npy")]] = np.lib.format.read_array(file, allow_pickle=False)
    return arrays


def to_bytes(arrays: NamedArrays) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        write_arrays(archive, arrays)
    return buffer.getvalue()


def from_bytes(data: bytes) -> NamedArrays:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return read_arrays(archive)
