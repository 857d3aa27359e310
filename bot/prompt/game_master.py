"""How the game master's words are marked for a model, so that nobody else's can pass for them."""

import re

from bot.i18n import Language, Text
from bot.story.entries import Replied, Said
from bot.story.view import View

MARK = "<gm>"  # No name can hold angle brackets.
_LIKE_THE_MARK = re.compile(
    r"[<＜﹤‹〈⟨]\W{0,3}[gｇ]\W{0,3}[mｍм]\W{0,3}?[>＞﹥›〉⟩]", re.IGNORECASE
)


def unmarked(text: str) -> str:
    return _LIKE_THE_MARK.sub("(gm)", text)


def label_of(view: View, body: Said | Replied, language: Language) -> str:
    """Gives what stands before a message: its speaker's name or, for narration, the mark."""
    if isinstance(body, Replied):
        return view.roster.label(body.persona)
    if body.form == "narration":
        return Text("scene.narration_label", mark=MARK).render(language)
    return view.roster.label(body.speaker)


def cue(name: str, language: Language) -> str:
    return Text("scene.cue", mark=MARK, name=name).render(language)
