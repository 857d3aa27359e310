"""Telling when two names look the same, though they are spelled with other characters."""

import regex

from bot.text.words import fold

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_BLANK_BRAILLE = "\u2800"
# Cyrillic, then Greek: the letters that are drawn as a Latin one is, in either case.
_AS_LATIN = str.maketrans(
    "авенкморстухіјѕԁһԛԝӏ" + "αβεζηικμνορτυχ" + "ıɡ" + _BLANK_BRAILLE,
    "abehkmopctyxijsdhqwl" + "abezhikmnoptyx" + "ig" + " ",
)


def as_it_looks(name: str) -> str:
    """Is `fold(name)` for a name in Latin or Chinese that hides nothing."""
    if name.isascii():
        return fold(name)
    return " ".join(fold(_INVISIBLE.sub("", name)).translate(_AS_LATIN).split())
