"""Listing, attaching and switching regex scripts, and opening what a reply has folded."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Annotated

from bot.api.scripts import ListedScript
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
    secret_if,
)
from bot.i18n import Text, UserError
from bot.library.fields import split_list
from bot.play.facts.describe import safe

_PAGE = 30
_VERBS = {"attach": "attach", "add": "attach", "附加": "attach", "添加": "attach"}
_VERBS |= {"detach": "detach", "remove": "detach", "移除": "detach"}
_VERBS |= {"on": "on", "开启": "on", "启用": "on", "off": "off", "关闭": "off", "停用": "off"}
_ORDER = re.compile(r"([a-z]{2,6}\b|[一-鿿]{2})(.+)", re.IGNORECASE | re.DOTALL)
_PAGING = re.compile(r"(?:list|列表)?(?:[p页]?([1-9][0-9]{0,3}))?", re.IGNORECASE)


def _orders(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    attached = context.table.scripts.attached
    yield from (Suggestion(f"detach {key}") for key in attached)
    others = (key for key in context.library.script_files() if key not in attached)
    yield from (Suggestion(f"attach {key}") for key in others)


class Order(Arguments):
    do: Annotated[str, Suggest(_orders)] = ""


@command(
    "story scripts", "故事 正则", Who.MODERATOR, Visibility.QUIET, ("scripts", "regex", "正则")
)
async def scripts(context: Context, arguments: Order) -> Answer:
    api = context.channel.scripts
    if paging := _PAGING.fullmatch(arguments.do):
        return Answer(_listing(await api.all(), int(paging[1] or 1)))
    order = _ORDER.fullmatch(arguments.do)
    if not (order and (verb := _VERBS.get(order[1].lower())) and (which := _items(order[2]))):
        raise UserError("scripts.how_to_change")
    if verb in ("on", "off"):
        names = await api.switch(which, verb == "on")
        return Answer(Text(f"scripts.now_{verb}", names=tuple(map(safe, names[:_PAGE]))))
    attached = await (api.attach if verb == "attach" else api.detach)(which)
    return Answer(Text("scripts.attached", ids=tuple(attached) or "—"))


@command("scene unfold", "场景 展开", Who.ANYONE, Visibility.QUIET, ("unfold", "展开"))
async def unfold(context: Context, _: Arguments) -> Answer:
    if not (found := await context.channel.scripts.unfold()):
        return Answer(Text("scripts.nothing_folded"))
    parts = (f"**{summary}**\n" * bool(summary) + content for summary, content in found.parts)
    heading = Text("scripts.unfolded", name=safe(found.name))
    return Answer(heading, prose="\n\n".join(parts), visibility=secret_if(found.is_whisper))


def _items(words: str) -> list[str]:
    """Commas part names, which may have spaces. Spaces are enough between numbers."""
    numbers = words.split()
    return numbers if all(map(str.isdecimal, numbers)) else split_list(words.strip())


def _listing(found: list[ListedScript], page: int) -> list[Text]:
    if not found:
        return [Text("scripts.none")]
    page = min(page, (len(found) - 1) // _PAGE + 1)
    shown, lines = found[(page - 1) * _PAGE : page * _PAGE], []
    for (kind, origin), scripts in groupby(shown, lambda each: (each.kind, each.origin)):
        lines += [Text(f"scripts.from_{kind}", id=origin), *map(_line, scripts)]
    if len(found) > page * _PAGE:
        lines.append(Text("scripts.more", page=page + 1))
    return [*lines, Text("scripts.how_to_change")]


def _line(script: ListedScript) -> Text:
    notes = [f"pass_{each}" for each in script.passes]
    notes += ["is_invalid"] * (not script.is_valid) + ["was_stopped"] * script.was_stopped
    return Text(
        "scripts.line_on" if script.enabled else "scripts.line_off",
        number=script.number,
        name=safe(script.name),
        notes=tuple(Text(f"scripts.{key}") for key in notes),
    )
