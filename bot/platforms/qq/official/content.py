"""What an official QQ message holds, as text for the model."""

import base64
import json
import re
from collections.abc import Iterator

from nonebot.adapters.qq.utils import unescape

from bot.chat import SPOKEN
from bot.platforms.enclosed import MOST_FORWARDED, card_label, forward_label, label
from bot.platforms.qq.official.events import Attachment, Element, User

QUOTING = 103  # Types of message.
_FORWARDING = (101, 102)
_DEEPEST_FORWARD = 3
_TAG = re.compile(
    r'<(?:@!?|qqbot-at-user id=")(?P<user>\w+)"? ?/?>|<qqbot-at-everyone ?/>'
    r"|(?P<face><(?:faceType=|emoji:)[^<>]*>)"
)
_FACE_DETAILS = re.compile(r'ext="([^"]*)"')


def typed(message: Element) -> str:
    """Gives the sender's own words. Spoken ones are marked, so that they are never a command."""
    if message.message_type in _FORWARDING:
        return ""
    written = "".join(text if is_typed else " " for text, is_typed in _pieces(message))
    spoken = (
        f"{SPOKEN} {file.asr_refer_text}" for file in message.attachments if file.asr_refer_text
    )
    return " ".join([written.lstrip(), *spoken])


def readable(message: Element, depth: int = 0) -> str:
    text = "".join(text for text, _ in _pieces(message)).strip()
    if message.message_type in _FORWARDING:
        inner = message.msg_elements[:MOST_FORWARDED] if depth < _DEEPEST_FORWARD else ()
        lines = (f"{each.author.username or '?'}: {readable(each, depth + 1)}" for each in inner)
        return (
            forward_label(lines, len(message.msg_elements)) if inner else label("forwarded", text)
        )
    extras = [described(file) for file in message.attachments]
    if card := message.ark_data:
        extras.append(card_label(card.prompt, [card.fields]))
    return "".join([text, *extras])


def _pieces(message: Element) -> Iterator[tuple[str, bool]]:
    """Gives each stretch of the content as it reads, and whether it was typed."""
    users = {key: user for user in message.mentions for key in (user.id, user.member_openid)}
    at, caption, has_mentions = 0, "", False
    for tag in _TAG.finditer(message.content):
        yield unescape(message.content[at : tag.start()]).removeprefix(caption), True
        at, caption = tag.end(), ""
        if tag["face"]:
            name = _face_name(tag["face"])
            caption = name and f"/{name}"  # It follows an animated face, for older clients.
            yield label("face", name), False
        elif tag["user"]:
            has_mentions = True
            yield _mention(users.get(tag["user"], User())), False
    yield unescape(message.content[at:]).removeprefix(caption), True
    for user in () if has_mentions else message.mentions:  # QQ may leave them out of the text.
        yield (_mention(user) if user.username or user.nickname else ""), False


def _mention(user: User) -> str:
    """A mention of the bot only calls the persona."""
    return "" if user.is_you else f"@{user.username or user.nickname or '…'}"


def _face_name(tag: str) -> str:
    details = _FACE_DETAILS.search(tag)
    try:
        name = json.loads(base64.b64decode(details[1] if details else ""))["text"]
    except (LookupError, RecursionError, TypeError, ValueError):
        return ""
    return str(name or "").strip("[]/")


def described(file: Attachment) -> str:
    kind = file.content_type.partition("/")[0]
    if kind in ("voice", "audio"):
        return label("voice", file.asr_refer_text)
    return label(kind) if kind in ("image", "video") else label("file", file.filename)
