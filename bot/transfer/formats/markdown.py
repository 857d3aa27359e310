"""A story as Markdown. Emphasis is kept; no other markup in a message takes effect."""

import re
from collections.abc import Iterator
from itertools import groupby

from bot.i18n import Language, Text
from bot.transfer.chronicle import Chronicle, Fact

_INLINE = re.compile(r"[\\`<\[\]|~$]|&(?=#?\w+;)")
_BLOCK = re.compile(r"^[ \t]*(\d*)((?<=\d)[.)]|(?<!\d)(?:[#>+=-]|\*(?=\s|$)))?", re.MULTILINE)


def write(story: Chronicle, language: Language) -> bytes:
    return ("\n\n".join(_blocks(story, language)) + "\n").encode()


def _blocks(story: Chronicle, language: Language) -> Iterator[str]:
    yield f"# {_label(story.title)}"
    spoken = (passage for passage in story.passages if passage.prose)
    for day, passages in groupby(spoken, lambda passage: story.moment(passage).date()):
        yield f"## {day}"
        for passage in passages:
            secret = f" · {Text('transfer_out.secret').render(language)}" * passage.secret
            yield f"### {_label(passage.name)} · {story.moment(passage):%H:%M}{secret}"
            yield _prose(passage.prose)
            news = [*map(_label, passage.events), *(_fact(f, language) for f in passage.changes)]
            if news:
                yield "\n".join(f"> - {line}" for line in news)
    if story.state:
        yield f"## {Text('transfer_out.state').render(language)}"
        yield "\n".join(f"- {_fact(fact, language)}" for fact in story.state)


def _fact(fact: Fact, language: Language) -> str:
    where = " · ".join(filter(None, (fact.subject, fact.domain.render(language), fact.field)))
    return _label(f"{where}: {f'{fact.before} → ' if fact.before else ''}{fact.value}")


def _prose(text: str) -> str:
    return re.sub(r"(?<=[^\n])\n(?=[^\n])", "  \n", _inert(text.strip()))


def _label(text: str) -> str:
    return re.sub(r"(?<!\\)[*_]", r"\\\g<0>", _inert(" ".join(text.split())))


def _inert(text: str) -> str:
    escaped = _INLINE.sub(r"\\\g<0>", text)
    return _BLOCK.sub(lambda found: found[1] + (f"\\{found[2]}" if found[2] else ""), escaped)
