"""The story's facts as the model reads them: state, and the events and memories that matter now."""

import json
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from pydantic import JsonValue

from bot.i18n import Text
from bot.prompt import bookkeeping
from bot.prompt.cues import Cue, Matched
from bot.prompt.scene import Scene
from bot.prompt.system_prompt import paragraphs
from bot.story.audience import is_open, is_player
from bot.story.recaps import Recap
from bot.story.state import State, segments
from bot.text import tokens
from bot.text.clean import one_line

_ALWAYS_RECENT = 3
_MOST_ITEMS = 12
_MOST_LOOSE = 2
_WEIGHTY = 0.8
_TOKENS_AN_ITEM, _TOKENS_A_LIST, _HEADING_TOKENS = 80, 540, 16
_IN_PLAIN_SIGHT = ("/location", "/appearance")


class Past(NamedTuple):
    milestones: str  # They change only when the history's start moves, and so go before it.
    notes: str


def current_view(scene: Scene, talk: str, output: dict[str, JsonValue], room: int) -> str:
    """Gives how things stand. With `past`, it keeps to `room`, and each part to its own budget."""
    budget = min(scene.persona.budgets.current_state, room // 2)
    state = state_text(scene, budget)
    previous = json.dumps(output, ensure_ascii=False) if output else ""
    previous = previous and (tokens.clip(previous, budget - tokens.estimate(state)) or "…")
    keeps_books = scene.offers_tool or scene.keeps_values
    return paragraphs(
        _section(scene, "state", state),
        _section(scene, "previous_state", previous),
        tokens.clip(bookkeeping.outstanding(scene), room // 6) if keeps_books else "",
    )


def room_for_past(scene: Scene, room: int) -> int:
    """Tells how much of `room` the events and memories could need."""
    books, budgets = scene.view.books, scene.persona.budgets
    return sum(
        min(budget, room // 4, _TOKENS_AN_ITEM * len(items), _TOKENS_A_LIST) + _HEADING_TOKENS
        for items, budget in ((books.events, budgets.events), (books.memories, budgets.memories))
        if items
    )


def past(scene: Scene, talk: str, window_start: int, room: int) -> Past:
    """Gives the events and memories that matter now.

    An event is left out while the history still shows its turn, unless it is a secret which the
    history does not tell. It is also left out of the notes beside the persona's own memory of it.
    """
    books, budgets = scene.view.books, scene.persona.budgets
    if not (books.memories or books.events):
        return Past("", "")
    cue = Cue("\n".join(said.text for said in scene.asked), talk, scene.has_question)
    audiences = set(map(attrgetter("audience"), (*books.memories, *books.events)))
    known = set(filter(scene.witness.knows, audiences))
    events = [event for event in books.events if event.audience in known]
    earlier = [event for event in events if 0 < event.told_at < window_start]
    standing = _milestones(scene, earlier, min(budgets.events // 2, room // 3 - _HEADING_TOKENS))
    milestones = _listed(scene, "earlier_events", standing)

    memories = [each for each in books.memories if each.audience in known]
    left = min(budgets.memories, room // 2 - _HEADING_TOKENS)
    memories = _relevant(scene, memories, cue.matches(memories), left)
    remembered = _listed(scene, "memories", memories)
    told = {m.event for m in memories} | {event.id for event in standing}
    quoted = {(m.revision, m.quote) for m in memories if m.quote}
    events = [
        event
        for event in events
        if (event.told_at < window_start or not event.told_at or not is_open(event.audience))
        and event.id not in told
        and (event.revision, event.quote) not in quoted
    ]
    left = min(
        budgets.events - sum(tokens.estimate(_line(scene, event)) + 1 for event in standing),
        room - tokens.estimate(milestones + remembered) - (3 if standing else 1) * _HEADING_TOKENS,
    )
    newest = standing[-1].revision if standing else 0
    events = _relevant(scene, events, cue.matches(events), left, newest)
    return Past(milestones, paragraphs(_listed(scene, "events", events), remembered))


def state_text(scene: Scene, budget: int) -> str:
    """Gives a line for each subject, of what the persona knows.

    If it must be cut, the persona's own facts and the speakers' stay, and then the newest.
    """
    view, present = scene.view, {scene.persona.id, *(said.speaker for said in scene.asked)}
    label = view.roster.label
    facts = [
        (subject in present, fact.revision, subject, path, fact)
        for subject, known in known_state(scene).subjects.items()
        for path, fact in known.items()
    ]
    sheets: dict[str, dict[str, list[str]]] = {}
    is_cut = False
    for _, _, subject, path, fact in sorted(facts, key=lambda each: each[:4], reverse=True):
        domain, *names = map(label, segments(path))
        group, text = f"{domain}: ", one_line(".".join(names), 400)
        if fact.value is not True or not names:
            dotted = one_line(".".join((domain, *names)), 400)
            group, text = "", f"{dotted} = {json.dumps(fact.value, ensure_ascii=False)}"
        text += "" if is_open(fact.audience) else _secret_mark(scene)
        size = tokens.estimate(group + text + ("" if subject in sheets else label(subject))) + 1
        if size > budget:
            is_cut = True
        else:
            sheets.setdefault(subject, {}).setdefault(group, []).append(text)
            budget -= size
    lines = [
        f"{_with_aliases(scene, subject)}: "
        + "; ".join(g + (", " if g else "; ").join(sorted(t)) for g, t in sorted(groups.items()))
        for subject, groups in sheets.items()
    ]
    return "\n".join([*sorted(lines), *(["…"] if is_cut else [])])


def _with_aliases(scene: Scene, subject: str) -> str:
    """The history still calls someone who has been renamed by the former name."""
    member = scene.view.roster.members.get(subject)
    if not (member and member.aliases):
        return scene.view.roster.label(subject)
    named = Text("narrator.also_called", name=member.label, names=member.aliases)
    return named.render(scene.persona.language)


def known_state(scene: Scene) -> State:
    """Where the players stand and how they look is plain to a persona who has come in late."""
    state = scene.view.books.state
    known = state.known_to(scene.witness)
    if scene.witness.from_the_start or scene.persona.id not in scene.view.cast.present:
        return known
    for subject in filter(is_player, scene.in_the_room):
        for path, fact in state.subjects.get(subject, {}).items():
            if path.startswith(_IN_PLAIN_SIGHT) and is_open(fact.audience):
                known.subjects.setdefault(subject, {})[path] = fact
    return known


def _section(scene: Scene, key: str, text: str) -> str:
    return text and Text(f"prompt.{key}", text=text).render(scene.persona.language)


def _secret_mark(scene: Scene) -> str:
    return Text("prompt.secret").render(scene.persona.language)


def _line(scene: Scene, item: Recap) -> str:
    if item.topic in scene.view.cast.minors and item.audience == (item.topic,):  # Its memory.
        return f"- {scene.view.roster.label(item.topic)}: {one_line(item.summary, 1000)}"
    is_secret_event = item.topic != scene.persona.id and not is_open(item.audience)
    return f"- {one_line(item.summary, 1000)}{_secret_mark(scene) if is_secret_event else ''}"


def _listed(scene: Scene, key: str, items: Iterable[Recap]) -> str:
    return _section(scene, key, "\n".join(_line(scene, each) for each in items))


def _milestones(scene: Scene, earlier: Sequence[Recap], budget: int) -> list[Recap]:
    """Chooses the last few events and the weighty ones, whatever the talk is about."""
    recent = range(len(earlier))[::-1][:_ALWAYS_RECENT]
    weighty = [n for n, event in enumerate(earlier) if event.importance >= _WEIGHTY]
    weighty.sort(key=lambda n: (earlier[n].importance, n), reverse=True)
    return _fitting(scene, earlier, (*recent, *weighty), budget)


def _relevant(
    scene: Scene, items: Sequence[Recap], matched: Matched, budget: int, newer_than: int = 0
) -> list[Recap]:
    """Chooses the newest, the weighty and those that the talk bears on, best first."""
    matches, newest = matched.scores, len(items) - 1

    def score(n: int) -> tuple[float, int]:
        return matches.get(n, 0) + items[n].importance + 2 / (1 + newest - n), n

    recent = range(len(items))[-_ALWAYS_RECENT:]
    chosen = {n for n in recent if items[n].revision > newer_than}
    chosen.update([n for n, item in enumerate(items) if item.importance >= _WEIGHTY])
    matching = sorted(matches.keys() - chosen, key=score, reverse=True)
    # Nearly everything shares some word with a post, and the notes are never cached.
    chosen.update(matching[: _MOST_ITEMS if scene.has_question else _MOST_LOOSE], matched.close)
    return _fitting(scene, items, sorted(chosen, key=score, reverse=True), budget)


def _fitting(
    scene: Scene, items: Sequence[Recap], places: Iterable[int], budget: int
) -> list[Recap]:
    """Takes the items at these places while they fit, and each line once. The oldest is first."""
    kept: dict[str, int] = {}
    for place in places:
        line = _line(scene, items[place])
        if line not in kept and (size := tokens.estimate(line) + 1) <= budget:
            kept[line], budget = place, budget - size
        if len(kept) == _MOST_ITEMS:
            break
    return [items[place] for place in sorted(kept.values())]
