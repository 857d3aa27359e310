"""Running one model's requests on any wire: deadlines, retries, and routes to a shaped answer."""

import asyncio
import random
import re
from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import urlsplit

import httpx
from cachetools import TTLCache
from pydantic_core import to_json

from bot import backoff, clock, web
from bot.llm import failures, reasoning
from bot.llm.model import (
    Completion,
    Extraction,
    Message,
    ModelError,
    ModelInfo,
    OnText,
    Receipt,
    Route,
    Tool,
    ToolCall,
    Usage,
)
from bot.llm.providers import Provider, provider_at
from bot.llm.request import UNMETERED, CallOptions, Request
from bot.llm.unannounced import UnannouncedReasoning
from bot.llm.wire import PartialAnswer, Wire, payloads
from bot.llm.wires.openai import OpenAIWire
from bot.settings.models import ModelSettings
from bot.text.clean import clean, one_line, redact

TIMEOUT_SECONDS = 180.0  # For a reply, retries included.
STALL_SECONDS = 60.0  # Without any output. Keep-alives do not count.
LONGEST_RETRY_WAIT = 20.0  # Past this, players are better served by a notice.
_REFUSED_ROUTE_MS = 3600 * 1000
_NAMES_A_ROUTE = re.compile(r"tool|function|response_format|schema|structured", re.IGNORECASE)
_MOST_ERROR_BYTES = 2**16


class ModelRunner:
    def __init__(
        self,
        settings: ModelSettings,
        api_key: str = "",
        *,
        provider: Provider | None = None,
        demo: bool = False,
        wire: Callable[[ModelSettings, Provider, str], Wire] = OpenAIWire,
    ) -> None:
        provider = provider or provider_at(settings.base_url or "")
        self.settings = settings
        self.address = urlsplit(settings.base_url or "").netloc
        self.concurrency = settings.concurrency or provider.concurrency
        context = settings.context_tokens or provider.context_tokens
        reply = min(settings.reply_tokens or min(2000, context // 4), context // 2)
        self.info = ModelInfo(settings.name, context, reply, demo)
        self._api_key = api_key
        self._wire = wire(settings, provider, api_key)
        self._routes = provider.routes
        self._refused_routes: TTLCache[Route, bool] = TTLCache(8, _REFUSED_ROUTE_MS, clock.now)
        self._reasoning = UnannouncedReasoning(settings, provider)
        self._http = web.client(
            {"Content-Type": "application/json", **self._wire.headers}, settings.proxy
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    async def complete(
        self,
        messages: Sequence[Message],
        on_text: OnText | None = None,
        tools: Sequence[Tool] = (),
        terms: CallOptions = UNMETERED,
    ) -> Completion:
        return await self._ask(Request(messages, tools, terms=terms), on_text)

    async def extract(
        self, messages: Sequence[Message], tool: Tool, terms: CallOptions = UNMETERED
    ) -> Extraction:
        *preferred, last = self._routes
        for route in (each for each in preferred if each not in self._refused_routes):
            try:
                return await self._extract(Request(messages, [tool], route, terms), route)
            except ModelError as error:
                if error.kind not in ("refused", "not_found"):
                    raise
                # Any other refusal may be of this one request's words.
                if _NAMES_A_ROUTE.search(error.detail):
                    self._refused_routes[route] = True
        return await self._extract(Request(messages, [tool], last, terms), last)

    async def _extract(self, request: Request, route: Route) -> Extraction:
        completion = await self._ask(request, None)
        text = "" if completion.cut_short else completion.text
        return Extraction(next((call.arguments for call in completion.calls), text), route)

    async def _ask(self, request: Request, on_text: OnText | None) -> Completion:
        seconds = self.settings.timeout_seconds or TIMEOUT_SECONDS
        try:
            async with asyncio.timeout(seconds):
                return await self._with_retries(request, on_text)
        except TimeoutError:
            raise ModelError("timeout", f"no complete reply in {seconds:g} s") from None
        except ModelError as error:
            if not error.detail:
                raise
            detail = one_line(redact(error.detail[:2000], [self._api_key]), 300)
            raise ModelError(error.kind, detail) from None

    async def _with_retries(self, request: Request, on_text: OnText | None) -> Completion:
        retries, pauses, adapted = 0, backoff.pauses(0.5, 8), set[str]()
        while True:
            try:
                async with request.terms.attempt(request) as receipt:
                    answer = await self._send(request, on_text, receipt)
                    return self._completion(answer, request, receipt.usage)
            except ModelError as error:
                field = self._wire.adapt(error) if error.kind == "refused" else None
                if field and field not in adapted:
                    adapted.add(field)
                    continue
                wait = next(pauses) * random.uniform(1, 1.25) if error.wait is None else error.wait
                if not error.retry or retries >= self.settings.retries or wait > LONGEST_RETRY_WAIT:
                    raise
            retries += 1
            await asyncio.sleep(wait)

    async def _send(
        self, request: Request, on_text: OnText | None, receipt: Receipt
    ) -> PartialAnswer:
        wire, loop = self._wire, asyncio.get_running_loop()
        answer, stall = wire.answer(), self.settings.stall_seconds or STALL_SECONDS
        billed = True  # Unless it is turned away: a request that we give up on is still paid for.
        try:
            async with (
                asyncio.timeout(stall) as silence,
                self._http.stream("POST", wire.url, content=to_json(wire.body(request))) as reply,
            ):
                if not reply.is_success:
                    billed = False
                    raise await _refusal(reply)
                async for payload in payloads(reply.aiter_bytes()):
                    if answer.add(payload):
                        silence.reschedule(loop.time() + stall)
                        if on_text:
                            on_text(partial(self._showable, answer, request.terms.server))
                    if answer.done:  # Reading to the end lets the connection be reused.
                        silence.reschedule(loop.time() + 0.5)
        except web.FAULTS as error:
            billed = billed and not web.never_connected(error)
            if not answer.done:
                kind = "timeout" if billed and isinstance(error, TimeoutError) else "unreachable"
                raise ModelError(kind, type(error).__name__, retry=True) from None
        finally:
            if billed:
                receipt.usage = answer.usage(lambda: request.estimated_tokens)
        if not (answer.done or answer.stop):
            raise ModelError("cut_off", "the stream ended early", retry=True)
        return answer

    def _showable(self, answer: PartialAnswer, server: str) -> str:
        if not self._reasoning.may_stream(answer, server):
            return ""
        return clean(reasoning.showable(self._reasoning.text_of(answer)))

    def _completion(self, answer: PartialAnswer, request: Request, usage: Usage) -> Completion:
        if self._reasoning.was_cut_while_reasoning(answer, request.terms.server):
            raise ModelError("only_reasoning", "cut off before any closing tag", retry=True, wait=0)
        self._reasoning.learn_from(answer, request.terms.server)
        text = clean(reasoning.without_reasoning(self._reasoning.text_of(answer)))
        offered, stop = {tool.name for tool in request.tools}, answer.stop or "end"
        is_cut = stop == "length"  # Repair would make a value of half a number.
        calls = tuple(
            ToolCall(call.name, "" if is_cut else call.arguments, call.id)
            for call in answer.calls.values()
            if call.name in offered
        )
        if not (text or calls) and stop == "filtered":
            raise ModelError("filtered")
        thought = answer.reasoned or reasoning.has_reasoning(answer.text)
        if not (text or calls) and (thought or is_cut):
            raise ModelError("only_reasoning", retry=True, wait=0)
        return Completion(text, calls, is_cut and not calls, stop, usage)


async def _refusal(response: httpx.Response) -> ModelError:
    start = await anext(response.aiter_bytes(_MOST_ERROR_BYTES), b"")
    wait = failures.retry_after(response.headers)
    return failures.status_error(response.status_code, start.decode("utf-8", "replace"), wait)
