"""Importing one chat or log. It goes in slices, so that other channels play on meanwhile."""

import asyncio
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from bot.chat import Place
from bot.i18n import Language, Text, UserError
from bot.library.catalog import Library
from bot.llm.model import ModelInfo
from bot.metering.quota import Quota
from bot.storage import deleting, sizes, sources
from bot.storage.database import Database
from bot.storage.ledger import HeadMoved
from bot.storage.sources import Imported, Row, Stored
from bot.story.hashing import canonical, digest
from bot.text.clean import one_line
from bot.transfer import reading
from bot.transfer.conversation import Conversation
from bot.transfer.outcome import Outcome
from bot.transfer.planting import Planted, Planter
from bot.transfer.projects import same_folder
from bot.transfer.reading import Source
from bot.transfer.speakers import Cast, Speaker

LONGEST_MESSAGE = 200_000  # Characters, as for a model's reply.
_SLICE = 100  # Rows to a transaction. On SQLite, each step of a turn may wait for one.


@dataclass(frozen=True)
class Destination:
    database: Database
    library: Library
    place: Place
    language: Language
    time_zone: str = ""  # Of dates that name none. Empty is the machine's.
    project: str | None = None  # Takes only the logs that were recorded in this folder.
    quota: Quota | None = None  # Is for uploads. The operator's own files have no such limits.
    model: ModelInfo | None = None  # That cards will be played on.
    against_templates: Text | None = None  # Why those in these files will not run.
    sampling_presets: tuple[str, ...] = ()  # The operator's names, which no import may take.

    def wants(self, project: str | None) -> bool:
        return self.project is None or same_folder(self.project, project or "")


async def import_story(
    to: Destination,
    data: bytes,
    source: Source,
    origin: str,
    outcome: Outcome,
    cards: Mapping[str, Speaker],
) -> bool:
    """Fills in the outcome. False for a log of another project."""
    run, channel = to.database.run, to.place.channel
    content = await asyncio.to_thread(lambda: hashlib.sha256(data).hexdigest())
    if before := await run(sources.read_before, channel, content, reading.PARSER_VERSION):
        outcome.id, outcome.name, outcome.messages = before.story, before.title, before.messages
        outcome.unchanged = True
        return to.wants(before.project)
    zone = ZoneInfo(to.time_zone) if to.time_zone else None
    found = await asyncio.to_thread(reading.read, data, source, zone)
    if not to.wants(found.project):
        return False
    outcome.warnings += found.warnings
    if not found.messages:
        outcome.warnings.append(Text("transfer.empty_log"))
        return True
    if to.quota:
        _check_lengths(found)
        await to.quota.require(to.place)
    key = _key(found, source, origin)
    folder = PurePosixPath(outcome.file).parent.name
    cast = await asyncio.to_thread(Cast, found, to.library, to.language, cards, folder)
    story = await run(sources.begin, channel, key, _title(found, source, outcome), found.project)
    planter = Planter(story, await _known(to.database, story), cast)
    planted = await asyncio.to_thread(planter.plant, found)
    await _require_room(to, story, planted)
    await _store(to.database, story, planted)
    count = len(found.branch())
    moved = await run(sources.finish, to.place, story, planted.head, cast.lead.id, count)
    await run(sources.note_file, channel, content, reading.PARSER_VERSION, key)
    outcome.id, outcome.name, outcome.messages = story.story, story.title, count
    outcome.unchanged = planted.head == story.head and not planted.entries
    outcome.warnings += cast.warnings
    if not (moved or outcome.unchanged):
        outcome.warnings.append(Text("transfer.played_since", place=planted.head))
    return True


def _check_lengths(found: Conversation) -> None:
    for number, message in enumerate(found.messages, 1):
        if len(message.text) > LONGEST_MESSAGE:
            raise UserError("spending.message_too_long", number=number, most=f"{LONGEST_MESSAGE:,}")


async def _require_room(to: Destination, story: Imported, planted: Planted) -> None:
    if not to.quota:
        return
    rows = [*planted.entries, *planted.snapshots, *planted.fields]
    if refusal := await to.quota.refusal(to.place, await asyncio.to_thread(sizes.of_rows, rows)):
        if not story.length:
            await to.database.run(deleting.delete, story.story)
        raise refusal


def _key(found: Conversation, source: Source, origin: str) -> str:
    """A chat has no id, and its branches are files that begin alike: its path tells them apart."""
    opening = [(m.name, m.text) for m in found.messages if m.by_player][:1]
    return f"{source}:{found.key or digest(canonical([origin, opening]))}"


def _title(found: Conversation, source: Source, outcome: Outcome) -> str:
    asked = (m.text for m in found.messages if m.by_player and not m.hidden and source != "tavern")
    return found.title or one_line(next(asked, ""), 60) or PurePosixPath(outcome.file).stem[:100]


async def _known(database: Database, story: Imported) -> dict[str, Stored]:
    known: dict[str, Stored] = {}
    for start in range(0, story.length, _SLICE):
        seqs = range(start, start + _SLICE)
        for key, entry in (await database.fetch(sources.entries_at(story.story, seqs))).items():
            known.setdefault(key, entry)  # Later ones are copies, carried over by a rewind.
    return known


async def _store(database: Database, story: Imported, planted: Planted) -> None:
    try:
        for number, rows in enumerate(_slices(planted.entries)):
            await database.politely(
                sources.extend, story.story, story.length + number * _SLICE, rows
            )
    except HeadMoved:
        raise UserError("transfer.in_play") from None
    for rows in _slices(planted.snapshots):
        await database.politely(sources.keep_snapshots, story.story, rows)
    for rows in _slices(planted.fields):
        await database.politely(sources.keep_fields, story.story, rows, again=story.length > 0)


def _slices(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    return (rows[start : start + _SLICE] for start in range(0, len(rows), _SLICE))
