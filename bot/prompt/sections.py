"""A prompt is an ordered list of sections. This is the list that Talekeep itself uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.i18n import Text
from bot.library.entry import Position
from bot.library.persona import Insert
from bot.prompt import dice, picture_tags, pins, sights, style, turn_order
from bot.prompt.material import Material
from bot.prompt.scene import FINALIZE
from bot.prompt.system_prompt import lore_at, paragraphs

# In the system message, at a depth in the history, or in the notes before the newest messages.
Where = Literal["system", "history", "notes"]
Spot = Literal[Where, "after"]  # Only a preset puts anything after the history.


@dataclass(frozen=True)
class Section:
    id: str
    where: Spot
    write: Callable[[Material], str | Sequence[Insert]]  # An insert has its own depth and role.
    most_tokens: int | None = None  # The built-in sections come within their budgets already.
    late: bool = False  # It is written once the history is fitted, in room that was kept for it.

    @property
    def stable(self) -> bool:
        """Tells whether it is in the part of the prompt that a provider can cache for good."""
        return self.where == "system"


def _lore(section_id: str, position: Position) -> Section:
    return Section(section_id, "system", lambda material: lore_at(material.hits, position))


def _lore_at_depths(material: Material) -> list[Insert]:
    hits = [hit for hit in material.hits if hit.entry.position == "depth"]
    return [
        Insert(lore_at([h for h in hits if (h.entry.depth, h.entry.role) == spot], "depth"), *spot)
        for spot in sorted({(hit.entry.depth, hit.entry.role) for hit in hits})
    ]


def _depth_prompt(material: Material) -> list[Insert]:
    wanted = material.scene.persona.depth_prompt
    return [Insert(material.system.depth_prompt, wanted.depth, wanted.role)]


def _authors_note(material: Material) -> list[Insert]:
    above, below = lore_at(material.hits, "noteTop"), lore_at(material.hits, "noteBottom")
    text = paragraphs(above, material.note_text, below)
    return [Insert(text, material.note.depth, material.note.role)]


def _own_pictures(material: Material) -> str:
    scene = material.scene
    return picture_tags.rules(scene.persona, scene.pictures, scene.faces)


def _reminder(material: Material) -> str:
    """The history shows no earlier calls, so every example in it is of a reply without one."""
    scene, reminder = material.scene, Text("prompt.finalize_again", tool=FINALIZE.name)
    return reminder.render(scene.persona.language) if scene.offers_tool and scene.view.turns else ""


BUILT_IN: tuple[Section, ...] = (
    Section("identity", "system", lambda material: material.system.opening),
    _lore("lore_before_character", "beforeCharacter"),
    Section("character", "system", lambda material: material.system.definition),
    _lore("lore_after_character", "afterCharacter"),
    _lore("lore_before_examples", "beforeExamples"),
    Section("examples", "system", lambda material: material.system.examples),
    _lore("lore_after_examples", "afterExamples"),
    Section("world", "system", lambda material: material.system.world),
    Section("rules", "system", lambda material: material.system.rules),
    Section("pinned", "system", lambda material: pins.section(material.scene)),
    Section("own_pictures", "system", _own_pictures),
    Section("lore_at_depths", "history", _lore_at_depths),
    Section("depth_prompt", "history", _depth_prompt),
    Section("authors_note", "history", _authors_note),
    Section("post_history", "history", lambda material: [Insert(material.system.post_history, 0)]),
    Section("setting", "notes", lambda material: material.setting),
    Section("state", "notes", lambda material: material.state),
    Section("past", "notes", lambda material: material.past, late=True),
    Section("lore", "notes", lambda material: material.lore),
    Section("unseen_pictures", "notes", lambda material: sights.notes(material.scene)),
    Section("dice", "notes", lambda material: dice.notes(material.scene)),
    Section("style", "notes", style.notes),
    Section("turn_order", "notes", lambda material: turn_order.notes(material.scene)),
    Section("reminder", "notes", _reminder),
    Section("recalled", "notes", lambda material: material.recalled, late=True),
)
