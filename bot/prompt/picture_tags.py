"""How a model is offered a card's pictures and a platform's faces, and how its choice is read."""

import re
from itertools import islice

from bot.i18n import Text
from bot.library import card_pictures
from bot.library.persona import Persona
from bot.story.entries import Replied
from bot.story.view import View

_ONE_IN = {"rarely": 8, "sometimes": 3, "always": 1}  # Replies.
_WORDS = "picture|pic|image|img|sticker|expression|emotion|图片|表情包|表情|贴图"
_TAG = re.compile(
    rf"[ \t]?(?:[\[【](?:{_WORDS}) ?[:：=]([^\[\]【】\n]{{0,200}})[\]】](?!\()"
    r"|\{\{(?:emotion|image|img|asset)::([^{}\n]{1,80})\}\}"  # RisuAI's cards ask for these two.
    r"""|<img=["']?([^<>"'\n]{1,80})["']?>)""",
    re.IGNORECASE,
)
_IN_HTML = re.compile(r"""<img src=["']([^<>"'/\n]{1,80})["']""", re.IGNORECASE)
_UNFINISHED = re.compile(r"[\[【][^\[\]【】\n]{0,60}\Z")


def rules(persona: Persona, how_often: str, faces: tuple[str, ...]) -> str:
    """Gives what the system prompt says of both. `how_often` is `never` where none can be shown."""
    lines = []
    if persona.pictures and how_often in _ONE_IN:
        names = tuple(dict.fromkeys(name for name, _ in persona.pictures))
        lines.append(Text("media.offer", names=names, when=Text(f"media.offer_{how_often}")))
    if faces:
        lines.append(Text("media.offer_faces", names=faces, example=faces[0]))
    return "\n".join(line.render(persona.language) for line in lines)


def tag(name: str) -> str:
    return f"[picture: {name}]"


def chosen(written: str, persona: Persona) -> str:
    """Gives the last of the card's pictures that a reply names, or nothing."""
    if not (known := {name for name, _ in persona.pictures}):
        return ""
    named = [*_IN_HTML.findall(written), *map("".join, _TAG.findall(written))]
    names = (card_pictures.name_of(each.strip("\"'“”*` ")) for each in reversed(named))
    return next((name for name in names if name in known), "")


def without_tags(text: str, persona: Persona | None, is_draft: bool) -> str:
    """A reply of nothing but a picture must not look like silence."""
    if not (persona and persona.pictures):
        return text
    prose = _TAG.sub("", text)
    if is_draft:
        return _UNFINISHED.sub("", prose)
    return "…" if not prose.strip() and chosen(text, persona) else prose


def may_show(view: View, persona: str, how_often: str) -> bool:
    """Holds a persona to the channel's setting, whatever its model does."""
    if how_often not in _ONE_IN:
        return False
    bodies = (line.body for line in islice(reversed(view.history), 200))
    own = (body for body in bodies if isinstance(body, Replied) and body.persona == persona)
    return not any(body.media for body in islice(own, _ONE_IN[how_often] - 1))
