"""Which of the messages that call nobody are for the narrator: deeds, and not the table's talk."""

import re
from collections.abc import Sequence

from bot.caching import cached, flat_size
from bot.chat import Incoming
from bot.library.first_names import short_name
from bot.library.persona import Persona
from bot.play.read_only import ReadOnlyTable
from bot.story.accounts import character_of
from bot.text.words import Words, fold

# Italics that start a line or follow speech, italics of three words, dice, or a `【deed】`.
_MARKED = re.compile(
    r"^[*_][^\s*_][^*_\n]{1,2000}[*_]|[。！？”]\*[^\s*]{3,2000}\*"
    r"|(?<![\w*])\*[^\s*]{1,40}(?: [^\s*]{1,40}){2}[^*\n]{0,2000}\*"
    r"|\[\[[^\[\]\n]{1,100}\]\]|^【[^】\n]{2,2000}】",
    re.MULTILINE,
)
# A sentence in the first person, and how it goes on.
_FIRST_PERSON = re.compile(
    r"(?:^|[.!?。\"”」] ?)"
    r"(?:(?:(?:then|so|ok|okay|now),? )?(?:(?:i|we)(?:'ll)?|let's) (?=(?P<en>.{2,20}))"
    r"|(?:那么?|然后|于是)?(?:我们?|咱们)(?=(?P<zh>.{2,6})))"
)
# How talk about oneself goes on, where a deed does not.
_TALK = re.compile(
    r"(?:(?:just|really|also|still|totally|actually) )?"
    r"(?:am|was|were|are|be|have|had|has|got|gotta|don'?t|didn'?t|did|can'?t|cannot|won'?t|could"
    r"|would|should|might|must|think|thought|guess|mean|meant|know|knew|agree|like|love|hate|hope"
    r"|wish|wonder|feel|forgot|bet|see|said|need|never|suppose|believe|understand|missed|do not)\b"
    r"|[也都还就真才先又]?(?:觉得|认为|感觉|以为|知道|不知道|不会|不想|不是|喜欢|同意|忘|记得"
    r"|猜|是|的|没|有|在吗|来了|来啦|回来了|到了|下了|睡|困|饿|今天|明天|昨天|刚"
    r"|靠[!,。 ]|去[!,。 ]|天|服了|笑死|懂)|也.$"
)


def narrator_for(table: ReadOnlyTable, message: Incoming, present: Sequence[Persona]) -> str:
    """Gives the narrator who answers this message if it names no persona, or else `""`."""
    narrator = next((persona.id for persona in present if persona.narrator), "")
    if not narrator or message.author.bot or not table.options.answer_actions:
        return ""
    if (view := table.current.view).simulation.running:  # It has its own idea of who acts.
        return ""
    character = character_of(view, message.author.id)
    own_name = character.name if character else message.author.name if message.relayed else ""
    if is_deed(message.typed, own_name):
        return narrator
    voiced = tuple(name for key in view.cast.minors for name in view.roster.members[key].names)
    return narrator if voiced and _names(voiced).find(message.typed) else ""


def is_deed(text: str, own_name: str = "") -> bool:
    """Tells whether a post does something: `*draws*`, `I open the door`, `Wren climbs up`."""
    if _MARKED.search(text):
        return True
    text, name = fold(text), fold(own_name)
    if name and text.startswith(name) and len(text) > len(name) + 1:
        return not (text[len(name)].isascii() and text[len(name)].isalnum())
    said = (found["en"] or found["zh"] for found in _FIRST_PERSON.finditer(text))
    return any(not _TALK.match(words) for words in said)


@cached(1, lambda _, names: 40 * flat_size(*names))
def _names(names: tuple[str, ...]) -> Words:
    return Words((*names, *map(short_name, names)))
