"""What the lore engine is given, and what it says of each entry."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from bot.library.entry import LoreEntry
from bot.library.persona import Persona
from bot.library.world import World

Timers = dict[str, tuple[str, int, int]]
Cause = Literal["constant", "keys", "recursive", "sticky", "forced", "called"]
# The model's context, the share of it that imported books have, or the budgets on the card.
Limit = Literal["context", "share", "card"]
Outcome = Literal[
    "included",
    "disabled",
    "no_key",
    "slow_pattern",
    "secondary",
    "other_trigger",
    "other_character",
    "suppressed",
    "delayed",
    "cooling_down",
    "awaits_recursion",
    "no_recursion",
    "lost_group",
    "lost_roll",
    "max_entries",
    "over_budget",
    "same_id",
    "empty",
    "no_outlet",
    "not_run",
    "not_for_model",
]


@dataclass(frozen=True)
class Chat:
    persona: Persona
    messages: Sequence[tuple[str, str]]  # Speaker and text, newest first.
    length: int  # Of the whole branch, in messages.
    unanswered: int = 0  # The first messages, which any scan covers: several players may ask.
    timers: Mapping[str, tuple[str, int, int]] = field(default_factory=dict)
    generation: str = "normal"  # Or continue, or swipe.
    seed: str = ""
    player: str = ""  # The description of the speaker's character.
    expand: Callable[[str], str] = str
    threads: str = ""  # What is unfinished in the story. Our own worlds scan it after the chat.
    render: Callable[[World, LoreEntry], str] | None = None  # An imported entry. Raises NotRun.
    called: Sequence[LoreEntry] = ()  # By templates, which add to it as they run.
    scripted: Callable[[LoreEntry, str], str] = lambda _, text: text  # Runs regex scripts.


@dataclass(eq=False)
class Hit:
    world: World
    entry: LoreEntry
    cause: Cause = "keys"
    keys: list[str] = field(default_factory=list)
    outcome: Outcome = "included"
    detail: object = ""  # The rival that won, or the messages left to wait.
    text: str = ""
    limit: Limit | None = None  # That left it out.

    @property
    def score(self) -> int:
        return sum(3 if key in self.entry.keys else 1 for key in self.keys)
