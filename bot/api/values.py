"""Reading and correcting what a card keeps for itself: its MVU values, and its variables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import JsonValue

from bot import clock
from bot.api.operations import Operations, check_choice, refusals_as_errors
from bot.i18n import UserError
from bot.library.mvu.commands import Command
from bot.library.variables import GLOBAL, Variables, key_of
from bot.play.facts import describe, reviews
from bot.play.table import Table
from bot.play.values.judging import Judge
from bot.prompt import values
from bot.prompt.placeholders import macros_for
from bot.prompt.scene import Scene
from bot.storage.ledger import new_id
from bot.story.audience import Audience
from bot.story.entries import Written
from bot.story.records import Update
from bot.story.values import after
from bot.text.clean import clean_json, one_line
from bot.text.trees import Path, Tree

How = Literal["set", "add", "insert", "remove"]


@dataclass(frozen=True)
class CardValues:
    persona: str
    name: str
    tree: Tree  # MVU's, as the asker knows it. Keys that start with `$` are not for showing.
    variables: dict[str, str]  # For moderators alone, as `.name`, or as `$name` if it is global.
    is_secret: bool  # The tree has something that the whole channel may not know.


class Values(Operations):
    async def of_cast(self) -> list[CardValues]:
        """Gives each card's that has any. Personas who share a tree have it listed once."""
        async with self._as_anyone() as table:
            found, is_moderator = [], table.is_moderator(self._person)
            listed: set[str] = set()
            for scene in _scenes(table):
                tree = shown = dict[str, JsonValue]()
                if scene.keeps_values and scene.values_owner not in listed:
                    listed.add(scene.values_owner)
                    held, begun = values.kept(scene), self._beginning(table, scene)
                    knower = scene.persona.id if is_moderator else self._person.id
                    tree, shown = after(held.known_to(knower), begun), after(held.shown, begun)
                flat = scene.props.variables if is_moderator else {}
                named = {_as_typed(key): text for key, text in flat.items()}
                if tree or named:
                    persona = scene.persona
                    found.append(CardValues(persona.id, persona.name, tree, named, tree != shown))
            return found

    async def change(
        self, persona: str, path: Path, value: JsonValue = None, how: How = "set", reason: str = ""
    ) -> Update | None:
        """Changes a persona's MVU values, for all to know. Gives None if they are so already."""
        check_choice(how, How)
        async with self._as_moderator() as table:
            scene = _scene_of(table, persona)
            if not scene.keeps_values:
                raise UserError("values.none")
            held, begun = values.kept(scene), self._beginning(table, scene)
            tree, seen = after(held.known_to(persona), begun), after(held.shown, begun)
            judge = Judge(scene.values_owner, tree, seen, creates=True, by_hand=True)
            with refusals_as_errors():
                judge.take(Command(how, path, clean_json(value), reason=one_line(reason)))
            if judge.updates:
                await self._write(table, [*begun, *judge.updates], table.current.view.cast.audience)
            return next(iter(judge.updates), None)

    async def set_variable(self, persona: str, name: str, text: str | None) -> Update:
        """Sets one that macros use, named as `.name` or `$name`. None deletes it."""
        async with self._as_moderator() as table:
            store = Variables(_scene_of(table, persona).props.variables)
            key = key_of(name.lstrip(".$"), name.startswith("$"))
            before = store.get(key)
            if text is None and before is None:
                raise UserError("values.unknown", name=describe.safe(name))
            store.put(key, text := clean_json(text))
            if store.get(key) != text:
                raise UserError("values.no_room")
            update = Update(owner=persona, op="variable", path=(key,), value=text, before=before)
            await self._write(table, [update], (persona,))
            return update

    def _beginning(self, table: Table, scene: Scene) -> tuple[Update, ...]:
        """A card without a greeting has not taken its initial values until it first replies."""
        if values.kept(scene).begun:
            return ()
        macros = macros_for(scene, clock.moment(), self._player_name(table))
        return values.updates_of(scene, macros)

    async def _write(self, table: Table, updates: list[Update], audience: Audience) -> None:
        books, by = table.current.view.books, reviews.moderator(self._person)
        commit = books.draft(f"commit-{new_id()}", "manual", updates, by, updates[-1].reason)
        await table.record(Written(commit=commit), audience=audience)


def _scenes(table: Table) -> Iterator[Scene]:
    return map(table.scene, table.current.view.cast.seats)


def _scene_of(table: Table, persona: str) -> Scene:
    if persona not in table.current.view.cast.seats:
        raise UserError("values.none")
    return table.scene(persona)


def _as_typed(key: str) -> str:
    return f"${key.removeprefix(GLOBAL)}" if key.startswith(GLOBAL) else f".{key}"
