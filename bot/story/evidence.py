"""Finding an item's quotes in the words of its turn."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.story import rolls
from bot.story.proposal import Quote
from bot.story.records import Evidence
from bot.story.roster import Roster
from bot.story.targets import Refused
from bot.story.turn import Turn
from bot.text.passages import Searchable, locate


class Spoken(NamedTuple):
    source: Literal["user", "assistant", "ruling"]
    speaker: str
    words: Searchable


class Backing(NamedTuple):
    evidence: tuple[Evidence, ...]
    in_part: bool  # Another of its quotes is not in the turn.


def spoken_in(turn: Turn) -> list[Spoken]:
    """Lists the turn's texts in the order in which they were written."""
    spoken = [
        Spoken("user", said.speaker, Searchable(text))
        for said in (*turn.overheard, *turn.asked)
        for text in (said.text, *rolls.lines(said.rolls))
    ]
    if turn.ruling:
        return [Spoken("ruling", turn.persona, Searchable(turn.ruling)), *spoken]
    own = (*rolls.lines(turn.rolls), turn.reply)
    return [*spoken, *(Spoken("assistant", turn.persona, Searchable(text)) for text in own)]


def backing(quotes: Sequence[Quote], spoken: Sequence[Spoken], roster: Roster) -> Backing:
    """Refuses an item of which no quote is found."""
    if not quotes:
        raise Refused("evidence", "no_evidence")
    found = [_located(quote, spoken, roster) for quote in quotes]
    if not any(found):
        raise Refused("evidence", "not_verbatim", quotes[0].quote)
    return Backing(tuple(dict.fromkeys(e for each in found for e in each)), not all(found))


def _located(quote: Quote, spoken: Sequence[Spoken], roster: Roster) -> list[Evidence]:
    """Looks first where the model says that the quote is, since two speakers may share words."""
    named = [each for each in spoken if each.source == (quote.source or "assistant")]
    label, colon, rest = quote.quote.replace("：", ":", 1).partition(":")
    speaker = roster.identify(label) if colon else None
    theirs = [each for each in spoken if each.speaker == speaker]
    for words, searched in ((quote.quote, named), (quote.quote, spoken), (rest, theirs)):
        if passages := locate(words, [each.words for each in searched]):
            return [
                Evidence(source=searched[n].source, quote=text, speaker=searched[n].speaker)
                for n, text in passages
            ]
    return []
