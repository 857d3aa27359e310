"""What moderators choose for a channel and for its server."""

from dataclasses import dataclass
from typing import Literal

from pydantic import JsonValue
from pydantic.alias_generators import to_camel

from bot.api.operations import Operations
from bot.i18n import Text, UserError
from bot.options import ON_CARDS, OPTIONS, Option
from bot.play.read_only import ReadOnlyTable
from bot.settings.values import InvalidValue
from bot.text.clean import one_line
from bot.text.words import fold, fold_key, slug, suggestion

_ONLY_IN_SERVERS = ("moderator_role", "review_channel")
_FORMER_NAMES = {"采样预设": "preset"}


@dataclass(frozen=True)
class Setting:
    name: str
    value: JsonValue
    source: Literal["channel", "server", "card", "default"]


class Settings(Operations):
    async def all(self) -> list[Setting]:
        async with self._as_moderator() as table:
            left_out = _ONLY_IN_SERVERS if table.platform.capabilities.groups else ()
            return [_setting(table, option) for option in OPTIONS if option.name not in left_out]

    async def set(self, name: str, text: str | None) -> Setting:
        """Takes the value as a moderator would type it. None goes back to the default."""
        async with self._as_moderator() as table:
            if not (option := option_named(name)):
                hint = suggestion(name, (each for known in OPTIONS for each in _names_of(known)))
                raise UserError("command.unknown_setting", key=one_line(name, 40), hint=hint)
            try:
                value = (
                    None if text is None else _checked(table, option, option.parse(text.strip()))
                )
            except InvalidValue as error:
                key = Text(f"option.name_{option.name}")
                raise UserError("command.bad_setting", key=key, reason=error.text) from None
            await table.choose(option, value)
            if option.name == "preset":
                table.prompts.forget_last()
            return _setting(table, option)


def option_named(word: str) -> Option | None:
    """Finds one by its English or its Chinese name."""
    word = _FORMER_NAMES.get(word, word)
    named = (each for each in OPTIONS if fold_key(word) in map(fold_key, _names_of(each)))
    return next(named, None)


def choices_of(table: ReadOnlyTable, option: Option) -> tuple[str, ...]:
    imported = table.library.preset_files() if option.name == "preset" else ()
    return (*option.choices(table.services.settings), *imported)


def _names_of(option: Option) -> tuple[str, str]:
    return to_camel(option.name), Text(f"option.name_{option.name}").render("zh")


def _checked(table: ReadOnlyTable, option: Option, value: JsonValue) -> JsonValue:
    choices = choices_of(table, option)
    if option.name == "preset" and value not in choices:  # It may be named as its file was.
        spellings = (fold(str(value)), slug(str(value).removesuffix(".json")))
        value = next((key for key in spellings if key in choices), value)
    if option.offered and value not in choices:
        raise InvalidValue("setup.bad_choice", choices=(*dict.fromkeys((*choices, "default")),))
    if option.name == "review_channel" and not table.platform.sibling(table.place, str(value)):
        raise InvalidValue("setup.bad_channel")
    return value


def _setting(table: ReadOnlyTable, option: Option) -> Setting:
    name, value = option.name, getattr(table.options, option.name)
    if name in table.server.values or name in table.channel.values:
        return Setting(name, value, option.level)
    is_on_card = name in ON_CARDS and getattr(table.card, name, None) is not None
    return Setting(name, value, "card" if is_on_card else "default")
