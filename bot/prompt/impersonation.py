"""Cutting a reply where it goes on to speak for someone else."""

import re
from functools import cached_property
from itertools import islice

from bot.library.persona import Persona
from bot.story.view import View
from bot.text.words import fold

# A fence, or a line's label: `Lin:`, `**Lin**：`, `[Lin]:`, `Lin (whispering):`.
_MARK = re.compile(
    r"^[ \t]{0,8}(?:```|(?P<name>[^\n:：]{1,120})[:：][*_ \t]{0,8}"
    r"(?P<figure>[+-]?\d+(?:$|[/%]| ?[A-Z]{2}))?)",
    re.MULTILINE,
)
_MOST_LABELS = 2000  # A model that writes more is stuck in a loop.
_TAG = re.compile(r"<(/)?([\w-]{1,60})(?: [^<>]{0,200})?>")
_LISTING = re.compile(r"stat|detail|table|update|variable|panel|状态|面板|属性", re.IGNORECASE)
_MOST_TAGS = 400
_DRESSING = " \t*_[]【】"
_REMARK = re.compile(r"[(（].*")


class ImpersonationFilter:
    """The players and the rest of the cast, as one persona must not speak for them."""

    def __init__(self, view: View, persona: Persona) -> None:
        self._view = view
        self._persona = persona

    def cut(self, text: str) -> str:
        """The first line is spared, as it may be addressing them. So are blocks of figures."""
        fenced, blocks = False, _blocks(text)
        for mark in islice(_MARK.finditer(text), _MOST_LABELS) if "\n" in text else ():
            if mark["name"] is None:
                fenced = not fenced
            elif mark.start() and not (fenced or mark["figure"]) and self._names(mark["name"]):
                is_listed = any(mark.start() in block for block in blocks)
                if not is_listed:
                    return text[: mark.start()].rstrip()
        return text

    def cut_draft(self, text: str) -> str:
        """Also without a last line that may be about to become such a label."""
        before, newline, last = (text := self.cut(text)).rpartition("\n")
        if newline and len(last) <= 120 and not re.search("[:：]", last):
            start = _bare(last)
            if any(name.startswith(start) for name in self._known):
                return before.rstrip()
        return text

    def _names(self, label: str) -> bool:
        return not self._known.isdisjoint((_bare(label), fold(label.strip(_DRESSING))))

    @cached_property
    def _known(self) -> set[str]:
        """A persona who has left the cast is anyone's to voice. Players' ids have a colon."""
        view, persona = self._view, self._persona
        members = (
            member
            for subject, member in view.roster.members.items()
            if subject != persona.id and (":" in subject or subject in view.cast.seats)
        )
        names = {fold(name) for member in members for name in (member.name, member.label)}
        return names - {fold(name) for name in ("", persona.name, *persona.nicknames)}


def _blocks(text: str) -> list[range]:
    """Finds a card's own blocks, such as `<status>`, which list people and speak for nobody."""
    opened: dict[str, int] = {}
    found = []
    for tag in islice(_TAG.finditer(text), _MOST_TAGS) if "</" in text else ():
        if not tag[1]:
            opened[tag[2]] = tag.start()
        elif tag[2] in opened and _LISTING.search(tag[2]):
            found.append(range(opened.pop(tag[2]), tag.start()))
    return found


def _bare(label: str) -> str:
    return fold(_REMARK.sub("", label).strip(_DRESSING))
