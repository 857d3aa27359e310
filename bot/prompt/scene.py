"""All that a prompt is made from, but for the clock."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from bot.chat import Place
from bot.library.macros import BUILT_IN as BUILT_IN_MACROS
from bot.library.macros import Function
from bot.library.persona import OutputFormat, Persona
from bot.library.presets import Preset
from bot.library.scripts import Script
from bot.library.skills import Skill
from bot.library.world import World
from bot.llm.model import Message, ModelInfo, Picture, Tool
from bot.options import Options
from bot.prompt.filters import BUILT_IN as BUILT_IN_FILTERS
from bot.prompt.filters import FilterContext, Filters, Point
from bot.prompt.templates.access import Access
from bot.story import proposal
from bot.story.accounts import is_post, narrates
from bot.story.audience import Audience, Witness, is_open
from bot.story.entries import Said
from bot.story.rolls import Throw
from bot.story.view import Line, Props, View
from bot.text.html.layout import Fold
from bot.text.markup import as_spoiler

MOST_RECALLED_TOKENS = 1200
_QUESTION = re.compile("[?？吗呢]")  # Chinese chat often leaves the mark out.
_QUICK_ENTRIES = 500
_LATELY = 20  # Messages whose players count as being in the scene.
FINALIZE = Tool(proposal.TOOL_NAME, proposal.DESCRIPTION, proposal.SCHEMA)


@cache
def finalize_tool(narrates: bool, grows_lore: bool) -> Tool:
    return Tool(FINALIZE.name, FINALIZE.description, proposal.schema_for(narrates, grows_lore))


Rendered = dict[str, Message]  # By entry. One that the persona did not hear is empty.
Memo = dict[str, tuple[object, Rendered]]  # By persona, with what they were made from.


@dataclass(frozen=True)
class Scene:
    """Must not refer to its table. The table keeps its last prompt, so they would form a cycle."""

    place: Place
    story_id: str
    view: View
    persona: Persona
    worlds: list[World]
    skills: list[Skill]  # Those that the persona may use.
    options: Options
    model: ModelInfo
    offers_tool: bool
    memo: Memo = field(default_factory=dict)
    seed: str = ""  # For chance in lore and macros.
    generation: str = "normal"  # Or continue, or swipe.
    lookups: tuple[Tool, ...] = ()
    closing: tuple[Message, ...] = ()  # After the history: a hint, or a reply to go on with.
    unasked: bool = False  # The persona is joining in.
    introductions: Mapping[str, str] = field(default_factory=dict)  # Of the cast, by persona.
    filters: Filters = BUILT_IN_FILTERS
    macros: Mapping[str, Function] = field(default_factory=lambda: BUILT_IN_MACROS)
    sandbox: Access | None = None  # Without it, templates are left out.
    thrown: tuple[Throw, ...] = ()  # For an earlier try at this reply, which it keeps.
    preset: Preset | None = None  # The imported one that the channel has chosen.
    whispers_only: bool = False  # The open calls wait for other players.
    scripts: Mapping[str, tuple[Script, ...]] = field(default_factory=dict)  # By persona, if any.
    stopped_scripts: set[Script] = field(default_factory=set)  # The channel's record of them.
    fold: Fold = as_spoiler  # How the channel is shown a closed `<details>`.
    unasked_tokens: int = MOST_RECALLED_TOKENS  # The most that recall may bring back unasked.
    sights: tuple[Picture, ...] = ()  # Those that the reply is asked about, for a model that sees.
    misses_a_picture: bool = False  # One of those is neither shown nor described.
    pictures: str = "never"  # How often the persona may show one of its card's.
    faces: tuple[str, ...] = ()

    def filtered(self, point: Point, text: str, is_draft: bool = False) -> str:
        context = FilterContext(self.place, self.persona, self.view, is_draft)
        return self.filters.run(point, text, context)

    @property
    def tools(self) -> tuple[Tool, ...]:
        return (self.finalize,) * self.offers_tool + self.lookups

    @property
    def finalize(self) -> Tool:
        narrates, chosen = self.persona.narrator and not self.model.demo, self.options.grow_lore
        return finalize_tool(narrates, narrates if chosen is None else chosen)

    @property
    def output_format(self) -> OutputFormat | None:
        return None if self.options.disable_output_format else self.persona.output_format

    @property
    def props(self) -> Props:
        return self.view.props_of(self.persona.id)

    @property
    def books_of_values(self) -> list[World]:
        """Gives the worlds that have initial MVU values, with the persona's own first."""
        books = [world for world in self.worlds if world.initial_entries]
        return sorted(books, key=lambda world: world.id in self.view.worlds)

    @property
    def values_owner(self) -> str:
        """Names the persona's tree of MVU values. Those who have one book share its tree."""
        if self.persona.id in self.view.books.values:
            return self.persona.id
        return next((f"world {world.id}" for world in self.books_of_values), self.persona.id)

    @property
    def keeps_values(self) -> bool:
        """Tells whether the card does its own bookkeeping through MVU, in place of ours."""
        has_begun = self.persona.id in self.view.books.values
        has_book = any(world.initial_entries for world in self.worlds)
        return has_begun or has_book or self.persona.variable_schema

    @property
    def witness(self) -> Witness:
        return self.view.cast.witness(self.persona.id, self.options.open_minds)

    @cached_property
    def answering(self) -> list[Line]:
        return self.view.asked_of(self.persona.id, self.whispers_only)

    @cached_property
    def held_back(self) -> set[str]:
        """Gives the whispers that wait for a reply of their own, which this one must not be."""
        waiting = self.view.waiting.values()
        whispers = {line.entry.id for line in waiting if not is_open(line.entry.audience)}
        return whispers - {line.entry.id for line in self.answering}

    def witnessed(self) -> Iterator[Line]:
        """Gives the history that this reply is written from, newest first."""
        lines = self.view.witnessed(self.persona.id)
        return (line for line in lines if line.entry.id not in self.held_back)

    @cached_property
    def in_the_room(self) -> list[str]:
        """Gives the speakers, the players who have lately posted openly, and the cast on stage."""
        view = self.view
        lately = (line for line in view.history[-_LATELY:] if is_open(line.entry.audience))
        posts = [line.body for line in lately if isinstance(line.body, Said)][::-1]
        players = (said for said in posts if not narrates(view, said, self.place.private))
        speakers = (said.speaker for said in (*self.asked, *players) if is_post(said))
        return list(dict.fromkeys((*speakers, *view.cast.present)))

    @property
    def asked(self) -> list[Said]:
        """Gives what the persona is to answer, as it now stands."""
        heard = map(self.view.heard, self.answering)
        return [said for said in heard if isinstance(said, Said) and said.text]

    @property
    def has_question(self) -> bool:
        """Tells whether the persona is asked something, and so may need more of its past."""
        return any(_QUESTION.search(said.text) for said in self.asked)

    @property
    def is_whisper(self) -> bool:
        return any(not is_open(line.entry.audience) for line in self.answering)

    @property
    def audience(self) -> Audience:
        """Gives those who will witness the reply."""
        return self.answering[0].entry.audience if self.is_whisper else self.view.cast.audience

    @property
    def is_slow(self) -> bool:
        """Regular expressions, presets and large books are run off the event loop."""
        keys = any(
            world.index.patterns or len(world.entries) > _QUICK_ENTRIES for world in self.worlds
        )
        return (
            keys
            or bool(self.scripts)
            or bool(self.preset)
            or any(skill.triggers for skill in self.skills)
        )
