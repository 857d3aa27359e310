"""The lore that has grown from play on the current branch."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.api.operations import Operations, everyone_at
from bot.i18n import UserError
from bot.play.facts import describe, reviews
from bot.play.table import Table
from bot.storage.ledger import new_id
from bot.story import lore
from bot.story.entries import Written
from bot.story.records import Lore
from bot.text.clean import one_line
from bot.text.words import fold, suggestion

MAX_TEXT = 1000


@dataclass(frozen=True)
class StoryLore:
    keys: tuple[str, ...]  # The first is its name.
    text: str
    is_secret: bool


class GrownLore(Operations):
    async def entries(self) -> list[StoryLore]:
        """Gives those that the asker knows, oldest first. A moderator knows the secrets too."""
        async with self._as_anyone() as table:
            learnt, everyone = table.current.view.books.lore, everyone_at(table)
            if not table.is_moderator(self._person):
                learnt = lore.known_to(learnt, self._reader(table))
            return [StoryLore(e.keys, e.text, not everyone.knows(e.audience)) for e in learnt]

    async def add(self, keys: Sequence[str], text: str) -> StoryLore:
        """Needs no review. It takes the place of an entry of the same name."""
        async with self._as_moderator() as table:
            if len(text) > MAX_TEXT:
                raise UserError("cast.too_long", most=MAX_TEXT)
            entry = StoryLore(lore.plain_keys(keys), one_line(text, MAX_TEXT), False)
            if not (entry.keys and entry.text):
                raise UserError("narrator.how_to_write_lore")
            await self._write(table, entry.keys, entry.text)
            return entry

    async def remove(self, name: str) -> None:
        async with self._as_moderator() as table:
            known = {each.topic: each for each in table.current.view.books.lore}
            if not (found := known.get(fold(name))):
                knows = everyone_at(table).knows
                hint = suggestion(name, (e.keys[0] for e in known.values() if knows(e.audience)))
                raise UserError("narrator.no_lore_named", name=describe.safe(name, 60), hint=hint)
            await self._write(table, found.keys[:1], "")

    async def _write(self, table: Table, keys: tuple[str, ...], text: str) -> None:
        view, by = table.current.view, reviews.moderator(self._person)
        item = Lore(id=f"lore-{new_id()}", keys=keys, summary=text)
        commit = view.books.draft(f"commit-{new_id()}", "manual", [item], by)
        # A removal tells nobody anything, and its name may be a secret's.
        await table.record(Written(commit=commit), audience=view.cast.audience if text else ())
