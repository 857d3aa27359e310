"""Importing and exporting cards, books, presets, players' characters and regex scripts."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal, Protocol

from bot.i18n import Text, UserError
from bot.library import card_pictures, documents, portrait
from bot.library.catalog import Library
from bot.library.editing import free_name
from bot.library.persona import DEFAULT_ID
from bot.library.presets import is_preset
from bot.library.scripts import read_scripts
from bot.library.shelf import PLAYER_FOLDER, PRESET_FOLDER, SCRIPT_FOLDER
from bot.llm.model import ModelInfo
from bot.settings.models import DEFAULT
from bot.text.clean import one_line
from bot.text.files import MAX_FILE_BYTES
from bot.text.words import fold, slug, suggestion
from bot.transfer.cards import (
    agnai,
    books,
    characters,
    containers,
    forecast,
    native,
    other_kinds,
    players,
    presets,
    regex_files,
)
from bot.transfer.cards.books import Book
from bot.transfer.cards.characters import Card
from bot.transfer.cards.containers import Json, Unpacked, json_bytes
from bot.transfer.outcome import Outcome

AssetFormat = Literal["png", "json", "v2", "world", "preset", "player", "regex"]
AssetKind = Literal["persona", "world", "preset", "player", "regex"]


class ImportAsset(Protocol):
    async def __call__(self, content: bytes, name: str, beside: native.Beside = ...) -> Outcome: ...


@asynccontextmanager
async def importing_assets(
    library: Library, model: ModelInfo | None = None, sampling_presets: Iterable[str] = ()
) -> AsyncIterator[ImportAsset]:
    """Gives a function of a file's content and name. The library is reloaded once, at the end.

    With the `model` that will play them, outcomes warn of the lore that it has no room for.
    """
    async with library.changing():
        try:
            yield _Importer(library, model, sampling_presets).add
        finally:
            await asyncio.to_thread(library.reload, own_only=True)


def kind_of(library: Library, asset_id: str, form: AssetFormat = "png") -> AssetKind | None:
    """The format may name the kind, which is needed only where several things have one id."""
    if form == "world" or form == "preset" or form == "player" or form == "regex":
        return form
    if library.persona(asset_id, "en"):
        return "persona"
    if library.world(asset_id):
        return "world"
    if library.preset(asset_id):
        return "preset"
    if library.player(asset_id):
        return "player"
    return "regex" if library.script_set(asset_id) else None


def export_asset(
    library: Library, asset_id: str, form: AssetFormat, switches: Mapping[str, object] | None = None
) -> tuple[str, bytes]:
    """Gives a file's name and content. `switches` are a channel's, for a preset's prompts."""
    kind, shown = kind_of(library, asset_id, form), one_line(asset_id, 60)
    if kind == "preset":
        if not (preset := library.preset(asset_id)):
            hint = suggestion(asset_id, library.preset_files())
            raise UserError("presets.no_such_preset", name=shown, hint=hint)
        data = presets.preset_data(preset.switched(switches or {}))
        return f"{slug(preset.id) or kind}.json", json_bytes(data)
    if kind == "player":
        if not (player := library.player(asset_id)):
            raise UserError("presets.no_such_player", name=shown, hint="")
        return f"{slug(player.id) or kind}.json", json_bytes(players.player_data(player))
    if kind == "regex":
        scripts = library.find_script_set(asset_id)
        return f"{slug(scripts.id) or kind}.json", json_bytes(regex_files.data_of(scripts))
    if kind == "world":
        world = library.find_world(asset_id)
        return f"{slug(world.id) or 'world'}.json", json_bytes(books.world_info(world))
    persona = library.find(asset_id, "en")
    worlds = [w for w in library.worlds_of(persona) if w is not library.world(persona.linked_world)]
    data = characters.card_data(persona, books.card_book(worlds) if worlds else None)
    data = regex_files.with_sets(data, filter(None, map(library.script_set, persona.script_sets)))
    v2, v3, name = characters.envelope(data, 2), characters.envelope(data, 3), slug(persona.id)
    if form != "png":
        return f"{name or 'card'}.json", json_bytes(v2 if form == "v2" else v3)
    local = Path(persona.avatar) if persona.avatar and "://" not in persona.avatar else None
    picture = containers.without_cards(portrait.as_png(local))
    return f"{name or 'card'}.png", containers.with_cards(picture, {b"chara": v2, b"ccv3": v3})


class _Importer:
    def __init__(
        self, library: Library, model: ModelInfo | None, sampling_presets: Iterable[str]
    ) -> None:
        self._library, self._model, own = library, model, library.own
        self._known = own.personas.imported | own.worlds.imported
        self._taken = {"personas": {DEFAULT_ID, *own.personas.by_id}, "worlds": {*own.worlds.by_id}}
        self._known |= own.presets.imported | own.players.imported
        self._taken |= {PRESET_FOLDER: {*own.presets.by_id}, PLAYER_FOLDER: {*own.players.by_id}}
        self._known |= own.scripts.imported
        self._taken[SCRIPT_FOLDER] = {*own.scripts.by_id}
        # The `preset` setting already means something by these.
        self._setting_words = {DEFAULT, "默认", *map(fold, sampling_presets)}

    async def add(
        self, content: bytes, name: str, beside: native.Beside = native.nothing_beside
    ) -> Outcome:
        outcome, known = Outcome(name), dict(self._known)
        try:
            if files := await asyncio.to_thread(self._convert, content, outcome, beside):
                await self._library.store.save(files)
        except UserError as error:
            self._known = known
            return Outcome(name, outcome.kind, error=error.text)
        outcome.unchanged |= not files
        return outcome

    def _convert(self, content: bytes, outcome: Outcome, beside: native.Beside) -> dict[str, bytes]:
        if own := native.read(content, outcome.file, beside):
            return self._native_card(own, outcome)
        found, stem = containers.unpack(content), _stem(outcome.file)
        found.data = agnai.respelled(found.data)
        outcome.warnings += found.warnings
        if is_preset(found.data):
            return self._preset(found.data, stem, outcome)
        if players.is_players(found.data):
            return self._players(found.data, outcome)
        if scripts := regex_files.scripts_in(found.data):
            return self._scripts(scripts, stem, outcome)
        if characters.is_card(found.data):
            outcome.kind = "card"
            files = self._card(Card(found.data, stem), found, outcome)
        elif (book := books.unwrapped(found.data)) and not other_kinds.is_other_list(found.data):
            outcome.kind = "world"
            outcome.id, files = self._book(read := Book(book, stem), slug(stem), "", outcome)
            outcome.name = read.name
            if self._model:
                outcome.warnings += forecast.for_book(read, outcome.id, self._model)
        else:
            raise other_kinds.refusal(found.data)
        if any(len(data) > MAX_FILE_BYTES for name, data in files.items() if name.endswith(".md")):
            raise UserError("cards.text_too_long", mib=MAX_FILE_BYTES // 2**20)
        return files

    def _native_card(self, card: native.NativeCard, outcome: Outcome) -> dict[str, bytes]:
        others = (hashlib.sha256(data).hexdigest() for data in card.files.values())
        digest = _digest(card.fields | {"imported": None}, card.body.strip(), *others)
        is_new = digest not in self._known
        outcome.kind, outcome.name = "card", card.name
        outcome.id = self._claim(digest, "personas", card.id, outcome)
        outcome.warnings += card.warnings
        text = documents.markdown(card.fields | {"imported": digest}, card.body)
        files = card.files | {"CHARACTER.md": text} if is_new else {}
        return {f"personas/{outcome.id}/{name}": data for name, data in files.items()}

    def _card(self, card: Card, found: Unpacked, outcome: Outcome) -> dict[str, bytes]:
        picture = b"" if found.picture == _plain_picture() else found.picture
        lore = card.book and list(card.book.entries.values())
        digest = _digest(card.fields, card.body, lore, hashlib.sha256(picture).hexdigest())
        digest = self._with_scripts(digest, card.scripts)
        is_new = digest not in self._known
        outcome.id = card_id = self._claim(
            digest, "personas", slug(card.name) or "persona", outcome
        )
        outcome.name, outcome.alternate_greetings = card.name, len(card.alternates)
        outcome.warnings += card.warnings
        files: dict[str, bytes] = {}
        more: dict[str, object] = {}
        if card.book:
            world_id, files = self._book(card.book, f"{card_id}-lore", digest, outcome)
            more["worlds"] = [world_id]
            if self._model:
                outcome.warnings += forecast.for_card(card.book, world_id, card.sent, self._model)
        elif card.linked_world not in ("", *self._taken["worlds"], *self._library.world_files()):
            outcome.warnings.append(Text("cards.linked_world", id=card.linked_world))
        if is_new:
            if slug(stem := _stem(outcome.file)) != card_id:
                more["fileName"] = one_line(stem)
            if picture:
                more["avatar"] = avatar = f"portrait.{portrait.format_of(picture)}"
                files[f"personas/{card_id}/{avatar}"] = picture
            files |= card.files(f"personas/{card_id}", more | {"imported": digest})
        # A release that kept no expressions may have imported the same card before.
        known = None if is_new else self._library.persona(card_id, "en")
        folder = self._library.own.root / "personas" / card_id
        if is_new or (known and not known.pictures and known.file and known.file.parent == folder):
            gallery = f"personas/{card_id}/{card_pictures.FOLDER}"
            files |= {f"{gallery}/{name}": data for name, data in found.expressions.items()}
        return files

    def _with_scripts(self, digest: str, scripts: object) -> str:
        """Cards that differ only in their scripts are two. Format 1's digest left those out."""
        read = read_scripts(scripts)
        known = self._library.persona(self._known[digest], "en") if digest in self._known else None
        return digest if not read or (known and known.scripts == read) else _digest(digest, scripts)

    def _scripts(self, data: object, stem: str, outcome: Outcome) -> dict[str, bytes]:
        outcome.kind = "regex"
        read, digest = regex_files.ImportedScripts(data, stem), _digest("regex", data)
        is_new = digest not in self._known
        outcome.id = self._claim(digest, SCRIPT_FOLDER, slug(stem) or "regex", outcome)
        outcome.name = read.name
        outcome.warnings += read.warnings
        return read.files(f"{SCRIPT_FOLDER}/{outcome.id}", digest) if is_new else {}

    def _book(
        self, book: Book, wanted: str, owner: str, outcome: Outcome
    ) -> tuple[str, dict[str, bytes]]:
        digest = _digest(owner or slug(book.name), list(book.entries.values()))
        is_new = digest not in self._known
        world_id = self._claim(digest, "worlds", wanted or slug(book.name) or "world", outcome)
        outcome.lore_entries = len(book.entries)
        outcome.warnings += book.warnings
        return world_id, book.files(f"worlds/{world_id}", digest) if is_new else {}

    def _preset(self, data: Json, stem: str, outcome: Outcome) -> dict[str, bytes]:
        outcome.kind = "preset"
        read = presets.ImportedPreset(data, stem)
        digest, wanted = _digest(read.data), slug(stem) or "preset"
        is_new = digest not in self._known
        wanted += "-preset" * (wanted in self._setting_words)
        outcome.id = self._claim(digest, PRESET_FOLDER, wanted, outcome)
        outcome.name = read.preset.name
        outcome.warnings += read.warnings
        return read.files(f"{PRESET_FOLDER}/{outcome.id}", digest) if is_new else {}

    def _players(self, data: Json, first: Outcome) -> dict[str, bytes]:
        first.kind, files = "player", dict[str, bytes]()
        found = players.read_players(data)
        first.further = [Outcome(first.file, "player") for _ in found[1:]]
        for player, outcome in zip(found, (first, *first.further), strict=True):
            digest = _digest("player", player.name, player.description)
            outcome.name, outcome.unchanged = player.name, digest in self._known
            outcome.id = self._claim(digest, PLAYER_FOLDER, slug(player.name) or "player", outcome)
            outcome.warnings += player.warnings
            if not outcome.unchanged:
                files |= player.files(f"{PLAYER_FOLDER}/{outcome.id}", digest)
        return files

    def _claim(self, digest: str, kind: str, wanted: str, outcome: Outcome) -> str:
        if digest not in self._known:
            free = free_name(self._library.own.root / kind, wanted, self._taken[kind])
            self._known[digest] = free
            self._taken[kind].add(free)
            if free != wanted:
                outcome.warnings.append(Text("cards.namesake", taken=wanted, id=free))
        return self._known[digest]


def _stem(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).stem


def _digest(*content: object) -> str:
    """Of what a file means, so that the same card is known in any container or encoding."""
    return "x" + hashlib.sha256(json_bytes(content, indent=None)).hexdigest()[:15]


@cache
def _plain_picture() -> bytes:
    return portrait.as_png(None)
