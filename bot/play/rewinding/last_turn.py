"""The turn that retry, swipe, undo, continue and edit act on."""

from dataclasses import dataclass

from bot.chat import Person
from bot.i18n import NotAllowed, UserError
from bot.play.facts.notices import slot_of
from bot.play.read_only import ReadOnlyTable
from bot.storage import branches, replay
from bot.storage.database import Transaction
from bot.storage.ledger import Story
from bot.story import audience
from bot.story.accounts import account_of
from bot.story.carry import turn_of
from bot.story.entries import Decided, Entry, Replied, Said
from bot.story.rolls import Throw
from bot.story.simulation.records import Ticked


class NotYours(NotAllowed):
    """Rewinding this turn takes a moderator."""


@dataclass(frozen=True)
class LastTurn:
    tail: list[Entry]  # The branch from its first message on.
    entry: Entry  # Of the reply.
    reply: Replied
    siblings: list[Entry]  # Every reply that its persona has given, in the order of writing.
    slot: str

    @property
    def reply_id(self) -> str:
        return self.entry.id

    @property
    def position(self) -> int:
        return [entry.id for entry in self.siblings].index(self.reply_id) + 1

    @property
    def own(self) -> list[Entry]:
        """Gives the reply, and what came of it."""
        return [entry for entry in self.tail if turn_of(entry) == self.reply_id]

    @property
    def tick(self) -> Ticked | None:
        return next((entry.body for entry in self.own if isinstance(entry.body, Ticked)), None)

    @property
    def rolls(self) -> tuple[Throw, ...]:
        """Gives all that the persona has rolled in this turn, whichever reply is on display."""
        replies = (entry.body for entry in self.siblings if isinstance(entry.body, Replied))
        return max((self.reply.rolls, *(reply.rolls for reply in replies)), key=len)

    @property
    def others(self) -> list[Entry]:
        """Gives the turn's messages, and what has happened beside it."""
        return [entry for entry in self.tail if turn_of(entry) != self.reply_id]

    @property
    def asked(self) -> list[Said]:
        bodies = (entry.body for entry in self.tail if entry.id in self.reply.answers)
        return [body for body in bodies if isinstance(body, Said)]

    @property
    def replies(self) -> dict[str, Replied]:
        """Gives the replies of the last turn, from every persona who answered it."""
        return {
            entry.id: entry.body
            for entry in self.tail
            if isinstance(entry.body, Replied) and set(entry.body.answers) & set(self.reply.answers)
        }


async def last_turn(table: ReadOnlyTable, whisperer: str = audience.OPENLY) -> LastTurn:
    """Whispers are passed over, but for those of the player who is named."""
    story, reader = table.current, audience.player(whisperer)
    tail, entry, siblings = await table.services.database.run(_read, story, reader)
    assert isinstance(entry.body, Replied)
    return LastTurn(tail, entry, entry.body, siblings, slot_of(table, entry.body))


async def own_turn(table: ReadOnlyTable, person: Person, undoing: bool = False) -> LastTurn:
    """Gives the last turn, if this person may rewind it."""
    turn = await last_turn(table, person.id if undoing else audience.OPENLY)
    if not table.is_moderator(person):
        if turn.tick:
            raise NotYours("sim.moderator_rewinds")
        replies = turn.replies if undoing else {turn.reply_id: turn.reply}
        answered = {key for reply in replies.values() for key in reply.answers}
        speakers = [getattr(e.body, "speaker", "") for e in turn.tail if e.id in answered]
        if list(map(account_of, speakers)) != [person.id] * len(answered):
            raise NotYours("branch.not_yours")
        decided = any(isinstance(e.body, Decided) and e.body.turn in replies for e in turn.tail)
        if decided or any(reply.by_moderator for reply in replies.values()):
            raise NotYours("branch.decided")
        # An undo and the same post again would be a retry too, and one that nobody counts.
        if undoing and table.options.player_retries is not None:
            raise NotYours("branch.no_undo")
    return turn


def _read(
    connection: Transaction, story: Story, reader: audience.Witness
) -> tuple[list[Entry], Entry, list[Entry]]:
    tail, found, reply = [], None, None
    for entry in replay.backwards(connection, story.id, story.head if story.view.turns else None):
        tail.append(entry)
        if not (found and reply):
            body = entry.body
            if isinstance(body, Replied) and body.answers and reader.knows(entry.audience):
                found, reply = entry, body
        elif entry.id == reply.answers[0]:
            replies = branches.referring_to(connection, story.id, entry.id)
            siblings = [e for e in replies if getattr(e.body, "persona", None) == reply.persona]
            return tail[::-1], found, siblings
    raise UserError("branch.no_turn")
