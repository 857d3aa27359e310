"""The MVU values that a persona plays with: the branch's, over those that its books begin with."""

from collections.abc import Sequence
from contextlib import suppress

from bot.library.macros import Macros
from bot.library.mvu import initial, rules
from bot.library.variables import MAX_TREE
from bot.prompt.scene import Scene
from bot.story.hashing import digest
from bot.story.records import Update
from bot.story.values import COMPLETE, Values, after
from bot.text import trees
from bot.text.trees import Tree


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
    if greetings_own:
        books[next(iter(books), scene.persona.id)] = list(greetings_own)
    tree = held.known_to(scene.persona.id)
    for name, texts in () if COMPLETE in held.begun else books.items():
        if found := _missing(name, texts, held, macros):
            more = after(tree, [_beginning(scene, *found)])
            if len(trees.as_text(more)) <= MAX_TREE:
                tree = more
                store.begun.append(found)
    store.tree = {key: item for key, item in tree.items() if key != rules.KEY}


def updates_of(scene: Scene, macros: Macros) -> tuple[Update, ...]:
    """Gives what a prompt has done to the values, for its reply to record."""
    store = macros.store
    begun = (_beginning(scene, names, tree) for names, tree in store.begun)
    assigned = (
        Update(owner=scene.values_owner, op="set", path=path, value=value)
        for path, value in store.assigned
    )
    return *begun, *assigned


def _missing(
    book: str, texts: Sequence[str], held: Values, macros: Macros
) -> tuple[trees.Path, Tree] | None:
    """Gives all of a book's values the first time, and after that each new player's own part."""
    user = macros.values["user"]
    names = [book]
    if any(map(initial.names_the_player, texts)):
        names.append(digest(f"{book} {user}")[:12])
    if new := tuple(name for name in names if name not in held.begun):
        with suppress(initial.BadValues):  # Import has said so.
            tree = initial.read(texts, macros.expand)
            return new, initial.for_player(tree if book in new else initial.players_own(tree), user)
    return None


def _beginning(scene: Scene, names: trees.Path, tree: Tree) -> Update:
    return Update(owner=scene.values_owner, op="begin", path=names, value=tree)
