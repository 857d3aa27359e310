"""A note in an Obsidian vault for each search that someone asked for."""

import json
import re
import uuid
from datetime import tzinfo
from pathlib import Path

from bot import clock
from bot.i18n import Language, Text
from bot.recall.query import Found, Hit, Query
from bot.text.clean import one_line

_MARKUP = re.compile(r"[\\`*_\[\]<>#|$%=~^&]")


def write_note(
    vault: Path, query: Query, found: Found, language: Language, zone: tzinfo | None
) -> None:
    """Never over another. Raises OSError."""
    now, title = clock.moment(), one_line(query.sentence)
    entities = tuple(map(_plain, query.entities)) or "—"
    parts = [
        f"---\ncreated_at: {now.isoformat(timespec='milliseconds')}",
        f"title: {json.dumps(title, ensure_ascii=False)}\nsource: talekeep\n---\n",
        f"# {_plain(title)}\n",
    ]
    for stage, hits in (("all", found.hits), ("related", found.related)):
        heading = Text(f"recall.stage_{stage}")
        about = Text("recall.note_stage", heading=heading, entities=entities, count=len(hits))
        parts += [about.render(language), *(_section(hit, language, zone) for hit in hits)]
    if found.duplicates:
        parts.append(Text("recall.duplicates", count=found.duplicates).render(language) + "\n")
    name = f"talekeep-search-{now:%Y-%m-%dT%H-%M-%S}Z-{uuid.uuid4()}.md"
    with (vault / name).open("x", encoding="utf-8", errors="replace", newline="\n") as note:
        note.write("\n".join(parts))


def _section(hit: Hit, language: Language, zone: tzinfo | None) -> str:
    """The text is fenced, so that it can embed no image and link to no note."""
    text = hit.document.text
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    speaker = _plain(hit.document.speaker) or Text(f"recall.{hit.document.kind}").render(language)
    heading = f"{speaker} · {hit.day(zone)} · {_plain(hit.source.id)}:{hit.index}"
    return f"### {heading}\n\n{fence}text\n{text}\n{fence}\n"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
