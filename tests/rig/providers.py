"""What each provider refuses and how it fails, from its documents, its SDK and users' reports.

Statuses, codes and the phrases that mark an error are theirs. None was recorded from a live one.
"""

import json
from collections.abc import Iterator
from dataclasses import replace

from .provider_server import Profile
from .responders import HttpError, Json, Reply, Stream

HALF = "She draws the kni"
AT_ONCE = {"Retry-After": "0"}


def error(status: int, message: str, **fields: object) -> HttpError:
    return HttpError(status, headers=AT_ONCE, body={"error": {"message": message, **fields}})


def in_stream(message: str, **fields: object) -> Stream:
    event = json.dumps({"error": {"message": message, **fields}})
    return Stream([HALF, f"data: {event}\n\n".encode()], finished=False)


def stopped(*reasons: str) -> list[Reply]:
    return [Reply(text, stop=reason) for reason in reasons for text in ("", HALF)]


def _thinking(body: Json) -> str | None:
    return body.get("thinking", {}).get("type")


def _thinks_by_type(body: Json) -> bool:
    return _thinking(body) != "disabled"


def _reasons(body: Json) -> bool:
    return body.get("reasoning_effort") != "none"


def _forces(body: Json) -> bool:
    return isinstance(body.get("tool_choice"), dict)


def _lacks_reasoning_content(body: Json) -> bool:
    replies = [message for message in body["messages"] if message["role"] == "assistant"]
    return "tools" in body and any("reasoning_content" not in reply for reply in replies)


def _schemas(schema: Json) -> Iterator[Json]:
    yield schema
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from _schemas(inner)


def _has_untyped_property(body: Json) -> bool:
    tools = (tool["function"]["parameters"] for tool in body.get("tools", ()))
    return any("type" not in each for schema in tools for each in _schemas(schema))


def _has_open_object(body: Json) -> bool:
    schema = body.get("output_config", {}).get("format", {}).get("schema", {})
    objects = (each for each in _schemas(schema) if each.get("type") == "object")
    return any(each.get("additionalProperties") is not False for each in objects)


def _unknown(field: str) -> tuple:
    return lambda body: field in body, error(400, f"Unknown parameter: '{field}'.", param=field)


def _sampling_while_reasoning(field: str) -> tuple:
    refusal = error(400, f"Unsupported parameter: '{field}' is not supported with this model.")
    return lambda body: field in body and _reasons(body), refusal


def _gemini_error(status: int, message: str, name: str) -> HttpError:
    body = [{"error": {"code": status, "message": message, "status": name}}]
    return HttpError(status, headers=AT_ONCE, body=body)


def _as_deepseek(chunk: Json) -> None:
    if usage := chunk.get("usage"):
        usage["prompt_cache_hit_tokens"] = usage.pop("prompt_tokens_details")["cached_tokens"]


def _as_gemini(chunk: Json) -> None:
    for choice in chunk["choices"]:
        for call in choice["delta"].get("tool_calls", ()):
            call["index"] = 0


def _as_openrouter(chunk: Json) -> None:
    for choice in chunk["choices"]:
        if "reasoning_content" in choice["delta"]:
            choice["delta"]["reasoning"] = choice["delta"].pop("reasoning_content")


OPENAI = Profile(
    "https://api.openai.com/v1",
    "gpt-6-luna",
    thinks=_reasons,
    refusals=[
        _unknown("chat_template_kwargs"),
        (
            lambda body: "max_tokens" in body,
            error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ),
        (
            lambda body: "tools" in body and _reasons(body),
            error(400, "Function tools with reasoning_effort are not supported for this model."),
        ),
        *map(_sampling_while_reasoning, ("temperature", "top_p")),
    ],
    failures={
        "filtered": [*stopped("content_filter"), Stream([{"refusal": "I can't."}])],
        "credit": [error(429, "You exceeded your current quota.", code="insufficient_quota")],
        "key": [error(401, "Incorrect API key provided.", code="invalid_api_key")],
        "context": [error(400, "Input tokens exceed the limit.", code="context_length_exceeded")],
        "rate_limited": [error(429, "Too many tokens per min.", code="rate_limit_exceeded")],
    },
    cache="prompt_cache_breakpoint",
)
CLAUDE = Profile(
    "https://api.anthropic.com/v1",
    "claude-haiku-5-5",
    api="anthropic",
    thinks=lambda body: _thinking(body) not in ("disabled", "between_tools"),
    refusals=[
        (lambda body: "temperature" in body, HttpError(400, "`temperature` is deprecated.")),
        (lambda body: "top_p" in body, HttpError(400, "`top_p` is deprecated.")),
        (lambda body: body["messages"][-1]["role"] != "user", HttpError(400, "No prefill.")),
        (lambda body: str(body).count("'cache_control'") > 4, HttpError(400, "At most 4 blocks.")),
        (_has_open_object, HttpError(400, "'additionalProperties' must be set to false")),
    ],
    failures={
        "filtered": stopped("refusal"),
        "credit": [HttpError(400, "Your credit balance is too low."), HttpError(402)],
        "key": [HttpError(401, "invalid x-api-key")],
        "context": [
            HttpError(400, "prompt is too long: 210000 tokens > 200000 maximum"),
            Reply(stop="model_context_window_exceeded"),
        ],
        "unavailable": [HttpError(529, "Overloaded", AT_ONCE)],
        "cut_off": stopped("schema_enforcement_failed"),
    },
    cache="cache_control",
)
OPENROUTER = Profile(
    "https://openrouter.ai/api/v1",
    "anthropic/claude-opus-5-6",
    thinks=lambda _: True,
    can_stop_thinking=False,
    refusals=[
        (
            lambda body: body.get("reasoning", {}).get("enabled") is False,
            error(400, "Reasoning is mandatory for this endpoint.", code=400),
        ),
        (
            lambda body: body.get("max_tokens", 128_000) > 4000,  # All that its balance covers.
            error(402, "This request requires more credits, or fewer max_tokens.", code=402),
        ),
        (
            _forces,
            error(400, "Provider returned error", metadata={"raw": '{"message": "tool_choice"}'}),
        ),
    ],
    failures={
        "filtered": [
            error(403, "Input was flagged", code=403, metadata={"flagged_input": "my API key"})
        ],
        "credit": [error(402, "Insufficient credits", code=402)],
        "key": [error(401, "User not found.", code=401)],
        "unavailable": [in_stream("Provider disconnected", code=502)],
        "cut_off": stopped("error"),
    },
    own_fields=["reasoning", "cache_control"],
    cache="cache_control",
    rewrite=_as_openrouter,
)
LLAMA_SERVER = Profile(
    "http://127.0.0.1:8080/v1",
    "qwen3-8b",
    thinks=lambda body: body.get("chat_template_kwargs", {}).get("enable_thinking", True),
    failures={
        "context": [error(400, "request exceeds n_ctx", type="exceed_context_size_error")],
        "key": [error(401, "Invalid API Key", type="authentication_error")],
        "unavailable": [error(503, "Loading model", type="unavailable_error")],
    },
    own_fields=["chat_template_kwargs"],
    ignored_fields=["tool_choice", "tools"],  # As with a template that has no place for tools.
    headers={"Server": "llama.cpp"},
)
PROFILES = {
    "OpenAI": OPENAI,
    "OpenAI, always reasoning": replace(
        OPENAI,
        model="gpt-6.3-astra",
        can_stop_thinking=False,
        refusals=[
            (lambda body: not _reasons(body), error(400, "'reasoning_effort' cannot be 'none'.")),
            *OPENAI.refusals,
        ],
        failures={},
    ),
    "Claude": CLAUDE,
    "Claude, never forced": replace(
        CLAUDE,
        model="claude-sonnet-5-6",
        refusals=[
            *CLAUDE.refusals,
            (
                lambda body: _thinking(body) == "disabled",
                HttpError(400, '"thinking.type.disabled" is not supported for this model.'),
            ),
            (_forces, HttpError(400, 'tool_choice: type "tool" is not supported for this model.')),
        ],
        failures={},
    ),
    "OpenRouter": OPENROUTER,
    "DeepSeek": Profile(
        "https://api.deepseek.com/v1",
        "deepseek-flash",
        thinks=_thinks_by_type,
        refusals=[
            (
                lambda body: _thinks_by_type(body) and _lacks_reasoning_content(body),
                error(400, "The `reasoning_content` in the thinking mode must be passed back."),
            ),
            (
                lambda body: _thinks_by_type(body) and _forces(body),
                error(400, "Thinking mode does not support this tool_choice"),
            ),
            (
                lambda body: "response_format" in body,
                error(400, "This response_format type is unavailable now"),
            ),
        ],
        failures={
            "filtered": [error(400, "Content Exists Risk", type="invalid_request_error")],
            "credit": [error(402, "Insufficient Balance")],
            "cut_off": stopped("insufficient_system_resource", "aborted"),
        },
        own_fields=["thinking", "reasoning_content"],
        rewrite=_as_deepseek,
    ),
    "Gemini": Profile(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "gemini-flash-latest",
        thinks=lambda _: True,
        can_stop_thinking=False,
        refusals=[
            _unknown("chat_template_kwargs"),
            (
                lambda body: not _reasons(body),
                _gemini_error(400, "This model only works in thinking mode.", "INVALID_ARGUMENT"),
            ),
            (_has_untyped_property, _gemini_error(400, "schema has no type", "INVALID_ARGUMENT")),
        ],
        failures={
            "filtered": stopped("content_filter: PROHIBITED_CONTENT"),
            "key": [_gemini_error(400, "API key not valid.", "INVALID_ARGUMENT")],
            "rate_limited": [_gemini_error(429, "You exceeded your quota.", "RESOURCE_EXHAUSTED")],
            "cut_off": stopped("function_call_filter: MALFORMED_FUNCTION_CALL"),
        },
        rewrite=_as_gemini,
    ),
    "DashScope": Profile(
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "qwen-plus",
        thinks=lambda body: body.get("enable_thinking", True),
        failures={
            "filtered": [in_stream("Output data was refused.", code="data_inspection_failed")],
            "credit": [error(400, "Access denied.", code="Arrearage")],
            "context": [error(400, "Range of input length should be [1, 30720]")],
            "rate_limited": [error(429, "Allocated quota exceeded.", code="insufficient_quota")],
        },
        own_fields=["enable_thinking"],
    ),
    "SiliconFlow": Profile(
        "https://api.siliconflow.cn/v1",
        "deepseek-ai/DeepSeek-V4-Flash",
        thinks=lambda body: body.get("enable_thinking", True),
        refusals=[
            (
                _lacks_reasoning_content,
                HttpError(400, body={"message": "Missing `reasoning_content` field"}),
            )
        ],
        own_fields=["enable_thinking", "reasoning_content"],
    ),
    "GLM": Profile(
        "https://open.bigmodel.cn/api/paas/v4",
        "glm-5",
        thinks=_thinks_by_type,
        failures={
            "filtered": [error(400, "-", code="1301"), *stopped("sensitive")],
            "context": [
                error(400, "-", code="1261"),
                Reply(stop="model_context_window_exceeded"),
            ],
            "cut_off": stopped("network_error"),
        },
        own_fields=["thinking"],
    ),
    "Kimi": Profile(
        "https://api.moonshot.cn/v1",
        "kimi-k2.6",
        thinks=_thinks_by_type,
        refusals=[
            (lambda body: "temperature" in body, error(400, "invalid temperature: only 1")),
            (
                lambda body: _thinks_by_type(body) and _forces(body),
                error(400, "tool_choice 'specified' is incompatible with thinking enabled"),
            ),
        ],
        own_fields=["thinking"],
    ),
    "one-api": Profile(
        "https://relay.test/v1",
        "some-model",
        failures={
            "credit": [error(403, "user quota is not enough", code="insufficient_user_quota")]
        },
        own_fields=["chat_template_kwargs"],
    ),
    "llama-server": LLAMA_SERVER,
    "LM Studio": Profile(
        "http://127.0.0.1:1234/v1",
        "some-model",
        refusals=[(_forces, HttpError(400, body={"error": "Invalid tool_choice type: 'object'."}))],
        own_fields=["chat_template_kwargs"],
    ),
    "Ollama": Profile(
        "http://127.0.0.1:11434/v1",
        "gemma3",
        refusals=[(lambda body: "tools" in body, error(400, "gemma3 does not support tools"))],
        failures={"not_found": [error(404, "model 'gemma3' not found")]},
        ignored_fields=["tool_choice"],
    ),
}
