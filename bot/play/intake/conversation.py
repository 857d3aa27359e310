"""Talk that goes on without a persona's name: the bubbles after a bare name, and follow-ups."""

import re
from itertools import islice

from bot import clock
from bot.chat import Incoming
from bot.play.read_only import ReadOnlyTable
from bot.settings import times
from bot.story.accounts import account_of, is_post
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.view import View
from bot.text.words import fold

_LONGEST_BARE_CALL = 60
_MOST_LINES = 100
# What may stand beside a name without saying anything yet.
_FILLER = re.compile(r"\b(?:hey|oi|oh|psst|so|um|and)\b|[啊呀哎诶欸喂嘿那个酱和]|[\W_]")


def partners(table: ReadOnlyTable, message: Incoming, is_for_narrator: bool) -> tuple[str, ...]:
    """Gives the personas whom a message is for if it names none, as its writer is mid-talk.

    What the narrator would answer is no follow-up, but it can be a bare name's next bubble.
    """
    view, account = table.current.view, account_of(message.author.id)
    found = table.turns.bursts.called_by(account, view)
    if not found and table.options.follow_up and not (is_for_narrator or _is_for_a_person(message)):
        since = clock.now() - times.seconds_in(table.options.follow_up) * 1000
        found = _lately_talking_with(view, account, since)
    return tuple(persona for persona in found if persona in view.cast.present)


def is_further_bubble(table: ReadOnlyTable, call: Said) -> bool:
    """Tells whether a call goes with a bare name that still waits, and so is no new turn."""
    return table.turns.bursts.extend(account_of(call.speaker), _called(table.current.view, call))


def expect_bubbles(table: ReadOnlyTable, message: Incoming, call: Said) -> None:
    """Puts off the reply to a call that has just been stored, if it is no more than a name."""
    chosen, view = table.options.bubble_wait, table.current.view
    wait = table.platform.capabilities.bubble_wait if chosen is None else chosen
    personas = _called(view, call)
    if wait and not view.simulation.running and _is_bare(table, message, personas):
        table.turns.bursts.begin(account_of(call.speaker), view.history.ids[-1], personas, wait)


def _called(view: View, call: Said) -> tuple[str, ...]:
    return call.to or view.cast.founders[:1]


def _is_bare(table: ReadOnlyTable, message: Incoming, personas: tuple[str, ...]) -> bool:
    if len(message.typed) > _LONGEST_BARE_CALL:
        return False
    rest = typed = fold(message.typed)
    cards = map(table.persona, personas)
    names = (name for card in cards for name in (card.name, card.first_name, *card.nicknames))
    for name in sorted(filter(None, map(fold, names)), key=len, reverse=True):
        rest = rest.replace(name, " ")
    return (message.mentions_bot or rest != typed) and not _FILLER.sub("", rest)


def _is_for_a_person(message: Incoming) -> bool:
    """A mention is spelled out in the text, and left out of what was typed."""
    mentions_someone = message.text.count("@") > message.typed.count("@")
    return mentions_someone or message.quote is not None


def _lately_talking_with(view: View, account: str, since: float) -> tuple[str, ...]:
    """Gives who last answered the account's newest call or, with no answer yet, who is to."""
    replies: list[tuple[Replied, int]] = []
    for line in islice(reversed(view.history), _MOST_LINES):
        body, key = line.body, line.entry.id
        if not is_open(line.entry.audience):
            continue
        if isinstance(body, Replied):
            replies.append((body, line.entry.at))
        elif body.addressed and is_post(body) and account_of(body.speaker) == account:
            answers = (((reply.persona,), at) for reply, at in replies if key in reply.answers)
            personas, at = next(answers, (_called(view, body), line.entry.at))
            return personas if at >= since else ()
    return ()
