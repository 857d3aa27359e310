"""Showing and changing a channel's and a server's settings."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic.alias_generators import to_camel

from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.i18n import Text, UserError
from bot.play.options import ON_CARDS, OPTIONS, Option
from bot.play.table import Table
from bot.settings.values import InvalidValue
from bot.text.clean import one_line
from bot.text.words import fold, fold_key, suggestion

_ONLY_IN_SERVERS = ("moderator_role", "review_channel")
_RESET = ("default", "默认")


def _names_of(option: Option) -> tuple[str, str]:
    return to_camel(option.name), _name(option).render("zh")


def _name(option: Option) -> Text:
    return Text(f"option.name_{option.name}")


def _option_named(word: str) -> Option | None:
    return next(
        (each for each in OPTIONS if fold_key(word) in map(fold_key, _names_of(each))), None
    )


def _keys(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    for option in OPTIONS:
        key = to_camel(option.name)
        yield Suggestion(key, f"{key} · {describe(option).render(context.language)}")


def _values(context: Context, earlier: Mapping[str, str]) -> list[Suggestion]:
    option = _option_named(earlier.get("key", ""))
    values = (*option.choices(context.table.services.settings), _RESET[0]) if option else ()
    return [Suggestion(value) for value in dict.fromkeys(values)]


class Change(Arguments):
    key: Annotated[str, Suggest(_keys)]
    value: Annotated[str, Suggest(_values)]


@command("settings show", "设置 查看", Who.MODERATOR, Visibility.QUIET, ("settings", "设置"))
async def show(context: Context, _: Arguments) -> Answer:
    left_out = _ONLY_IN_SERVERS if context.table.platform.capabilities.groups else ()
    lines = [_line(context.table, option) for option in OPTIONS if option.name not in left_out]
    return Answer([*lines, Text("command.how_to_set")])


@command("settings set", "设置 修改", Who.MODERATOR)
async def change(context: Context, arguments: Change) -> Answer:
    if not (option := _option_named(arguments.key)):
        hint = suggestion(arguments.key, (name for each in OPTIONS for name in _names_of(each)))
        raise UserError("command.unknown_setting", key=one_line(arguments.key, 40), hint=hint)
    text = arguments.value.strip()
    try:
        value = None if fold(text) in _RESET else option.parse(text)
        choices = option.choices(context.table.services.settings)
        if option.offered and value not in (None, *choices):
            raise InvalidValue("setup.bad_choice", choices=(*dict.fromkeys((*choices, _RESET[0])),))
    except InvalidValue as error:
        raise UserError(
            "command.bad_setting", key=to_camel(option.name), reason=error.text
        ) from None
    table = context.table
    if (
        option.name == "review_channel"
        and value
        and not table.platform.sibling(table.place, str(value))
    ):
        raise UserError(
            "command.bad_setting", key="reviewChannel", reason=Text("setup.bad_channel")
        )
    await context.table.choose(option, value)
    return Answer(_line(context.table, option))


def describe(option: Option) -> Text:
    return Text(f"option.{option.name}")


def _line(table: Table, option: Option) -> Text:
    value = getattr(table.options, option.name)
    source = Text("command.by_default")
    if option.name in table.server.values | table.channel.values:
        source = Text(f"command.set_for_{option.level}")
    elif option.name in ON_CARDS and table.card and getattr(table.card, option.name) is not None:
        source = Text("command.set_by_card", name=table.card.name)
    return Text(
        "command.setting",
        key=_name(option),
        value=str(value).lower()
        if isinstance(value, bool)
        else "—"
        if value in (None, "")
        else value,
        source=source,
        about=describe(option),
    )
