"""Tool calls that a model has written into its reply, in the markup of whichever family it is."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from bot.llm.model import Tool, ToolCall
from bot.text.braces import end_of_object

_BAR = "[|｜‖]{1,2}"
_MAKER = rf"(?:{_BAR}DSML{_BAR}\s?|\w{{1,12}}:)?"  # As in `<minimax:tool_call>`.
_WRAPPER = "(?:tool_calls?|function_calls?|tool_use|tool_code|TOOLCALL|invoke|function)"
_OPENING = re.compile(
    rf"<{_MAKER}{_WRAPPER}(?:[>=]|\s{{1,4}}name=)|<{_BAR}DSML|\[TOOL_(?:CALLS?|REQUEST)\]"
    rf"|<{_BAR}(?:tool[▁_]calls?(?:[▁_](?:section_)?begin|_start)?|python_tag|START_ACTION)(?:{_BAR})?>"
    r"|(?:<\|channel\|>commentary )?to=functions\.|```tool_(?:code|calls?)"
)
_ONE_CLOSING = (
    rf"</{_MAKER}{_WRAPPER}>|<tool_call\|>|\[(?:/TOOL_CALLS?|END_TOOL_REQUEST)\]"
    rf"|<{_BAR}(?:tool[▁_]calls?[▁_](?:section_)?end|call|eom_id|END_ACTION){_BAR}>"
)
_CLOSING = re.compile(rf"(?:{_ONE_CLOSING})(?:\s*+(?:{_ONE_CLOSING}))*+")
_FENCE = "```"
_ANY_SIGN = re.compile(r"[<\[{_=]")  # Most replies have none, and are spared the search.
_MOST_CALLS = 50  # A model that writes more is stuck in a loop.
# What may stand before a bare call's name or object, and belongs to the call.
_LEAD_IN = re.compile(
    r"(?:```\w*+\s*+)?(?:\[\s*+)?(?:\{[^{}]*+(?:\{[^{}]*+)?|[<`]|call:|print\()?"
    r"(?:(?:functions|default_api)\.)?\Z"
)
_LEAD_OUT = re.compile(r"\s{0,8}(?:[)\]`]\s{0,8}){0,6}(?:</\w{1,64}>)?")
_PARAMETER = re.compile(
    rf"<{_MAKER}parameter(?:=| name=\")(?P<name>\w{{1,64}})\"?(?P<type> string=\"\w{{4,5}}\")?>"
    r"|<arg_key>(?P<key>\w{1,64})</arg_key>\s{0,8}<arg_value>"
)
_PARAMETER_END = re.compile(rf"</{_MAKER}(?:parameter|arg_value)>")
_FIRST_KEY = r"\{\s*+(?:\"\w{1,40}\":\s*+\d{1,4},\s*+)?"  # A version number may come before it.
_GEMMA_QUOTE = '<|"|>'
_BARE_KEY = re.compile(r"(?<=[{,])\s{0,40}(\w{1,64}):")
# The end of a stream that may be the start of a bare call: a fence, or an object in the making.
_MAY_BEGIN = re.compile(
    r"(?:`{1,2}|```\w*+\s*+(?:[\[{][^`]{0,200}+|[\w.(]*+)|"
    r"(?:\[\s*+)?(?:\{\s*+(?:\"(?!op\")[^`]{0,200}+)?)?"  # With `op`, it is a card's JSON Patch.
    r"|\b(?:call:?|print\(?|functions\.?|default_api\.?|to=\w*+\.?))\Z"
)
_OPENING_KEY = re.compile(r"(?:```\w*+\s*+)?\{\s*+\"([^\"]{1,64})\"")
_CALL_KEYS = {"name", "tool", "tool_name", "type", "id", "function"}
_CALL_KEYS |= {"arguments", "parameters", "input", "version"}
_LAST_WORD = re.compile(r"\b\w++\Z", re.ASCII)
_NEAR = 200  # Characters. Looking no further than this for what goes with a call keeps time linear.


def split(text: str, tools: Sequence[Tool]) -> tuple[str, list[ToolCall]]:
    """Gives the prose and the calls. If one cannot be read there are none, as it may be half."""
    if not _ANY_SIGN.search(text):
        return text, []
    prose: list[str] = []
    calls: list[ToolCall | None] = []
    at = 0
    for start, end in _spans(text, tools):
        prose.append(text[at:start])
        if len(prose) > _MOST_CALLS:
            calls, at = [None], len(text)
            break
        calls += _read(text[start:end], tools) or [None]
        at = end
    if not prose:
        return text, []
    kept = "\n\n".join(filter(None, (part.strip() for part in (*prose, text[at:]))))
    return kept, [call for call in calls if call] if all(calls) else []


def without_unfinished(text: str, tools: Sequence[Tool]) -> str:
    """Holds back the end of a stream's prose while it may yet turn out to begin a call."""
    word = _LAST_WORD.search(text, max(0, len(text) - _NEAR))
    starts = [name for tool in tools for name in (tool.name, "default_api", "functions")]
    if word and any(name.startswith(word[0]) for name in starts):
        text = text[: word.start()]
    found = _MAY_BEGIN.search(text, max(0, len(text) - _NEAR))
    return (text[: found.start()] if found else text).rstrip()


def is_other_object(text: str, tools: Sequence[Tool]) -> bool:
    """Tells whether the text starts a JSON object with a key that no call would start with."""
    key = _OPENING_KEY.match(text)
    arguments = {name for tool in tools for name in tool.schema.get("properties", ())}
    return bool(key and key[1] not in _CALL_KEYS | arguments)


def _spans(text: str, tools: Sequence[Tool]) -> Iterator[tuple[int, int]]:
    """A call that never ends takes the rest of the text."""
    opening = re.compile("|".join((f"(?P<marked>{_OPENING.pattern})", *_bare_signs(tools))))
    end = 0
    while sign := opening.search(text, end):
        if sign["marked"] and not sign[0].startswith(_FENCE):
            closing = _CLOSING.search(text, sign.end())
            start, end = sign.start(), closing.end() if closing else len(text)
        else:
            lead_in = _LEAD_IN.search(text, max(end, sign.start() - _NEAR), sign.start())
            start = lead_in.start() if lead_in else sign.start()
            end = _end_of_bare_call(text, start, sign.end())
        yield start, end


def _bare_signs(tools: Sequence[Tool]) -> Iterator[str]:
    """These are a name that no prose has, and an object that starts as only arguments do."""
    for tool in tools:
        if "_" in tool.name:
            yield re.escape(tool.name)
        if lists := _own_lists(tool):
            yield rf"{_FIRST_KEY}\"(?:{'|'.join(map(re.escape, lists))})\"\s*+:\s*+\["


def _own_lists(tool: Tool) -> list[str]:
    """Gives a tool's lists if it needs several, which tells its arguments from any other JSON."""
    properties = tool.schema.get("properties", {})
    lists = [name for name, each in properties.items() if each.get("type") == "array"]
    return lists if len(set(lists) & set(tool.schema.get("required", ()))) > 1 else []


def _end_of_bare_call(text: str, start: int, after_sign: int) -> int:
    if text.startswith(_FENCE, start):
        fence = text.find(_FENCE, after_sign)
        return len(text) if fence < 0 else fence + len(_FENCE)
    brace = text.find("{", start, after_sign + _NEAR)
    end = end_of_object(text, brace) if brace >= 0 else None
    lead_out = end and end > after_sign and _LEAD_OUT.match(text, end)
    return lead_out.end() if lead_out else len(text)


def _read(markup: str, tools: Sequence[Tool]) -> list[ToolCall | None]:
    if not tools:
        return []
    if _GEMMA_QUOTE in markup or markup.startswith("<|tool_call>"):
        markup = _gemma_as_json(markup)
    names = re.compile(rf"(?<![\w\"/])(?:{'|'.join(re.escape(tool.name) for tool in tools)})\b|\{{")
    named = re.compile(rf"name=\"({'|'.join(re.escape(tool.name) for tool in tools)})\"")
    markup = named.sub(r"\1", markup, count=1)
    if (first := names.search(markup)) and _PARAMETER.search(markup):
        return [None if first[0] == "{" else _call(first[0], _parameters(markup))]
    calls: list[ToolCall | None] = []
    at, name = 0, ""
    while found := names.search(markup, at):
        if found[0] != "{":
            at, name = found.end(), found[0]
            continue
        if len(calls) > _MOST_CALLS or (end := end_of_object(markup, found.start())) is None:
            return [None]
        data = _json(markup[found.start() : end])
        calls.append(_call(name, data) if name else _enclosed_call(data, tools))
        at, name = end, ""
    return [None] if name else calls


def _enclosed_call(data: Any, tools: Sequence[Tool]) -> ToolCall | None:
    """Reads an object that holds a tool's name and arguments, or only the arguments."""
    if isinstance(data, dict) and isinstance(data.get("function"), dict):
        data = data["function"]
    for tool in tools if isinstance(data, dict) else ():
        if tool.name in (data.get("name"), data.get("tool_name"), data.get("tool")):
            given = next((data[k] for k in ("arguments", "parameters", "input") if k in data), None)
            return _call(tool.name, _json(given) if isinstance(given, str) else given)
        if not data.keys().isdisjoint(_own_lists(tool)):
            return _call(tool.name, data)
    return None


def _parameters(markup: str) -> dict[str, Any] | None:
    """A value is JSON where it can be read as that, unless it is said to be a string."""
    values, at = {}, 0
    while found := _PARAMETER.search(markup, at):
        if not (end := _PARAMETER_END.search(markup, found.end())):
            return None
        text, at = markup[found.end() : end.start()].strip(), end.end()
        value = None if "true" in (found["type"] or "") else _json(text)
        values[found["name"] or found["key"]] = text if value is None else value
    return values if _CLOSING.search(markup, at) else None  # Otherwise more was to come.


def _gemma_as_json(markup: str) -> str:
    return "".join(
        json.dumps(piece) if place % 2 else _BARE_KEY.sub(r'"\1":', piece)
        for place, piece in enumerate(markup.split(_GEMMA_QUOTE))
    )


def _call(name: str, arguments: object) -> ToolCall | None:
    if not isinstance(arguments, dict):
        return None
    return ToolCall(name, json.dumps(arguments, ensure_ascii=False))


def _json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    return None
