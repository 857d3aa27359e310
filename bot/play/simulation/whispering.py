"""A whisper to one subject. The leader does not hear it, so it cannot reach anyone else."""

import logging

from bot.chat import Person
from bot.i18n import Text, UserError
from bot.llm.model import ModelError
from bot.play.intake import admission, understanding
from bot.play.read_only import ReadOnlyTable
from bot.play.simulation.models import TickModels, embedder_of
from bot.play.simulation.recording import PRIVATE, Recording
from bot.play.simulation.situation import Situation, situation_of
from bot.play.table import Table
from bot.play.turns.jobs import Job, run_job
from bot.play.turns.scheduler import Lane
from bot.story.entries import Replied
from bot.story.simulation.records import SUBJECT, Confided, Part, Subject

log = logging.getLogger(__name__)


def listener(table: ReadOnlyTable, name: str) -> Subject | None:
    simulation = table.current.view.simulation
    subject = simulation.find(name) if simulation.running and table.playing else None
    return None if subject is None or subject.played else subject


async def whisper_to(table: ReadOnlyTable, person: Person, subject: Subject, text: str) -> Replied:
    """Gives the subject's answer, once both are in the story."""

    async def prepare(locked: Table) -> WhisperJob:
        await admission.require(locked, person)
        situation = await situation_of(locked, locked.current.view, [], "")
        return WhisperJob(locked, situation, person, subject, text)

    if not ((job := await run_job(table, prepare)) and job.reply):
        raise UserError("sim.whisper_failed", name=subject.name)
    return job.reply


class WhisperJob(Job[Part]):
    lane = Lane.WHISPER

    def __init__(
        self, table: ReadOnlyTable, situation: Situation, by: Person, subject: Subject, text: str
    ) -> None:
        self._situation, self._by, self._subject, self._text = situation, by, subject, text
        self._models = TickModels(table, [by.id], embedder_of(table))
        roster = table.current.view.roster
        self._name = roster.label(by.id) if by.id in roster.members else by.name
        self.reply: Replied | None = None

    async def run(self) -> Part:
        heard = Text("tick.whispered", name=self._name, text=self._text)
        language = self._situation.language
        return await self._models.act(self._situation, self._subject, heard.render(language))

    async def commit(self, table: Table, result: Part) -> None:
        by, subject, key = self._by, self._subject, SUBJECT + self._subject.id
        if not listener(table, subject.id):
            raise UserError("sim.not_running")
        recording, circle = Recording(table), (key, by.id)
        asked = recording.add(understanding.spoken(table, by, self._text, (key,)), circle)
        words = " ".join(filter(None, (result.does and f"*{result.does}*", result.says)))
        reply = Replied(persona=key, name=subject.name, text=words, answers=(asked,))
        turn = recording.add(reply, circle)
        recording.add(Confided(turn=turn, speaker=by.id, part=result), PRIVATE)
        await recording.save()
        self.reply = reply

    async def fail(self, table: Table, error: ModelError) -> None:
        log.warning("%s: no answer to a whisper: %s", table.place.channel, error)
        table.note_failure(error.advice, error.detail)
