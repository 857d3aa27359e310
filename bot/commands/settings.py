"""Showing and changing a channel's and a server's settings."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic.alias_generators import to_camel

from bot.api.settings import Setting, choices_of, option_named
from bot.api.sign_ins import LINK_MINUTES
from bot.commands import presets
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
from bot.i18n import Text
from bot.options import OPTIONS, Option, value_named
from bot.text.words import fold

_RESET = ("default", "默认")


def _keys(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    for option in OPTIONS:
        key = to_camel(option.name)
        words = (Text(f"option.name_{option.name}"), describe(option))
        label = dict.fromkeys((key, *(each.render(context.language) for each in words)))
        yield Suggestion(key, " · ".join(label))


def _values(context: Context, earlier: Mapping[str, str]) -> list[Suggestion]:
    option = option_named(earlier.get("key", ""))
    values = (*choices_of(context.table, option), _RESET[0]) if option else ()
    return [Suggestion(value) for value in dict.fromkeys(values)]


class Change(Arguments):
    key: Annotated[str, Suggest(_keys)]
    value: Annotated[str, Suggest(_values)]


@command("settings show", "设置 查看", Who.MODERATOR, Visibility.QUIET, ("settings", "设置"))
async def show(context: Context, _: Arguments) -> Answer:
    lines = [_line(context, setting) for setting in await context.channel.settings.all()]
    return Answer([*lines, Text("command.how_to_set")])


@command("settings set", "设置 修改", Who.MODERATOR)
async def change(context: Context, arguments: Change) -> Answer:
    text = None if fold(arguments.value) in _RESET else arguments.value
    setting = await context.channel.settings.set(arguments.key, text)
    about = await presets.after_choosing(context) if setting.name == "preset" else []
    return Answer([_line(context, setting), *about])


@command("settings panel", "设置 面板", Who.MODERATOR, Visibility.SECRET)
async def panel(context: Context, _: Arguments) -> Answer:
    invitation = await context.channel.panel.invite()
    caveat = [Text("panel.link_is_local")] if invitation.is_local else []
    return Answer([Text("panel.your_link", minutes=LINK_MINUTES), invitation.link, *caveat])


def describe(option: Option | Setting) -> Text:
    return Text(f"option.{option.name}")


def _line(context: Context, setting: Setting) -> Text:
    value: object = setting.value
    card = context.table.card
    if setting.source == "card" and card:
        source = Text("command.set_by_card", name=card.name)
    elif setting.source == "default":
        source = Text("command.by_default")
    else:
        source = Text(f"command.set_for_{setting.source}")
    if isinstance(value, bool):
        value = Text(f"command.{str(value).lower()}")
    elif any(value in option.words for option in OPTIONS if option.name == setting.name):
        value = value_named(str(value))
    return Text(
        "command.setting",
        key=Text(f"option.name_{setting.name}"),
        value="—" if value in (None, "") else value,
        source=source,
        about=describe(setting),
    )
