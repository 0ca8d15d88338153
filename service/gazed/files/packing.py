"""Eyes and fitted arrays as plain NumPy arrays, for the store and for model files. Never a pickle."""

import io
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


def to_bytes(arrays: NamedArrays) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def from_bytes(data: bytes) -> NamedArrays:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return dict(archive)
