"""A story as it is exported: its current branch, with each message's swipes and what it changed.

What may not be shown is left out here, so no format can let it slip.
"""

import asyncio
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from pydantic import JsonValue

from bot.i18n import Text
from bot.library.mvu.blocks import prose_of
from bot.library.variables import MAX_TREE
from bot.play.facts import describe
from bot.play.values import wording
from bot.storage import archive
from bot.storage.archive import Whole
from bot.storage.database import Database
from bot.story import amounts, rolls, secrecy
from bot.story.accounts import is_cue, is_directed, is_narration, own_files
from bot.story.audience import Audience, is_open, player
from bot.story.entries import Entry, LeadChosen, Noted, Replied, Said, WorldsChosen
from bot.story.media import Media
from bot.story.records import Commit, Item
from bot.story.state import State
from bot.story.values import Values
from bot.story.view import Line, View
from bot.text.trees import Tree
from bot.transfer import dates
from bot.transfer.conversation import NARRATOR, Fields, Setup
from bot.transfer.jsonl import mapping

_OPEN_FIELDS = ("send_date", "original_avatar")  # The rest may hold reasoning or notes.

_MOST_WITH_VALUES = 200  # The last messages. Each has a whole copy of the tree.


@dataclass(frozen=True)
class Take:
    id: str
    text: str
    at: int
    fields: Fields
    media: tuple[Media, ...] = ()


@dataclass(frozen=True)
class Fact:
    subject: str
    domain: Text
    field: str
    value: str
    before: str = ""


@dataclass
class Passage:
    name: str
    persona: str | None  # None for a player.
    secret: bool
    takes: list[Take]
    chosen: int
    changes: list[Fact] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    values: Tree | None = None  # The MVU tree of its persona's card, once its turn was over.

    @property
    def prose(self) -> str:
        """Gives what is on display, without the blocks that a persona wrote for its card."""
        return prose_of(self.shown.text) if self.persona else self.shown.text

    @property
    def shown(self) -> Take:
        return self.takes[self.chosen]


@dataclass
class Chronicle:
    id: str
    title: str
    project: str | None
    zone: tzinfo | None
    lead: LeadChosen = field(default_factory=lambda: LeadChosen(persona=NARRATOR, name="?"))
    header: Fields = field(default_factory=dict)  # Of the chat that it was imported from.
    setup: Setup = field(default_factory=Setup)
    passages: list[Passage] = field(default_factory=list)
    state: list[Fact] = field(default_factory=list)  # At the end.
    withheld: int = 0  # Messages.

    def moment(self, passage: Passage) -> datetime:
        return dates.moment(passage.shown.at).astimezone(self.zone)


async def chronicle_of(
    database: Database,
    story_id: str,
    secrets: bool,
    zone: tzinfo | None,
    open_minds: bool = False,
) -> Chronicle:
    whole = await archive.read(database, story_id)
    return await asyncio.to_thread(_Chronicler(whole, secrets, zone, open_minds).write)


class _Chronicler:
    def __init__(self, whole: Whole, secrets: bool, zone: tzinfo | None, open_minds: bool) -> None:
        self._whole, self._secrets = whole, secrets
        self._reader = player(reads_minds=open_minds)
        self._story = Chronicle(whole.id, whole.title, whole.project, zone)
        self._view = View(edits=whole.edits)
        self._setup = Setup()
        self._owners: dict[str, str] = {}  # By persona: whose MVU tree it plays with.
        self._last_replies: dict[str, Passage] = {}  # By persona.
        self._rivals: dict[object, dict[str, Line]] = {}
        self._passages: dict[str, Passage] = {}
        self._early = Passage("", None, False, [], 0)  # Holds what came before anything was said.

    def write(self) -> Chronicle:
        for line in self._whole.lines():
            self._rivals.setdefault(self._slot(line), {}).setdefault(line.entry.id, line)
        for entry in self._whole.branch:
            self._read(entry)
            self._note_values(entry)
        for passage in self._story.passages[:-_MOST_WITH_VALUES]:
            passage.values = None
        story, state = self._story, self._shown(self._view.books.state)
        story.title = story.title or story.lead.name
        if self._secrets:
            story.header, story.setup = self._fields(self._whole.branch[0]), self._setup
            story.setup.variables = self._view.props_of(story.lead.persona).variables
        story.state = [
            self._fact(subject, path, state.value(subject, path))
            for subject, facts in state.subjects.items()
            for path in sorted(facts)
        ]
        for owner, kept in self._view.books.values.items():
            persona = next((p for p, each in self._owners.items() if each == owner), "")
            story.state += _value_facts(self._view.roster.label(persona), self._tree(kept, persona))
        return story

    def _note_values(self, entry: Entry) -> None:
        """Gives each persona's newest reply the tree as it now stands."""
        if not (trees := self._view.books.values):
            return
        if isinstance(body := entry.body, Replied):
            owner = next((update.owner for update in body.updates), None)
            self._owners |= {body.persona: owner} if owner else {}
            passage = self._passages.get(entry.id)
            self._last_replies |= {body.persona: passage} if passage else {}
        for persona, passage in self._last_replies.items():
            if kept := trees.get(self._owners.get(persona, "")):
                passage.values = self._tree(kept, persona)

    def _tree(self, kept: Values, persona: str) -> Tree:
        return kept.known_to(persona) if self._secrets else kept.shown

    def _read(self, entry: Entry) -> None:
        body, view = entry.body, self._view
        commit = None if getattr(body, "skipped", False) else getattr(body, "commit", None)
        before, lead = self._shown(view.books.state) if commit else State(), view.lead
        view.apply(entry)
        if not (self._secrets or is_open(entry.audience)):
            self._story.withheld += isinstance(body, Said | Replied)
        elif isinstance(body, LeadChosen):
            if lead and lead.persona != body.persona:  # The former lead's greeting has gone.
                self._story.passages = [p for p in self._story.passages if not p.persona]
            self._story.lead = body
        elif isinstance(body, Noted):
            self._setup.note = body if body.text else None
        elif isinstance(body, WorldsChosen):
            self._setup.worlds = body.worlds
        elif isinstance(body, Said | Replied) and not is_cue(body):
            self._hear(Line(entry, body))
        elif commit:
            passage = self._passages.get(getattr(body, "turn", ""))
            passage = passage or next(reversed(self._story.passages), self._early)
            self._commit(commit, entry.audience, before, passage)

    def _hear(self, line: Line) -> None:
        body, entry = line.body, line.entry
        narrator = NARRATOR if is_narration(body) else None
        persona = body.persona if isinstance(body, Replied) else narrator
        rivals = self._rivals[self._slot(line)] | {entry.id: line}
        takes = list(self._takes(rivals.values(), line))
        ids = [take.id for take in takes]
        if entry.id in ids:
            passage = Passage(
                body.name, persona, not is_open(entry.audience), takes, ids.index(entry.id)
            )
            self._passages[entry.id] = passage
            self._story.passages.append(passage)
            if len(self._passages) == 1:
                passage.changes, passage.events = self._early.changes, self._early.events

    def _takes(self, rivals: Iterable[Line], chosen: Line) -> Iterable[Take]:
        for line in rivals:
            entry, text = line.entry, (heard := self._view.heard(line)).text
            imported = entry.id in self._whole.fields  # There, an empty message keeps its place.
            # A chat that has grown stores its last message again, once it has been answered.
            again = isinstance(line.body, Said) and line is not chosen and text == chosen.body.text
            if (text or imported) and not again and entry.audience == chosen.entry.audience:
                with_rolls = rolls.above if isinstance(line.body, Replied) else rolls.below
                text = with_rolls(text, line.body.rolls)
                yield Take(entry.id, text, entry.at, self._fields(entry), own_files(heard))

    def _slot(self, line: Line) -> object:
        """Equal for swipes of one another. What a player took back is no swipe."""
        body, follows = line.body, self._whole.follows[line.entry.seq]
        if is_directed(body):
            return line.entry.id
        if isinstance(body, Replied):
            return body.persona, body.answers[:1] or follows
        return line.entry.id if body.message_id else (body.speaker, follows)

    def _fields(self, entry: Entry) -> Fields:
        fields: Fields = json.loads(self._whole.fields.get(entry.id, "{}"))
        if self._secrets:
            return fields
        kind = mapping(fields.get("extra")).get("type")
        extra = {"extra": {"type": kind}} if kind == NARRATOR else {}
        return {key: fields[key] for key in _OPEN_FIELDS if key in fields} | extra

    def _commit(self, commit: Commit, audience: Audience, before: State, passage: Passage) -> None:
        def is_shown(item: Item) -> bool:
            return self._secrets or secrecy.may_read(self._reader, item, audience)

        passage.events += [event.summary for event in commit.events if is_shown(event)]
        passage.events += [f"{e.keys[0]}: {e.summary or '—'}" for e in commit.lore if is_shown(e)]
        after = self._shown(self._view.books.state)
        for change in filter(is_shown, commit.changes):
            was, now = (state.value(change.subject, change.path) for state in (before, after))
            if change.relative and now is None:  # Its total is not for this reader.
                was, now = None, f"{amounts.signed(change):+}"
            passage.changes.append(self._fact(change.subject, change.path, now, was))

    def _shown(self, state: State) -> State:
        return state.copy() if self._secrets else state.known_to(self._reader)

    def _fact(self, subject: str, path: str, value: JsonValue, before: JsonValue = None) -> Fact:
        view = self._view
        return Fact(
            view.roster.label(subject),
            describe.domain(path),
            describe.field(view, path),
            describe.value(value, 1000),
            "" if before is None else describe.value(before, 1000),
        )


def _value_facts(name: str, tree: Tree) -> Iterable[Fact]:
    """Each object at the top of the tree is a subject, as on the sheet."""
    shown, heading = wording.as_shown(tree), Text("values.heading")
    assert isinstance(shown, dict)
    for key, item in shown.items():
        subject, fields = (key, item) if item and isinstance(item, dict) else (name, {key: item})
        for title, value in fields.items():
            yield Fact(subject, heading, describe.safe(title), wording.value(value, MAX_TREE))
