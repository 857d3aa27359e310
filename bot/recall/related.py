"""Words that an answer may have in place of the question's own: `violin` for `instrument`."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from importlib.resources import files

from bot.recall import terms

_MOST_GROUPS = 6


def groups(question: str, asked: Collection[int]) -> list[set[int]]:
    """Gives the terms that may stand for each of its words, less those that are `asked` already."""
    by_term, by_characters = _lists()
    found = [by_term[term] for term in asked if term in by_term]
    if not question.isascii():
        found += [group for word, group in by_characters.items() if word in question]
    fresh = (set(group).difference(asked) for group in dict.fromkeys(found))
    return [group for group in fresh if group][:_MOST_GROUPS]


@cache
def _lists() -> tuple[dict[int, tuple[int, ...]], dict[str, tuple[int, ...]]]:
    """An English word is known by its term. A Chinese one is looked for in the question's text."""
    by_term: dict[int, tuple[int, ...]] = defaultdict(tuple)
    by_characters: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for line in files(__package__).joinpath("related_words.txt").read_text("utf-8").splitlines():
        words, _, others = line.partition("#")[0].partition(":")
        group = tuple(map(terms.of_word, (others or words).split()))
        for word in words.split():
            if word.isascii():
                by_term[terms.of_word(word)] += group
            else:
                by_characters[word] += group
    return dict(by_term), dict(by_characters)
