"""Out-of-character talk, which is taken out of a message before anything else sees it."""

import re

# An opening that is never closed matches too, so that the text is read once.
_BRACKETED = re.compile(r"[^\S\n]?[(（]{2}.*?(?:([)）]{2,})|\Z)", re.DOTALL)
_SLASHED = re.compile(r"(?:^|\s)(?://|／／).*", re.MULTILINE)
_OPENINGS = ("((", "（（", "(（", "（(", "//", "／／")


def in_character(text: str) -> str:
    if not any(opening in text for opening in _OPENINGS):
        return text
    if text.lstrip().startswith(("//", "／／")):
        return ""
    return _SLASHED.sub("", _BRACKETED.sub(_unless_a_face, text)).strip()


def _unless_a_face(found: re.Match[str]) -> str:
    """Left open, it is an aside only at the start of a line: `oh no :((` is not one."""
    if found[1]:
        return ""
    before = found.string[: found.start()].rpartition("\n")[2]
    return found[0] if before.strip() else ""
