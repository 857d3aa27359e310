"""Finding personas by the words of their cards."""

import re
from collections.abc import Callable, Iterable

from bot.library.persona import Persona
from bot.text.words import fold, is_boundary

_MOST_WORDS = 20


def matches(
    cards: Iterable[Persona], search: str, may_read: Callable[[Persona], bool]
) -> list[tuple[Persona, bool]]:
    """Gives each with whether it took the card's private text, which `may_read` must allow.

    The one so named comes first, and then matches in names and tags, in descriptions, and in
    private text.
    """
    wanted = fold(search)
    words = wanted.split()[:_MOST_WORDS]
    ranked = []
    for card in cards:
        if not (missing := [word for word in words if word not in card.search_text]):
            ranked.append((0 if wanted in (fold(card.id), fold(card.name)) else 1, card))
        elif not (missing := _absent(missing, card.description)):
            ranked.append((2, card))
        elif may_read(card) and not _absent(missing, _private_text(card)):
            ranked.append((3, card))
    return [(card, rank == 3) for rank, card in sorted(ranked, key=lambda pair: pair[0])]


def _absent(words: list[str], prose: str) -> list[str]:
    """In prose a word must start where one does: `elf` is not in `herself`."""
    # A word has no white space, so evening that out would only slow the search of a large library.
    text = prose.lower() if prose.isascii() else fold(prose)
    return [
        word
        for word in words
        if not any(is_boundary(text, at.start()) for at in re.finditer(re.escape(word), text))
    ]


def _private_text(card: Persona) -> str:
    texts = (card.prompt, card.personality, card.scenario, card.notes)
    return "\n".join((*texts, *card.traits, *card.greetings))
