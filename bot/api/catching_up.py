"""What a player has missed, the quests and the events so far, each as the asker knows them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.api.operations import Operations, everyone_at
from bot.api.story import Message, message_of
from bot.chat import File
from bot.metering.refusal import LimitReached
from bot.play import showing
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.jobs import run_job
from bot.play.turns.recap import RecapJob
from bot.prompt import game_master, transcript
from bot.storage import media as stored
from bot.storage import replay
from bot.story import media, secrecy
from bot.story.accounts import account_of, is_cue, is_narration
from bot.story.audience import Witness, is_open, player
from bot.story.entries import Decided, Entry, Finalized, Replied, Said, Written
from bot.story.state import segments
from bot.story.view import Line
from bot.text import tokens
from bot.text.clean import one_line
from bot.text.words import fold

_WITH_EVENTS = ("finalized", "decided", "written")
_QUEST_DOMAINS = ("goals", "questFlags")
_FARTHEST_BACK = 2000  # Entries that a recap reads, with the table locked.
_MOST_TALK_TOKENS = 12_000


@dataclass(frozen=True)
class Happening:
    at: int  # When it was recorded, in Unix milliseconds.
    summary: str
    is_secret: bool  # The whole channel may not know it.


@dataclass(frozen=True)
class Quest:
    subject: str
    name: str  # The subject's.
    path: str
    value: JsonValue
    is_secret: bool


@dataclass(frozen=True)
class Missed:
    """Has what came after the asker's last post, oldest first, as far as a request can hold it."""

    text: str = ""  # The model's recap. It is empty if there is nothing to tell, or no model did.
    messages: tuple[Message, ...] = ()
    events: tuple[Happening, ...] = ()
    whispers: tuple[Message, ...] = ()  # From moderators. These are for reading word for word.
    has_spoken: bool = False  # False too if that was further back than a recap reads.
    handout: File | None = None  # The newest picture among those whispers.

    @property
    def is_secret(self) -> bool:
        whispered = any(message.is_whisper for message in (*self.messages, *self.whispers))
        return whispered or any(event.is_secret for event in self.events)


@dataclass
class _Gathered:
    """Its lists are newest first."""

    messages: list[Message] = field(default_factory=list)
    talk: list[str] = field(default_factory=list)  # The messages, as a model reads them.
    events: list[Happening] = field(default_factory=list)
    whispers: list[Message] = field(default_factory=list)
    has_spoken: bool = False
    handout: File | None = None


class CatchingUp(Operations):
    async def recap(self) -> Missed:
        """Tells what has happened since the asker last posted. It counts as one of their turns.

        In a pause, past a limit or without a working model, it gives all but the `text`.
        """
        found = _Gathered()

        async def prepare(table: Table) -> RecapJob | None:
            await self._gather(table, found)
            if not (found.talk and await self._may_ask_the_model(table)):
                return None
            events = [f"- {one_line(event.summary, 1000)}" for event in reversed(found.events)]
            name = self._player_name(table)
            return RecapJob(table, self._person.id, name, events, found.talk[::-1], self._language)

        job = await run_job(self._stage.table(self._place), prepare)
        return Missed(
            text=job.text if job else "",
            messages=tuple(reversed(found.messages)),
            events=tuple(reversed(found.events)),
            whispers=tuple(reversed(found.whispers)),
            has_spoken=found.has_spoken,
            handout=found.handout,
        )

    async def quests(self) -> list[Quest]:
        """Gives the goals and the progress that the asker knows of, the latest changed last.

        A persona's own goals are no quests of the table's, unless minds are open.
        """
        async with self._as_anyone() as table:
            view, reader = table.current.view, player(self._person.id, table.options.open_minds)
            public = view.books.state.known_to(everyone_at(table)).subjects
            known = [
                (fact, subject, path)
                for subject, facts in view.books.state.known_to(reader).subjects.items()
                for path, fact in facts.items()
                if segments(path)[0] in _QUEST_DOMAINS
            ]
            return [
                Quest(
                    subject,
                    view.roster.label(subject),
                    path,
                    fact.value,
                    is_secret=public.get(subject, {}).get(path) != fact,
                )
                for fact, subject, path in sorted(known, key=lambda each: each[0].revision)
            ]

    async def timeline(self, limit: int = 50) -> list[Happening]:
        """Gives the newest events that the asker knows of, oldest first and without repeats."""
        async with self._as_anyone() as table:
            story, reader = table.current, self._reader(table)
            branch = replay.read_branch(table.services.database, story.id, story.head, _WITH_EVENTS)
        found: dict[str, Happening] = {}
        async for entry in branch:  # It may go far back, so play does not wait for it.
            for event in _events_of(entry, reader):
                found.setdefault(fold(event.summary), event)
            if len(found) >= limit:
                break
        return list(found.values())[:limit][::-1]

    async def _gather(self, table: ReadOnlyTable, found: _Gathered) -> None:
        """Reads back to the asker's last post. Events reach further back than the talk can."""
        story, reader, read = table.current, self._reader(table), 0
        room = min(table.traits.info.prompt_tokens // 2, _MOST_TALK_TOKENS)
        longest = room_for_events = room // 2
        kinds = ("said", "replied", *_WITH_EVENTS)
        async for entry in replay.read_branch(table.services.database, story.id, story.head, kinds):
            found.has_spoken = _is_post_by(entry, self._person.id)
            if found.has_spoken or (read := read + 1) > _FARTHEST_BACK:
                return
            for event in _events_of(entry, reader):
                if (room_for_events := room_for_events - tokens.estimate(event.summary)) >= 0:
                    found.events.append(event)
            if not (
                isinstance(body := entry.body, Said | Replied) and reader.knows(entry.audience)
            ):
                continue
            if is_cue(body):
                continue
            if room > 0 and isinstance(body, Replied):
                await showing.search_ahead(table, body)
            if is_narration(body) and not is_open(entry.audience):
                if body.text and body.speaker != self._person.id:
                    found.whispers.append(message_of(table, Line(entry, body)))
                    found.handout = found.handout or await _picture_in(table, body)
            elif room > 0 and (message := message_of(table, Line(entry, body))).text:
                label = game_master.label_of(story.view, body, self._language)
                shown = story.view.heard(Line(entry, body)).media
                line = transcript.line_of(label, media.described(message.text, shown), ())
                found.messages.append(message)
                found.talk.append(tokens.clip(line, longest))
                room -= tokens.estimate(found.talk[-1])

    async def _may_ask_the_model(self, table: ReadOnlyTable) -> bool:
        if table.paused or not table.playing or table.traits.info.demo:
            return False
        try:
            await table.services.meter.admit(table.place, self._person.id)
        except LimitReached:
            return False
        return True


async def _picture_in(table: ReadOnlyTable, body: Said | Replied) -> File | None:
    for each in media.pictures_in(body.media):
        if content := await table.services.database.run(
            stored.get, table.place.server, each.digest
        ):
            return File("picture.jpeg", content.data)
    return None


def _is_post_by(entry: Entry, account: str) -> bool:
    said = entry.body
    return (
        isinstance(said, Said) and is_open(entry.audience) and account_of(said.speaker) == account
    )


def _events_of(entry: Entry, reader: Witness) -> Iterator[Happening]:
    """Gives those that the reader may know, newest first."""
    match body := entry.body:
        case Finalized() | Decided(skipped=False) | Written(skipped=False) if body.commit:
            for event in reversed(body.commit.events):
                audience = secrecy.audience_of(event, entry.audience)
                if event.summary and reader.knows(audience):
                    yield Happening(entry.at, event.summary, not is_open(audience))
