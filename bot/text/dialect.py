"""JavaScript's regular expressions, written out for the `regex` library.

What is written here is compiled with DOTALL and without MULTILINE, whatever the flags say.
"""

import re
from collections.abc import Iterator

_ESCAPE = (
    r"\\(?:u\{\w{1,8}\}|[pP]\{[\w=]{1,60}\}|c[a-zA-Z]|x[0-9a-fA-F]{2}"
    r"|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-9]{1,3}|.)"
)
_PIECE = re.compile(
    rf"\\k<\w{{1,60}}>|{_ESCAPE}|\[(?:[^\]\\]|\\.)*+\]?"
    r"|\(\?(?:[:=!]|<[=!]|<\w{1,60}>|[i-]{1,2}:)|(?:[*+?]|\{\d{1,9}(?:,\d{0,9})?\})\??|.",
    re.DOTALL,
)
_MEMBER = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_OCTAL = re.compile(r"[0-3][0-7]{2}|[0-7]{1,2}")
_LINE_ENDS = r"\n\r\u2028\u2029"
# In JavaScript the first two know only ASCII, so a Chinese character is a word boundary.
_CLASSES = {
    r"\w": "A-Za-z0-9_",
    r"\d": "0-9",
    r"\s": r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
    # It spares the four letters that are i, k or s when case is ignored.
    r"\W": r"\x00-/:-@\[-\^`{-\u012f\u0132-\u017e\u0180-\u2129\u212b-\U0010ffff",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\S": r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e"
    r"\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff",
}
_FIXED = {r"\b": r"(?a:\b)", r"\B": r"(?a:\B)", "[]": "(?!)"}
_FIXED |= dict.fromkeys(("[^]", r"[\s\S]", r"[\S\s]", r"[\d\D]", r"[\w\W]"), ".")
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SETTLED_LOOKS = ("(?!", "(?<=", "(?<!")  # More text cannot make a failed one of these succeed.


def translated(source: str, flags: str) -> str:
    """Raises ValueError for what JavaScript refuses and the library would give a meaning."""
    return "".join(written for _, written in _pieces(source, flags))


def unfinished(source: str, flags: str) -> str:
    """Gives a pattern that also matches where the text ends before a match does.

    Each part may be the end of the text instead. The library's own partial matching will not do,
    as it prefers any whole match, even one that more text would move or lengthen.
    """
    pieces = list(_pieces(source, flags))
    parts, inside = [], 0  # How deep it is in a look that stays as it is.
    for (piece, written), (following, _) in zip(pieces, [*pieces[1:], ("", "")], strict=True):
        if inside:
            inside += (piece[0] == "(") - (piece == ")")
            parts.append(written if inside else "))")
        elif piece in _SETTLED_LOOKS:
            inside = 1
            parts.append(rf"(?:\Z|{written}")
        elif piece[0] in "()|" or _is_quantifier(piece) or following.startswith(("*", "?")):
            parts.append(written)
        else:
            parts.append(rf"(?:{written}|\Z)")
    return "".join(parts)


def _pieces(source: str, flags: str) -> Iterator[tuple[str, str]]:
    """Gives each piece of the source, with what stands for it."""
    pieces = _PIECE.findall(source)
    groups = sum(piece == "(" or (piece[:3] == "(?<" and piece[-1] == ">") for piece in pieces)
    by_flags = {
        ".": "." if "s" in flags else f"[^{_LINE_ENDS}]",
        "^": f"(?<![^{_LINE_ENDS}])" if "m" in flags else r"\A",
        "$": f"(?![^{_LINE_ENDS}])" if "m" in flags else r"\Z",
    }
    before = "|"
    for piece in pieces:
        is_no_atom = before[0] in "(|^$" or before in (r"\b", r"\B") or _is_quantifier(before)
        if is_no_atom and _is_quantifier(piece):
            raise ValueError("nothing to repeat")
        yield piece, by_flags.get(piece) or _FIXED.get(piece) or _written(piece, flags, groups)
        before = piece


def _is_quantifier(piece: str) -> bool:
    return piece[0] in "*+?" or (piece[0] == "{" and len(piece) > 1)


def _written(piece: str, flags: str, groups: int) -> str:
    if piece[0] in "()|" or _is_quantifier(piece):
        return piece
    if piece[0] == "[":
        return _set(piece, flags)
    if piece in _CLASSES:
        return f"[{_CLASSES[piece]}]"
    is_numbered = piece[0] == "\\" and piece[1:].isdecimal() and piece[1] in "123456789"
    if piece.startswith(r"\k<") or (is_numbered and int(piece[1:]) <= groups):
        name = piece[1:] if is_numbered else piece[3:-1]
        return rf"(?:(?({name})\g<{name}>))"  # A group that took no part matches nothing.
    return _member(piece, flags)


def _set(piece: str, flags: str) -> str:
    is_negated = piece.startswith("[^")
    *members, closing = _MEMBER.findall(piece, 1 + is_negated) or [""]
    if closing != "]":
        raise ValueError("a set is not closed")
    parts, at = [], 0
    while at < len(members):
        span = members[at : at + 3]
        if len(span) < 3 or span[1] != "-":
            span = span[:1]
        written = [_CLASSES.get(member) or _member(member, flags) for member in span]
        is_range = len(span) == 3 and _CLASSES.keys().isdisjoint(span)  # `[\w-.]` has none.
        parts.append(f"{written[0]}-{written[2]}" if is_range else "".join(written))
        at += len(span)
    return f"[{'^' * is_negated}{''.join(parts)}]"


def _member(piece: str, flags: str) -> str:
    """Writes one character, or one Unicode property."""
    if piece == "\\":
        raise ValueError("nothing is escaped")
    if piece[1:3] in ("p{", "P{") and "u" in flags:
        return piece
    meant = _unescaped(piece[1:], flags) if piece[0] == "\\" else piece
    return "".join(c if c.isalnum() else rf"\U{ord(c):08x}" for c in meant)


def _unescaped(code: str, flags: str) -> str:
    if octal := _OCTAL.match(code):
        return chr(int(octal[0], 8)) + code[octal.end() :]
    if len(code) == 1 or code[0] not in "cux":
        return _CONTROLS.get(code, code)
    if code[0] == "c":
        return chr(ord(code[1]) % 32)
    units = "".join(chr(int(digits.strip("{}"), 16)) for digits in code[1:].split(r"\u"))
    if "u" in flags and len(units) == 2:
        return units.encode("utf-16", "surrogatepass").decode("utf-16")
    return units
