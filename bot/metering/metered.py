"""A model as one account sees it: queued, counted, sampled, and with a fallback."""

import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from bot.llm.model import (
    Completion,
    Extraction,
    Message,
    ModelError,
    ModelInfo,
    OnText,
    Receipt,
    Tool,
    without_pictures,
)
from bot.llm.request import CallOptions, Request, Samplers, tokens_in, tool_tokens
from bot.llm.runner import ModelRunner
from bot.metering.account import AllowanceSpent
from bot.metering.gate import Gate
from bot.metering.refusal import LimitReached
from bot.settings.models import Sampling

log = logging.getLogger(__name__)

T = TypeVar("T")
Ask = Callable[[ModelRunner, Sequence[Message], CallOptions], Awaitable[T]]
Count = Callable[[ModelRunner, Request], AbstractAsyncContextManager[Receipt]]

_REST_SECONDS = 30.0
_OUTAGES = (
    *("key", "credit", "region", "rate_limited"),
    *("unavailable", "unreachable", "proxy", "timeout"),
)
_OWN_LIMITS = (LimitReached, AllowanceSpent)  # These hold for a fallback too.


@dataclass
class Endpoint:
    """One of the operator's models."""

    client: ModelRunner
    gate: Gate
    fallback: "Endpoint | None" = None
    rests_until: float = 0  # After an outage, so that not every turn waits out the retries.


class MeteredModel:
    def __init__(
        self,
        endpoint: Endpoint,
        server: str,
        preset: Sampling | None,
        count: Count,
        samplers: Samplers | None = None,
    ) -> None:
        self._endpoint = endpoint
        self._server = server
        self._preset, self._samplers = preset, samplers
        self._count = count
        self.answered_by = self.info  # The fallback's, after a call that fell back.

    @property
    def info(self) -> ModelInfo:
        return self._endpoint.client.info

    async def complete(
        self,
        messages: Sequence[Message],
        on_text: OnText | None = None,
        tools: Sequence[Tool] = (),
    ) -> Completion:
        def ask(
            client: ModelRunner, sent: Sequence[Message], terms: CallOptions
        ) -> Awaitable[Completion]:
            return client.complete(sent, on_text, () if client.info.demo else tools, terms)

        # Writers answer a refused request by leaving out the tools, which is the better remedy.
        return await self._either(ask, messages, tools, final=("refused",) if tools else ())

    async def look(self, messages: Sequence[Message]) -> Completion:
        """Asks about a picture. A fallback that cannot see would make its answer up."""

        def ask(
            client: ModelRunner, sent: Sequence[Message], terms: CallOptions
        ) -> Awaitable[Completion]:
            return client.complete(sent, terms=terms)

        if (spare := self._endpoint.fallback) and spare.client.info.vision:
            return await self._either(ask, messages, (), final=())
        return await self._ask(self._endpoint, ask, messages)

    async def extract(self, messages: Sequence[Message], tool: Tool) -> Extraction:
        def ask(
            client: ModelRunner, sent: Sequence[Message], terms: CallOptions
        ) -> Awaitable[Extraction]:
            return client.extract(sent, tool, terms)

        return await self._either(ask, messages, [tool], final=())

    async def _either(
        self, ask: Ask[T], messages: Sequence[Message], tools: Sequence[Tool], final: Sequence[str]
    ) -> T:
        """If both fail, the error is the chosen model's."""
        chosen, spare = self._endpoint, self._endpoint.fallback
        if not spare:
            return await self._ask(chosen, ask, messages)
        resting = time.monotonic() < chosen.rests_until
        if resting and (answer := await self._fall_back(spare, ask, messages, tools)):
            return answer
        try:
            return await self._ask(chosen, ask, messages)
        except ModelError as error:
            if resting or isinstance(error, _OWN_LIMITS) or error.kind in final:
                raise
            if error.kind in _OUTAGES:
                chosen.rests_until = time.monotonic() + _REST_SECONDS
            log.warning("%s failed, so its fallback is asked: %s", self.info.name, error)
            if answer := await self._fall_back(spare, ask, messages, tools):
                return answer
            raise

    async def _fall_back(
        self, spare: Endpoint, ask: Ask[T], messages: Sequence[Message], tools: Sequence[Tool]
    ) -> T | None:
        info = spare.client.info
        messages = messages if info.vision else without_pictures(messages)
        if not (fitting := _fitted(messages, info.prompt_tokens - tool_tokens(tools))):
            log.warning("The request does not fit the context of the fallback %s", info.name)
            return None
        try:
            return await self._ask(spare, ask, fitting)
        except _OWN_LIMITS:
            raise
        except ModelError as error:
            log.warning("The fallback %s failed: %s", info.name, error)
            return None

    async def _ask(self, endpoint: Endpoint, ask: Ask[T], messages: Sequence[Message]) -> T:
        # A preset's extra fields are written for the chosen model, and another may refuse them.
        preset = self._preset if endpoint is self._endpoint else None
        terms = CallOptions(preset, partial(self._attempt, endpoint), self._server, self._samplers)
        answer = await ask(endpoint.client, messages, terms)
        self.answered_by, endpoint.rests_until = endpoint.client.info, 0
        return answer

    @asynccontextmanager
    async def _attempt(self, endpoint: Endpoint, request: Request) -> AsyncIterator[Receipt]:
        async with (
            endpoint.gate.passage(self._server),
            self._count(endpoint.client, request) as receipt,
        ):
            yield receipt


def _fitted(messages: Sequence[Message], room: int) -> list[Message]:
    """Without as much of the oldest history as need be. Empty if that is not enough."""
    system = [message for message in messages[:1] if message.role == "system"]
    history = messages[len(system) :]
    total = tokens_in(messages)
    for start, message in enumerate(history):
        if total <= room and (not start or message.role == "user"):
            return [*system, *history[start:]]
        total -= message.tokens
    return []
