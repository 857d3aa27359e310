"""The optional filter, which drops hits that only share words with the question."""

import asyncio
import logging
import math
import time
from collections.abc import Sequence
from functools import partial

from bot.i18n import UserError
from bot.llm import system_one
from bot.llm.model import ModelError, Usage
from bot.llm.ollama import Ollama
from bot.llm.posting import JsonService
from bot.llm.wires.usage import reported_usage
from bot.metering.account import Account
from bot.metering.meter import Meter
from bot.metering.refusal import LimitReached
from bot.settings.recall import FilterSettings
from bot.storage.recall_sources import Source
from bot.text import tokens

log = logging.getLogger(__name__)

THRESHOLD = 0.5
_PLACEHOLDER_KEY = "ollama"


class NotFiltered(UserError):
    """The search goes on without the filter, and says so."""


class RelevanceFilter:
    def __init__(self, settings: FilterSettings, api_key: str, meter: Meter) -> None:
        self._settings, self._meter = settings, meter
        key = api_key or _PLACEHOLDER_KEY
        self._service = JsonService(settings.root, key, settings.timeout_seconds)
        self._ollama = Ollama(settings.root, self._service) if settings.managed else None
        self._preparing: asyncio.Task[int | ModelError] | None = None
        self._paused_until = -math.inf

    async def aclose(self) -> None:
        if self._preparing:
            self._preparing.cancel()
            await asyncio.wait([self._preparing])
        if self._ollama:
            await self._ollama.aclose()
        await self._service.aclose()

    async def scores(
        self, question: str, passages: Sequence[str], asker: Source, patient: bool
    ) -> list[float]:
        """Only a `patient` caller waits for Ollama to download a model."""
        if time.monotonic() < self._paused_until:
            raise NotFiltered("recall.filter_failed")
        try:
            context = await self._context_tokens(patient)
            account = Account(asker.server, asker.channel, purpose="filter", private=asker.private)
            ask = partial(self._ask, account)
            return await system_one.relevance(ask, context, question, passages)
        except LimitReached:  # One server's, so the others go on.
            raise NotFiltered("recall.filter_limited") from None
        except system_one.OverBudget:
            raise NotFiltered("recall.filter_over_budget") from None
        except ModelError as error:
            log.warning("recall.filter failed, and is paused: %s", error)
            self._paused_until = time.monotonic() + self._settings.retry_seconds
            self._preparing = None
            raise NotFiltered("recall.filter_failed") from None

    async def _ask(self, account: Account, request: dict[str, object]) -> object:
        name, size = self._settings.name, tokens.estimate(str(request))
        async with self._meter.call(account, name, size, self._settings.price) as receipt:
            answer = await self._service.ask("/v1/systemone", {"model": name, **request})
            receipt.usage = reported_usage(answer) or Usage()
            return answer

    async def _context_tokens(self, patient: bool) -> int:
        allowed = self._settings.context_tokens
        if not self._ollama:
            assert allowed
            return allowed
        preparing = self._preparing or asyncio.create_task(self._prepare(self._ollama))
        self._preparing = preparing
        await asyncio.wait([preparing], timeout=None if patient else self._settings.timeout_seconds)
        if not preparing.done():
            raise NotFiltered("recall.filter_not_ready")
        if isinstance(offered := preparing.result(), ModelError):
            raise offered
        return min(offered, allowed or offered)

    async def _prepare(self, ollama: Ollama) -> int | ModelError:
        """Its failure is returned, as nobody may be waiting for it."""
        try:
            return await ollama.prepare(self._settings.name)
        except ModelError as error:
            return error
