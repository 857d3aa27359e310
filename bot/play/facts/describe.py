"""Facts and reviews in words. A model's text is kept to one line, and never forms a link."""

import json
import re
from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from bot.i18n import Text
from bot.library import reply_macros
from bot.library.mvu import blocks
from bot.story import amounts
from bot.story.audience import is_open
from bot.story.entries import Finalized, Replied, Said
from bot.story.proposal import DOMAINS, MAX_VALUE_CHARACTERS, SIMULATED_DOMAINS
from bot.story.records import (
    Change,
    Commit,
    Event,
    Evidence,
    Issue,
    Item,
    Lore,
    Moderator,
    Review,
    Source,
    Update,
)
from bot.story.state import segments
from bot.story.view import Line, View
from bot.text.clean import one_line
from bot.text.words import spaced_out

_LINK_PART = re.compile(r":(?=//)|(?<=\w)\.(?=(?:[a-z]{2,}|[A-Z]{2,})\b|中国|[\w.]+/|\d+\.\d+\.\d)")
_KINDS = {"events": "event", "changes": "change", "memories": "memory"}


def safe(text: str, limit: int = 200) -> str:
    return _LINK_PART.sub(r"[\g<0>]", one_line(text, limit)).replace(" · ", " - ")  # Ours alone.


def excerpt(view: View, line: Line, limit: int = 200) -> str:
    """Everyone reads it, so a whisper is only marked as one."""
    if not is_open(line.entry.audience):
        return "🤫"
    return safe(prose_in(view.heard(line)), limit) or "…"


def prose_in(message: Said | Replied) -> str:
    """Gives a message without what a persona wrote in it for its card's variables."""
    if isinstance(message, Said):
        return message.text
    return reply_macros.without(blocks.prose_of(message.text))


def value(item: JsonValue, limit: int = 200) -> str:
    if item is None or item is True:
        return "✓" if item else "—"
    return safe(item if isinstance(item, str) else json.dumps(item, ensure_ascii=False), limit)


def name(view: View, subject: str) -> str:
    return safe(view.roster.label(subject), 80)


def domain(path: str) -> Text:
    first = segments(path)[0]
    return Text(f"{'sim' if first in SIMULATED_DOMAINS else 'state'}.domain_{first}")


def sheet_order(path: str) -> tuple[int, str]:
    return (*DOMAINS, *SIMULATED_DOMAINS).index(segments(path)[0]), path


def field(view: View, path: str) -> str:
    """`/relationship/bob/trust` reads `trust bob`, and `/appearance/hair/length` `hair length`."""
    first, *names = segments(path)
    words = (
        map(view.roster.label, reversed(names))
        if first == "relationship"
        else map(spaced_out, names)
    )
    return safe(" ".join(words), 120)


def item(
    view: View, what: Item, live: bool = False, secrets: bool = False, named: bool = False
) -> Text:
    """With `live`, a change that names no `from` is shown against the present state.

    The lead's facts go without a name, unless they are to be `named`.
    """
    if isinstance(what, Lore):
        return lore(what)
    if isinstance(what, Update):
        return _update(what)
    if not isinstance(what, Change):
        kind = "event" if isinstance(what, Event) else "memory"
        return Text(f"state.{kind}", summary=safe(what.summary, 300))
    state, words = view.books.state, field(view, what.path)
    live = live and (secrets or not state.hides(what))
    label: object = words or domain(what.path)
    if words and segments(what.path)[0] != "relationship":
        label = Text("state.field", domain=domain(what.path), field=words)
    if named or not (view.lead and what.subject == view.lead.persona):
        label = Text("state.owned", name=name(view, what.subject), label=label)
    before = state.value(what.subject, what.path) if live and what.before is None else what.before
    after = state.outcome(what) if live else None if what.op == "remove" else what.value
    if what.relative and (not live or after is None):
        after = f"{amounts.signed(what):+}"
    elif what.unclear:
        after = f"{'-' if what.op == 'remove' else '+'}? ({value(what.value)})"
    lasting = Text("state.temporary") if what.durability == "temporary" else ""
    was = value(before) if live or before is not None or what.was_unset else "…"
    return Text(
        "state.change",
        label=label,
        before=was,
        after=value(after, MAX_VALUE_CHARACTERS),
        lasting=lasting,
    )


def lore(entry: Lore) -> Text:
    text = safe(entry.summary, MAX_VALUE_CHARACTERS) or "—"
    return Text("narrator.lore", name=safe(entry.keys[0]), text=text)


def _update(what: Update) -> Text:
    label = safe(f"{what.op} /{'/'.join(what.path)}")
    after = value("/".join(("", *what.target)) if what.op == "move" else what.value)
    return Text("state.change", label=label, before=value(what.before), after=after, lasting="")


def quote(evidence: Sequence[Evidence], limit: int = 120) -> str:
    return in_quotes(evidence[0].quote, limit) if evidence else ""


def in_quotes(words: str, limit: int = 120) -> str:
    return words and f'"{safe(words, limit)}"'


def quoted(view: View, what: Item) -> Text:
    words = quote(what.evidence)
    return Text("state.quoted", what=item(view, what), quote=words and f" · {words}")


def how(source: Source, by: Moderator | None) -> Text:
    """Says how a fact came to be, and who approved it."""
    area, who = "sim" if source == "tick" else "state", safe(by.name) if by else ""
    return Text(f"{area}.by_{source.replace('-', '_')}", name=who)


def obstacle(view: View, review: Review) -> tuple[Change, str] | None:
    """Gives the change that must be amended before the item can be accepted, and why.

    That is `no_amount`, `too_little`, or `out_of_date` once the state has moved on.
    """
    found = view.books.state.first_conflict([c for c in review.items if isinstance(c, Change)])
    if found and found[1] not in ("no_amount", "too_little"):
        return found[0], "out_of_date"
    return found


def warnings(view: View, review: Review) -> list[Text]:
    """Gives whatever should make a moderator look twice."""
    why = found[1] if (found := obstacle(view, review)) else ""
    is_implied = why == "no_amount" or (why, review.doubt) == ("too_little", "short")
    doubts = [Text(f"review.doubt_{review.doubt}")] if review.doubt and not is_implied else []
    return doubts + ([Text(f"review.{why}")] if why else [])


def review_line(view: View, review: Review) -> Text:
    live = not obstacle(view, review)  # Then it is shown as it was proposed.
    what = tuple(
        item(view, each, live, review.secret, named=bool(review.others)) for each in review.items
    )
    return Text("review.line", risk=review.risk, what=what, quote=quote(review.item.evidence))


def review_details(view: View, review: Review, link: str | None) -> list[Text]:
    what, lines = review.item, []
    if reason := getattr(what, "reason", ""):
        lines.append(Text("review.reason", reason=safe(reason)))
    lines += [Text("review.indented", line=line) for line in warnings(view, review)]
    if review.original:
        lines.append(Text("review.amended_from", what=item(view, review.original)))
    facts = Text(
        "review.facts",
        speaker=name(view, what.evidence[0].speaker),
        confidence=f"{getattr(what, 'confidence', 1):g}",
        turn=review.turn_number,
        alias=review.alias,
    )
    return [*lines, Text("review.linked", facts=facts, link=link) if link else facts]


def counts(commit: Commit) -> list[Text]:
    sizes = {name: size for name in _KINDS if (size := len(getattr(commit, name)))}
    return list(totals(sizes).values())


def totals(sizes: Mapping[str, int]) -> dict[str, Text]:
    """Puts how many `events`, `changes` and `memories` there are into words."""
    return {
        name: Text(f"state.{'one' if size == 1 else 'many'}_{_KINDS[name]}", count=size)
        for name, size in sizes.items()
    }


def issue(problem: Issue) -> Text:
    reason = Text(f"issue.{problem.code}", detail=safe(problem.detail))
    return Text("state.issue", kind=problem.kind, item=problem.item, reason=reason)


def turn_details(view: View, result: Finalized) -> list[Text]:
    commit = result.commit
    items = commit.items if commit else ()
    return [
        Text("state.turn", turn=result.turn_number, status=result.status, source=result.source),
        *([Text("state.commit", revision=commit.revision, id=commit.id)] if commit else []),
        *(quoted(view, each) for each in items),
        *(Text("state.uncertain", summary=safe(text)) for text in result.uncertainties),
        *map(issue, result.issues),
    ]
