"""Opening a picture within limits, and making the copy that is kept.

Pillow is imported on use, to keep it out of start-up.
"""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bot.i18n import UserError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_MEGAPIXELS = 50
MAX_MIB = 20
LONGEST_SIDE = 1280  # Providers scale larger ones down, and a map's lettering is still legible.
STICKER_SIDE = 640
FAULTS = (OSError, ValueError, SyntaxError)  # Pillow raises all three for damaged files.
_MOST_ANIMATED_BYTES = 2 * 2**20
_JPEG_QUALITY = 85


class Content(NamedTuple):
    media_type: str
    data: bytes


class TooManyPixels(OSError):
    """The picture was refused by its header, before any of it was decoded."""


def opened(source: Path | io.BytesIO) -> "Image":
    """Raises OSError for anything but a PNG, JPEG, GIF or WebP within the limit on pixels."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(source, formats=("PNG", "JPEG", "GIF", "WEBP"))
    except Image.DecompressionBombError as error:
        raise TooManyPixels(str(error)) from error
    except ValueError as error:
        raise OSError(str(error)) from error
    if image.width * image.height > MAX_MEGAPIXELS * 10**6:
        image.close()
        raise TooManyPixels("too many pixels")
    return image


def for_viewing(data: bytes) -> Content:
    """Gives a JPEG, which every model takes. Of an animation, it has the first frame."""
    return _as_jpeg(_bare(data, LONGEST_SIDE))


def for_sticker(data: bytes) -> Content:
    """Gives a small copy that keeps its transparency. A short animation stays as it is."""
    image = _bare(data, STICKER_SIDE)
    with opened(io.BytesIO(data)) as original:
        if getattr(original, "is_animated", False) and len(data) <= _MOST_ANIMATED_BYTES:
            return Content(f"image/{str(original.format).lower()}", data)
    if image.getchannel("A").getextrema() == (255, 255):
        return _as_jpeg(image)
    image.save(output := io.BytesIO(), "PNG")
    return Content("image/png", output.getvalue())


def _bare(data: bytes, side: int) -> "Image":
    """Gives the pixels alone, upright and no longer than `side`. Raises UserError."""
    from PIL import Image, ImageOps

    try:
        with opened(io.BytesIO(data)) as original:
            original.draft("RGB", (side, side))
            image = ImageOps.exif_transpose(original)
            if image.mode.startswith("I"):  # Sixteen bits of grey would be clipped to white.
                image = image.point(lambda value: value / 256)
            image = image.convert("RGBA")
            image.thumbnail((side, side))
    except TooManyPixels:
        raise UserError("media.too_many_pixels", most=MAX_MEGAPIXELS) from None
    except FAULTS:
        raise UserError("media.not_a_picture") from None
    return Image.frombytes("RGBA", image.size, image.tobytes())


def _as_jpeg(image: "Image") -> Content:
    from PIL import Image

    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    paper.save(output := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return Content("image/jpeg", output.getvalue())
