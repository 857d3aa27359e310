"""OpenAI's Chat Completions, which most providers and local servers speak too."""

import base64
import json
from collections.abc import Iterator, Mapping
from typing import Any

from bot import web
from bot.llm.failures import status_error
from bot.llm.model import Message, ModelError, Picture, Stop, Tool, ToolCall, ToolResult
from bot.llm.providers import Provider
from bot.llm.request import Request
from bot.llm.wire import Call, PartialAnswer
from bot.llm.wires.usage import reported_usage
from bot.settings.models import ModelSettings
from bot.text import tokens

_LEAST_ROOM_FOR_A_TOOL = 500  # Tokens. A short cap on replies must not cut its arguments off.
_USAGE_FIELD = "stream_options"
_OTHER_CAP_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_STOPS: dict[str, Stop] = {"length": "length", "content_filter": "filtered", "tool_calls": "tools"}


class OpenAIWire:
    def __init__(self, settings: ModelSettings, provider: Provider, api_key: str) -> None:
        self.url = f"{(settings.base_url or '').removesuffix('/chat/completions')}/chat/completions"
        self.headers: Mapping[str, str] = web.bearer(api_key)
        self._settings, self._provider = settings, provider
        self._cap_field = provider.cap_field
        self._asks_usage = True

    def body(self, request: Request) -> Mapping[str, object]:
        body = request_body(request, self._settings, self._provider, self._cap_field)
        if self._asks_usage:
            body.setdefault(_USAGE_FIELD, {"include_usage": True})
        return body

    def answer(self) -> PartialAnswer:
        return OpenAIAnswer()

    def adapt(self, refusal: ModelError) -> str | None:
        if self._asks_usage and _USAGE_FIELD in refusal.detail:
            self._asks_usage = False
            return _USAGE_FIELD
        if self._settings.reply_tokens and self._cap_field in refusal.detail:
            refused, self._cap_field = self._cap_field, _OTHER_CAP_FIELD[self._cap_field]
            return refused
        return None


def request_body(
    request: Request, settings: ModelSettings, provider: Provider, cap_field: str
) -> dict[str, Any]:
    if request.terms.preset:
        settings = settings.sampled(request.terms.preset)
    cap, thinking = settings.reply_tokens, settings.thinking
    if cap and request.tools:
        cap += _LEAST_ROOM_FOR_A_TOOL
    if request.route == "tool" and provider.forced_tools_need_no_thinking:
        thinking = False
    optional = {cap_field: cap, "temperature": settings.temperature, "top_p": settings.top_p}
    messages: list[dict[str, Any]] = []
    for message in request.messages:
        if message.parts:
            messages += _with_parts(message)
        else:
            messages.append({"role": message.role, "content": message.content})
    body: dict[str, Any] = {
        **{key: value for key, value in optional.items() if value is not None},
        **({} if thinking is None else provider.thinking[thinking]),
        **settings.extra_body,
        "model": settings.name,
        "messages": messages,
        "stream": True,
    }
    if request.tools:
        _add_tools(body, request, provider)
    return body


def _with_parts(message: Message) -> Iterator[dict[str, Any]]:
    """Each result is a message of its own here, and must directly follow the call."""
    for part in message.parts:
        if isinstance(part, ToolResult):
            yield {"role": "tool", "tool_call_id": part.call_id, "content": part.text}
    written: dict[str, Any] = {"role": message.role, "content": message.content}
    if pictures := [_picture(part) for part in message.parts if isinstance(part, Picture)]:
        written["content"] = [{"type": "text", "text": message.content}, *pictures]
    if calls := [_call(part) for part in message.parts if isinstance(part, ToolCall)]:
        written["tool_calls"] = calls
    if written["content"] or calls:
        yield written


def _picture(picture: Picture) -> dict[str, Any]:
    address = f"data:{picture.media_type};base64,{base64.b64encode(picture.data).decode()}"
    return {"type": "image_url", "image_url": {"url": address}}


def _call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


def _add_tools(body: dict[str, Any], request: Request, provider: Provider) -> None:
    tool = request.tools[0]
    if request.route == "prompt":
        body["messages"][0]["content"] += f"\n\nJSON Schema: {json.dumps(tool.schema)}"
    elif request.route == "schema":
        shape = {"name": tool.name, "schema": tool.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": shape}
    else:
        body["tools"] = [_declared(offered) for offered in request.tools]
        if request.route == "tool":
            body["tool_choice"] = {"type": "function", "function": {"name": tool.name}}
        for message in body["messages"]:
            if provider.tools_need_reasoning_field and message["role"] == "assistant":
                message["reasoning_content"] = ""


def _declared(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


class OpenAIAnswer(PartialAnswer):
    def _read(self, payload: bytes) -> bool:
        if payload == b"[DONE]":
            self.done = True
            return False
        chunk = json.loads(payload.decode("utf-8", "replace"))
        self._usage = reported_usage(chunk) or self._usage
        if error := chunk.get("error"):
            code = str(error.get("code")) if isinstance(error, dict) else ""
            raise status_error(int(code) if code.isdecimal() else 500, json.dumps(error))
        if not chunk.get("choices"):
            return False
        choice = chunk["choices"][0]
        part = choice.get("delta") or choice.get("message") or {}
        self.done |= "message" in choice and "delta" not in choice
        if (reason := choice.get("finish_reason")) == "error":
            raise ModelError("cut_off", "finish_reason: error", retry=True)
        self.stop = _STOPS.get(reason, "end") if reason else self.stop
        content = part.get("content") or ""
        if isinstance(content, list):
            content = "".join(item["text"] for item in content if item.get("type") == "text")
        reasoning = part.get("reasoning_content") or part.get("reasoning")
        self.text += content
        self.reasoned |= bool(reasoning)
        if isinstance(reasoning, str):
            self._reasoning_tokens += tokens.estimate(reasoning)
        for piece in (pieces := part.get("tool_calls") or []):
            self._add_call(piece)
        return bool(content or reasoning or pieces)

    def _add_call(self, piece: dict[str, Any]) -> None:
        function, key = piece.get("function") or {}, piece.get("index")
        if key is None:  # Gemini numbers nothing: a name starts a call, and the rest continues it.
            key = len(self.calls) - (not function.get("name"))
        call = self.calls.setdefault(key, Call())
        call.name, call.id = function.get("name") or call.name, str(piece.get("id") or call.id)
        arguments = function.get("arguments") or ""
        call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
