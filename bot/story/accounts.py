"""Whose account is behind a speaker. A proxied character is `<account>/<eight hex digits>`."""

from bot.story.entries import Introduced, Said
from bot.story.view import View
from bot.text.words import fold


def account_of(speaker: str) -> str:
    return speaker.partition("/")[0]


def character_of(view: View, speaker: str) -> Introduced | None:
    """What `/rp me` has said. It holds for a proxied character too, unless it names another."""
    account = account_of(speaker)
    character = view.characters.get(speaker) or view.characters.get(account)
    if character and character.name and character.speaker != speaker:
        return character if fold(character.name) == fold(view.roster.label(speaker)) else None
    return character


def narrates(view: View, said: Said, private: bool) -> bool:
    """Tells whether a post is the game master's: a moderator's, who plays no character here.

    In a private chat everyone is a moderator, and the one who is there is the player.
    """
    character = character_of(view, said.speaker)
    return said.moderator and not private and not (character and character.name)
