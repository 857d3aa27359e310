"""OpenAI's Chat Completions, which most providers and local servers speak too."""

import base64
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from bot import web
from bot.llm.failures import error_in, stream_error
from bot.llm.lessons import Learnt, Lesson
from bot.llm.model import Message, Picture, Tool, ToolCall, ToolResult
from bot.llm.providers import Fields, Provider
from bot.llm.request import Request
from bot.llm.wire import Call, PartialAnswer
from bot.llm.wires import caching, fields
from bot.llm.wires.usage import reported_usage
from bot.settings.models import ModelSettings

_MAY_HAVE_COUNTS = re.compile(rb'(?:usage|timings)"\s*:\s*\{')
_read_json = json.JSONDecoder().raw_decode  # A payload has no blanks around it to look for.
_OTHER_CAP_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class OpenAIWire:
    def __init__(self, settings: ModelSettings, provider: Provider, api_key: str) -> None:
        self.url = f"{(settings.base_url or '').removesuffix('/chat/completions')}/chat/completions"
        self.headers: Mapping[str, str] = web.bearer(api_key)
        self._settings, self._provider = settings, provider

    def body(self, request: Request, learnt: Learnt) -> Mapping[str, object]:
        cap_field = self._provider.cap_field
        if Lesson("cap_field") in learnt:
            cap_field = _OTHER_CAP_FIELD[cap_field]
        asks_usage = fields.taken({"stream_options": {"include_usage": True}}, learnt)
        return asks_usage | request_body(request, self._settings, self._provider, cap_field, learnt)

    def answer(self) -> PartialAnswer:
        return OpenAIAnswer()


def request_body(
    request: Request,
    settings: ModelSettings,
    provider: Provider,
    cap_field: str,
    learnt: Learnt = frozenset(),
) -> dict[str, Any]:
    if request.terms.preset:
        settings = settings.sampled(request.terms.preset)
    messages, mark = (
        fields.messages_of(request, provider, learnt),
        caching.mark_for(settings, provider, learnt),
    )
    marks = caching.marks(messages, mark, settings)
    has_tools = bool(request.tools) and request.route in (None, "tool")

    defaults: Fields = {}
    has_own_cap = not settings.extra_body.keys().isdisjoint(_OTHER_CAP_FIELD)
    if settings.reply_tokens or not (has_own_cap or Lesson("no_cap") in learnt):
        cap = fields.length_cap(request, settings, provider, learnt)
        defaults[cap_field] = fields.within_stated_limit(cap, learnt)
    needs_no_effort = provider.tools_need_no_effort or Lesson("no_effort") in learnt
    if has_tools and needs_no_effort and not settings.thinking:
        defaults["reasoning_effort"] = "none"
    if mark == "prompt_cache_breakpoint":
        # Left to itself, it pays to cache this turn's notes, which no later prompt has.
        defaults["prompt_cache_options"] = {"mode": "explicit"}
        defaults["prompt_cache_key"] = f"{zlib.crc32(messages[0].content.encode()):x}"
    body: dict[str, Any] = {
        **fields.taken(defaults, learnt),
        **fields.sampling(request, settings, provider, learnt),
        "model": settings.name,
        "messages": [
            written
            for place, message in enumerate(messages)
            for written in _written(message, marks.get(place))
        ],
        "stream": True,
    }
    if has_tools:
        _add_tools(body, request, provider, learnt)
    elif request.route == "schema":
        shape = {"name": request.tools[0].name, "schema": request.tools[0].schema}
        body["response_format"] = {"type": "json_schema", "json_schema": shape}
    return body


def _written(message: Message, mark: Fields | None) -> Iterator[dict[str, Any]]:
    """Each result is a message of its own here, and must directly follow the call."""
    written: dict[str, Any] = {"role": message.role, "content": message.content}
    if not (message.parts or mark):
        yield written
        return
    for part in message.parts:
        if isinstance(part, ToolResult):
            yield {"role": "tool", "tool_call_id": part.call_id, "content": part.text}
    pictures = [_picture(part) for part in message.parts if isinstance(part, Picture)]
    if pictures or mark:
        written["content"] = [{"type": "text", "text": message.content, **(mark or {})}, *pictures]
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


def _add_tools(body: dict[str, Any], request: Request, provider: Provider, learnt: Learnt) -> None:
    body["tools"] = [_declared(offered) for offered in request.tools]
    if request.route == "tool":
        body["tool_choice"] = {"type": "function", "function": {"name": request.tools[0].name}}
    if provider.tools_need_reasoning_field or Lesson("reasoning_field") in learnt:
        for message in body["messages"]:
            if message["role"] == "assistant":
                message["reasoning_content"] = ""


def _declared(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


class OpenAIAnswer(PartialAnswer):
    def __init__(self) -> None:
        super().__init__()
        self._open_calls: dict[object, Call] = {}  # The latest with each index.

    def _read(self, payload: bytes) -> bool:
        if payload == b"[DONE]":
            self.done = True
            return False
        chunk, _ = _read_json(payload.decode("utf-8", "replace"))
        if _MAY_HAVE_COUNTS.search(payload):  # Most chunks are a few letters, and there are many.
            self._usage = reported_usage(chunk) or self._usage
        choices = chunk.get("choices")
        if (not choices or "error" in chunk) and (error := error_in(chunk)):
            raise stream_error(error)
        if not choices:
            return False
        self.fingerprint = self.fingerprint or str(chunk.get("system_fingerprint") or "")
        choice = choices[0]
        if error := choice.get("error"):
            raise stream_error(error)
        part = choice.get("delta") or choice.get("message") or {}
        self.done |= "message" in choice and "delta" not in choice
        if reason := "refusal" if part.get("refusal") else choice.get("finish_reason"):
            self._note_stop(reason)
        content = part.get("content") or ""
        if isinstance(content, list):
            content = "".join(item["text"] for item in content if item.get("type") == "text")
        self.text += content
        if reasoning := part.get("reasoning_content") or part.get("reasoning"):
            self._add_reasoning(reasoning if isinstance(reasoning, str) else "")
        for piece in (pieces := part.get("tool_calls") or []):
            self._add_call(piece)
        return bool(content or reasoning or pieces)

    def _add_call(self, piece: dict[str, Any]) -> None:
        function, index = piece.get("function") or {}, piece.get("index")
        arguments = function.get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        added = Call(function.get("name") or "", arguments, str(piece.get("id") or ""))
        call = self._open_calls.get(index)
        if call is None or _follows(added, call, is_numbered=index is not None):
            self._open_calls[index] = self.calls[len(self.calls)] = added
        else:
            call.name, call.id = added.name or call.name, call.id or added.id
            call.arguments += arguments


def _follows(piece: Call, call: Call, is_numbered: bool) -> bool:
    """Tells whether a piece starts another call. Gemini gives its calls no index, or each a 0."""
    if not (piece.name and call.name):
        return False
    is_whole = call.arguments.rstrip().endswith("}") and piece.arguments.lstrip().startswith("{")
    return not is_numbered or is_whole or piece.name != call.name or piece.id not in ("", call.id)
