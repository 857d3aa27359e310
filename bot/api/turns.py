"""Playing a turn, and writing the last one again, swiping it, rewording it or taking it back."""

import asyncio
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from bot.api.operations import Operations, check_choice
from bot.api.story import Message, message_of
from bot.chat import Incoming
from bot.i18n import NotAllowed, UserError
from bot.play import directing
from bot.play.intake import admission
from bot.play.rewinding import greetings, moves, omission
from bot.play.rewinding.last_turn import LastTurn, last_turn, own_turn
from bot.play.table import Table
from bot.play.turns import failure_notices, pending
from bot.play.turns.scheduler import Redo, TurnState
from bot.prompt.scripting import Scripting
from bot.storage.ledger import new_id
from bot.story.audience import is_open
from bot.story.entries import Finalized, Replied
from bot.text.clean import one_line

_MAX_HINT = 500

Swipe = int | Literal["next", "previous"]  # A number counts from 1.


@dataclass(frozen=True)
class Swiped:
    number: int
    count: int


@dataclass(frozen=True)
class Undone:
    turn: int | None  # None where only messages that had no reply yet were taken back.
    was_whisper: bool
    was_directed: bool = False  # It was a moderator's narration, line or whisper, and no turn.


@dataclass(frozen=True)
class Reworded:
    number: int  # Among the turn's replies.
    facts_dropped: int  # The new words no longer back these.


@dataclass(frozen=True)
class Omitted:
    messages: int
    speakers: tuple[str, ...]  # By name.


class Turns(Operations):
    async def say(self, text: str, calls_bot: bool = True) -> list[Message]:
        """Posts as the asker, waits until the channel is quiet, and gives the replies."""
        if not self._stage.services.meter.allows(self._place, self._person.id):
            raise NotAllowed("cast.not_served")
        async with self._as_anyone() as table:
            if not table.playing:
                raise UserError("branch.is_off", id=table.scene().persona.id)
            since, earlier_failure = table.current.last_at, table.last_failure
        await self._stage.hear(Incoming(self._place, new_id(), self._person, text, text, calls_bot))
        await self.settled()
        async with self._as_anyone() as table:
            history, reader = table.current.view.history, self._reader(table)
            new = takewhile(lambda line: line.entry.at > since, reversed(history))
            known = [line for line in new if reader.knows(line.entry.audience)][::-1]
            replies = [message_of(table, line) for line in known if isinstance(line.body, Replied)]
            if not replies and (failure := table.last_failure) and failure is not earlier_failure:
                advice = failure.advice if table.is_moderator(self._person) else ""
                raise UserError("command.no_reply", advice=advice)
            return replies

    async def settled(self) -> None:
        """Waits until the channel has nothing left to write or send."""
        await self._stage.settled(self._place)

    async def retry(self, hint: str = "") -> None:
        """Asks for the last reply again or, if that one failed, for the reply that is missing."""
        async with self._as_anyone() as table:
            is_idle = table.turns.state is TurnState.IDLE
            if table.current.view.asking and table.playing and is_idle and not hint:
                await admission.require(table, self._person)
                self._ask_again(table)
            else:
                await _redo(table, Redo(self._person, hint=one_line(hint, _MAX_HINT)))

    async def extend(self) -> None:
        """Asks for the last reply to be continued."""
        async with self._as_anyone() as table:
            await _redo(table, Redo(self._person, extend=True))

    async def swipe(self, to: Swipe = "next") -> Swiped:
        """Shows another of the last turn's replies, with the facts that came of it."""
        async with self._as_anyone() as table:
            turn = await own_turn(table, self._person)
            if (count := len(turn.siblings)) <= 1:
                raise UserError("branch.only_reply")
            if (wanted := _chosen(to, turn.position, count)) != turn.position:
                await moves.swipe(table, turn, turn.siblings[wanted - 1])
            return Swiped(wanted, count)

    async def swipe_greeting(self, to: Swipe = "next") -> Swiped:
        """Shows another of the lead's greetings, until the first turn."""
        async with self._as_anyone() as table:
            position = greetings.current(table)[1].greeting + 1
            if not table.is_moderator(self._person):
                raise NotAllowed("tavern.greeting_not_yours")
            if (count := len(table.scene().persona.greetings)) <= 1:
                raise UserError("tavern.only_greeting")
            wanted = _chosen(to, position, count)
            # The same one is written again too, since its card may have been edited.
            await greetings.swipe(table, wanted - 1, self._player_name(table))
            return Swiped(wanted, count)

    async def undo(self) -> Undone:
        async with self._as_anyone() as table:
            view = table.current.view
            number, is_public = view.turns, all(is_open(n.entry.audience) for n in view.asking)
            if table.is_moderator(self._person) and (
                line := await directing.take_back(table, self._person)
            ):
                return Undone(None, not is_open(line.entry.audience), was_directed=True)
            if await moves.take_back_unanswered(table, self._person):
                return Undone(None, not is_public)
            await moves.undo(table, turn := await own_turn(table, self._person, undoing=True))
            return Undone(number, not is_open(turn.entry.audience))

    async def reword(self, text: str) -> Reworded:
        """Gives the last reply a moderator's words. The old ones stay, as another swipe."""
        async with self._as_moderator() as table:
            if not text.strip():
                raise ValueError("a reply has words: use undo to take one back")
            turn = await last_turn(table)
            table.turns.cancel_writing()
            if (scene := table.scene(turn.reply.persona)).scripts:
                text = await asyncio.to_thread(Scripting(scene).stored, text, is_edit=True)
            is_unsettled = turn.reply_id in table.current.view.books.open_turns
            attempt = turn.reply.attempt if is_unsettled else None  # Then they get a sidecar.
            # Its hidden `outputFormat` fields go too, as they belong to the old words.
            changes = {"attempt": attempt, "output": None, "by_moderator": True}
            await moves.reword(table, turn, turn.reply.reworded(text).model_copy(update=changes))
            edited = await last_turn(table)
            return Reworded(edited.position, _count_facts(turn) - _count_facts(edited))

    async def omit(self, words: str = "") -> Omitted:
        """Leaves a player's line out of the story for good, and answers whoever still waits.

        Without words, it takes all that was posted since the last reply but for the newest call.
        """
        async with self._as_moderator() as table:
            posts, view = await omission.omit(table, words), table.current.view
            table.may_tell_again(*failure_notices.KEYS)
            if view.asking and table.playing:
                self._ask_again(table)
            speakers = dict.fromkeys(view.roster.label(post.speaker) for post in posts)
            return Omitted(len(posts), tuple(speakers))

    def interrupt(self) -> bool:
        """Abandons the reply that is being written, and tells whether there was one."""
        table = self._stage.table(self._place)
        if not table.is_moderator(self._person):
            raise NotAllowed("command.needs_moderator")
        was_writing = table.turns.state is TurnState.WRITING
        table.turns.interrupt()
        return was_writing

    def _ask_again(self, table: Table) -> None:
        calls = [n.entry.id for n in table.current.view.asking if is_open(n.entry.audience)]
        table.turns.retry_stalled(self._person.id, calls)
        table.may_tell_again(*failure_notices.KEYS)


async def _redo(table: Table, redo: Redo) -> None:
    turn = await own_turn(table, redo.by)
    if turn.tick and redo.extend:
        raise UserError("sim.no_continuing")
    if not table.playing:
        raise UserError("branch.is_off", id=turn.reply.persona)
    most = table.options.player_retries
    if most is not None and len(turn.siblings) > most and not table.is_moderator(redo.by):
        raise NotAllowed("branch.no_more_retries", most=most)
    edits = table.current.view.edits
    if all(key in edits and not edits[key].text for key in turn.reply.answers):
        raise UserError("branch.question_deleted")
    await admission.require(table, redo.by)
    await pending.promise(table, redo, turn.reply_id)
    table.turns.request_redo(redo)
    table.may_tell_again("branch.redo_failed")


def _chosen(to: Swipe, position: int, count: int) -> int:
    if isinstance(to, str):
        check_choice(to, Literal["next", "previous"])
        return (position - 1 + (1 if to == "next" else -1)) % count + 1
    if not 1 <= to <= count:
        raise UserError("branch.no_sibling", count=count)
    return to


def _count_facts(turn: LastTurn) -> int:
    results = [entry.body for entry in turn.own if isinstance(entry.body, Finalized)]
    return sum(len(r.reviews) + (len(r.commit.items) if r.commit else 0) for r in results)
