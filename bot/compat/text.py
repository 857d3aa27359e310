"""Released ways to turn bytes into text."""

from bot.i18n import Text
from bot.text.clean import clean
from bot.text.files import decode


def as_utf8(data: bytes) -> str | None:
    try:
        return None if b"\0" in data.rstrip(b"\0") else clean(data.decode()).lstrip("\ufeff")
    except UnicodeDecodeError:
        return None


def text_of(data: bytes, warnings: list[Text]) -> str:
    decoded = decode(data, preserve=True)
    warnings += decoded.warnings
    return decoded.text
