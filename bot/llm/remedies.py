"""What to change in a request that a provider has refused, going by the field that it names."""

import json
import re
from collections.abc import Iterator, Mapping

from bot.llm.lessons import Lesson
from bot.llm.model import ModelError

_THINKING = r"think|reasoning(?!_content)"
_SAMPLERS = ("top_k", "min_p", "top_a", "top_p", "temperature", "seed")
# The fields that a reply can do without, each with the words that name it. Of two that are named
# the earlier goes first. No other is dropped: one may be what keeps a provider from storing chats.
_OPTIONAL = {
    **{name: rf"\b{name.replace('_', '_?')}\b" for name in (*_SAMPLERS, "logit_bias", "verbosity")},
    **dict.fromkeys(("frequency_penalty", "presence_penalty", "repetition_penalty"), "penalty"),
    "stream_options": "stream_options|include_usage",
    "prompt_cache_key": "prompt_cache_key",
    "chat_template_kwargs": f"chat_template_kwargs|{_THINKING}",
    **dict.fromkeys(("enable_thinking", "thinking", "reasoning", "reasoning_effort"), _THINKING),
}
_CAP = r"max_?(?:completion_|output_?|new_)?tokens|(?:completion|output) tokens|in the completion"
_PREFILL = (
    r"prefill|prefix mode|(?:last|final) (?:message|role|turn|`?assistant)"
    r"|end(?:s|ing)? (?:with|in) an? .?(?:user|model|assistant)|最后一条"
)
_LATER_SYSTEM = (
    r"system.{0,60}(?:first|beginning|start|only|after|position|开头|第一)|role|alternat"
)
_UNKNOWN_FIELD = r"unsupported|not supported|unknown|unrecogni[sz]ed|not permitted|extra"
_STATED_LIMIT = re.compile(
    r"(?:[\[(]\d{1,2}, ?(?=[\d,]{3,9}[\])])|between \d{1,2} and "
    r"|at most |up to |or equal to |<= ?|≤ ?|\d > "
    r"|(?:not? (?:be )?(?:greater|larger|more) than|not exceed) "
    r"|(?:maximum|limit)(?: allowed)?(?: value)?(?: is| of|:) "
    r"|(?:不能|不得|不)(?:超过|大于) ?|小于等于 ?)"
    r"[`']?([1-9]\d{0,2}(?:,\d{3})(?!\d)|[1-9]\d{2,6})",
    re.IGNORECASE,
)


def refused_field(name: str, value: object) -> Lesson:
    """Names the value too, since one preset's temperature may be refused and another's taken."""
    return Lesson("field", name, json.dumps(value, ensure_ascii=False))


def is_about_the_cap(refusal: ModelError) -> bool:
    return refusal.kind == "refused" and bool(re.search(_CAP, refusal.words, re.IGNORECASE))


def remedies(refusal: ModelError, body: Mapping[str, object]) -> Iterator[Lesson]:
    """Gives the likeliest first. Some may make no difference to this body."""

    def names(pattern: str) -> bool:
        return bool(re.search(pattern, refusal.words, re.IGNORECASE))

    if refusal.kind in ("context", "credit") and names(_CAP):
        yield Lesson("smaller_cap")
    if refusal.kind != "refused" or ("tool_choice" in body and names("tool_choice")):
        return
    if names("reasoning_content"):
        yield Lesson("reasoning_field")
        return
    if names(_PREFILL):
        yield Lesson("prefill")
    if names(_LATER_SYSTEM):
        yield Lesson("later_system")
    if "tools" in body and names("tools with reasoning_effort"):
        yield Lesson("no_effort")
    if names(_CAP):
        if limit := _STATED_LIMIT.search(refusal.words):
            yield Lesson("stated_cap", value=limit[1].replace(",", ""))
        if names(_UNKNOWN_FIELD):
            yield Lesson("cap_field")
        yield from (Lesson("smaller_cap"), Lesson("no_cap"))
    if names("cache_control|prompt_cache_(?:breakpoint|options)"):
        yield Lesson("cache_marks")
    for name, pattern in _OPTIONAL.items():
        if name in body and names(pattern):
            yield refused_field(name, body[name])
