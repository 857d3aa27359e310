"""Playing and running a simulation."""

import asyncio
import copy
from dataclasses import dataclass
from typing import Literal

from bot.api import reading_rights
from bot.api.operations import Operations
from bot.api.story import fitted
from bot.chat import File
from bot.i18n import NotAllowed, UserError
from bot.metering.account import Bill
from bot.play.facts import describe
from bot.play.intake import admission
from bot.play.read_only import ReadOnlyTable
from bot.play.simulation import reports, schedule, staging
from bot.play.simulation.situation import deleted_in
from bot.play.turns import pending, rounds
from bot.play.turns.scheduler import TurnState
from bot.story.simulation.records import NARRATOR, Belief, Seated, Switched
from bot.story.simulation.running import Simulation as Running
from bot.story.simulation.running import remembered
from bot.story.view import View
from bot.text.clean import one_line
from bot.text.words import slug
from bot.transfer import simulation as files

_MAX_DIRECTION = 1000
_MOST_MINUTES = 7 * 24 * 60


@dataclass(frozen=True)
class Role:
    """Is the asker's own, and may hold its secrets."""

    name: str
    soul: str
    mind: str
    events: tuple[str, ...]  # What it has lived through, oldest first.
    beliefs: tuple[Belief, ...]


@dataclass(frozen=True)
class TickReport:
    markdown: str
    ticks: int  # On the whole branch, as is the cost.
    cost: Bill


class Simulation(Operations):
    async def join(self, role: str = "") -> Role:
        """Takes the role that is named, the asker's own again, or else the first that is free."""
        async with self._as_anyone() as table:
            _check_running(table)
            await staging.seat(table, self._person.id, self._person.name, role)
            return await self.role()

    async def role(self) -> Role:
        async with self._as_anyone() as table:
            if not (own := _staged(table).role_of(self._person.id)):
                raise UserError("sim.not_joined")
            events = remembered(own.events, deleted_in(table.current.view))
            return Role(own.name, own.soul, own.mind, tuple(e.text for e in events), (*own.memory,))

    async def leave(self, role: str = "") -> str:
        """Gives the name of the role that is now free. Only a moderator may name another's."""
        async with self._as_anyone() as table:
            running, speaker = _staged(table), self._person.id
            if role:
                if not table.is_moderator(self._person):
                    raise NotAllowed("command.moderators_only", path="sim leave <role>")
                named = running.find(role)
                speaker = next((k for k in running.players if running.role_of(k) == named), "")
                if not speaker:
                    raise UserError("sim.nobody_plays", name=describe.safe(role))
            if not (left := running.role_of(speaker)):
                raise UserError("sim.not_joined")
            await table.record(Seated(speaker=speaker, subject=left.id, present=False))
            # The others may have been waiting for this player alone.
            if table.current.view.asking and not table.last_failure:
                table.turns.request_reply()
            return left.name

    async def tick(self, direction: str = "") -> None:
        """Asks for a tick that waits for no player."""
        async with self._as_moderator() as table:
            _check_running(table)
            if table.turns.state is TurnState.WRITING:
                raise UserError("sim.under_way")
            await admission.require(table, self._person)
            await pending.call_tick(table, one_line(direction, _MAX_DIRECTION), self._person.id)

    async def stop(self) -> None:
        async with self._as_moderator() as table:
            if _staged(table).running:
                table.turns.interrupt()
                await rounds.end(table)
                await table.record(Switched(running=False))
            await schedule.choose(self._stage, table, 0)
            if table.card is None and table.current.view.cast.founders == (NARRATOR,):
                await table.set_active(False)  # Nobody else is here to answer.

    async def add(self, persona: str) -> tuple[str, str]:
        """Makes a subject of one of the library's personas, and gives its id and name."""
        async with self._as_moderator() as table:
            _staged(table)
            card = await asyncio.to_thread(table.library.find, persona, self._language)
            subject = await staging.add_persona(table, card)
            return subject.id, subject.name

    async def schedule(self, minutes: int | None = None) -> int:
        """Gives the minutes between the world's own ticks, after any change. 0 is for none."""
        async with self._as_moderator() as table:
            _check_running(table)
            if minutes is not None:
                if not 0 <= minutes <= _MOST_MINUTES:
                    raise UserError("sim.bad_interval", most=_MOST_MINUTES)
                await schedule.choose(self._stage, table, minutes, self._person.id)
            return schedule.minutes_of(table)

    async def report(self, number: int | None = None) -> TickReport:
        """Gives a tick's secrets and thoughts: by default, the last one's."""
        async with self._as_moderator() as table:
            _staged(table)
            reading_rights.check(table, reading_rights.files_in_play(table))
            story, services = table.current, table.services
            ticks = reports.ticks_in(
                await reports.read_branch(services.database, story.id, story.head)
            )
            if not (wanted := [each for each in ticks if number in (None, each.tick.number)]):
                raise UserError("sim.no_such_tick", last=story.view.simulation.number)
            text = reports.report(
                story.view, wanted[-1], services.settings.currency, self._language
            )
            return TickReport(text, len(ticks), reports.cost_of(ticks))

    async def export(self, form: Literal["markdown", "folder"] = "markdown") -> File:
        """The manuscript is for everyone. The folder holds the secrets, and can be played on."""
        async with self._as_moderator() as table:
            setting, view = _staged(table).setting, table.current.view
            assert setting
            if form == "folder":
                reading_rights.check(table, reading_rights.files_in_play(table))
            frozen = View(
                simulation=view.simulation.without(deleted_in(view)), edits=dict(view.edits)
            )
            frozen.roster, frozen.books.state = copy.deepcopy(view.roster), view.books.state.copy()
            story_id, head, services = table.current.id, table.current.head, table.services
        branch = await reports.read_branch(services.database, story_id, head)
        name = slug(setting.title) or "simulation"
        if form == "markdown":
            return await fitted(
                table, File(f"{name}.md", files.manuscript(frozen, branch).encode())
            )
        world = await asyncio.to_thread(table.library.world, setting.world)
        data = await asyncio.to_thread(
            files.folder, frozen, branch, services.settings.currency, self._language, world
        )
        return await fitted(table, File(f"{name}.zip", data))


def _staged(table: ReadOnlyTable) -> Running:
    table.check_intact()
    if not (table.story and table.story.view.simulation.setting):
        raise UserError("sim.not_running")
    return table.story.view.simulation


def _check_running(table: ReadOnlyTable) -> None:
    if not (_staged(table).running and table.playing):
        raise UserError("sim.not_running")
