"""The words that a character says aloud, as apart from what is told of them."""

import re

_QUOTED = re.compile(
    r'"([^"\n]{1,2000})"|“([^“”]{1,2000})”|「([^「」]{1,2000})」|『([^『』]{1,2000})』'
)
_BOLD = re.compile(r"\*\*|__|~~")
_UNSAID = re.compile(
    r"```[^`]*+```|\|\|[^|]*+\|\||\[[^\[\]\n]*+\]|【[^【】\n]*+】|\([^()\n]*+\)|（[^（）\n]*+）|https?://\S+"
)
_ACTION = re.compile(r"\*[^*]++\*|(?<!\w)_[^_\n]++_(?!\w)")
_MARKS = re.compile(r"[*_`#>]")
_SENTENCE_END = re.compile(r"[.!?。！？…]")
_LONGEST_READ = 20_000


def spoken_lines(text: str, most: int) -> str:
    """Gives what is in quotes or, where nothing is, all but the actions in asterisks and brackets.

    Past `most` characters, it stops at the end of a sentence.
    """
    text = _UNSAID.sub(" ", _BOLD.sub("", text[:_LONGEST_READ]))
    lines = ["".join(groups) for groups in _QUOTED.findall(text)] or [_ACTION.sub(" ", text)]
    words = " ".join(_MARKS.sub("", " ".join(lines)).split())
    if len(words) > most:
        ends = [found.end() for found in _SENTENCE_END.finditer(words, 0, most)]
        words = words[: ends[-1] if ends else most]
    return words if any(character.isalnum() for character in words) else ""
