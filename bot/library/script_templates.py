"""EJS in a regex script's replacement. It never runs, and is never shown or sent as code."""

import re

from bot.caching import cached, flat_size
from bot.library import template_syntax

_OUTPUT = re.compile(r"<%[=-]((?:[^%<]|%(?!>)|<(?!%))*+)%>")
_STEPS = r"(?:\??\.\w++|\[[0-9]{1,4}\])*+"
_READING = re.compile(
    rf"""(?:getvar\(\s*+["'`]([\w.\[\]]++)["'`]\s*+(?:,[^()]*+)?\)|variables)({_STEPS})"""
)
_UNKNOWN = "?"


def without_code(replacement: str) -> str:
    """A tag that only prints a variable becomes a macro. What a statement governs is left out."""
    return _without_code(replacement) if "<%" in replacement else replacement


@cached(2, lambda text, replacement: flat_size(text, replacement))
def _without_code(replacement: str) -> str:
    if not template_syntax.has_template(replacement):
        return replacement
    return template_syntax.plain_part(_OUTPUT.sub(_as_macro, replacement))


def _as_macro(tag: re.Match[str]) -> str:
    if not (found := _READING.fullmatch(tag[1].strip(" \t\n;_-"))):
        return _UNKNOWN
    path = f"{found[1] or ''}{found[2]}".replace("?", "").lstrip(".")
    return f"{{{{get_message_variable::{path}}}}}" if path else _UNKNOWN
