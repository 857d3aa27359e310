"""Dice that code has thrown for a message or a reply, and how they are written out."""

import re
from collections.abc import Iterable

from bot.story.records import Record

FOR_MODELS = "<dice>"  # No name can hold angle brackets, and only we start a line.
FOR_PLAYERS = "🎲"
_LIKE_THE_MARK = re.compile(r"[<＜‹〈]\W{0,3}dice\W{0,3}?[>＞›〉]", re.IGNORECASE)
_IMITATION = re.compile(
    rf"^(?:[^\w\n]{{0,8}}{FOR_MODELS}|[^\w\n]{{0,8}}{FOR_PLAYERS}(?=.*→)(?=.*= ?-?[0-9])).*\n*",
    re.MULTILINE,
)


class Throw(Record):
    """Its fields are named as a message's are, so that erasing a player erases their rolls."""

    speaker: str  # Whose roll it is. It is empty for someone who is not a member of the story.
    name: str
    text: str  # The formula, the dice, the total and the reason, in no language.
    total: int
    made: bool | None = None  # Whether it met its target, if it had one.


def lines(rolls: Iterable[Throw], mark: str = FOR_MODELS) -> list[str]:
    return [f"{mark} {roll.name}: {roll.text}" for roll in rolls if roll.text]


def shown(rolls: Iterable[Throw]) -> str:
    return "\n".join(lines(rolls, FOR_PLAYERS))


def above(text: str, rolls: Iterable[Throw]) -> str:
    """Gives a reply as players are shown it, below its rolls."""
    return "\n\n".join(filter(None, (shown(rolls), text)))


def without_imitations(reply: str) -> str:
    """Takes out the lines on which a model has written a roll in our form."""
    return _IMITATION.sub("", reply) if FOR_MODELS in reply or FOR_PLAYERS in reply else reply


def after(text: str, rolls: Iterable[Throw]) -> str:
    """Gives a message and then its rolls, which nothing in the message can pass for."""
    return "\n".join([unmarked(text), *lines(rolls)])


def unmarked(text: str) -> str:
    return _LIKE_THE_MARK.sub("(dice)", text)


def below(text: str, rolls: Iterable[Throw]) -> str:
    """Gives a post as it is read back, above its rolls. A deleted one has none."""
    return text and "\n".join([text, *lines(rolls, FOR_PLAYERS)])
