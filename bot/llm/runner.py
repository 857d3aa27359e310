"""Running one model's requests on any wire: deadlines, retries, and routes to a shaped answer."""

import asyncio
import random
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from urllib.parse import urlsplit

import httpx
from pydantic_core import to_json

from bot import backoff, web
from bot.llm import completing, failures, reasoning
from bot.llm.connecting import connection_error
from bot.llm.lessons import Learnt, Lesson, Lessons
from bot.llm.model import (
    Completion,
    Extraction,
    Message,
    ModelError,
    OnText,
    Receipt,
    Tool,
    Usage,
)
from bot.llm.providers import LLAMA_SERVER, Provider, as_fingerprinted, is_local, provider_for
from bot.llm.remedies import is_about_the_cap, remedies
from bot.llm.request import UNMETERED, CallOptions, Request, tokens_in
from bot.llm.unannounced import UnannouncedReasoning
from bot.llm.wire import PartialAnswer, Wire, payloads
from bot.llm.wires.anthropic import AnthropicWire
from bot.llm.wires.fields import model_info
from bot.llm.wires.openai import OpenAIWire
from bot.settings.models import Api, ModelSettings
from bot.text.clean import one_line, redact
from bot.text.lengthy import off_loop_if_long

TIMEOUT_SECONDS = 180.0  # For a reply, retries included.
STALL_SECONDS = 60.0  # Without further output. Keep-alives do not count.
LONGEST_RETRY_WAIT = 20.0  # Past this, players are better served by a notice.
_FIRST_OUTPUT_SECONDS = 120.0  # Some models reason in silence.
# A local server sends nothing while it loads the model, waits for a slot and reads the prompt.
_LOCAL_FIRST_OUTPUT_SECONDS, _LOCAL_TIMEOUT_SECONDS = 300.0, 600.0
_NAMES_A_ROUTE = re.compile(
    r"tool|function|response_format|output_config|schema|structured", re.IGNORECASE
)
_LONGEST_DRAFT = 40_000  # Characters. Each update reads them all again, on the event loop.
_MOST_ERROR_BYTES = 2**16
_LEAST_TELLING_TOKENS = 1000  # Below this, a count can be far from our estimate for other reasons.

MakeWire = Callable[[ModelSettings, Provider, str], Wire]
_WIRES: dict[Api, MakeWire] = {"openai": OpenAIWire, "anthropic": AnthropicWire}


class ModelRunner:
    def __init__(
        self,
        settings: ModelSettings,
        api_key: str = "",
        *,
        provider: Provider | None = None,
        demo: bool = False,
        wire: MakeWire | None = None,
    ) -> None:
        self.provider = provider = provider or provider_for(settings)
        self.settings = settings
        self.address = urlsplit(settings.base_url or "").netloc
        self.concurrency = settings.concurrency or provider.concurrency
        self.info = model_info(settings, provider, demo)
        self.lessons = Lessons(settings.name)
        self._api_key = api_key
        self._is_local = is_local(settings.base_url or "")
        self._make_wire = wire or _WIRES[provider.api]
        self._wire = self._make_wire(settings, provider, api_key)
        self._is_llama_server = False  # It names itself in its answers, on whichever port it runs.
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
        """A route is given up only once a later one has worked, which shows it to be at fault."""
        learnt = self.lessons.known_in(terms.server)
        given_up = {each.subject for each in learnt if each.kind.endswith("_route")}
        provider = LLAMA_SERVER if self._is_llama_server else self.provider
        routes = [route for route in provider.routes if route not in given_up]
        refused: list[Lesson] = []
        ignored: list[Lesson] = []
        for route in routes:
            try:
                completion = await self._ask(Request(messages, [tool], route, terms), None)
            except ModelError as error:
                if error.kind not in ("refused", "not_found") or route == routes[-1]:
                    raise
                if _NAMES_A_ROUTE.search(error.words):
                    refused.append(Lesson("refused_route", route))
                continue
            if _is_shaped(completion, tool):
                self.lessons.learn(refused)
                self.lessons.learn(ignored, only_in=terms.server)
                break
            ignored.append(Lesson("ignored_route", route))
        text = "" if completion.cut_short else completion.text
        first, *further = [call.arguments for call in completion.calls] or [text]
        return Extraction(first, route, tuple(further))

    async def _ask(self, request: Request, on_text: OnText | None) -> Completion:
        usual = _LOCAL_TIMEOUT_SECONDS if self._is_local else TIMEOUT_SECONDS
        seconds = self.settings.timeout_seconds or usual
        try:
            async with asyncio.timeout(seconds):
                return await self._with_retries(request, on_text)
        except TimeoutError:
            raise ModelError("timeout", f"no complete reply in {seconds:g} s") from None
        except ModelError as error:
            if not error.detail:
                raise
            detail = one_line(redact(error.detail[:2000], [self._api_key]), 300)
            is_cap = is_about_the_cap(error) and not _NAMES_A_ROUTE.search(error.words)
            raise ModelError(
                "refused_cap" if is_cap else error.kind, detail, words=error.words
            ) from None

    async def _with_retries(self, request: Request, on_text: OnText | None) -> Completion:
        """A remedy is kept only if the same messages are then taken, so they were not the cause."""
        retries, pauses = 0, backoff.pauses(0.5, 8)
        learnt = known = self.lessons.known_in(request.terms.server)
        while True:
            try:
                async with request.terms.attempt(request) as receipt:
                    answer = await self._send(request, learnt, on_text, receipt)
                    self.lessons.learn(learnt - known)
                    known = learnt
                    self._recognise(answer)
                    return await off_loop_if_long(
                        len(answer.text), self._completion, answer, request, receipt.usage
                    )
            except ModelError as error:
                if error.words and (remedy := self._remedy(error, request, learnt)):
                    learnt |= {remedy}
                    continue
                wait = next(pauses) * random.uniform(1, 1.25) if error.wait is None else error.wait
                if not error.retry or retries >= self.settings.retries or wait > LONGEST_RETRY_WAIT:
                    raise
            retries += 1
            await asyncio.sleep(wait)

    def _recognise(self, answer: PartialAnswer) -> None:
        if (provider := as_fingerprinted(self.provider, answer.fingerprint)) is not self.provider:
            self.provider = provider
            self._wire = self._make_wire(self.settings, provider, self._api_key)

    def _remedy(self, refusal: ModelError, request: Request, learnt: Learnt) -> Lesson | None:
        refused = self._wire.body(request, learnt)
        tried = remedies(refusal, refused)
        return next((r for r in tried if self._wire.body(request, learnt | {r}) != refused), None)

    async def _send(
        self, request: Request, learnt: Learnt, on_text: OnText | None, receipt: Receipt
    ) -> PartialAnswer:
        loop = asyncio.get_running_loop()
        answer, stall = self._wire.answer(), self.settings.stall_seconds or STALL_SECONDS
        first = _LOCAL_FIRST_OUTPUT_SECONDS if self._is_local else _FIRST_OUTPUT_SECONDS
        billed = True  # Unless it is turned away: a request that we give up on is still paid for.
        try:
            async with (
                asyncio.timeout(self.settings.stall_seconds or first) as silence,
                self._post(request, learnt) as reply,
            ):
                if not reply.is_success:
                    billed = False
                    raise await _refusal(reply)
                self._is_llama_server = reply.headers.get("server") == "llama.cpp"
                async for payload in payloads(reply.aiter_bytes()):
                    if answer.add(payload):
                        _put_off(silence, loop.time() + stall, stall / 100)
                        if on_text:
                            on_text(partial(self._showable, answer, request))
                    if answer.done:  # Reading to the end lets the connection be reused.
                        silence.reschedule(loop.time() + 0.5)
        except web.FAULTS as error:
            billed = billed and not web.never_connected(error)
            if not answer.done:
                if billed and isinstance(error, TimeoutError):
                    raise ModelError("timeout", type(error).__name__, retry=True) from None
                raise connection_error(error, self._wire.url, self.settings.proxy) from None
        finally:
            if billed:
                receipt.usage = answer.usage(lambda: request.estimated_tokens)
        if not (answer.done or answer.stop):
            raise ModelError("cut_off", "the stream ended early", retry=True)
        return answer

    def _post(
        self, request: Request, learnt: Learnt
    ) -> AbstractAsyncContextManager[httpx.Response]:
        # llama-server offers to keep the connection, and then drops it under the next request.
        is_single_use = self._is_llama_server or self.provider.is_self_hosted
        headers = {"Connection": "close"} if is_single_use else None
        body = to_json(self._wire.body(request, learnt))
        return web.posted(self._http, self._wire.url, body, headers)

    def _showable(self, answer: PartialAnswer, request: Request) -> str:
        if len(answer.text) > _LONGEST_DRAFT:
            return ""
        if request.begins_reasoning:
            return completing.draft(answer.text, request) if _has_reasoned(answer) else ""
        if not self._reasoning.may_stream(answer, request.terms.server):
            return ""
        return completing.draft(self._reasoning.text_of(answer), request)

    def _completion(self, answer: PartialAnswer, request: Request, usage: Usage) -> Completion:
        server = request.terms.server
        completing.check_stop(answer)
        is_unclosed = request.begins_reasoning and not _has_reasoned(answer)
        if self._reasoning.was_cut_while_reasoning(answer, server) or (
            is_unclosed and answer.stop == "length"
        ):
            raise ModelError("only_reasoning", "cut off before any closing tag", retry=True, wait=0)
        if request.begins_reasoning:  # Its lone closing tag says nothing of the model's habits.
            return completing.completion(answer, answer.text, request, usage)
        self._reasoning.learn_from(answer, server)
        if self.provider.cuts_prompts and _was_cut(request, usage):
            self.lessons.learn([Lesson("cut_prompt")], only_in=server)
        return completing.completion(answer, self._reasoning.text_of(answer), request, usage)


def _has_reasoned(answer: PartialAnswer) -> bool:
    return reasoning.has_reasoning(answer.text)


def _is_shaped(completion: Completion, tool: Tool) -> bool:
    """Tells whether the model has at least set out to answer in the tool's shape."""
    _, brace, rest = completion.text.partition("{")
    has_field = any(name in rest for name in tool.schema.get("properties", ()))
    return bool(completion.calls or (brace and (has_field or rest.lstrip().startswith("}"))))


def _was_cut(request: Request, usage: Usage) -> bool:
    """Tools are left out of the estimate, since a server may not have shown them to the model."""
    sent = tokens_in(request.messages)
    return sent >= _LEAST_TELLING_TOKENS and usage.input < sent // 2


async def _refusal(response: httpx.Response) -> ModelError:
    start = await anext(response.aiter_bytes(_MOST_ERROR_BYTES), b"")
    wait = failures.retry_after(response.headers)
    return failures.status_error(response.status_code, start.decode("utf-8", "replace"), wait)


def _put_off(timeout: asyncio.Timeout, deadline: float, tolerance: float) -> None:
    """Moves a deadline only when that matters, since a timer costs more than reading a chunk."""
    if abs(deadline - (timeout.when() or 0)) > tolerance:
        timeout.reschedule(deadline)
