"""Anthropic's Messages API, which some relays and other providers speak too."""

import base64
import json
from collections.abc import Mapping
from typing import Any

from bot import web
from bot.llm.failures import error_in, stream_error
from bot.llm.lessons import Learnt
from bot.llm.model import Message, Part, Picture, Tool, ToolCall, ToolResult
from bot.llm.providers import ANTHROPIC, Fields, Provider
from bot.llm.request import Request
from bot.llm.wire import Call, PartialAnswer
from bot.llm.wires import caching, fields
from bot.llm.wires.usage import reported_usage
from bot.settings.models import ModelSettings

# Relays know this version, and under it the models that can take a temperature do.
_VERSION = "2023-06-01"
_UNENFORCEABLE = {"minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum"}


class AnthropicWire:
    def __init__(self, settings: ModelSettings, provider: Provider, api_key: str) -> None:
        root = (settings.base_url or "").removesuffix("/messages").removesuffix("/v1")
        self.url = f"{root}/v1/messages"
        self.headers: Mapping[str, str] = {
            "anthropic-version": _VERSION,
            **({"x-api-key": api_key} if api_key else {}),
            # Some relays read only this one.
            **({} if provider.label == ANTHROPIC.label else web.bearer(api_key)),
        }
        self._settings, self._provider = settings, provider

    def body(self, request: Request, learnt: Learnt) -> Mapping[str, object]:
        preset, provider = request.terms.preset, self._provider
        settings = self._settings.sampled(preset) if preset else self._settings
        body: dict[str, Any] = fields.sampling(request, settings, provider, learnt)
        cap = fields.length_cap(request, settings, provider, learnt)
        if isinstance(thinking := body.get("thinking"), dict):
            budget = thinking.get("budget_tokens")
            cap += budget if isinstance(budget, int) else 0  # The cap must be the larger.
        cap = fields.within_stated_limit(cap, learnt)
        body = {"max_tokens": cap, **body, "model": settings.name, "messages": [], "stream": True}

        messages = fields.messages_of(request, provider, learnt)
        marks = caching.marks(messages, caching.mark_for(settings, provider, learnt), settings)
        for place, message in enumerate(messages):
            if not (blocks := _blocks(message, marks.get(place, {}))):
                continue
            if message.role == "system":
                body["system"] = [*body.get("system", ()), *blocks]
            else:
                body["messages"].append({"role": message.role, "content": blocks})
        if request.tools and request.route != "prompt":
            _add_tools(body, request)
        return body

    def answer(self) -> PartialAnswer:
        return AnthropicAnswer()


def _blocks(message: Message, mark: Fields) -> list[dict[str, Any]]:
    """Results must come first, and a block of blank text is refused."""
    results = [_block(part) for part in message.parts if isinstance(part, ToolResult)]
    others = [_block(part) for part in message.parts if not isinstance(part, ToolResult)]
    text = [{"type": "text", "text": message.content, **mark}] if message.content.strip() else []
    return [*results, *text, *others]


def _block(part: Part) -> dict[str, Any]:
    match part:
        case Picture(media_type, data):
            source = {"media_type": media_type, "data": base64.b64encode(data).decode()}
            return {"type": "image", "source": {"type": "base64", **source}}
        case ToolCall(name, arguments, id):
            given = json.loads(arguments or "{}")
            return {"type": "tool_use", "id": id, "name": name, "input": given}
        case ToolResult(call_id, text):
            return {"type": "tool_result", "tool_use_id": call_id, "content": text}


def _add_tools(body: dict[str, Any], request: Request) -> None:
    tool = request.tools[0]
    if request.route == "schema":
        shape = {"type": "json_schema", "schema": _closed(tool.schema)}
        body["output_config"] = {**body.get("output_config", {}), "format": shape}
        return
    body["tools"] = [_declared(offered) for offered in request.tools]
    if request.route == "tool":
        body["tool_choice"] = {"type": "tool", "name": tool.name}


def _declared(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "input_schema": tool.schema}


def _closed(schema: dict[str, Any]) -> dict[str, Any]:
    """A schema for output may have no bounds, and no object that is open to further fields."""
    closed = {key: value for key, value in schema.items() if key not in _UNENFORCEABLE}
    if "items" in closed:
        closed["items"] = _closed(closed["items"])
    if closed.get("type") == "object":
        properties = {name: _closed(each) for name, each in closed.get("properties", {}).items()}
        closed |= {"properties": properties, "additionalProperties": False}
    return closed


class AnthropicAnswer(PartialAnswer):
    def __init__(self) -> None:
        super().__init__()
        self._counts: dict[str, object] = {}

    def _read(self, payload: bytes) -> bool:
        if payload == b"[DONE]":  # Relays add it.
            return False
        event = json.loads(payload.decode("utf-8", "replace"))
        if error := error_in(event):
            raise stream_error(error)
        match event["type"]:
            case "message":  # The server has ignored `stream`.
                for index, block in enumerate(event["content"]):
                    self._start_block(index, block)
                    self._end_block(index)
                self._note(event.get("usage"), event.get("stop_reason"))
                self.done = True
                return True
            case "message_start":
                self._note(event["message"].get("usage"), None)
            case "content_block_start":
                return self._start_block(event["index"], event["content_block"])
            case "content_block_delta":
                return self._add_delta(event["index"], event["delta"])
            case "content_block_stop":
                self._end_block(event["index"])
            case "message_delta":
                self._note(event.get("usage"), event["delta"].get("stop_reason"))
            case "message_stop":
                self.done = True
        return False

    def _start_block(self, index: int, block: dict[str, Any]) -> bool:
        if block["type"] == "tool_use":
            given = json.dumps(block["input"], ensure_ascii=False) if block.get("input") else ""
            self.calls[index] = Call(block["name"], given, str(block.get("id", "")))
            return True
        self.reasoned |= block["type"] in ("thinking", "redacted_thinking")
        self.text += (text := block.get("text") or "")
        return bool(text)

    def _add_delta(self, index: int, delta: dict[str, Any]) -> bool:
        match delta["type"]:
            case "text_delta":
                self.text += delta["text"]
            case "input_json_delta" if index in self.calls:
                self.calls[index].arguments += delta["partial_json"]
            case "thinking_delta":
                self._add_reasoning(delta["thinking"])
            case _:
                return False
        return True

    def _end_block(self, index: int) -> None:
        if call := self.calls.get(index):  # A call without arguments streams none.
            call.arguments = call.arguments or "{}"

    def _note(self, counts: dict[str, object] | None, stop_reason: str | None) -> None:
        """Later counts are totals, and leave out those that have not changed."""
        self._counts |= {name: count for name, count in (counts or {}).items() if count}
        self._usage = reported_usage({"usage": self._counts})
        self._note_stop(stop_reason)
