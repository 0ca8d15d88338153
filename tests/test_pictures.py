import io

import cv2
import numpy as np
import pytest
from PIL import Image
from skimage.data import astronaut

from gazed.errors import InputError, LimitError
from gazed.files.pictures import decode_picture
from gazed.frame import grey

PHOTO = astronaut()[:200, 100:400]
GREY = cv2.cvtColor(PHOTO, cv2.COLOR_RGB2GRAY)


def saved(array, form="PNG", mode=None, **options):
    buffer = io.BytesIO()
    Image.fromarray(array).convert(mode).save(buffer, form, **options)
    return buffer.getvalue()


def turned(form):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(np.rot90(PHOTO), form, exif=exif, quality=98)


@pytest.mark.parametrize(
    "data",
    [
        saved(GREY),
        saved(GREY.astype(np.uint16) * 257),
        saved(GREY.astype(np.uint16) * 16, "TIFF"),
        cv2.imencode(".png", PHOTO[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
        saved(PHOTO, mode="RGBA"),
        saved(GREY, mode="LA"),
        saved(PHOTO, "JPEG", mode="CMYK", quality=98),
        saved(GREY, "PPM"),
        turned("JPEG"),
        turned("PNG"),
    ],
    ids=["grey", "16-bit", "12-bit", "16-bit colour", "alpha", "grey alpha", "cmyk", "pgm", "exif", "png exif"],
)
def test_a_picture_as_people_save_it_reads_like_a_plain_one(data):
    image = decode_picture(data)

    assert image.dtype == np.uint8
    assert np.abs(grey(image).astype(int) - GREY).mean() < 1.5


@pytest.mark.parametrize("data", [b"", b"GIF89a", saved(PHOTO)[:5000], saved(PHOTO, "JPEG")[:5000]], ids=range(4))
def test_a_broken_picture_is_refused_with_nothing_else_printed(data, capfd):
    with pytest.raises(InputError, match="not a whole"):
        decode_picture(data)
    assert "libpng" not in capfd.readouterr().err


def test_a_small_file_that_claims_a_huge_picture_is_refused_before_it_is_decoded():
    with pytest.raises(LimitError, match="9000×9000"):
        decode_picture(saved(np.zeros((9000, 9000), bool)))
