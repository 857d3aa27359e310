"""The part of a long text that a question is about."""

import re
from collections.abc import Mapping

from bot.recall import terms
from bot.text import tokens
from bot.text.clean import one_line

_PIECE = re.compile(r".{1,60}?(?:[.!?] |[。！？]|$)|.{1,60} |.{1,30}")


def excerpt(text: str, question: str, room: int) -> str:
    """Gives it on one line, within `room` tokens."""
    return weightiest_part(text, terms.of_question(question), room)


def weightiest_part(text: str, weights: Mapping[int, float], room: int) -> str:
    """Does as `excerpt`, for a question whose terms are weighed already."""
    text = one_line(text, len(text) + 1)
    if tokens.estimate(text) <= room:
        return text
    pieces = _PIECE.findall(text)
    sizes = [tokens.estimate(piece) for piece in pieces]
    matched = [weights.keys() & terms.of_text(piece) for piece in pieces]

    def worth(start: int) -> float:
        """Weighs the different terms that an excerpt from here would have."""
        found, left = set[int](), room
        for number in range(start, len(pieces)):
            if (left := left - sizes[number]) < 0 and found:
                break
            found |= matched[number]
        return sum(weights[term] for term in found)

    start = max((number for number, found in enumerate(matched) if found), key=worth, default=0)
    if start and sizes[start - 1] < room // 4:
        start -= 1
    return tokens.clip(("…" if start else "") + "".join(pieces[start:]), room)
