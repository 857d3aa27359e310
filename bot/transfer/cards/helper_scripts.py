"""Finding the scripts that a card or a preset has for the extension Tavern Helper."""

from collections.abc import Iterator

from bot.text.clean import one_line

_BUILT_IN = "MagVarUpdate"  # A script that only loads MVU is not missed, as Talekeep does its work.
_LONGEST_LOADER = 1000  # Characters.


def names_in(extension: object) -> Iterator[str]:
    """Gives those that are enabled. Its versions nest them in lists, pairs and folders."""
    if isinstance(extension, list):
        for item in extension:
            yield from names_in(item)
    elif isinstance(extension, dict) and extension.get("enabled") is not False:
        if not isinstance(code := extension.get("content"), str):
            yield from names_in([extension.get("scripts"), extension.get("value")])
        elif code.strip() and not (_BUILT_IN in code and len(code) <= _LONGEST_LOADER):
            yield one_line(str(extension.get("name") or "?"), 40)
