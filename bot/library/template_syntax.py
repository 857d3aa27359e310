"""Reading EJS templates, and turning them into JavaScript. Nothing here runs any."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from bot.i18n import UserError
from bot.library.macro_syntax import Macro, parse

MAX_TEMPLATE = 500_000  # Characters.
MAX_TAGS = 10_000
_UNCLOSED = re.compile(r"<%(?:[_=#-]|\s{0,20}(?:if|for|const|let|var|print)\b)")
_SLOT = re.compile("\ue003([0-9]{1,6})\ue004")  # Stands for a tag while macros are expanded.
_CONTINUES = re.compile(r"\s*+(?:else|case|default|catch|finally)\b")
_DECLARED = re.compile(r"\b(?:var|let|const|function|class)\s++([\w$]{1,80})")
_PLAIN_VALUE = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
_KINDS: dict[str, Literal["output", "comment"]] = {"=": "output", "-": "output", "#": "comment"}


class NotRun(UserError):
    """A template has not been run to its end. The text says why, as part of a sentence."""


class Piece(NamedTuple):
    kind: Literal["text", "code", "output", "comment", "unclosed"]
    text: str


def has_template(text: str) -> bool:
    """A stray `<%` is text, unless it is plainly the start of a tag."""
    start = text.find("<%")
    return start >= 0 and (text.find("%>", start + 2) >= 0 or bool(_UNCLOSED.search(text, start)))


def pieces(template: str) -> Iterator[Piece]:
    """Gives text and tags in turn, without the white space that tags such as `_%>` eat."""
    at, eats = 0, ""
    while True:
        start = template.find("<%", at)
        while start >= 0 and template.startswith("<%%", start):
            start = template.find("<%", start + 3)
        text = template[at : start if start >= 0 else None]
        text = text.lstrip(" \t") if eats == "_" else text
        text = text.removeprefix("\r").removeprefix("\n") if eats else text
        sign = template[start + 2 : start + 3] if start >= 0 else ""
        text = text.rstrip(" \t") if sign == "_" else text
        yield Piece("text", text.replace("<%%", "<%").replace("%%>", "%>"))
        if start < 0:
            return
        if (end := template.find("%>", start + 2)) < 0:
            yield Piece("unclosed", template[start:])
            return
        code = template[start + 2 + (sign in "_=-#") : end]
        eats = code[-1] if code.endswith(("_", "-")) else ""
        yield Piece(_KINDS.get(sign, "code"), code.removesuffix(eats))
        at = end + 2


def plain_part(template: str) -> str:
    """Gives the text before the first statement and after the last, which no condition governs."""
    found = list(islice(pieces(template[:MAX_TEMPLATE]), 2 * MAX_TAGS + 1))
    code = [n for n, piece in enumerate(found) if piece.kind in ("code", "unclosed")]
    if _is_too_long(template):  # What is cut off may close a block.
        code.append(len(found))
    kept = found[: code[0]] + found[code[-1] + 1 :] if code else found
    return "".join(piece.text for piece in kept if piece.kind == "text")


def longest_text(template: str) -> str:
    """Gives the longest run of text, which is a guess at how much the template will write."""
    found = islice(pieces(template), 2 * MAX_TAGS + 1)
    return max((piece.text for piece in found if piece.kind == "text"), key=len)


def script(template: str, expand: Callable[[str], str]) -> str:
    """Gives the body of a function that writes the template with `__write`.

    Macros are expanded first, as authors expect. But the tags are found before that, so that what
    a macro inserts, such as a player's name, can never be code.
    """
    if _is_too_long(template):
        raise NotRun("templates.too_long", most=MAX_TEMPLATE, tags=MAX_TAGS)
    found = list(pieces(template))
    if found[-1].kind == "unclosed":
        raise NotRun("templates.unclosed")
    slotted = (p.text if p.kind == "text" else f"\ue003{n}\ue004" for n, p in enumerate(found))
    parts, lines = _SLOT.split(expand("".join(slotted))), []
    for text, number in zip(parts[::2], map(int, parts[1::2]), strict=False):
        kind, code = found[number] if number < len(found) else Piece("comment", "")
        continues = kind == "code" and _CONTINUES.match(code)
        if text.strip() or not continues:  # Nothing may stand between `}` and `else`.
            lines.append(_written(text))
        if kind == "code":
            lines.append(("" if continues else ";") + _with_values(code, expand))
        elif kind == "output":
            lines.append(f";__write({_with_values(code, expand).rstrip().rstrip(';')}\n);")
    return "\n".join([*lines, _written(parts[-1])])


def declared_names(template: str) -> list[str]:
    """Gives what may be names that the template declares. The engine knows which really are."""
    code = (piece.text for piece in pieces(template) if piece.kind == "code")
    return list(dict.fromkeys(name for text in code for name in _DECLARED.findall(text)))


def _is_too_long(template: str) -> bool:
    return len(template) > MAX_TEMPLATE or template.count("<%") > MAX_TAGS


def _written(text: str) -> str:
    return f";__write({json.dumps(text, ensure_ascii=False)});" if text else ""


def _with_values(code: str, expand: Callable[[str], str]) -> str:
    def value(macro: Macro) -> str:
        text = expand(macro.source)
        return text if text == macro.source or _PLAIN_VALUE.fullmatch(text) else _escaped(text)

    if "{{" not in code and "<" not in code:
        return code
    return "".join(part if isinstance(part, str) else value(part) for part in parse(code))


def _escaped(text: str) -> str:
    """Within any kind of quotes it reads as the text. Outside them it is one word at most."""
    return "".join(c if c.isalnum() else f"\\u{{{ord(c):x}}}" for c in text)
