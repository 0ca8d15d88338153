"""Pictures as cameras, phones and lab software save them."""

import io
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from gazed import limits
from gazed.arrays import Pixels
from gazed.errors import InputError, LimitError

_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM")
_SENSOR_BITS = (8, 10, 12, 14, 16)

Image.MAX_IMAGE_PIXELS = None  # Pillow reads only the header here, and `check_pixels` holds our own limit.


def check_pixels(width: float, height: float, name: str) -> None:
    if width * height > limits.FRAME_PIXELS:
        raise LimitError(
            f"{name} has {width:.0f}×{height:.0f} pixels, and the limit is {limits.FRAME_PIXELS:,}. Scale it down."
        )


def decode_picture(data: bytes, name: str = "The picture") -> Pixels:
    """An upright 8-bit grey or BGR image, without alpha. `name` begins any error message."""
    _check_bytes(len(data), name)
    broken = InputError(f"{name} is not a whole JPEG, PNG, BMP, TIFF, WebP or PGM picture. Save or send it again.")
    try:
        size = Image.open(io.BytesIO(data), formats=_FORMATS).size
    except (OSError, ValueError):
        raise broken from None
    check_pixels(*size, name)
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH)
    if image is None or image.dtype not in (np.uint8, np.uint16):
        raise broken
    if image.dtype == np.uint16:
        # Machine-vision cameras fill only the low 10, 12 or 14 bits.
        bits = next(bits for bits in _SENSOR_BITS if int(image.max()) < 1 << bits)
        return np.asarray(image // 2 ** (bits - 8), np.uint8)
    return image.astype(np.uint8, copy=False)


def read_picture(path: Path) -> Pixels:
    try:
        _check_bytes(path.stat().st_size, str(path))
        return decode_picture(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read the picture {path}: {error.strerror}. Check its path.") from None


def _check_bytes(size: int, name: str) -> None:
    if size > limits.FRAME_BYTES:
        raise LimitError(f"{name} has {size:,} bytes, and the limit is {limits.FRAME_BYTES:,}. Save it as JPEG.")
