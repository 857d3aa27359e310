"""A whisper to one subject. The leader does not hear it, so it cannot reach anyone else."""

import logging

from bot.chat import Person
from bot.i18n import Text, UserError
from bot.llm.model import ModelError
from bot.play import hearing
from bot.play.simulation.recording import PRIVATE, Recording
from bot.play.simulation.situation import situation_of
from bot.play.simulation.troupe import Troupe
from bot.play.stage import Stage
from bot.play.table import Failure, Table
from bot.storage.ledger import now
from bot.story.entries import Replied
from bot.story.simulation.records import SUBJECT, Confided, Subject

log = logging.getLogger(__name__)


def listener(table: Table, name: str) -> Subject | None:
    simulation = table.current.view.simulation
    subject = simulation.find(name) if simulation.running and table.playing else None
    return None if subject is None or subject.played else subject


async def confide(
    stage: Stage, table: Table, person: Person, subject: Subject, text: str
) -> Replied:
    """Call this with the table open."""
    view, key = table.current.view, SUBJECT + subject.id
    await table.admit(person)
    situation = await situation_of(table, view, [], "")
    troupe = Troupe(table, [person.id], stage.crew.conductor.embedder(table))
    name = view.roster.label(person.id) if person.id in view.roster.members else person.name
    heard = Text("tick.whispered", name=name, text=text).render(situation.language)
    try:
        async with table.aside():
            part = await troupe.act(situation, subject, heard)
    except ModelError as error:
        log.warning("%s: no answer to a whisper: %s", table.place.channel, error)
        table.last_failure = Failure(now(), error.advice, error.detail)
        raise UserError("sim.whisper_failed", name=subject.name) from None
    if table.current.id != situation.story_id or not listener(table, subject.id):
        raise UserError("sim.not_running")
    recording, circle = Recording(table), (key, person.id)
    asked = recording.add(hearing.spoken(table, person, text, (key,)), circle)
    words = " ".join(filter(None, (part.does and f"*{part.does}*", part.says)))
    reply = Replied(persona=key, name=subject.name, text=words, answers=(asked,))
    recording.add(
        Confided(turn=recording.add(reply, circle), speaker=person.id, part=part), PRIVATE
    )
    await recording.save()
    return reply
