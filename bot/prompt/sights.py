"""Which pictures a reply is asked about, and how its prompt shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bot.i18n import Text
from bot.llm.model import PICTURE_TOKENS, Message, ModelInfo, Picture
from bot.prompt.scene import Scene
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.media import pictures_in
from bot.story.view import Line, View

MOST_A_TURN = 4
_POSTS_BETWEEN = 2  # Without a picture, between one that has it and the call.
_LONGEST_ROUND = 50  # Messages.
_JUST_BEFORE_MS = 5 * 60 * 1000


class Sight(NamedTuple):
    entry_id: str
    digest: str
    description: str


def asked_about(view: View, persona: str, asked: Sequence[Line], by_rounds: bool) -> list[Sight]:
    """Gives the pictures that a reply is to look at, newest first.

    One that the persona has replied after is known by its description, until someone quotes it.
    """
    lines = _round(view, persona, asked) if by_rounds else _around(view, persona, asked)
    found: list[Sight] = []
    for line in lines if asked else ():
        may_be_shown = (
            is_open(line.entry.audience) or line.entry.audience == asked[0].entry.audience
        )
        if may_be_shown and line.body.media and isinstance(line.body, Said):
            shown = reversed(pictures_in(view.heard(line).media))
            found += [Sight(line.entry.id, each.digest, each.description) for each in shown]
    return found[:MOST_A_TURN]


def _round(view: View, persona: str, asked: Sequence[Line]) -> Iterator[Line]:
    """Gives all since the persona last replied, as a round's one reply answers every post."""
    for line in islice(view.witnessed(persona), _LONGEST_ROUND):
        if _is_by(persona, line) and line.entry.at < asked[0].entry.at:
            return
        yield line


def _around(view: View, persona: str, asked: Sequence[Line]) -> Iterator[Line]:
    """Gives the calls, what their writers have posted since, and what came just before them."""
    calls = {line.entry.id for line in asked}
    callers = {line.body.speaker for line in asked}
    may_pass, since = -1, 0
    for line in view.witnessed(persona):
        if line.entry.id in calls:
            calls.remove(line.entry.id)
            may_pass, since = _POSTS_BETWEEN, line.entry.at - _JUST_BEFORE_MS
            yield line
        elif may_pass >= 0 and line.entry.at >= since and not _is_by(persona, line):
            may_pass -= not (isinstance(line.body, Said) and line.body.media)
            yield line
        elif not calls or line.entry.at < asked[0].entry.at - _JUST_BEFORE_MS:
            return
        else:
            may_pass = -1
            if line.body.speaker in callers:
                yield line


def _is_by(persona: str, line: Line) -> bool:
    return isinstance(line.body, Replied) and line.body.persona == persona


def are_open(asked: Sequence[Line]) -> bool:
    return all(is_open(line.entry.audience) for line in asked)


def most_for(model: ModelInfo) -> int:
    """Gives as many pictures as take a third of the prompt, and at least one."""
    return max(1, model.prompt_tokens // 3 // PICTURE_TOKENS) if model.vision else 0


def with_sights(messages: list[Message], pictures: Sequence[Picture]) -> list[Message]:
    """Adds them to the last message of the players', which no provider's cache has yet."""
    if pictures:
        at = max(place for place, message in enumerate(messages) if message.role == "user")
        messages[at] = replace(messages[at], parts=(*messages[at].parts, *pictures), fleeting=True)
    return messages


def notes(scene: Scene) -> str:
    """A model that is shown only `[map.png]` would otherwise describe it all the same."""
    return Text("media.unseen").render(scene.persona.language) if scene.misses_a_picture else ""
