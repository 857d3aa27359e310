"""What one character carries in mind, beside the facts on the sheets."""

from dataclasses import dataclass, field

from bot.api import reading_rights
from bot.api.reading.opened import Opened
from bot.play.simulation.situation import deleted_in
from bot.story import lore
from bot.story.simulation.records import SUBJECT
from bot.story.simulation.running import remembered

_NEWEST = 30


@dataclass(frozen=True)
class Mind:
    """Its lists have the newest few, and the newest first."""

    so_far: str = ""  # A persona's summary of the story, or a subject's state of mind.
    memories: list[str] = field(default_factory=list)
    beliefs: list[tuple[str, str]] = field(default_factory=list)  # Each under its topic.


def mind(story: Opened) -> Mind:
    view, subject, witness = story.view, story.viewpoint.subject, story.viewpoint.witness
    if not subject:
        return Mind()
    simulation = view.simulation
    simulated = simulation.subjects.get(subject.removeprefix(SUBJECT))
    if role := simulated if subject.startswith(SUBJECT) else simulation.role_of(subject):
        reading_rights.check(story.table, reading_rights.files_in_play(story.table))
        events = remembered(role.events, deleted_in(view))[-_NEWEST:]
        beliefs = [(each.topic, each.view) for each in role.memory[-_NEWEST:]]
        return Mind(role.mind, [each.text for each in reversed(events)], beliefs[::-1])
    summary = view.story_so_far(subject)
    memories = [each.summary for each in view.books.memories if witness.knows(each.audience)]
    learnt = [(each.keys[0], each.text) for each in lore.known_to(view.books.lore, witness)]
    return Mind(summary.text if summary else "", memories[::-1][:_NEWEST], learnt[::-1][:_NEWEST])
