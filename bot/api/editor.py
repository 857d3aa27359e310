"""Editing a library through forms, so that nobody's change replaces one that they have not seen."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from bot.api import reading_rights
from bot.api.library import changing, fitted_picture
from bot.api.shelves import InLibrary, Listing
from bot.chat import Upload
from bot.i18n import UserError
from bot.library import editing, removing
from bot.library.catalog import Library
from bot.library.editor import cards, finding
from bot.library.editor.forms import Address, Editable, Form, Gone, Kind, Texts, Written
from bot.library.editor.inputs import Input
from bot.library.editor.parts import Parts, Row, words_of
from bot.library.editor.scripts import Scripts
from bot.library.script_runner import Runner
from bot.settings.models import DEFAULT
from bot.text.clean import clean
from bot.text.files import MAX_FILE_BYTES
from bot.text.words import fold

_DOCUMENTS = (".md", ".yaml", ".yml")
MAX_SAMPLE = 20_000  # Characters that a script is tried on.


class NotSaved(UserError):
    """A text is not valid, or someone else has changed it. The `form` has all that was typed."""

    def __init__(self, form: Form) -> None:
        super().__init__("editor.conflicts" if form.has_conflicts else "editor.mistakes")
        self.form = form


@dataclass(frozen=True)
class Rows(Listing[Row]):
    filters: Sequence[str]
    actions: Sequence[Input]


class Editor(InLibrary):
    """`typed` has a form's texts, and `seen` the fingerprints that they were given out with."""

    async def form(
        self, address: Address, typed: Texts | None = None, seen: Texts | None = None
    ) -> Form:
        """Gives it as it would be saved, with its errors, warnings and conflicts. Raises Gone."""

        def filled(library: Library) -> Form:
            return self._editable(library, address, typed or {}).form(typed, seen or {})

        return await self._reading(address, filled)

    async def save(self, address: Address, typed: Texts, seen: Texts | None = None) -> Address:
        """Saves all that was edited, or nothing, and gives where it now is. Raises NotSaved."""

        def write(library: Library) -> Written:
            editable = self._editable(library, address, typed)
            form = editable.form(typed, seen or {})
            if form.has_errors or form.has_conflicts:
                raise NotSaved(form)
            return editable.written(form.changes) if form.changes else Written(form.address, {})

        return await self._writing(address, write)

    async def rows(
        self, address: Address, search: str = "", only: str = "", skip: int = 0, limit: int = 50
    ) -> Rows:
        """Lists the entries, prompts or scripts of something. `only` is one of the `filters`."""

        def listed(library: Library) -> Rows:
            parts = self._parts(library, address)
            keys = parts.matching(words_of(search), only)
            rows = [parts.row(key) for key in keys[skip : skip + limit]]
            return Rows(rows, len(keys), parts.filters, parts.actions)

        return await self._reading(address, listed)

    async def keys(self, address: Address, search: str = "", only: str = "") -> list[str]:
        """Gives the keys of all the rows that match, on any page."""
        words = words_of(search)
        return await self._reading(
            address, lambda at: self._parts(at, address).matching(words, only)
        )

    async def tokens(self, address: Address) -> Mapping[str, int]:
        """Adds up a list's texts. For a large book, the first time takes seconds."""
        return await self._reading(address, lambda at: self._parts(at, address).tokens())

    async def change_rows(
        self, address: Address, keys: Collection[str], action: str, value: str = ""
    ) -> int:
        """Does one of a list's `actions` to those rows that are still there, and counts them."""
        found: list[str] = []

        def write(library: Library) -> Written:
            parts, wanted = self._parts(library, address), set(keys)
            if not (asked := next((each for each in parts.actions if each.name == action), None)):
                raise UserError("editor.no_action")
            found.extend(key for key in parts.matching((), "") if key in wanted)
            if not found:
                raise UserError("editor.none_chosen")
            return parts.changed(found, action, asked.read(value))

        await self._writing(address, write)
        return len(found)

    async def change_cards(self, ids: Collection[str], action: str, value: str) -> int:
        """Takes one of `tag`, `untag`, `link` and `unlink`. Counts the cards that it changed."""
        table, changed = await self._for_slow_work(), list[str]()

        def write(library: Library) -> Written:
            chosen = [finding.card(library, key, self._language) for key in dict.fromkeys(ids)]
            reading_rights.check(table, [card.file for card in chosen])
            files: dict[str, bytes] = {}
            for card, changes in cards.changed_at_once(library, chosen, action, value):
                files |= editing.edit_fields(library, card, changes)
                changed.append(card.id)
            return Written(Address("persona"), files)

        await self._writing(Address("persona"), write)
        return len(changed)

    async def set_portrait(self, persona: str, picture: Upload | None) -> None:
        """Without a picture, the card no longer has one."""
        await self._for_slow_work()
        png = await fitted_picture(picture) if picture else None

        def write(library: Library) -> Written:
            card = finding.card(library, persona, self._language)
            if png:
                return Written(address, editing.set_portrait(library, card, png))
            return Written(address, editing.edit_fields(library, card, {"avatar": None}))

        await self._writing(address := Address("persona", persona), write)

    async def remove(self, kind: Kind, ids: Collection[str]) -> None:
        """Removes all, with the books that came with cards; or none, if one is not its own."""
        table = await self._for_slow_work()
        async with changing(table, library := self._library(table)):
            find = partial(removing.own_files, library.own, kind=kind)
            files = await asyncio.to_thread(lambda: [f for key in ids for f in find(key).values()])
            await removing.remove(library, files)

    async def try_script(self, address: Address, typed: Texts, sample: str) -> str:
        """Gives the sample after one script, as it is typed. Its macros stay as they are."""

        def tried(library: Library) -> str:
            if not isinstance(scripts := self._parts(library, address), Scripts):
                raise Gone("editor.gone")
            if len(sample) > MAX_SAMPLE:
                raise UserError("editor.too_long", most=MAX_SAMPLE, length=len(sample))
            form = scripts.editable(address.key).form(typed, {})
            if error := form.boxes["findRegex"].error:
                raise UserError(error)
            script, runner = scripts.script(address.key, form.changes).switched_on(), Runner()
            if not script.sources:
                raise UserError("editor.no_sources")
            result = runner.run([script], clean(sample), script.sources[0], script.passes[0])
            if runner.stopped:
                raise UserError("editor.script_stopped")
            return result

        return await self._reading(address, tried)

    def _editable(self, library: Library, address: Address, typed: Texts) -> Editable:
        sampling = map(fold, self._stage.services.settings.presets)
        reserved = frozenset((DEFAULT, "默认", *sampling))
        return finding.editable(library, address, self._language, typed, reserved)

    def _parts(self, library: Library, address: Address) -> Parts:
        return finding.parts(library, address, self._language)

    async def _writing(self, address: Address, write: Callable[[Library], Written]) -> Address:
        """Nobody else saves between the reading that `write` does and the saving of its files."""
        table = await self._for_slow_work()
        async with changing(table, library := self._library(table)):
            written = await self._reading(address, write)
            if any(len(data) > MAX_FILE_BYTES for data in _documents(written)):
                raise UserError("editor.file_too_large", mib=MAX_FILE_BYTES // 2**20)
            if written.files:
                await library.store.save(written.files)
            if written.discarded:
                await library.store.discard(written.discarded)
        return written.address


def _documents(written: Written) -> Iterator[bytes]:
    """Gives the files that would not load again if they were too large."""
    return (data for name, data in written.files.items() if name.lower().endswith(_DOCUMENTS))
