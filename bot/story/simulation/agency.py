"""Keeping words out of a player's mouth."""

import re
from collections.abc import Iterable, Mapping

from bot.text.gist import key_words
from bot.text.passages import Searchable
from bot.text.words import is_chinese, is_part_of_name

_SAYS = (
    r"(?:says|said|asks|asked|replies|replied|answers|answered|whispers|whispered|shouts|shouted"
    r"|adds|added|mutters|muttered|murmurs|murmured|calls|called|tells|told|remarks|remarked"
    r"|snaps|snapped|cries|cried)"
)
_SAYS_IN_CHINESE = r"[^\W\d]{0,4}?(?:说道?|问道?|答道?|喊道?|道)"
_SENTENCE_START = r"(?:^|(?<=[.!?。！？”\"]))[ \t]{0,4}"


def without_invented_speech(
    prose: str, actions: Mapping[str, str], others: Iterable[str] = ()
) -> str:
    """Drops a quotation that is put to a player's character, unless the player typed its words.

    `actions` has what each typed, by the character's name. A part of a name counts as the name,
    unless another player or one of the `others` shares it.
    """
    everyone = {*actions, *others}
    for name, typed in actions.items():
        for match in reversed(list(_speech_of(_ways_to_call(name, everyone)).finditer(prose))):
            if not all(_was_typed(words, typed) for words in filter(None, match.groups())):
                prose = prose[: match.start()].rstrip(" ") + prose[match.end() :]
    return re.sub(r"\n\n\s+", "\n\n", prose).strip()


def _was_typed(words: str, typed: str) -> bool:
    """A writer may reorder and contract. `I did it` has no key word, and must be there whole."""
    if telling := key_words(words):
        return telling <= key_words(typed)
    return Searchable(typed).find(words) is not None


def _ways_to_call(name: str, everyone: set[str]) -> list[str]:
    parts = [name[1:]] if is_chinese(name) and len(name) > 2 else name.split()
    own = (p for p in parts if [n for n in everyone if is_part_of_name(p, n)] == [name])
    return [name, *own]


def _speech_of(names: list[str]) -> re.Pattern[str]:
    """Matches a speech with its tag. Each group is a quotation."""
    who = rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, names))})(?![A-Za-z'’])"
    quote = r"[\"“「]([^\"“”「」\n]{1,600})[\"”」]"
    tag = rf"{who}(?: {_SAYS}(?: \w{{1,20}}){{0,3}}|{_SAYS_IN_CHINESE})"
    before = rf"{_SENTENCE_START}(?:{tag} ?[,:，：]?|{who}[:：]) ?{quote}"
    # A full stop inside the quotation ends its sentence, and what follows is another's.
    after = (
        rf"{quote}(?<!\.[\"”]) ?(?:{who}(?: {_SAYS}|{_SAYS_IN_CHINESE})|{_SAYS} {who})"
        rf"(?:[^.。!?\n\"“「:：]{{0,120}}[.。](?: ?{quote}(?=[ \t]*$))?|[,，] ?{quote})"
    )
    return re.compile(f"{before}|{after}", re.MULTILINE)
