"""Notices as embeds, and other people's words as text that Discord will not format."""

import re

import discord

from bot.chat import Embed

_TAG = re.compile(r"<(?=[@#/]|t:)")  # Mentions, channels, commands and timestamps.
_COLOURS = {"settled": 0x7A8699, "waiting": 0xE0A030, "failed": 0xC0504D}
_MOST_FIELDS, _TITLE, _FIELD, _DESCRIPTION, _WHOLE = 25, 256, 1024, 4096, 6000
_BLANK = "\u200b"  # A field must have a value.


def plain(text: str) -> str:
    """Our notices hold no Markdown, so whatever looks like it came from someone else."""
    return _TAG.sub("<\u200b", discord.utils.escape_markdown(text, ignore_links=False))


def built(layout: Embed) -> discord.Embed | None:
    """Gives None for one past Discord's limits: cutting it would hide what Accept approves."""
    heading = f"**{plain(layout.heading)}**" if layout.heading else ""
    text = "\n\n".join(filter(None, (plain(layout.text), heading)))
    embed = discord.Embed(description=text, colour=_COLOURS[layout.mood])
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
    return embed if fits and _size(text_of(embed) + layout.footer) <= _WHOLE else None


def text_of(embed: discord.Embed) -> str:
    fields = (f"{field.name}{field.value}" for field in embed.fields)
    return "".join((embed.description or "", *fields))


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
