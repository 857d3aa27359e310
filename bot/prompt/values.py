"""The MVU values that a persona plays with: the branch's, over those that its books begin with."""

from collections.abc import Sequence
from itertools import chain, islice

from bot.library.macros import Macros
from bot.library.mvu import blocks, initial, ranges, rules, schema
from bot.library.variables import MAX_TREE, Beginning
from bot.library.world import holds_update_rules
from bot.prompt.scene import Scene
from bot.story.entries import Replied
from bot.story.hashing import digest
from bot.story.records import Update
from bot.story.values import COMPLETE, Values, after
from bot.text import trees
from bot.text.trees import Tree

_MOST_RULES = 10  # Entries.
_SCHEMA = "schema script"  # In place of a book's id.


def kept(scene: Scene) -> Values:
    return scene.view.books.values.get(scene.values_owner) or Values()


def load(scene: Scene, macros: Macros, greetings_own: Sequence[str] = ()) -> None:
    """Gives the macros the persona's tree, with the initial values that the branch lacks so far.

    A greeting's own initial values stand in for those of the card's book.
    """
    if not (greetings_own or scene.keeps_values):
        return
    store, held = macros.store, kept(scene)
    books = {b.id: [entry.body() for entry in b.initial_entries] for b in scene.books_of_values}
    if greetings_own := greetings_own or _of_the_greeting(scene):
        books[next(iter(books), scene.persona.id)] = list(greetings_own)
    tree = held.known_to(scene.persona.id)
    for name, texts in () if COMPLETE in held.begun else books.items():
        tree = _begun(scene, tree, _missing(scene, name, texts, tree, macros), macros)
    if (declared := scene.persona.schema) and _SCHEMA not in held.begun:
        tree = _begun(scene, tree, Beginning((_SCHEMA,), schema.beginning(declared, tree)), macros)
    store.tree = {key: item for key, item in tree.items() if key != rules.KEY}


def updates_of(scene: Scene, macros: Macros) -> tuple[Update, ...]:
    """Gives what a prompt has done to the values, for its reply to record."""
    store = macros.store
    begun = (_beginning(scene, each) for each in store.begun)
    assigned = (
        Update(owner=scene.values_owner, op="set", path=path, value=value)
        for path, value in store.assigned
    )
    return *begun, *assigned


def _of_the_greeting(scene: Scene) -> list[str]:
    """Gives its initial values again for the first turn, whose player takes the starter's place."""
    persona, bodies = scene.persona, (line.body for line in scene.view.history)
    for body in () if scene.view.turns else bodies:
        if isinstance(body, Replied) and body.persona == persona.id:
            return blocks.initial_values("".join(persona.greetings[body.greeting :][:1]))
    return []


def _begun(scene: Scene, tree: Tree, found: Beginning | None, macros: Macros) -> Tree:
    """Gives the tree with these initial values, and notes them, unless it would grow too large."""
    if not found or len(trees.as_text(more := after(tree, [_beginning(scene, found)]))) > MAX_TREE:
        return tree
    macros.store.begun.append(found)
    return more


def _missing(
    scene: Scene, book: str, texts: Sequence[str], now: Tree, macros: Macros
) -> Beginning | None:
    """Gives all of a book's values the first time, and after that each new player's own part."""
    user, begun = initial.as_key(macros.values["user"]), kept(scene).begun
    parts = [book, _mark(book, user)] if any(map(initial.names_the_player, texts)) else [book]
    if not (new := tuple(name for name in parts if name not in begun)):
        return None
    try:
        tree = initial.read(texts, macros.expand)
    except initial.BadValues:  # Import has said so.
        return None
    if book in new:
        return Beginning(new, _with_ranges(scene, initial.for_player(tree, user)))
    # The first name was that of whoever started the card. They may not play, or may rename.
    members = scene.view.roster.members
    playing = {initial.as_key(member.label) for member in members.values()}
    keys = (key for _, node in trees.nodes(now) if isinstance(node, dict) for key in node)
    marks = set(begun)
    names = chain(keys, initial.names_in_texts(tree, now))
    if former := next((n for n in names if n not in playing and _mark(book, n) in marks), None):
        named = initial.for_player(initial.players_own(tree, with_texts=True), user)
        return Beginning(new, named, (former, user, _mark(book, former)))
    return Beginning(new, initial.for_player(initial.players_own(tree), user))


def _mark(book: str, player: str) -> str:
    return digest(f"{book} {player}")[:12]


def _with_ranges(scene: Scene, tree: Tree) -> Tree:
    """Only a card with a schema script expects its numbers to be held to their ranges."""
    books = scene.books_of_values if scene.persona.variable_schema else ()
    entries = (entry for book in books for entry in book.entries if holds_update_rules(entry.name))
    if not (stated := ranges.stated_in(entry.body() for entry in islice(entries, _MOST_RULES))):
        return tree
    return tree | {rules.KEY: trees.merged(tree.get(rules.KEY), {"ranges": stated})}


def _beginning(scene: Scene, found: Beginning) -> Update:
    return Update(
        owner=scene.values_owner,
        op="begin",
        path=found.names,
        value=found.tree,
        target=found.renaming,
    )
