"""A character card, whichever form it was written in."""

import dataclasses
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from bot.i18n import Language, Text
from bot.library.entry import Role
from bot.library.first_names import first_name
from bot.library.mvu import schema as mvu_schema
from bot.library.script_sets import of_card
from bot.library.scripts import Script
from bot.text.words import Words, fold

DEFAULT_ID = "default"
FieldType = Literal["string", "number", "boolean"]
_PLACEHOLDERS = {"string": "…", "number": 0, "boolean": False}
_WEB_ADDRESS = re.compile(r"https?://[!-~]+")


@dataclass(frozen=True)
class Budgets:
    """In tokens, but for the three counts."""

    examples: int = 1500
    world_core: int = 2500
    world_entries: int = 5000
    context_total: int = 7000
    current_state: int = 2500
    events: int = 1000
    memories: int = 1200
    max_entries: int = 8
    recent_messages: int = 6
    recursive_depth: int = 1
    stated: tuple[str, ...] = ()  # Those that the card sets itself.


@dataclass(frozen=True)
class Insert:
    """Text that goes into the history, `depth` messages from its end."""

    text: str = ""
    depth: int = 4
    role: Role = "system"


@dataclass(frozen=True)
class OutputField:
    name: str
    type: FieldType = "string"
    description: str = ""


@dataclass(frozen=True)
class OutputFormat:
    fields: tuple[OutputField, ...]
    reply_field: str
    prompt: str = ""
    retries: int = 1

    @property
    def skeleton(self) -> dict[str, object]:
        return {field.name: _PLACEHOLDERS[field.type] for field in self.fields}


@dataclass(frozen=True)
class Persona:
    id: str
    name: str
    language: Language
    file: Path | None = None
    description: str = ""
    prompt: str = ""
    traits: tuple[str, ...] = ()
    nicknames: tuple[str, ...] = ()
    greetings: tuple[str, ...] = ()
    group_greetings: tuple[str, ...] = ()  # Further ones, for a story with a cast.
    personality: str = ""
    scenario: str = ""
    system_prompt: str = ""
    post_history: str = ""
    depth_prompt: Insert = Insert()
    notes: str = ""  # The creator's, for people.
    macros: bool = False
    macro_name: str = ""  # For `{{char}}`, in place of her name.
    avatar: str | None = None
    examples: str = ""
    worlds: tuple[str, ...] = ()
    linked_world: str = ""  # Played with if the library has it.
    file_name: str = ""  # Of the card that she was imported from, which books know her by.
    tags: tuple[str, ...] = ()
    skills: tuple[str, ...] | None = None  # None allows all.
    is_default: bool = False
    budgets: Budgets = Budgets()
    output_format: OutputFormat | None = None
    client_side_json: bool = False
    deepseek_immersion: bool = False
    # None leaves these to the operator's settings.
    state_persistence: bool | None = None
    time_injection: bool | None = None
    time_zone: str | None = None
    sources: tuple[Path, ...] = ()  # The other files that she was read from.
    # It answers actions, and voices minor characters. Not in `digest`, which checkpoints hold.
    narrator: bool = dataclasses.field(default=False, repr=False)
    script_sets: tuple[str, ...] = dataclasses.field(default=(), repr=False)  # Not in the digest.
    # Its MVU values were written for a schema script, which lets a command make a new path.
    variable_schema: bool = dataclasses.field(default=False, repr=False, kw_only=True)
    voice: str = dataclasses.field(default="", repr=False, kw_only=True)  # For reading aloud.
    # Its expressions and stickers, each with its name.
    pictures: tuple[tuple[str, Path], ...] = dataclasses.field(default=(), repr=False, kw_only=True)

    @cached_property
    def scripts(self) -> tuple[Script, ...]:
        """Gives the regex scripts that an imported card came with. They are read on first use."""
        return of_card(self.file) if self.file and self.macros else ()

    @cached_property
    def schema(self) -> mvu_schema.Shape | None:
        """Gives what its schema script declares, if the card has that script's text."""
        return mvu_schema.of_card(self.file) if self.file and self.variable_schema else None

    def named_in(self, text: str, by_first_name: bool = False) -> list[tuple[int, int]]:
        names = self._names_with_first if by_first_name else self._names
        return names.find(_WEB_ADDRESS.sub(" ", text))

    @cached_property
    def first_name(self) -> str:
        """Is folded. Only an imported card has one: our own list their nicknames."""
        about = " ".join((self.prompt, self.personality, self.scenario, *self.greetings))
        return first_name(self.name, about) if self.macros else ""

    @property
    def texts(self) -> tuple[str, ...]:
        """Gives all that a prompt or a greeting is made from."""
        about = (self.description, self.prompt, self.personality, self.scenario, self.examples)
        orders = (self.system_prompt, self.post_history, self.depth_prompt.text)
        return (*about, *orders, *self.greetings, *self.group_greetings)

    @cached_property
    def digest(self) -> str:
        """Of what she is, wherever her files are."""
        content = dataclasses.replace(self, file=None, avatar=None, sources=())
        return hashlib.sha256(repr(content).encode()).hexdigest()

    @cached_property
    def search_text(self) -> str:
        return fold(" ".join((self.id, self.name, *self.nicknames, *self.tags)))

    @cached_property
    def _names(self) -> Words:
        return Words((self.name, *self.nicknames))

    @cached_property
    def _names_with_first(self) -> Words:
        return Words((self.name, *self.nicknames, self.first_name))


def default_persona(language: Language) -> Persona:
    """Gives the built-in narrator. An edit makes a card of it, under the same id."""

    def words(name: str) -> str:
        return Text(f"narrator.{name}").render(language)

    return Persona(
        DEFAULT_ID,
        words("name"),
        language,
        description=words("description"),
        prompt=words("prompt"),
        nicknames=(words("nickname"),),
        greetings=(words("greeting"),),
        narrator=True,
    )
