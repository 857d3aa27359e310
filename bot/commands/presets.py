"""Listing and switching the prompts of a channel's preset."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from bot.api.presets import ChosenPreset, ListedPrompt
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
from bot.library.presets import HISTORY, MAX_PROMPTS
from bot.play.facts import describe
from bot.text.words import fold

_A_PAGE = 40
_RESET = ("default", "reset", "默认", "重置")
_ON = r"(?P<on>on\b|开启|打开|启用|开)|off\b|关闭|禁用|关"
_SWITCH_FIRST = re.compile(rf"(?:{_ON})(?P<which>.+)")
_SWITCH_LAST = re.compile(rf"(?P<which>.+[\s\d])(?:{_ON})")
_NUMBERS = re.compile(r"[\d\s,、~-]+")
_SPAN = re.compile(r"(\d{1,8})(?:[~-](\d{1,8}))?")
_LONGEST_LINE = 400


def _switches(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    preset = context.table.presets.chosen
    for number, prompt in enumerate(preset.prompts if preset else (), 1):
        if prompt.id != HISTORY:
            line = f"{'off' if prompt.enabled else 'on'} {number}"
            yield Suggestion(line, f"{line} · {prompt.name}")


class Switch(Arguments):
    switch: Annotated[str, Suggest(_switches)] = ""


@command("settings prompts", "设置 条目", Who.MODERATOR, Visibility.QUIET, ("prompts", "预设条目"))
async def prompts(context: Context, arguments: Switch) -> Answer:
    """Takes a page such as `p2`, prompts with `on` or `off`, a prompt to read, or `default`."""
    presets, line = context.channel.presets, fold(arguments.switch[:_LONGEST_LINE]).strip()
    if not (chosen := await presets.chosen()):
        raise UserError("presets.none_chosen")
    if paging := re.fullmatch(r"(?:(?:p|页)([1-9][0-9]{0,5}))?", line):
        return _page(chosen, int(paging[1] or 1))
    if line in _RESET:
        await presets.reset()
        return Answer([Text("presets.was_reset"), *await presets.warnings()])
    if switch := _SWITCH_LAST.fullmatch(line) or _SWITCH_FIRST.fullmatch(line):
        switched = await presets.switch(_named(switch["which"]), bool(switch["on"]))
        return Answer([*map(_line, switched[:_A_PAGE]), *await presets.warnings()])
    text = await presets.text(line)
    news = Text("presets.text" if text else "presets.no_text")
    return Answer(news, text, visibility=Visibility.SECRET)


async def after_choosing(context: Context) -> list[Text]:
    """Says what a moderator who has just changed the `preset` setting should know."""
    if not (chosen := await context.channel.presets.chosen()):
        return []
    lines = [_heading(chosen), Text("presets.how_to_list")]
    if chosen.prompt_tokens:
        lines.append(Text("presets.narrower", most=chosen.prompt_tokens))
    return [*lines, *await context.channel.presets.warnings()]


def _named(which: str) -> list[str]:
    """Reads `3, 5-7` as four numbers, and anything else as one name."""
    spans = _SPAN.findall(which) if _NUMBERS.fullmatch(which) else []
    ends = [sorted((int(first), int(last or first))) for first, last in spans]
    numbers = {n for first, last in ends for n in range(first, last + 1)[: MAX_PROMPTS + 1]}
    return list(map(str, sorted(numbers))) or [which]


def _page(chosen: ChosenPreset, wanted: int) -> Answer:
    pages = math.ceil(len(chosen.prompts) / _A_PAGE)
    page = min(wanted, pages)
    shown = chosen.prompts[(page - 1) * _A_PAGE : page * _A_PAGE]
    more = [Text("presets.more", page=page, of=pages, next=page + 1)] * (page < pages)
    return Answer([_heading(chosen), *map(_line, shown), *more, Text("presets.how_to_switch")])


def _heading(chosen: ChosenPreset) -> Text:
    on, name = sum(prompt.enabled for prompt in chosen.prompts), describe.safe(chosen.name)
    return Text("presets.heading", name=name, on=on, count=len(chosen.prompts))


def _line(prompt: ListedPrompt) -> Text:
    return Text(
        "presets.prompt_on" if prompt.enabled else "presets.prompt_off",
        number=prompt.number,
        name=describe.safe(prompt.name),
        mark=Text("presets.switched") if prompt.is_switched else "",
    )
