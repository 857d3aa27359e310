"""Writing an OpenAI-style request."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bot.llm.model import Message, Receipt, Route, Tool
from bot.llm.providers import Provider
from bot.settings.models import ModelSettings, Sampling

_LEAST_ROOM_FOR_A_TOOL = 500  # Tokens. A short cap on replies must not cut its arguments off.


def tokens_in(messages: Iterable[Message]) -> int:
    return sum(message.tokens for message in messages)


def tool_tokens(tools: Sequence[Tool]) -> int:
    return sum(tool.tokens for tool in tools)


@dataclass(frozen=True)
class Terms:
    """What differs between the callers of one model."""

    preset: Sampling | None = None
    # Entered for each attempt. It may wait, or refuse with a ModelError.
    attempt: Callable[["Request"], AbstractAsyncContextManager[Receipt]] = lambda _: nullcontext(
        Receipt()
    )


UNMETERED = Terms()


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[Tool] = ()
    route: Route | None = None  # Forces the first tool. None leaves calling them to the model.
    terms: Terms = UNMETERED

    @cached_property
    def estimated_tokens(self) -> int:
        return tokens_in(self.messages) + tool_tokens(self.tools)

    def body(self, settings: ModelSettings, provider: Provider, cap_field: str) -> dict[str, Any]:
        if self.terms.preset:
            settings = settings.sampled(self.terms.preset)
        cap, thinking = settings.reply_tokens, settings.thinking
        if cap and self.tools:
            cap += _LEAST_ROOM_FOR_A_TOOL
        if self.route == "tool" and provider.forced_tools_need_no_thinking:
            thinking = False
        optional = {cap_field: cap, "temperature": settings.temperature, "top_p": settings.top_p}
        body: dict[str, Any] = {
            **{key: value for key, value in optional.items() if value is not None},
            **({} if thinking is None else provider.thinking[thinking]),
            **settings.extra_body,
            "model": settings.name,
            "messages": [{"role": m.role, "content": m.content} for m in self.messages],
            "stream": True,
        }
        if self.tools:
            self._add_tools(body, provider)
        return body

    def _add_tools(self, body: dict[str, Any], provider: Provider) -> None:
        tool = self.tools[0]
        if self.route == "prompt":
            body["messages"][0]["content"] += f"\n\nJSON Schema: {json.dumps(tool.schema)}"
        elif self.route == "schema":
            shape = {"name": tool.name, "schema": tool.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        else:
            body["tools"] = [_declared(offered) for offered in self.tools]
            if self.route == "tool":
                body["tool_choice"] = {"type": "function", "function": {"name": tool.name}}
            for message in body["messages"]:
                if provider.tools_need_reasoning_field and message["role"] == "assistant":
                    message["reasoning_content"] = ""


def _declared(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}
