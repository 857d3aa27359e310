"""Notices as embeds, and other people's words as text that Discord will not format."""

import re
from collections.abc import Sequence

import discord

from bot.chat import Embed

_TAG = re.compile(r"<(?=[@#/]|t:)")  # Mentions, channels, commands and timestamps.
_COLOURS = {"settled": 0x7A8699, "waiting": 0xE0A030, "failed": 0xC0504D}
_MOST_FIELDS, _TITLE, _FIELD, _DESCRIPTION, _WHOLE = 25, 256, 1024, 4096, 6000
_MOST_EMBEDS = 10
_BLANK = "\u200b"  # A field must have a value.


def plain(text: str) -> str:
    """Our notices hold no Markdown, so whatever looks like it came from someone else."""
    return _TAG.sub("<\u200b", discord.utils.escape_markdown(text, ignore_links=False))


def built(layout: Embed) -> discord.Embed | None:
    """Gives None for one past Discord's limits: cutting it would hide what Accept approves."""
    heading = f"**{plain(layout.heading)}**" if layout.heading else ""
    text = "\n\n".join(filter(None, (plain(layout.text), heading)))
    embed = discord.Embed(
        title=plain(layout.title) or None, description=text, colour=_COLOURS[layout.mood]
    )
    for title, below in layout.fields:
        name, value = plain(title), plain(below)
        if _size(name) > _TITLE:
            name, value = _BLANK, f"**{name}**\n{value}"
        if _size(value) > _FIELD:
            return None
        embed.add_field(name=name, value=value or _BLANK, inline=False)
    if layout.footer:
        embed.set_footer(text=layout.footer)
    fits = len(layout.fields) <= _MOST_FIELDS and _size(text) <= _DESCRIPTION
    fits &= _size(embed.title or "") <= _TITLE
    return embed if fits and _whole_size([embed]) <= _WHOLE else None


def in_messages(layouts: Sequence[Embed]) -> list[list[discord.Embed]]:
    """Gives each message's embeds, or no messages at all if any box is past Discord's limits."""
    messages: list[list[discord.Embed]] = []
    for layout in layouts:
        if (embed := built(layout)) is None:
            return []
        last = messages[-1] if messages else []
        if 0 < len(last) < _MOST_EMBEDS and _whole_size([*last, embed]) <= _WHOLE:
            last.append(embed)
        else:
            messages.append([embed])
    return messages


def text_of(embed: discord.Embed) -> str:
    fields = (f"{field.name}{field.value}" for field in embed.fields)
    return "".join((embed.description or "", *fields))


def _whole_size(embeds: Sequence[discord.Embed]) -> int:
    return sum(_size(f"{e.title or ''}{text_of(e)}{e.footer.text or ''}") for e in embeds)


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
