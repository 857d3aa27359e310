"""A model behind any OpenAI-compatible endpoint."""

import asyncio
import logging
import random
from collections.abc import Sequence
from functools import partial
from urllib.parse import urlsplit

from bot import web
from bot.llm import reasoning, wire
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
)
from bot.llm.providers import Provider, provider_at
from bot.llm.request import UNMETERED, Request, Terms
from bot.settings.models import ModelSettings
from bot.text.clean import clean, one_line, redact

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 180.0  # For a reply, retries included.
STALL_SECONDS = 60.0  # Without any output. Keep-alives do not count.
LONGEST_RETRY_WAIT = 20.0  # Past this, players are better served by a notice.
_USAGE_FIELD = "stream_options"
_OTHER_CAP_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class OpenAIChat:
    def __init__(
        self,
        settings: ModelSettings,
        api_key: str = "",
        *,
        provider: Provider | None = None,
        demo: bool = False,
    ) -> None:
        base_url = (settings.base_url or "").removesuffix("/chat/completions")
        self._provider = provider = provider or provider_at(base_url)
        self.settings = settings
        self.address = urlsplit(base_url).netloc
        self.concurrency = settings.concurrency or provider.concurrency
        self._asks_usage = True
        self._api_key = api_key
        self._url = f"{base_url}/chat/completions"
        self._cap_field = provider.cap_field
        self._routes = provider.routes
        context = settings.context_tokens or provider.context_tokens
        reply = min(settings.reply_tokens or min(2000, context // 4), context // 2)
        self.info = ModelInfo(settings.name, context, reply, demo)
        # Reasoning without an opening tag cannot be told from a reply until it is over. A model
        # that may do this is not streamed before it has written one reply without.
        self._reasons_unannounced = bool(settings.inline_reasoning)
        self._unproven = not provider.separates_reasoning and reasoning.may_reason_unannounced(
            settings.name
        )
        self._http = web.Client(api_key)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def complete(
        self,
        messages: Sequence[Message],
        on_text: OnText | None = None,
        tools: Sequence[Tool] = (),
        terms: Terms = UNMETERED,
    ) -> Completion:
        return await self._ask(Request(messages, tools, terms=terms), on_text)

    async def extract(
        self, messages: Sequence[Message], tool: Tool, terms: Terms = UNMETERED
    ) -> Extraction:
        *preferred, last = self._routes
        for route in preferred:
            try:
                return await self._extract(Request(messages, [tool], route, terms), route)
            except ModelError as error:
                if error.kind not in ("refused", "not_found"):
                    raise
        return await self._extract(Request(messages, [tool], last, terms), last)

    async def _extract(self, request: Request, route: Route) -> Extraction:
        completion = await self._ask(request, None)
        if route in self._routes:  # Those before it were refused, and are not tried again.
            self._routes = self._routes[self._routes.index(route) :]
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
        retries, may_switch_cap = 0, bool(self.settings.reply_tokens)
        may_drop_usage = self._asks_usage
        while True:
            try:
                async with request.terms.attempt(request) as receipt:
                    answer = await self._send(request, on_text, receipt)
                    return self._completion(answer, request.tools)
            except ModelError as error:
                if may_drop_usage and error.kind == "refused" and _USAGE_FIELD in error.detail:
                    self._asks_usage = may_drop_usage = False
                    continue
                if may_switch_cap and error.kind == "refused" and self._cap_field in error.detail:
                    self._cap_field, may_switch_cap = _OTHER_CAP_FIELD[self._cap_field], False
                    continue
                wait = error.wait
                if wait is None:
                    wait = min(0.5 * 2**retries, 8) * random.uniform(1, 1.25)
                if not error.retry or retries >= self.settings.retries or wait > LONGEST_RETRY_WAIT:
                    raise
            retries += 1
            await asyncio.sleep(wait)

    async def _send(
        self, request: Request, on_text: OnText | None, receipt: Receipt
    ) -> wire.Answer:
        answer, loop = wire.Answer(), asyncio.get_running_loop()
        billed = True  # Unless it is turned away: a request that we give up on is still paid for.
        stall = self.settings.stall_seconds or STALL_SECONDS
        try:
            async with (
                asyncio.timeout(stall) as silence,
                self._http.request("POST", self._url, self._body(request)) as response,
            ):
                if response.status >= 300:
                    billed = False
                    text = (await response.content.read(2**16)).decode("utf-8", "replace")
                    wait = wire.retry_after(response.headers)
                    raise wire.status_error(response.status, text, wait)
                async for payload in wire.payloads(response.content.iter_any()):
                    if answer.add(payload):
                        silence.reschedule(loop.time() + stall)
                        if on_text:
                            on_text(partial(self._showable, answer))
                    if answer.done:  # Reading to the end lets the connection be reused.
                        silence.reschedule(loop.time() + 0.5)
        except web.FAULTS as error:
            if isinstance(error, web.NOT_CONNECTED):
                billed = False
            if not answer.done:
                kind = "timeout" if billed and isinstance(error, TimeoutError) else "unreachable"
                raise ModelError(kind, type(error).__name__, retry=True) from None
        finally:
            if billed:
                receipt.usage = answer.usage(lambda: request.estimated_tokens)
        if not (answer.done or answer.finish_reason):
            raise ModelError("cut_off", "the stream ended early", retry=True)
        return answer

    def _body(self, request: Request) -> dict[str, object]:
        body = request.body(self.settings, self._provider, self._cap_field)
        if self._asks_usage:
            body.setdefault(_USAGE_FIELD, {"include_usage": True})
        return body

    def _showable(self, answer: wire.Answer) -> str:
        return clean(reasoning.showable(answer.text)) if self._may_stream(answer) else ""

    def _may_stream(self, answer: wire.Answer) -> bool:
        if self.settings.inline_reasoning is False:
            return True
        held = self._reasons_unannounced or self._unproven
        return not held or answer.reasoned or reasoning.has_reasoning(answer.text)

    def _completion(self, answer: wire.Answer, tools: Sequence[Tool]) -> Completion:
        if reasoning.starts_unannounced(answer.text) and not self._reasons_unannounced:
            self._reasons_unannounced = True
            log.warning("This model reasons without an opening tag: set model.inline_reasoning")
        if answer.finish_reason == "length" and not self._may_stream(answer):
            raise ModelError("only_reasoning", "cut off before any closing tag", retry=True, wait=0)
        self._unproven = False
        text = clean(reasoning.without_reasoning(answer.text))
        offered = {tool.name for tool in tools}
        is_cut = answer.finish_reason == "length"  # Repair would make a value of half a number.
        calls = tuple(
            ToolCall(call.name, "" if is_cut else call.arguments)
            for call in answer.calls.values()
            if call.name in offered
        )
        if calls:
            return Completion(text, calls)
        if not text and answer.finish_reason == "content_filter":
            raise ModelError("filtered")
        thought = answer.reasoned or reasoning.has_reasoning(answer.text)
        if not text and (thought or is_cut):
            raise ModelError("only_reasoning", retry=True, wait=0)
        return Completion(text, cut_short=is_cut)
