"""What a model may look up before it writes its reply."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.llm.model import Tool
from bot.prompt.scene import Scene
from bot.recall.service import Recall
from bot.story.rolls import Throw


@dataclass(frozen=True)
class Lookup:
    """`answer` takes the call's arguments, unchecked, and the tokens that it may fill.

    It runs while the table is free. Its text reaches the model as a note, and is never stored.
    """

    tool: Tool
    answer: Callable[[dict[str, JsonValue], int], Awaitable[str]]


@dataclass(frozen=True)
class ToolContext:
    scene: Scene
    recall: Recall
    last_window: int | None = None  # When the history of the persona's last prompt began.
    loaded_skills: list[str] = field(default_factory=list)  # The reply records those added here.
    thrown: list[Throw] = field(default_factory=list)  # And these.


@dataclass(frozen=True)
class ToolSource:
    """Decides anew for each reply which of its tools are worth their tokens."""

    id: str
    offer: Callable[[ToolContext], Sequence[Lookup]]
