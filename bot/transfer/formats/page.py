"""A story as one web page, with no script and no request."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.i18n import Language, Text
from bot.text import prose
from bot.transfer.chronicle import Chronicle, Passage
from bot.transfer.conversation import NARRATOR
from bot.transfer.enclosures import Enclosure

_HUES = (12, 205, 145, 275, 40, 330, 180, 95)


@dataclass(frozen=True)
class _Member:
    number: int
    name: str
    is_player: bool
    portrait: str  # A PNG, in Base64.

    @property
    def hue(self) -> int:
        return _HUES[self.number % len(_HUES)]


def write(
    story: Chronicle,
    portraits: Mapping[str, bytes],
    language: Language,
    files: Mapping[str, Sequence[Enclosure]] | None = None,
) -> bytes:
    passages = [passage for passage in story.passages if passage.prose]
    cast: dict[object, _Member] = {}
    for passage in passages:
        if _who(passage) not in cast and passage.persona != NARRATOR:
            portrait = base64.b64encode(portraits.get(passage.persona or "", b"")).decode()
            cast[_who(passage)] = _Member(len(cast), passage.name, not passage.persona, portrait)
    rows = [(n, p, cast.get(_who(p)), story.moment(p)) for n, p in enumerate(passages, 1)]
    templates = Environment(
        loader=PackageLoader("bot.transfer.formats", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["prose"] = prose.as_html
    page = templates.get_template("page.html").render(
        story=story,
        language=language,
        words=partial(_words, language),
        cast=sorted(cast.values(), key=lambda member: member.is_player),
        rows=rows,
        files=files or {},
        days=[(day, list(group)) for day, group in groupby(rows, lambda row: row[3].date())],
        history=[row for row in rows if row[1].changes],
        sheets=[(name, list(facts)) for name, facts in groupby(story.state, lambda f: f.subject)],
    )
    return page.encode()


def _who(passage: Passage) -> object:
    return passage.persona, passage.name


def _words(language: Language, key: str, **arguments: object) -> str:
    return Text(f"transfer_out.{key}", **arguments).render(language)
