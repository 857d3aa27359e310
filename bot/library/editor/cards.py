"""A card as a form."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from pydantic.alias_generators import to_camel

from bot.i18n import Language, Text, UserError
from bot.library import creating, editing
from bot.library.cards import MAX_NAME
from bot.library.catalog import Library
from bot.library.editor.forms import Address, Editable, Kind, Texts, Written
from bot.library.editor.inputs import Input, Value
from bot.library.entry import Role
from bot.library.persona import Budgets, Insert, Persona
from bot.library.script_sets import MAX_SETS
from bot.text import tokens
from bot.text.clean import one_line
from bot.text.words import fold, suggestion

NAME = Input("name", "line", most=MAX_NAME, is_required=True)
_AT_ONCE = {  # The list that each action changes, and whether it adds to it.
    "tag": ("tags", True),
    "untag": ("tags", False),
    "link": ("worlds", True),
    "unlink": ("worlds", False),
}
_BUDGETS = ("examples", "world_core", "world_entries", "context_total", "max_entries")


class NewCard(Editable):
    def __init__(self, library: Library) -> None:
        self._library = library
        texts = ((_prose(name), "") for name in ("description", "prompt", "greeting"))
        super().__init__(Address("persona"), "", (NAME, ""), *texts)

    def written(self, changes: Mapping[str, Value]) -> Written:
        given = {name: str(text or "") for name, text in changes.items()}
        key, files = creating.card(self._library, given.pop("name"), given)
        return Written(Address("persona", key), files)


class Card(Editable):
    def __init__(self, library: Library, card: Persona, typed: Iterable[str] = ()) -> None:
        """A greeting that was `typed` keeps its box, though others have since removed some."""
        self._library, self._card = library, card
        count = max([len(card.greetings), *(editing.greeting_index(n) or 0 for n in typed)]) + 1
        greetings = [f"greeting{number if number > 1 else ''}" for number in range(1, count + 1)]
        note = card.depth_prompt
        super().__init__(
            Address("persona", card.id),
            card.name,
            (NAME, card.name),
            (Input("nicknames", "words"), card.nicknames),
            (Input("tags", "words"), card.tags),
            (_prose("description"), card.description),
            (_prose("prompt"), card.prompt),
            (_prose("personality"), card.personality),
            (_prose("scenario"), card.scenario),
            *((_prose(name, "greetings"), editing.card_value(card, name)) for name in greetings),
            (_prose("groupGreeting", "greetings"), next(iter(card.group_greetings), "")),
            _links(library, "worlds", "world", card.worlds),
            _links(library, "scripts", "regex", card.script_sets),
            (_prose("examples", "voice"), card.examples),
            (Input("traits", "lines", "voice", is_counted=True), card.traits),
            (_prose("systemPrompt", "instructions"), card.system_prompt),
            (_prose("postHistory", "instructions"), card.post_history),
            (_prose("depthPrompt", "instructions"), note.text),
            (_count("depthPromptDepth", "instructions", Insert.depth), note.depth),
            (
                Input(
                    "depthPromptRole", "choice", "instructions", get_args(Role), usual=Insert.role
                ),
                note.role,
            ),
            (Input("notes", "prose", "more"), card.notes),
            (
                Input("language", "choice", "more", get_args(Language), usual=card.language),
                card.language,
            ),
            (Input("macroName", "line", "more", most=MAX_NAME), card.macro_name),
            (Input("voice", "line", "more", most=MAX_NAME), card.voice),
            (Input("macros", "flag", "more"), card.macros),
            (Input("narrator", "flag", "more"), card.narrator),
            *(
                (
                    _count(f"budgets.{to_camel(name)}", "budgets", getattr(Budgets, name)),
                    getattr(card.budgets, name) if name in card.budgets.stated else None,
                )
                for name in _BUDGETS
            ),
        )

    def errors(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        if len(texts["scripts"].split("\n")) > MAX_SETS:
            yield "scripts", Text("scripts.too_many_sets", most=MAX_SETS)

    def warnings(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        if texts["macros"]:
            yield from self._of_macros(texts)
        else:
            counted = (each.name for each, _ in self._held if each.is_counted)
            yield from ((n, Text("editor.macros_off")) for n in counted if "{{" in texts[n])
        name, taken = fold(texts["name"]), map(fold, self._library.names("persona").values())
        if name != fold(self._card.name) and name in taken:
            yield "name", Text("editor.namesake")
        stated = texts["budgets.examples"]
        budget = int(stated) if stated.isdecimal() and len(stated) < 9 else Budgets.examples
        if 0 < budget < tokens.estimate(texts["examples"]):
            yield "examples", Text("editor.examples_cut", budget=budget)

    def written(self, changes: Mapping[str, Value]) -> Written:
        return Written(self.address, editing.edit_fields(self._library, self._card, changes))


def changed_at_once(
    library: Library, cards: Sequence[Persona], action: str, typed: str
) -> Iterator[tuple[Persona, dict[str, Value]]]:
    """Gives the changes to each card that is not yet as the action would leave it."""
    if action not in _AT_ONCE:
        raise UserError("editor.no_action")
    if not cards:
        raise UserError("editor.none_chosen")
    field, adds = _AT_ONCE[action]
    read = Input(field, "words", most=2000, is_required=True).read(typed)
    words = read if isinstance(read, list) else []
    if field == "worlds":
        by_name = {fold(name): key for key, name in library.names("world").items()}
        words = [
            word if library.slot("world", word) else by_name.get(fold(word), word) for word in words
        ]
        if adds and (lost := [word for word in words if not library.slot("world", word)]):
            hint = suggestion(lost[0], library.world_files())
            raise UserError("library.no_such_world", name=one_line(lost[0], 60), hint=hint)
    for card in cards:
        old: tuple[str, ...] = getattr(card, field)
        if adds:
            new = [*old, *(word for word in words if fold(word) not in map(fold, old))]
        else:
            new = [word for word in old if fold(word) not in map(fold, words)]
        if len(new) != len(old):
            yield card, {field: new or None}


def _prose(name: str, group: str = "main") -> Input:
    return Input(name, "prose", group, is_counted=True)


def _count(name: str, group: str, usual: int) -> Input:
    return Input(name, "number", group, most=1_000_000, usual=str(usual))


def _links(
    library: Library, name: str, kind: Kind, linked: tuple[str, ...]
) -> tuple[Input, tuple[str, ...]]:
    """One that the library has lost stays among the choices, so that it can be kept."""
    linked = tuple(map(fold, linked))
    titles = {key: key for key in linked} | library.names(kind)
    others = sorted(titles.keys() - set(linked), key=lambda key: titles[key].casefold())
    return Input(name, "choices", "links", (*linked, *others), titles), linked
