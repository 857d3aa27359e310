"""The operator's settings and keys. Changes are saved at once, and apply at the next start."""

import asyncio
import contextlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from filelock import FileLock

from bot.api.operations import require_operator
from bot.chat import Person
from bot.i18n import UserError
from bot.settings import editing
from bot.settings.configuration import SETTINGS_FILE, KeyPath
from bot.settings.editing import Edits, Unsaved
from bot.settings.forms import Field, Form, Forms
from bot.settings.home import Home, environment_of, load_home, read_file, read_settings
from bot.settings.models import names
from bot.settings.values import InvalidValue
from bot.text.clean import one_line
from bot.text.yaml_tree import Node

_ADDRESSES = ("base_url", "api_base", "gateway_url", "auth_url", "database", "proxy")


@dataclass(frozen=True)
class Configuration:
    _running: Home
    _person: Person

    def __post_init__(self) -> None:
        require_operator(self._person)

    async def form(self, path: KeyPath = ()) -> Form:
        """Gives a section's fields as the file has them now, even if they cannot be used."""
        return await asyncio.to_thread(lambda: self._forms().at(path))

    async def saved(self) -> Home:
        """Gives the home as the next start would find it."""
        return await asyncio.to_thread(load_home, self._running.folder)

    async def awaits_restart(self) -> bool:
        saved, running = await self.saved(), self._running
        return (saved.settings, {*saved.secrets()}) != (running.settings, {*running.secrets()})

    async def save(
        self,
        path: KeyPath,
        typed: Mapping[str, str],
        was: Mapping[str, str],
        removed_keys: Collection[str] = (),
    ) -> None:
        """Saves the fields of a form that differ from what they were when it was read.

        All go by their dotted names. A section that was off is turned on. Raises `Unsaved`, also
        if someone else has changed one of those fields meanwhile.
        """
        await self.change(lambda forms: _edits(forms, path, typed, was, removed_keys))

    async def remove(self, path: KeyPath) -> None:
        """Turns an optional section off. Its key stays in `.env`."""

        def removal(forms: Forms) -> Edits:
            if not forms.at(path).part.is_optional:
                raise UserError("configuration.no_section")
            return Edits({path: None})

        await self.change(removal)

    async def allow(self, server: str, is_private: bool, is_allowed: bool) -> None:
        """Adds a server or a private chat to its allow-list, or takes it out."""
        path = ("limits", "allowed_private_chats" if is_private else "allowed_servers")

        def edits(_: Forms) -> Edits:
            listed = getattr(load_home(self._running.folder).settings.limits, path[1]) or ()
            kept = [entry for entry in listed if not names(entry, server)]
            return Edits({path: Node([Node(each, 0) for each in kept + [server] * is_allowed], 0)})

        await self.change(edits)

    async def change(self, decide: Callable[[Forms], Edits]) -> None:
        """`decide` is shown the settings as they are, while nobody else can save."""

        def change() -> None:
            folder = self._running.folder
            with FileLock(self._running.data / "cache" / "settings.lock"):
                text = read_file(folder / SETTINGS_FILE)
                editing.save(folder, text, self._usable().settings, decide(self._forms()))

        await asyncio.to_thread(change)

    def _usable(self) -> Home:
        with contextlib.suppress(UserError):
            return load_home(self._running.folder)
        return self._running

    def _forms(self) -> Forms:
        folder, secrets = self._running.folder, self._usable().secrets() + self._running.secrets()
        return Forms(read_settings(folder), environment_of(folder), secrets)


def _edits(
    forms: Forms,
    path: KeyPath,
    typed: Mapping[str, str],
    was: Mapping[str, str],
    removed_keys: Collection[str],
) -> Edits:
    form, problems = forms.at(path), {}
    edits = Edits({} if form.part.is_on else {path: Node({}, 0)})
    for field in form.fields:
        text = typed.get(field.name, "").strip()
        if field.kind == "key" and (text or field.name in removed_keys):
            edits.keys[field.path] = text
    for field in form.fields:
        read = was.get(field.name, field.value)
        text = typed.get(field.name, read).replace("\r\n", "\n").strip()
        # A key is typed for the address that its writer saw, so that must not have changed either.
        matters = text != read or (edits.keys and field.path[-1] in _ADDRESSES)
        try:
            if field.path in edits.keys:
                _check_free(field)
            elif field.kind != "key" and matters and text != field.value:
                _check_free(field)
                if read != field.value:
                    raise InvalidValue("configuration.conflict", value=one_line(field.value, 80))
                edits.values[field.path] = field.node(text)
        except InvalidValue as error:
            problems[field.name] = error.text
    if problems:
        raise Unsaved(problems)
    _drop_emptied(form, edits)
    return edits


def _check_free(field: Field) -> None:
    if field.overridden_by:
        raise InvalidValue("configuration.overridden", name=field.overridden_by)


def _drop_emptied(form: Form, edits: Edits) -> None:
    """An inner section goes with its last value, since an empty `price:` would be refused."""
    for group in form.groups[1:]:
        is_touched = any(field.path in edits.values for field in group.fields)
        if is_touched and not any(edits.values.get(f.path, f.value) for f in group.fields):
            edits.values[group.path] = None
