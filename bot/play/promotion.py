"""Making a persona of a minor character. It keeps its id, and so all that is recorded of it."""

import re
from itertools import islice

from bot.i18n import Text
from bot.library.catalog import Library
from bot.library.first_names import short_name
from bot.library.persona import DEFAULT_ID
from bot.story.audience import is_open
from bot.story.entries import Replied
from bot.story.hashing import digest
from bot.story.simulation.records import NARRATOR
from bot.story.view import View
from bot.text.clean import one_line
from bot.text.words import Words, fold, is_chinese, is_part_of_name, slug

_SEARCHED = 200  # Messages.
_MOST_GLIMPSES = 6
_LONGEST_GLIMPSE = 400
_LINE = re.compile(r"[^\n]+")


def id_for(library: Library, name: str) -> str:
    """Gives the id that a card of this name has or can get, so that one can be seated later."""
    key = slug(name)
    card = library.persona(key, "en")
    if card and key != DEFAULT_ID and fold(name) in map(fold, (card.name, *card.nicknames)):
        return card.id
    is_free = key and key != NARRATOR and not card
    return key if is_free else f"{key or 'minor'}-{digest(fold(name))[:4]}"


def nicknames(view: View, subject: str, name: str) -> list[str]:
    """Gives its former names, and the short forms of its names that fit nobody else."""
    member = view.roster.members.get(subject)
    names = (name, *(member.names if member else ()))
    others = [n for key, each in view.roster.members.items() if key != subject for n in each.names]
    short = (s for s in map(short_name, names) if not any(is_part_of_name(s, n) for n in others))
    return [each for each in dict.fromkeys((*names, *short)) if each and fold(each) != fold(name)]


def glimpses(view: View, *names: str) -> list[str]:
    """Gives the latest paragraphs in which a model has openly told of someone, oldest first.

    A card outlives the story, so nothing in them is a secret, or a person's own words.
    """
    lines = (
        line for line in islice(reversed(view.history), _SEARCHED) if is_open(line.entry.audience)
    )
    replies = (line.body for line in lines if isinstance(line.body, Replied))
    named = Words(names)
    told = (r.text for r in replies if not r.by_moderator and named.find(r.text))
    found = (part for text in told for part in _LINE.findall(text)[::-1] if named.find(part))
    return [one_line(part, _LONGEST_GLIMPSE) for part in islice(found, _MOST_GLIMPSES)][::-1]


def card_prompt(view: View, name: str, *aliases: str) -> str:
    """It is in the language that the character was told of in, which the card then takes."""
    if not (seen := glimpses(view, name, *aliases)):
        return ""
    prompt = Text("narrator.glimpses", name=name, lines=[f"- {each}" for each in seen])
    return prompt.render("zh" if is_chinese(" ".join(seen)) else "en")
