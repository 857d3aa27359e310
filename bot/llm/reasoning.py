"""Keeping a model's inline reasoning out of its reply."""

import re
from collections import deque

from bot.llm import control_tokens

_NAME = r"(?:\w{1,12}:)?(?:think|thinking|thought|reasoning|think_never_used_\w{1,40})"
_STEPS_BEGIN, _REPLY_BEGINS = "Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"  # Apriel's.
_TAG = re.compile(
    r"(?=[<◁\[]|\A)(?:"  # Most characters start no tag, and are passed over at this first test.
    # gpt-oss, with its tokens and without them. Its reasoning lasts until the next channel.
    r"(?P<block><\|channel\|>analysis(?s:.*?)(?:<\|end\|>|(?=<\|channel\|>)|\Z)"
    r"|\Aanalysis(?=[A-Z])(?s:.*?)(?:assistantfinal|\Z))"
    # With Kimi's `◁think▷`, Mistral's `[THINK]`, Gemma's channel and Cohere's tokens.
    rf"|(?P<closing>(?i:[<◁]/{_NAME}\s{{0,80}}[>▷])|\[/THINK\]|<channel\|>"
    rf"|<\|(?:end_of_thought|END_THINKING)\|>|{re.escape(_REPLY_BEGINS)})"
    rf"|(?P<word>(?i:[<◁]{_NAME}(?:\s[^<>]{{0,80}})?[>▷])|\[THINK\])|<\|channel>"
    rf"|<\|(?:begin_of_thought|START_THINKING)\|>|\A{_STEPS_BEGIN})"
)
# Open model families whose chat templates may supply the opening tag themselves.
_UNANNOUNCED_REASONERS = re.compile(
    r"think|reason|\br1\b|qwq|qwen|deepseek|glm|minimax|nemotron|kimi|exaone|olmo|apriel",
    re.IGNORECASE,
)
_ALWAYS_REASONERS = re.compile(r"think|reason|\br1\b|qwq", re.IGNORECASE)
_WITHIN_A_SENTENCE = tuple(" \t\"'`“‘「『(（:：")
# A word or a pause and then a space, an opening quote mark, or a script that has no spaces.
_MID_SENTENCE = re.compile(r"(?:[\w,;:] {1,2}[\"'`]?|[`“‘「『(（：，、\u3040-\u9fff])\Z")
_LOOK_BACK = 4


def without_reasoning(text: str, is_whole: bool = True) -> str:
    """Drops tagged blocks, an unclosed one, and all that precedes a lone closing tag.

    A tag that opens in mid-sentence, and that a whole text never closes, is only mentioned.
    """
    kept, start, depth = "", 0, 0
    tags = list(_TAG.finditer(text))
    last_closed = max((tag.end() for tag in tags if tag["closing"]), default=0)
    for tag in tags:
        may_be_text = is_whole and tag["word"] and not depth and tag.start() >= last_closed
        if may_be_text and _MID_SENTENCE.search(
            text, max(0, tag.start() - _LOOK_BACK), tag.start()
        ):
            continue
        if not tag["closing"]:
            kept += "" if depth else text[start : tag.start()]
            depth += not tag["block"]
        elif depth:
            depth -= 1
        else:
            kept = ""
        start = tag.end()
    return (kept if depth else kept + text[start:]).strip()


def showable(text: str) -> str:
    """As `without_reasoning`, for a stream that may have stopped inside a tag."""
    if "analysis".startswith(text) or _STEPS_BEGIN.startswith(text):
        return ""
    return without_reasoning(control_tokens.without_unfinished(text), is_whole=False)


def has_reasoning(text: str) -> bool:
    return bool(_TAG.search(text))


def is_left_open(text: str) -> bool:
    return any(not tag["closing"] for tag in deque(_TAG.finditer(text), maxlen=1))


def starts_unannounced(text: str) -> bool:
    """Its reasoning had no opening tag, so it looked like the reply until it ended."""
    first = _TAG.search(text)
    return bool(first and first["closing"])


def may_reason_unannounced(model_name: str) -> bool:
    return bool(_UNANNOUNCED_REASONERS.search(model_name))


def always_reasons(model_name: str) -> bool:
    return bool(_ALWAYS_REASONERS.search(model_name))


def without_stray_tag(text: str) -> str:
    """Drops a first closing tag that the reply only mentions, and keeps the words before it.

    A tag that ends reasoning follows no quote mark or space, and has the reply after it.
    """
    first = _TAG.search(text)
    if first and first["closing"] and first[0] != _REPLY_BEGINS:
        before, after = text[: first.start()], text[first.end() :]
        if before.endswith(_WITHIN_A_SENTENCE) or not after.strip():
            return before + _TAG.sub("", after)
    return text
