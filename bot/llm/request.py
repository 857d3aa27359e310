"""One request to a model, in no provider's format."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property

from bot.llm.model import Message, Receipt, Route, Tool
from bot.settings.models import Sampling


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
