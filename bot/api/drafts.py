"""What the model drafts for a persona or a world. Nothing is saved until a moderator accepts it."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from bot.api import reading_rights
from bot.api.library import changing
from bot.api.operations import Operations
from bot.i18n import Language, UserError
from bot.library import editing
from bot.library.persona import Persona
from bot.library.store import Files
from bot.library.world import World
from bot.llm.model import ModelError
from bot.play import library_drafts
from bot.play.read_only import ReadOnlyTable
from bot.prompt.system_prompt import paragraphs
from bot.story.hashing import digest
from bot.text.clean import one_line
from bot.text.words import slug

_KEPT = "library_draft"
_MAX_WISH = 2000


@dataclass(frozen=True)
class Draft:
    id: str
    name: str
    is_world: bool
    parts: dict[str, str]  # A card's empty fields; or more of a world's `core`, `entry1` and so on.

    @property
    def version(self) -> str:
        return digest(repr(self))[:10]


class Drafts(Operations):
    """A channel keeps one draft, the latest. With a `version`, any other than that is refused."""

    async def write(self, asset: str, wish: str = "") -> Draft:
        table = await self._for_slow_work()
        found = await asyncio.to_thread(_find, table, asset, self._language)
        await table.services.meter.admit(table.place, self._person.id)
        model, wish = table.model("draft", [self._person.id]), one_line(wish, _MAX_WISH)
        try:
            parts = await library_drafts.draft(model, found, wish, self._language)
        except ModelError as error:
            raise UserError("sim.no_draft", advice=error.advice) from None
        return await self._keep(Draft(found.id, found.name, isinstance(found, World), parts))

    async def waiting(self, asset: str, version: str = "") -> Draft:
        table = await self._for_slow_work()
        found = await asyncio.to_thread(_find, table, asset, self._language)
        kept: Any = table.memo.values.get(_KEPT)
        if not kept or (draft := Draft(**kept)).id != found.id:
            raise UserError("create.no_draft", id=found.id)
        if version not in ("", draft.version):
            raise UserError("create.stale_draft", id=found.id)
        return draft

    async def amend(self, asset: str, changes: Mapping[str, str], version: str = "") -> Draft:
        """Replaces these parts. An empty one is left out when the draft is accepted."""
        async with self._as_moderator():
            draft = await self.waiting(asset, version)
            for part, text in changes.items():
                if part not in draft.parts:
                    raise UserError("tavern.no_field", fields=tuple(draft.parts))
                if len(text) > library_drafts.MAX_PART:
                    raise UserError("create.too_long", most=library_drafts.MAX_PART)
            return await self._keep(replace(draft, parts=draft.parts | dict(changes)))

    async def accept(self, asset: str, version: str = "") -> Draft:
        """Gives what was saved. A field that someone has filled in meanwhile stays as it is."""
        async with self._as_moderator() as table:  # Taken first, so that it is saved only once.
            draft = await self.waiting(asset, version)
            await table.keep(table.memo, _KEPT, None)
        try:
            async with changing(table):
                found = await asyncio.to_thread(_find, table, draft.id, self._language)
                saved, files = await asyncio.to_thread(_applied, table, found, draft.parts)
                await table.library.store.save(files)
        except UserError:
            await self._keep(draft)
            raise
        return replace(draft, parts=saved)

    async def _keep(self, draft: Draft) -> Draft:
        async with self._as_moderator() as table:
            await table.keep(table.memo, _KEPT, asdict(draft))
        return draft


def _find(table: ReadOnlyTable, asset: str, language: Language) -> Persona | World:
    library = table.library
    found = library.persona(asset, language) or library.world(asset) or library.world(slug(asset))
    found = found or library.find(asset, language)
    reading_rights.check(table, [found.file])
    return found


def _applied(
    table: ReadOnlyTable, asset: Persona | World, parts: Mapping[str, str]
) -> tuple[dict[str, str], Files]:
    parts = {name: text for name, text in parts.items() if text}
    if isinstance(asset, Persona):
        parts = {name: text for name, text in parts.items() if not editing.card_value(asset, name)}
        return parts, editing.edit_fields(table.library, asset, parts)
    entries = []
    for name, text in parts.items():
        if name != "core":
            if not (entry := editing.read_entry(text)):
                raise UserError("create.bad_entry", id=asset.id, part=name)
            entries.append(entry)
    core = paragraphs(asset.core, parts.get("core", ""))
    return parts, editing.edit_core(table.library, asset, core, entries)
