"""What the core knows of a model."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Protocol

from bot.i18n import Text
from bot.text.tokens import estimate

Route = Literal["tool", "schema", "prompt"]  # Ways to make a model answer in a given shape.
# Told of more output, with a way to read all that can be shown so far. Reading it for every token
# would cost more than the rest of a turn.
OnText = Callable[[Callable[[], str]], None]
MESSAGE_FRAME_TOKENS = 4  # What a chat template puts around each.
_TOOL_FRAME_TOKENS = 16
PICTURE_TOKENS = 1000  # Providers count from 250 to 1,600 for one of a screen's size.
# Why a model stopped: it had finished, called tools, or met the cap, a filter or a fault.
Stop = Literal["end", "tools", "length", "filtered", "broken"]


@dataclass(frozen=True)
class Usage:
    """Counts tokens. What a cache gave or took is a part of the input, and reasoning of output."""

    input: int = 0
    output: int = 0
    cached: int = 0
    estimated: bool = False  # By us, since the provider did not say.
    cache_written: int = 0


@dataclass(frozen=True)
class Picture:
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str  # Unparsed. Empty if the cap on length cut the answer off.
    id: str = field(default="", compare=False)


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    text: str


Part = Picture | ToolCall | ToolResult


@dataclass(frozen=True, slots=True)
class Message:
    """Its text comes first. A user's parts are pictures and results, and an assistant's calls."""

    role: Literal["system", "user", "assistant"]
    content: str
    parts: tuple[Part, ...] = ()
    # The next prompt will not have it in this place, so a cached prefix must end before it.
    fleeting: bool = field(default=False, compare=False)
    tokens: int = field(init=False, compare=False, repr=False)  # Estimated once, read every turn.

    def __post_init__(self) -> None:
        size = estimate(self.content) + sum(map(_part_tokens, self.parts))
        object.__setattr__(self, "tokens", size + MESSAGE_FRAME_TOKENS)


def has_pictures(messages: Sequence[Message]) -> bool:
    return any(isinstance(part, Picture) for message in messages for part in message.parts)


def without_pictures(messages: Sequence[Message]) -> list[Message]:
    return [
        replace(each, parts=tuple(part for part in each.parts if not isinstance(part, Picture)))
        for each in messages
    ]


def _part_tokens(part: Part) -> int:
    if isinstance(part, Picture):
        return PICTURE_TOKENS
    return estimate(part.text if isinstance(part, ToolResult) else part.arguments)


@dataclass(frozen=True)
class Completion:
    text: str  # Without reasoning.
    calls: tuple[ToolCall, ...] = ()  # Of tools that were offered.
    cut_short: bool = False  # Its text ends in mid-flow, as at the cap on its length.
    stop: Stop = field(default="end", compare=False)
    usage: Usage = field(default=Usage(), compare=False)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]

    @cached_property
    def tokens(self) -> int:
        return estimate(json.dumps([self.name, self.description, self.schema])) + _TOOL_FRAME_TOKENS


@dataclass(frozen=True)
class Extraction:
    arguments: str
    route: Route
    further: tuple[str, ...] = ()  # The arguments of any later calls.


@dataclass(frozen=True)
class ModelInfo:
    name: str
    context_tokens: int
    reply_tokens: int  # The part of the context that is kept free for the reply.
    demo: bool = False  # Small and slow: keep its prompts short.
    takes_prefill: bool = False  # Its API goes on from a last message of the assistant's.
    vision: bool = False

    @property
    def prompt_tokens(self) -> int:
        return self.context_tokens - self.reply_tokens


@dataclass
class Receipt:
    """What one request has used. Whoever sends the request fills it in, also on failure."""

    usage: Usage = Usage()


class ModelError(Exception):
    """`advice` is our own words. `detail` is the provider's, redacted, and never for players.

    `words` is what the provider itself said, without what it quoted. It is matched, never shown.
    """

    def __init__(
        self,
        kind: str,
        detail: str = "",
        *,
        retry: bool = False,
        wait: float | None = None,
        words: str = "",
    ) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind
        self.advice = Text(f"model.{kind}")
        self.detail = detail
        self.retry = retry
        self.wait = wait
        self.words = words


class ChatModel(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    async def complete(
        self,
        messages: Sequence[Message],
        on_text: OnText | None = None,
        tools: Sequence[Tool] = (),
    ) -> Completion:
        """A retry starts the text of `on_text` over."""

    async def extract(self, messages: Sequence[Message], tool: Tool) -> Extraction:
        """The tool's arguments and nothing else, by the best route that the provider has."""
