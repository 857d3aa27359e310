"""A persona's picture. Pillow is imported on use, to keep it out of start-up."""

import io
from pathlib import Path

from bot.media.pictures import FAULTS, opened
from bot.media.pictures import MAX_MEGAPIXELS as MAX_MEGAPIXELS

SIDE = 256
_KEPT_SIDE = 1024
_THUMBNAIL = (360, 450)


def is_image(path: Path) -> bool:
    try:
        opened(path).close()
    except OSError:
        return False
    return True


def format_of(content: bytes) -> str | None:
    """Its usual suffix, without the dot. None for what is no picture that we can use."""
    try:
        with opened(io.BytesIO(content)) as image:
            return str(image.format).lower().replace("mpo", "jpeg")
    except OSError:
        return None


def as_png(path: Path | None) -> bytes:
    """The whole picture, or a plain one if there is none."""
    from PIL import Image

    content = path.read_bytes() if path else b""
    if format_of(content) == "png":
        return content
    try:
        image = opened(io.BytesIO(content)).convert("RGBA")
    except FAULTS:
        image = Image.new("RGB", (400, 600), "slategray")
    image.save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def fitted_png(content: bytes) -> bytes | None:
    """Makes an upload upright and small, without its metadata. None if it cannot be read."""
    from PIL import ImageOps

    try:
        with opened(io.BytesIO(content)) as image:
            image.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except FAULTS:
        return None
    upright.save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def square_png(path: Path) -> bytes | None:
    """Cropped toward the top, where a standing figure's face is. None if it cannot be read."""
    from PIL import ImageOps

    try:
        with opened(path) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except FAULTS:
        return None
    output = io.BytesIO()
    ImageOps.fit(upright, (SIDE, SIDE), centering=(0.5, 0.1)).save(output, "PNG")
    return output.getvalue()


def thumbnail(path: Path) -> bytes | None:
    """Gives a small WebP in a card's shape, cropped toward the top. None if it cannot be read."""
    from PIL import ImageOps

    try:
        with opened(path) as image:
            image.draft("RGB", _THUMBNAIL)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except FAULTS:
        return None
    output = io.BytesIO()
    ImageOps.fit(upright, _THUMBNAIL, centering=(0.5, 0.1)).save(output, "WEBP", method=2)
    return output.getvalue()
