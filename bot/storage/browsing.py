"""Reading a part of a long story. The database passes over the entries that cannot be wanted."""

import json
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Text, and_, cast, or_

from bot.storage import replay
from bot.storage.database import Database
from bot.storage.outlines import Branch
from bot.storage.queries import Query, Rows
from bot.storage.schema import entries
from bot.story.audience import Witness
from bot.story.entries import Entry

_BODY, _AUDIENCE = cast(entries.c.body, Text), cast(entries.c.audience, Text)


@dataclass(frozen=True)
class Sieve:
    """Lets through all that is wanted, and some more, so its caller must look at each entry."""

    kinds: Collection[str]
    field: str = ""  # One that the entry has, at any depth.
    words: Collection[str] = ()  # They are in that field, in any order and any case.
    edited: Collection[str] = ()  # The ids of entries to let through whatever their words.
    witness: Witness | None = None
    times: range | None = None


async def along(
    database: Database,
    story_id: str,
    branch: Branch,
    sieve: Sieve,
    newest_first: bool = True,
    at_once: int = 50,
) -> AsyncIterator[Entry]:
    while branch:
        page = _page(story_id, branch, sieve, newest_first, at_once)
        found, branch = await database.fetch(page)
        for entry in found:
            yield entry


def at(story_id: str, seqs: Collection[int]) -> Query[dict[int, Entry]]:
    statement = replay.ROWS.where(entries.c.story == story_id, entries.c.seq.in_(seqs))
    return Query(statement, lambda rows: {r[0]: replay.checked(story_id, tuple(r)) for r in rows})


def about(story_id: str, branch: Branch, turn_ids: Collection[str]) -> Query[list[Entry]]:
    """Reads what has come of these turns on a branch, oldest first."""

    def parse(rows: Rows) -> list[Entry]:
        own = sorted(tuple(row[:-1]) for row in rows if row[-1] == story_id and row[0] in branch)
        return [replay.checked(story_id, row) for row in own]

    # Narrowed afterwards, as SQLite would rather walk the whole story than use the index.
    return Query(replay.ROWS.add_columns(entries.c.story).where(entries.c.ref.in_(turn_ids)), parse)


def _page(
    story_id: str, branch: Branch, sieve: Sieve, newest_first: bool, size: int
) -> Query[tuple[list[Entry], Branch]]:
    """Reads some entries from one end of a branch, and what is left of the branch."""

    def parse(rows: Rows) -> tuple[list[Entry], Branch]:
        found = [replay.checked(story_id, tuple(row)) for row in rows if row[0] in branch]
        if len(rows) < size:
            return found, Branch([])
        seq = rows[-1][0]
        return found, branch.until(seq - 1) if newest_first else branch.since(seq + 1)

    statement = replay.ROWS.where(
        entries.c.story == story_id,
        entries.c.seq.between(branch.first, branch.last),
        *_conditions(sieve),
    )
    order = entries.c.seq.desc() if newest_first else entries.c.seq
    return Query(statement.order_by(order).limit(size), parse)


def _conditions(sieve: Sieve) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = [entries.c.kind.in_(sieve.kinds)]
    if (times := sieve.times) is not None:
        conditions.append(entries.c.at.between(times.start, times.stop - 1))
    if witness := sieve.witness:
        named = [_AUDIENCE.like(f"%{_literal(each)}%", "!") for each in witness.subjects]
        conditions.append(or_(*named, *[entries.c.audience.is_(None)] * witness.from_the_start))
    if sieve.field:
        has_words = and_(*(_holds(sieve.field, word) for word in sieve.words or ("",)))
        conditions.append(or_(has_words, entries.c.id.in_(sieve.edited)))
    return conditions


def _holds(field: str, word: str) -> ColumnElement[bool]:
    """SQLite knows the cases of ASCII's letters alone, so it is given the usual spellings."""
    spellings = {word} if word.isascii() else {word, word.lower(), word.title(), word.upper()}
    return or_(*(_BODY.ilike(f'%"{field}":%{_literal(each)}%', "!") for each in spellings))


def _literal(text: str) -> str:
    """Gives the pattern that matches a text as it stands in stored JSON."""
    stored = json.dumps(text, ensure_ascii=False)[1:-1]
    return stored.replace("!", "!!").replace("%", "!%").replace("_", "!_")
