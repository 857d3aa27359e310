"""Checking a request's body against the official SDKs' own types.

Pydantic will not do for this: it lets unknown keys through, and checks an `Iterable` only lazily.
"""

import types
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, Required, Union, get_args, get_origin

from typing_extensions import get_type_hints, is_typeddict

from .responders import Json


def faults_in(body: Json, is_messages: bool) -> list[str]:
    if is_messages:  # Each takes seconds to import.
        from anthropic.types.message_create_params import MessageCreateParamsStreaming

        return _faults(body, MessageCreateParamsStreaming, "body")
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

    return _faults(body, CompletionCreateParamsStreaming, "body")


@cache
def _fields(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _faults(value: object, kind: Any, at: str) -> list[str]:
    origin, arguments = get_origin(kind), get_args(kind)
    wrong = [f"{at}: {value!r:.60} is no {kind!s:.80}"]
    if kind in (Any, object):
        return []
    if origin in (Required, Annotated):
        return _faults(value, arguments[0], at)
    if origin in (Union, types.UnionType):
        return min((_faults(value, each, at) for each in arguments), key=len)
    if origin is Literal:
        return [] if value in arguments else wrong
    if is_typeddict(kind):
        return _faults_in_fields(value, _fields(kind), at) if isinstance(value, dict) else wrong
    if origin and issubclass(origin, Mapping):
        if not isinstance(value, dict):
            return wrong
        return [f for key in value for f in _faults(value[key], arguments[1], f"{at}.{key}")]
    if origin and issubclass(origin, Iterable):
        if not isinstance(value, list):
            return wrong
        return [f for n, item in enumerate(value) for f in _faults(item, arguments[0], f"{at}.{n}")]
    return [] if type(value) is kind or (kind is float and type(value) is int) else wrong


def _faults_in_fields(value: Json, fields: dict[str, Any], at: str) -> list[str]:
    required = {name for name, kind in fields.items() if get_origin(kind) is Required}
    faults = [f"{at}.{name} is missing" for name in required - value.keys()]
    for name, item in value.items():
        known = name in fields
        faults += _faults(item, fields[name], f"{at}.{name}") if known else [f"{at}.{name}?"]
    return faults
