"""A form, and the merging of what someone typed into it with what others have saved since.

A form gives out a fingerprint of each text. A field has been edited if what comes back has another,
and only those fields are written. So two people can edit different fields of one thing at once, and
whatever a form does not show stays as it is.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.i18n import Text, UserError
from bot.library.editor.inputs import Input, Value, as_text
from bot.library.macros import unknown_macros
from bot.library.store import Files
from bot.text import tokens

Kind = Literal["persona", "world", "preset", "regex"]
Part = Literal["entry", "prompt", "script"]
PARTS: dict[Kind, tuple[Part, ...]] = {
    "persona": ("script",),
    "world": ("entry",),
    "preset": ("prompt", "script"),
    "regex": ("script",),
}
Texts = Mapping[str, str]  # By the name of an input.


class Address(NamedTuple):
    """Names a card, world, preset or file of scripts, or one of its parts."""

    kind: Kind
    id: str = ""  # Without one, it is a new one.
    part: Part | None = None
    key: str = ""  # Of the part. Without one, it is a new one.


class Gone(UserError):
    """The library has nothing at that address."""


class Written(NamedTuple):
    address: Address
    files: Files
    discarded: tuple[str, ...] = ()


@dataclass
class Box:
    """Is one input of a form, as it is to be shown."""

    input: Input
    text: str
    seen: str  # The fingerprint to send back with it.
    is_edited: bool = False
    error: Text | None = None
    warning: Text | None = None
    theirs: str | None = None  # What someone else has saved in place of the text that was edited.

    @property
    def is_unusual(self) -> bool:
        """Tells whether it is worth a look, even in a part of the form that is folded away."""
        is_set = self.text not in ("", self.input.usual)
        return bool(is_set or self.is_edited or self.error or self.warning)

    @property
    def tokens(self) -> int:
        return tokens.estimate(self.text) if self.input.is_counted else 0


@dataclass(frozen=True)
class Form:
    address: Address
    title: str
    boxes: dict[str, Box]
    changes: dict[str, Value] = field(repr=False)

    @property
    def has_errors(self) -> bool:
        return any(box.error for box in self.boxes.values())

    @property
    def has_conflicts(self) -> bool:
        return any(box.theirs is not None for box in self.boxes.values())


class Editable(ABC):
    """Is one thing that a form edits, as its file has it now."""

    def __init__(self, address: Address, title: str, *held: tuple[Input, object]) -> None:
        self.address, self.title = address, title
        self._held = [(each, each.tidied(as_text(value, each.shape))) for each, value in held]

    @abstractmethod
    def written(self, changes: Mapping[str, Value]) -> Written:
        """Gives the files with these changes, in a copy that is the library's own."""

    def errors(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        """Gives what must be put right, beyond what each input checks itself."""
        return iter(())

    def warnings(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        """Gives what can be saved, and may not do what its author meant."""
        return iter(())

    def form(self, typed: Texts | None, seen: Texts) -> Form:
        """A text that comes without a fingerprint replaces whatever is there."""
        boxes, changes = {}, {}
        is_new = not (self.address.key if self.address.part else self.address.id)
        for each, now in self._held:
            boxes[each.name] = box = Box(each, now, each.fingerprint(now))
            mine, was = (typed or {}).get(each.name, now), seen.get(each.name, box.seen)
            # A new one has no history: it may be filled in from the form of one that is gone.
            is_same = each.fingerprint(mine) in (box.seen, None if is_new else was)
            is_missing = is_new and each.is_required and typed is not None
            if is_same and not is_missing:
                continue
            box.text, box.is_edited = each.tidied(mine), True
            box.theirs = None if is_new or was == box.seen else now
            try:
                changes[each.name] = each.read(mine)
            except UserError as error:
                box.error = error.text
        texts = {name: box.text for name, box in boxes.items()}
        for name, text in self.warnings(texts) if typed is not None or not is_new else ():
            boxes[name].warning = boxes[name].warning or text
        for name, text in self.errors(texts):
            # A fault that was there already does not keep another field from being saved.
            if boxes[name].is_edited:
                boxes[name].error = boxes[name].error or text
            else:
                boxes[name].warning = text
        return Form(self.address, self.title, boxes, changes)

    def _of_macros(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        for each, _ in self._held:
            if each.is_counted and (names := sorted(unknown_macros(texts[each.name]))):
                yield each.name, Text("editor.unknown_macros", names=tuple(names[:10]))
