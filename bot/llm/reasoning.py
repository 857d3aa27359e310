"""Keeping a model's inline reasoning out of its reply."""

import re

_NAMES = ("think", "thinking", "thought", "reasoning")
# With Kimi's `◁think▷` and Mistral's `[THINK]`.
_TAG = re.compile(rf"(?i:[<◁](/?)(?:{'|'.join(_NAMES)})(?:\s[^<>]{{0,80}})?[>▷])|\[(/?)THINK\]")
_TAG_STARTS = tuple(f"{slash}{name}" for name in _NAMES for slash in ("", "/"))
_OPEN_BRACKET = re.compile(r"[<◁\[]([^<>◁▷\[\]]{0,90})\Z")
# Open model families whose chat templates may supply the opening tag themselves.
_UNANNOUNCED_REASONERS = re.compile(
    r"think|reason|\br1\b|qwq|qwen|deepseek|glm|minimax|nemotron|kimi|exaone|olmo", re.IGNORECASE
)
_ALWAYS_REASONERS = re.compile(r"think|reason|\br1\b|qwq", re.IGNORECASE)
_WITHIN_A_SENTENCE = tuple(" \t\"'`“‘「『(（:：")


def without_reasoning(text: str) -> str:
    """Drops tagged blocks, an unclosed one, and all that precedes a lone closing tag."""
    kept, start, depth = "", 0, 0
    for tag in _TAG.finditer(text):
        if not (tag[1] or tag[2]):
            kept += "" if depth else text[start : tag.start()]
            depth += 1
        elif depth:
            depth -= 1
        else:
            kept = ""
        start = tag.end()
    return (kept if depth else kept + text[start:]).strip()


def showable(text: str) -> str:
    """As `without_reasoning`, for a stream that may have stopped inside a tag."""
    if found := _OPEN_BRACKET.search(text, max(0, len(text) - 100)):
        tail = found[1].lower()
        if any(start.startswith(tail) or tail.startswith(start) for start in _TAG_STARTS):
            text = text[: found.start()]
    return without_reasoning(text)


def has_reasoning(text: str) -> bool:
    return bool(_TAG.search(text))


def starts_unannounced(text: str) -> bool:
    """Its reasoning had no opening tag, so it looked like the reply until it ended."""
    first = _TAG.search(text)
    return bool(first and (first[1] or first[2]))


def may_reason_unannounced(model_name: str) -> bool:
    return bool(_UNANNOUNCED_REASONERS.search(model_name))


def always_reasons(model_name: str) -> bool:
    return bool(_ALWAYS_REASONERS.search(model_name))


def without_stray_tag(text: str) -> str:
    """Drops a first closing tag that the reply only mentions, and keeps the words before it.

    A tag that ends reasoning follows no quote mark or space, and has the reply after it.
    """
    first = _TAG.search(text)
    if first and (first[1] or first[2]):
        before, after = text[: first.start()], text[first.end() :]
        if before.endswith(_WITHIN_A_SENTENCE) or not after.strip():
            return before + _TAG.sub("", after)
    return text
