"""A token estimate that needs no tokenizer and holds for Chinese."""

from bisect import bisect_right
from collections.abc import Sequence


def estimate(text: str) -> int:
    """Four ASCII characters make a token; a Han character is one, a Cyrillic letter a half."""
    if text.isascii():
        return (len(text) + 3) // 4
    ascii_characters = len(text.encode("ascii", "ignore"))
    extra_bytes = len(text.encode("utf-8", "replace")) - len(text)
    return (ascii_characters + 2 * extra_bytes + 3) // 4


def clip(text: str, tokens: int) -> str:
    """The start of `text` within `tokens`, cut at a line where one is near, and marked as cut."""
    if estimate(text) <= tokens:
        return text
    if text.isascii():
        fits = 4 * (tokens - 1)
    else:
        ends = range(min(len(text), 4 * tokens))
        fits = bisect_right(ends, tokens - 1, key=lambda end: estimate(text[:end])) - 1
    if fits <= 0:
        return ""
    line_end = text.rfind("\n", fits * 3 // 4, fits + 1)
    return text[: line_end if line_end > 0 else fits].rstrip() + "…"


def within(texts: Sequence[str], budget: int, least: int = 0) -> list[str]:
    """Divides a budget among texts. Short ones leave their room to long ones, so all get some."""
    clipped = {}
    for done, text in enumerate(sorted(texts, key=estimate)):
        clipped[text] = clip(text, max(budget // (len(texts) - done), least))
        budget -= estimate(clipped[text])
    return [clipped[text] for text in texts if clipped[text]]
