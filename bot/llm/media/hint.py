"""The text that a transcriber is given ahead of a recording, so that it can spell the names."""

from collections.abc import Sequence

from bot.text.words import fold

# Whisper takes a hint for what was said just before. One that ends with a name makes it leave that
# name out where the speech begins with it, which is how players call a persona.
_PLAIN_ENDING = " and the others are at the table."
# It writes in the manner of the hint, and left alone it mixes the two Chinese scripts.
_ENDINGS = {"zh": "和其他人都已经在这里了。"}


def hint(names: Sequence[str], language: str) -> str:
    return ", ".join(names) + _ENDINGS.get(language, _PLAIN_ENDING) if names else ""


def repeats_hint(words: str) -> bool:
    """Tells whether the hint came back in place of the speech, as it can when that is unclear."""
    endings = (_PLAIN_ENDING, *_ENDINGS.values())
    return any(fold(each.strip(" .。")) in fold(words) for each in endings)
