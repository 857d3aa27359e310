"""One request to a model, in no provider's format."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property

from bot.llm import reasoning
from bot.llm.model import Message, Receipt, Route, Tool
from bot.settings.models import Sampling

# An imported preset's, by their usual names in a request. Each provider is sent those it takes.
Samplers = Mapping[str, float | str]


def tokens_in(messages: Iterable[Message]) -> int:
    return sum(message.tokens for message in messages)


def tool_tokens(tools: Sequence[Tool]) -> int:
    return sum(tool.tokens for tool in tools)


@dataclass(frozen=True)
class CallOptions:
    """These differ between the callers of one model."""

    preset: Sampling | None = None
    # Entered for each attempt. It may wait, or refuse with a ModelError.
    attempt: Callable[["Request"], AbstractAsyncContextManager[Receipt]] = lambda _: nullcontext(
        Receipt()
    )
    server: str = ""  # What a model's own words suggest is believed only in this server.
    samplers: Samplers | None = None


UNMETERED = CallOptions()


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[Tool] = ()
    route: Route | None = None  # Forces the first tool. None leaves calling them to the model.
    terms: CallOptions = UNMETERED

    @cached_property
    def estimated_tokens(self) -> int:
        return tokens_in(self.messages) + tool_tokens(self.tools)

    @cached_property
    def begins_reasoning(self) -> bool:
        """Tells whether it ends on the start of the answer, and that opens a block of reasoning."""
        last = self.messages[-1:]
        return any(m.role == "assistant" and reasoning.is_left_open(m.content) for m in last)
