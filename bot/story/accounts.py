"""Whose account is behind a speaker. A proxied character is `<account>/<eight hex digits>`."""

from bot.story.entries import Introduced, Replied, Said
from bot.story.media import Media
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

    In a private chat everyone is a moderator, and the one who is there is the player. Narration
    and cues are the game master's anywhere.
    """
    character = character_of(view, said.speaker)
    has_no_character = not (private or (character and character.name))
    return said.form != "post" or (said.moderator and has_no_character)


def is_post(body: Said | Replied) -> bool:
    """Tells whether it is someone's own message, and not narration, a cue or a persona's."""
    return isinstance(body, Said) and body.form == "post"


def is_cue(body: Said | Replied) -> bool:
    return isinstance(body, Said) and body.form == "cue"


def is_narration(body: Said | Replied) -> bool:
    """A moderator's whisper to a player is narration too, for an audience of two."""
    return isinstance(body, Said) and body.form == "narration"


def is_directed(body: Said | Replied) -> bool:
    """Tells whether it is narration, or a line that a moderator has given a persona."""
    return bool(body.speaker) if isinstance(body, Replied) else is_narration(body)


def own_files(body: Said | Replied) -> tuple[Media, ...]:
    """Gives what is shown with a message. A quoted picture stays with its source, if it has one."""
    has_source = isinstance(body, Said) and body.quoted_id
    return tuple(each for each in body.media if each.digest and not (each.quoted and has_source))
