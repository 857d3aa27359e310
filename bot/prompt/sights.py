"""Which pictures a reply is asked about, and how its prompt shows them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.i18n import Text
from bot.llm.model import PICTURE_TOKENS, Message, ModelInfo, Picture
from bot.prompt.scene import Scene
from bot.story.audience import is_open
from bot.story.entries import Replied
from bot.story.media import pictures_in
from bot.story.view import Line, View

MOST_A_TURN = 4
_POSTS_BETWEEN = 2  # Without a picture, between one that has it and the call.
_JUST_BEFORE_MS = 5 * 60 * 1000


class Sight(NamedTuple):
    entry_id: str
    digest: str
    description: str


def asked_about(view: View, persona: str, asked: Sequence[Line]) -> list[Sight]:
    """Gives the pictures that the calls bring or quote, and those posted just before, newest first.

    One that the persona has replied after is known by its description, until someone quotes it.
    """
    calls, found = {line.entry.id for line in asked}, list[Sight]()
    may_pass, since = -1, 0
    for line in view.witnessed(persona) if asked else ():
        entry, body = line.entry, line.body
        if entry.id in calls:
            calls.remove(entry.id)
            may_pass, since = _POSTS_BETWEEN, entry.at - _JUST_BEFORE_MS
        elif may_pass < 0 or entry.at < since or getattr(body, "persona", "") == persona:
            if not calls or entry.at < asked[0].entry.at - _JUST_BEFORE_MS:
                break
            may_pass = -1
            continue
        elif isinstance(body, Replied) or not body.media:
            may_pass -= 1
            continue
        elif not (is_open(entry.audience) or entry.audience == asked[0].entry.audience):
            continue
        shown = reversed(pictures_in(view.heard(line).media))
        found += [Sight(entry.id, each.digest, each.description) for each in shown]
    return found[:MOST_A_TURN]


def are_open(asked: Sequence[Line]) -> bool:
    return all(is_open(line.entry.audience) for line in asked)


def most_for(model: ModelInfo) -> int:
    """Gives as many pictures as take a quarter of the prompt, and at least one."""
    return max(1, model.prompt_tokens // 4 // PICTURE_TOKENS) if model.vision else 0


def with_sights(messages: list[Message], pictures: Sequence[Picture]) -> list[Message]:
    """Adds them to the last message of the players', which no provider's cache has yet."""
    if pictures:
        at = max(place for place, message in enumerate(messages) if message.role == "user")
        messages[at] = replace(messages[at], parts=(*messages[at].parts, *pictures), fleeting=True)
    return messages


def notes(scene: Scene) -> str:
    """A model that is shown only `[map.png]` would otherwise describe it all the same."""
    return Text("media.unseen").render(scene.persona.language) if scene.misses_a_picture else ""
