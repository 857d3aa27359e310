"""Making other people's text safe to store and show."""

import re
from collections.abc import Iterable
from typing import Any

_TERMINAL_ESCAPE = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
_CONTROL = re.compile(rf"{_TERMINAL_ESCAPE}|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_KEY_LIKE = re.compile(
    r"\b(?:sk|pk|gsk|hf|xai|key)[-_][\w*.-]{4,}|(?<=Bearer )\S+|(?<![\w-])(?=[\w-]*\d)[\w-]{24,}",
    re.ASCII,
)


def clean(text: str) -> str:
    """Without control characters, terminal escapes or broken surrogates; lines end in LF."""
    if text.isprintable():
        return text
    if _SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _CONTROL.sub("", _LINE_BREAK.sub("\n", text))


def clean_json(value: Any) -> Any:
    """Cleans each string and key. JSON can spell half an emoji or a NUL in text that has none."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, dict):
        return {clean_json(key): clean_json(item) for key, item in value.items()}
    return list(map(clean_json, value)) if isinstance(value, list) else value


def one_line(text: str, limit: int = 200) -> str:
    """For text set inside a line of ours, where it must not start a line of its own."""
    flat = " ".join(clean(text).split())
    return flat if len(flat) <= limit else flat[: limit - 1] + "…"


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, "[redacted]")
    return text


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Hides the given secrets, and whatever else looks like a key."""
    return _KEY_LIKE.sub("[redacted]", without_secrets(text, secrets))
