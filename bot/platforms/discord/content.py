"""What a Discord message holds besides its own words, as text for the model."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from functools import partial

import discord

from bot.chat import Attached, Incoming, Upload
from bot.downloads import fetch
from bot.platforms.enclosed import label, text_of

MENTION = re.compile(r"<(@[!&]?|#)(\d+)>")
CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
# A webhook cannot reply, so proxies link to the message: in an embed, or in a quote at the top.
MESSAGE_LINK = re.compile(r"\]\(<?https://(?:\w+\.)?discord(?:app)?\.com/channels/")
_EMBED_LIMIT, _PASTE_LIMIT = 1000, 16_000
_MOST_FILES_READ = 3
_PASTED = "message.txt"  # Discord makes this of a message that is too long.


def extras(message: discord.Message) -> list[str]:
    found = list(_held_by(message, embeds=message.author.bot))
    if poll := message.poll:
        found.append(label("poll", poll.question, *(answer.text for answer in poll.answers)))
    for copy in message.message_snapshots:
        parts = (_unlinked(copy.content), *_held_by(copy, embeds=True))
        found.append(label("forwarded", " ".join(filter(None, parts))))
    return [text for text in found if text]


def text_files(message: discord.Message) -> list[discord.Attachment]:
    return _files_of(message, "text/")[:_MOST_FILES_READ]


def attached(message: discord.Message) -> tuple[Attached, ...]:
    """Links and embeds may lead anywhere, and a forwarded voice is not its sender's own."""
    spoken = (file for file in message.attachments if file.is_voice_message())
    return (
        *(Attached("picture", _named(f), _upload(f)) for f in _files_of(message, "image/")),
        *(Attached("recording", _named(f), _upload(f)) for f in spoken),
    )


def _files_of(message: discord.Message, kind: str) -> list[discord.Attachment]:
    forwarded = (file for copy in message.message_snapshots for file in copy.attachments)
    return [
        f for f in (*message.attachments, *forwarded) if (f.content_type or "").startswith(kind)
    ]


async def with_text_files(heard: Incoming, message: discord.Message) -> Incoming:
    """Puts each file's text where its name stands. A long paste is its sender's own words."""
    text, typed = heard.text, heard.typed
    for file in text_files(message):
        if read := await text_of(_upload(file)):
            if file.filename == _PASTED and file in message.attachments:
                shown = read[:_PASTE_LIMIT]
                typed = f"{typed} {shown}".strip()
            else:
                shown = label(file.filename, read)
            text = text.replace(_named(file), shown, 1)
    return dataclasses.replace(heard, text=text, typed=typed)


def _held_by(message: discord.Message | discord.MessageSnapshot, embeds: bool) -> Iterator[str]:
    yield from map(_named, message.attachments)
    yield from (label(sticker.name) for sticker in message.stickers)
    yield _unlinked("\n".join(_displayed(message.components)))
    if embeds:
        yield from (_embedded(embed) for embed in message.embeds if embed.type in ("rich", None))


def _named(file: discord.Attachment) -> str:
    return label("voice") if file.is_voice_message() else label(file.filename, file.description)


def _upload(file: discord.Attachment) -> Upload:
    return Upload(file.filename, file.size, partial(fetch, file.url))


def _displayed(components: Iterable[object]) -> Iterator[str]:
    """Gives the text of a Components V2 message, which has neither content nor embeds."""
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        yield from _displayed(getattr(component, "children", ()))


def _embedded(embed: discord.Embed) -> str:
    """Dice bots put their results here. Other types of embed are previews of links."""
    if MESSAGE_LINK.search((embed.description or "")[:80]):
        return ""
    fields = (f"{field.name}: {field.value}" for field in embed.fields)
    parts = (embed.author.name, embed.title, embed.description, *fields, embed.footer.text)
    return _unlinked("\n".join(filter(None, parts)))[:_EMBED_LIMIT]


def _unlinked(text: str) -> str:
    """Discord gives no names for what is mentioned here."""
    return MENTION.sub("@?", CUSTOM_EMOJI.sub(r"\1", text))
