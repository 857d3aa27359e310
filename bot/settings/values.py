"""The kinds of value that settings are made of."""

import contextlib
import re
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
)

from bot.i18n import Language, Text
from bot.text.words import fold, suggestion

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_LIST_ITEM = re.compile(r"""[^\s,，、;；"'“”‘’「」\[\]【】［］]+""")


class InvalidValue(ValueError):
    """A validator's refusal, in words that can be shown in either language."""

    def __init__(self, key: str, /, **arguments: object) -> None:
        super().__init__(key)
        self.text = Text(key, **arguments)


def time_zone_named(name: str) -> str:
    try:
        return name and ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        known = {fold(zone): zone for zone in available_timezones()}
    if fold(name) in known:
        return known[fold(name)]
    is_offset = "+" in name or name[-1].isdigit()  # The nearest spelling would be the wrong hour.
    raise InvalidValue(
        "setup.bad_time_zone", hint="" if is_offset else suggestion(name, known.values())
    )


def language_named(name: object) -> str:
    word = fold(str(name)).replace("_", "-").partition("-")[0]
    for language, spellings in (("en", ("english", "英文")), ("zh", ("chinese", "中文", "cn"))):
        if word == language or word in spellings:
            return language
    raise InvalidValue("setup.bad_language")


def web_address(url: str) -> str:
    with contextlib.suppress(ValueError):  # Raised for a port that is not a number.
        parts = urlsplit(url)
        if parts.scheme in ("http", "https", "ws", "wss") and parts.hostname and parts.port != 0:
            return url.rstrip("/")
    raise InvalidValue("setup.bad_url")


def _variable_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise InvalidValue("setup.bad_variable")
    return name


def _as_list(value: object) -> object:
    """Splits at any separator that people type, since to YAML `[1，2]` is a list of one."""
    items = [value] if isinstance(value, str) else value
    if not (isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)):
        return value
    return [word for item in items for word in _LIST_ITEM.findall(item)]


TextList = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
TimeZone = Annotated[str, AfterValidator(time_zone_named)]
LanguageName = Annotated[Language, BeforeValidator(language_named)]
Address = Annotated[str, AfterValidator(web_address)]
VariableName = Annotated[str, AfterValidator(_variable_name)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, allow_inf_nan=False)
