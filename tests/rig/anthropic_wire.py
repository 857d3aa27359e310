"""Anthropic's Messages API: its events, and its requests in the shape that responders read."""

import json
import uuid
from collections.abc import Iterator

from .openai_wire import pieces
from .responders import Json, Reply, Tokens

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def as_chat(body: Json) -> Json:
    """The same request with Chat Completions' system message and tools."""
    system = [{"role": "system", "content": body["system"]}] if "system" in body else []
    chat = body | {"messages": [*system, *body["messages"]]}
    if tools := body.get("tools"):
        chat["tools"] = [
            {"function": tool | {"parameters": tool["input_schema"]}} for tool in tools
        ]
    if name := body.get("tool_choice", {}).get("name"):
        chat["tool_choice"] = {"type": "function", "function": {"name": name}}
    return chat


def error(status: int, message: str) -> Json:
    kind = ERROR_TYPES.get(status, "api_error")
    return {"type": "error", "error": {"type": kind, "message": message}}


def events(body: Json, reply: Reply, tokens: Tokens) -> Iterator[Json]:
    usage = {
        "input_tokens": tokens.input - tokens.cached - tokens.written,
        "cache_read_input_tokens": tokens.cached,
        "cache_creation_input_tokens": tokens.written,
        "output_tokens": 1,
    }
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"model": body["model"], "content": [], "stop_reason": None, "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "ping"}
    for index, (block, deltas) in enumerate(_blocks(reply)):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": reply.stop or ("tool_use" if reply.tool_calls else "end_turn")}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": tokens.output}}
    yield {"type": "message_stop"}


def _blocks(reply: Reply) -> Iterator[tuple[Json, list[Json]]]:
    if reply.reasoning:
        deltas = [{"type": "thinking_delta", "thinking": p} for p in pieces(reply.reasoning)]
        signed = {"type": "signature_delta", "signature": "c2lnbmVk"}
        yield {"type": "thinking", "thinking": "", "signature": ""}, [*deltas, signed]
    if reply.text:
        deltas = [{"type": "text_delta", "text": piece} for piece in pieces(reply.text)]
        yield {"type": "text", "text": ""}, deltas
    for call in reply.tool_calls:
        text = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
        parts = ["", *(pieces(text) if call.arguments else ())]
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": call.name}
        yield (
            block | {"input": {}},
            [{"type": "input_json_delta", "partial_json": p} for p in parts],
        )
