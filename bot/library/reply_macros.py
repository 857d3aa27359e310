"""Variable macros that a model writes in its reply, as some cards ask it to."""

from bot.library.macro_syntax import Macro, parse
from bot.library.macros import Macros
from bot.library.variable_macros import FUNCTIONS

_MOST_RUN = 200  # In one reply.


def run(text: str, macros: Macros) -> str:
    """Runs them once. One that prints nothing stays, so that the model sees its own format."""
    pieces, left = [], _MOST_RUN
    for part in parse(text):
        is_ours = isinstance(part, Macro) and part.name in FUNCTIONS and (left := left - 1) >= 0
        source = part.source if isinstance(part, Macro) else part
        pieces.append((macros.expand(source) or source) if is_ours else source)
    return "".join(pieces)


def without(text: str, is_draft: bool = False) -> str:
    """A draft also loses a macro that is still being written."""
    if "{" not in text:
        return text
    parts = [p for p in parse(text) if not (isinstance(p, Macro) and p.name in FUNCTIONS)]
    if is_draft and "{{" in parts:
        parts = parts[: parts.index("{{")]
    rest = "".join(part.source if isinstance(part, Macro) else part for part in parts)
    rest = rest.removesuffix("{") if is_draft else rest
    return text if rest == text else rest.strip()
