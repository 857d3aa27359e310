"""The story that a channel is playing: where it stands, and starting, stopping and steering it."""

import asyncio
from dataclasses import dataclass
from itertools import islice

from bot import clock
from bot.api import omissions
from bot.api.operations import Operations, check_choice
from bot.chat import File
from bot.i18n import NotAllowed, Text, UserError
from bot.library.persona import Persona
from bot.library.problems import has_errors
from bot.llm.model import ModelInfo
from bot.play import casting, erasure
from bot.play.erasure import Erased
from bot.play.facts import notices
from bot.play.read_only import PAUSED_UNTIL, ReadOnlyTable
from bot.play.turns import pending, rounds
from bot.play.turns.scheduler import Lane, TurnState
from bot.prompt.system_prompt import CardTooLarge
from bot.story import rolls
from bot.story.accounts import is_cue
from bot.story.audience import is_open
from bot.story.entries import Noted, Replied, WorldsChosen
from bot.story.view import Line
from bot.text.words import fold
from bot.transfer import exporting, jobs
from bot.transfer.exporting import StoryFormat

MAX_WORLDS = 20
MAX_NOTE = 4000


@dataclass(frozen=True)
class Message:
    id: str
    at: int  # Milliseconds since 1970.
    speaker: str  # A player's id or a persona's.
    name: str
    text: str  # As players are shown it, with any later edit.
    is_reply: bool
    is_whisper: bool


@dataclass(frozen=True)
class Status:
    story_id: str
    title: str
    persona_id: str
    persona_name: str
    playing: bool
    pause: Text | None
    turn_state: TurnState
    lead_is_fixed: bool
    turns: int
    messages: int
    unanswered: int
    present: tuple[str, ...] | None  # The names of those on stage, if there is a cast.
    worlds: tuple[str, ...]
    model: ModelInfo
    has_broken_files: bool
    keeps_facts: bool
    recorded: dict[str, int]  # How many events, changes and memories there are.
    pending_reviews: int
    turns_to_repair: tuple[int, ...]
    damaged_checkpoints: tuple[int, ...]
    simulation: str | None  # Its title.
    simulation_is_running: bool
    ticks: int
    awaited: tuple[str, ...] = ()  # The names of the players whom a reply or a tick waits for.


@dataclass(frozen=True)
class Started:
    persona: Persona
    is_new: bool
    problem: Text | None  # Why the persona will not be able to answer.
    warnings: tuple[Text, ...] = ()  # Of what its greeting and its prompts will lack.


@dataclass(frozen=True)
class Worlds:
    attached: tuple[str, ...]
    of_the_lead: tuple[str, ...]
    warnings: tuple[Text, ...] = ()  # Of what the lead's prompts will lack.


@dataclass(frozen=True)
class Exported:
    file: File
    summary: Text


class Story(Operations):
    async def status(self) -> Status:
        async with self._as_anyone() as table:
            return status_of(table)

    async def spending(self) -> list[Text]:
        """Says what the server, the channel and the asker have used today."""
        return await self._stage.services.meter.status(self._place, self._person.id)

    async def transcript(self, limit: int = 50) -> list[Message]:
        """Gives the newest messages that the asker witnessed, oldest first."""
        async with self._as_anyone() as table:
            view, reader = table.current.view, self._reader(table)
            known = (line for line in reversed(view.history) if reader.knows(line.entry.audience))
            messages = (message_of(table, line) for line in known if not is_cue(line.body))
            newest = islice((each for each in messages if each.text), limit)
            return await asyncio.to_thread(lambda: list(newest)[::-1])

    async def use(self, persona: str = "") -> Started:
        """Starts play with a persona, or goes on with it. By default it is the story's own."""
        async with self._as_moderator() as table:
            if persona:
                lead = await asyncio.to_thread(table.library.find, persona, self._language)
            else:
                lead = _first_in_cast(table) or casting.usual_lead(table.services, self._language)
            is_new = await casting.use(table, lead, self._player_name(table))
            await casting.note_moderator(table, self._person.id)
            try:
                lacks = await omissions.of_next_prompt(table, lead)
            except CardTooLarge as error:
                return Started(lead, is_new, error.text)
            opening = await omissions.of_greeting(table, lead) if is_new else ()
            return Started(lead, is_new, None, (*opening, *lacks))

    async def take_up(self, persona: str = "") -> bool:
        """Goes to a persona's newest story. With none named, it only fills an empty channel.

        Gives True if the channel is about to be sent something, such as a greeting.
        """
        async with self._as_moderator() as table:
            if persona:
                await casting.return_to(table, table.library.find(persona, self._language))
            elif table.story is None:
                table.check_intact()
                await casting.use(table, casting.usual_lead(table.services, self._language))
            return bool(table.letters)

    async def stop(self) -> bool:
        """Turns the bot off in the channel, and keeps the story. Gives False if it was off."""
        async with self._as_moderator() as table:
            if was_playing := table.playing:
                await table.set_active(False)
            return was_playing

    async def pause(self, seconds: float | None = None) -> Text:
        """Silences the channel at once, and says for how long. Messages are still stored.

        With no seconds, or 0, the pause lasts until `unpause`.
        """
        async with self._as_moderator() as table:
            until = clock.now() + round(seconds * 1000) if seconds else 0
            await table.keep(table.memo, PAUSED_UNTIL, until)
            table.turns.interrupt()
            table.turns.cancel(Lane.SUMMARY)
            await pending.drop_promise(table)
            table.publish("settings")
            return table.pause_notice

    async def unpause(self) -> bool:
        """Gives False if there was no pause."""
        async with self._as_moderator() as table:
            was_paused = table.paused
            await table.keep(table.memo, PAUSED_UNTIL, None)
            self._stage.workers.resume(table)
            table.publish("settings")
            return was_paused

    async def worlds(self, attach: str = "", detach: str = "") -> Worlds:
        """Gives the story's worlds, after attaching or detaching one."""
        async with self._as_moderator() as table:
            before = table.current.view.worlds
            chosen = tuple(key for key in before if fold(key) != fold(detach))
            if detach and chosen == before:
                raise UserError("tavern.not_attached", attached=before or "—")
            if attach:
                found = await asyncio.to_thread(table.library.find_world, attach)
                if len(chosen := tuple(dict.fromkeys((*chosen, found.id)))) > MAX_WORLDS:
                    raise UserError("tavern.too_many_worlds", most=MAX_WORLDS)
            if chosen != before:
                await table.record(WorldsChosen(worlds=chosen))
                table.prompts.forget_last()
            lead = table.scene().persona
            own = tuple(world.id for world in table.library.worlds_of(lead))
            return Worlds(chosen, own, await omissions.warnings(table, lead))

    async def note(self, text: str | None = None, depth: int | None = None) -> Noted:
        """Gives the author's note, after changing it if there is text. Empty text clears it."""
        async with self._as_moderator() as table:
            note = table.current.view.note or Noted()
            if text is None:
                return note
            if len(text) > MAX_NOTE:
                raise UserError("tavern.note_too_long", most=MAX_NOTE)
            await table.record(
                note := Noted(text=text, depth=note.depth if depth is None else depth)
            )
            table.prompts.forget_last()
            return note

    async def checkpoint(self) -> int:
        """Gives the number of the turn at which it was made."""
        async with self._as_moderator() as table:
            turns = table.current.view.turns
            await table.record(checkpoint=True)
            return turns

    async def export(self, form: StoryFormat = "html", secrets: bool = False) -> Exported:
        table = await self._for_slow_work()
        check_choice(form, StoryFormat)
        file, summary = await jobs.export_story(
            table, self._language, table.current.id, form, secrets
        )
        return Exported(await fitted(table, file), summary)

    async def erase(self, player: str = "", everywhere: bool = False) -> Erased:
        """Erases a player's text from the server's stories: by default, the asker's own."""
        if (player := player or self._person.id) != self._person.id:
            if everywhere:
                raise NotAllowed("command.needs_moderator")
            await self._for_slow_work()
        services, server = self._stage.services, None if everywhere else self._place.server
        return await erasure.erase(services.database, services.recall, player, server, self._stage)


def status_of(table: ReadOnlyTable) -> Status:
    story = table.current
    view, books, setting = story.view, story.view.books, story.view.simulation.setting
    scene = table.scene(next(iter(view.cast.seats), None))  # The lead may have been removed.
    present = tuple(map(view.roster.label, view.cast.present))
    awaited = rounds.awaited(table) if rounds.is_waiting(table) else []
    return Status(
        story_id=story.id,
        title=story.title,
        persona_id=scene.persona.id,
        persona_name=scene.persona.name,
        playing=table.playing,
        pause=table.pause_notice if table.paused else None,
        turn_state=table.turns.state,
        lead_is_fixed=view.locked,
        turns=view.turns,
        messages=view.messages,
        unanswered=sum(is_open(line.entry.audience) for line in view.asking),
        present=present if len(view.cast.seats) > 1 else None,
        worlds=tuple(world.name for world in scene.worlds),
        model=scene.model,
        has_broken_files=has_errors(table.library.problems_of(scene.persona, view.worlds)),
        keeps_facts=table.traits.state_mode != "off",
        recorded={name: books.total(name) for name in ("events", "changes", "memories")},
        pending_reviews=len(books.reviews),
        turns_to_repair=tuple(books.open_turns[key].number for key in books.repairable()),
        damaged_checkpoints=tuple(story.damaged_checkpoints),
        simulation=setting.title if setting else None,
        simulation_is_running=view.simulation.running,
        ticks=view.simulation.number,
        awaited=tuple(map(view.roster.label, awaited)),
    )


def message_of(table: ReadOnlyTable, line: Line) -> Message:
    body, entry = table.current.view.heard(line), line.entry
    is_whisper = not is_open(entry.audience)
    if isinstance(body, Replied):
        text = notices.shown_text(table, body)
        return Message(entry.id, entry.at, body.persona, body.name, text, True, is_whisper)
    text = rolls.below(body.text, body.rolls)
    return Message(entry.id, entry.at, body.speaker, body.name, text, False, is_whisper)


async def fitted(table: ReadOnlyTable, file: File) -> File:
    """Gives a file within the size that the channel's platform can send."""
    return await asyncio.to_thread(exporting.fitted, file, table.platform.capabilities.file_mib)


def _first_in_cast(table: ReadOnlyTable) -> Persona | None:
    seats = table.story.view.cast.seats if table.story else ()
    return next((table.library.persona(persona, table.language) for persona in seats), None)
