"""Speaking to one persona, or one of a simulation's subjects, out of everyone else's hearing."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.api.cast import find_member, member
from bot.api.operations import Operations
from bot.api.players import players_opening
from bot.chat import Place, Upload
from bot.i18n import NotAllowed, Text, UserError
from bot.play import directing
from bot.play.facts import notices
from bot.play.intake import admission, dice, understanding
from bot.play.media import receiving
from bot.play.read_only import ReadOnlyTable
from bot.play.simulation import whispering
from bot.play.stage import Stage
from bot.play.turns import whispers
from bot.storage import channels
from bot.story.accounts import account_of
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.rolls import Throw
from bot.story.simulation.records import SUBJECT
from bot.text.words import is_boundary

_PATIENCE_SECONDS = 600  # Discord takes an answer for fifteen minutes.
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Whispered:
    """Has an answer, or else the notice that says why there is none."""

    name: str = ""
    text: str = ""
    notice: Text | None = None
    confirm: Callable[[bool], Awaitable[None]] | None = None  # See `Whispers.send`.
    rolls: tuple[Throw, ...] = ()  # Those in the asker's own words.


class Whispers(Operations):
    async def send(
        self, to: str, text: str, will_confirm: bool = False, picture: Upload | None = None
    ) -> Whispered:
        """Waits for the answer. With no text, it gives the last answer again.

        A caller that passes the answer on says `will_confirm`, and then tells `confirm` whether
        that worked. An answer that is not confirmed is sent to the asker in private.
        """
        person, digest = self._person, await self._kept(to, picture) if picture else ""
        async with self._as_anyone() as table:
            text = (post := understanding.posted(table, text, person.name)).text
            subject = whispering.listener(table, to)
            listener = subject.id if subject else member(table, to).id
            circle = (SUBJECT + listener if subject else listener, person.id)
            if not (text or digest):
                return _last_answer(table, circle, listener)
            if not subject:
                if not table.playing:
                    raise UserError("branch.is_off", id=listener)
                said = post.kept_with(understanding.spoken(table, person, text, (listener,)))
                said = directing.with_picture(dice.rolled(table, said, text), digest)
                await admission.require(table, person)
                await table.record(said, audience=circle)
                reply = table.turns.listen_for_reply(table.current.view.history.ids[-1])
                table.turns.request_reply()
        if subject:
            return _answer(table, await whispering.whisper_to(table, person, subject, text))
        await asyncio.wait([reply], timeout=_PATIENCE_SECONDS)
        if isinstance(
            answer := Text("cast.whisper_waits") if reply.cancel() else reply.result(), Text
        ):
            return Whispered(notice=answer, rolls=said.rolls)
        confirm = partial(whispers.answered, table, answer, person.id)
        whispered = replace(_answer(table, answer), rolls=said.rolls)
        if will_confirm:
            return replace(whispered, confirm=confirm)
        await confirm(True)
        return whispered

    async def _kept(self, to: str, picture: Upload) -> str:
        """Fetches it without the lock, once it is known that there is someone to show it to."""
        async with self._as_anyone() as table:
            if whispering.listener(table, to):
                raise UserError("media.not_for_subjects")
            member(table, to)
        return await receiving.picture(table, picture)

    async def split(self, line: str) -> tuple[str, str] | None:
        """Parts a line into the longest name that it starts with, and the rest."""
        async with self._as_anyone() as table:
            return _split(table, line)

    async def channel_for(self, line: str) -> Place:
        """Gives the channel that a line from a private chat is meant for.

        That is the group where the asker spoke last, among those with whoever it names.
        """
        stage, person = self._stage, self._person
        async with self._as_anyone() as here:
            if not here.place.private:
                return here.place
            names_one_here = here.playing and _split(here, line) is not None
        found: list[tuple[tuple[bool, bool, int], ReadOnlyTable]] = []
        for when, group in await groups_of(stage, person.id):
            async with stage.at(group.place) as table:
                has_persona = _split(table, line) is not None
                has_player = bool(players_opening(table.current.view.roster, line))
                is_for_a_player = has_player and not names_one_here
                if is_for_a_player or (when and (has_persona or not here.playing)):
                    found.append(((has_persona, has_player, when), table))
        for _, group in sorted(found, key=lambda pair: pair[0], reverse=True):
            if await group.platform.is_member(group.place, person.id):
                return group.place
        if found and not here.playing:
            raise NotAllowed("cast.not_a_member")
        return here.place


async def groups_of(stage: Stage, player: str) -> list[tuple[int, ReadOnlyTable]]:
    """Gives the channels where someone plays, each with the time at which they last spoke, or 0."""
    found: list[tuple[int, ReadOnlyTable]] = []
    for place in await stage.services.database.run(channels.played_by, player):
        if stage.services.meter.allows(place) and await stage.share.owns(place):
            async with stage.at(place) as table:
                if table.playing:
                    found.append((_last_spoke(table, player), table))
    return found


def _split(table: ReadOnlyTable, line: str) -> tuple[str, str] | None:
    for end in range(min(len(line), _LONGEST_NAME), 0, -1):
        name = line[:end]
        could_be_name = is_boundary(line, end) and not name[-1].isspace()
        if could_be_name and (find_member(table, name) or whispering.listener(table, name)):
            return name, line[end:].lstrip(" \u3000,，:：").rstrip()
    return None


def _last_spoke(table: ReadOnlyTable, player: str) -> int:
    view = table.current.view
    lines = (line for line in reversed(view.history) if is_open(line.entry.audience))
    spoken = ((n.entry.at, n.body.speaker) for n in lines if isinstance(n.body, Said))
    theirs = (at for at, speaker in spoken if account_of(speaker) == player)
    return next(theirs, int(player in view.roster.members))


def _last_answer(table: ReadOnlyTable, circle: tuple[str, str], name: str) -> Whispered:
    history = reversed(table.current.view.history)
    said = (line.body for line in history if line.entry.audience == circle)
    last = next((body for body in said if isinstance(body, Replied)), None)
    return _answer(table, last) if last else Whispered(notice=Text("cast.no_whisper", id=name))


def _answer(table: ReadOnlyTable, reply: Replied) -> Whispered:
    return Whispered(reply.name, notices.shown_text(table, reply))
