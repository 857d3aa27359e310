"""The story's facts as the model reads them: state, and the events and memories that matter now."""

import json
import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from pydantic import JsonValue

from bot.i18n import Text
from bot.play.prompting.memo import Cues, Memo
from bot.play.prompting.scene import Scene
from bot.play.prompting.system_prompt import paragraphs
from bot.story.books import MAX_EVENTS, MAX_MEMORIES
from bot.story.records import Event, Memory
from bot.story.state import segments
from bot.text import tokens
from bot.text.clean import one_line
from bot.text.words import fold

_ALWAYS_RECENT = 3
_MOST_ITEMS = 12
_MOST_CUES = (MAX_EVENTS + MAX_MEMORIES) * 3 // 2
_WEIGHTY = 0.8
_FILLER = "the and you your was were are for with that this her his she has had have not but"
_TERM = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W\u3040-\u9fff]{3,})")


def current_view(scene: Scene, talk: str, output: dict[str, JsonValue], room: int) -> str:
    """Each part keeps to its own budget, and together they keep to `room`."""
    persona, books = scene.persona, scene.view.books
    budgets, knows = persona.budgets, scene.witness.knows

    def section(key: str, text: str) -> str:
        return text and Text(f"prompt.{key}", text=text).render(persona.language)

    budget = min(budgets.current_state, room // 2)
    state = state_text(scene, budget)
    previous = json.dumps(output, ensure_ascii=False) if output else ""
    previous = previous and (tokens.clip(previous, budget - tokens.estimate(state)) or "…")
    witnessed = [event for _, event in books.events if knows(event.audience)]
    events = _relevant(scene.memo, witnessed, talk, min(budgets.events, room // 4))
    own = [memory for _, memory in books.memories if memory.owner == persona.id]
    memories = _relevant(scene.memo, own, talk, min(budgets.memories, room // 4))
    return paragraphs(
        section("state", state),
        section("previous_state", previous),
        section("events", events),
        section("memories", memories),
    )


def state_text(scene: Scene, budget: int) -> str:
    """As she knows it. If it must be cut, hers and the speakers' stays, and then the newest."""
    view, present = scene.view, {scene.persona.id, *(said.speaker for said in scene.asked)}
    label = view.roster.label
    facts = [
        (subject in present, fact.revision, f"{label(subject)}: {dotted} = {value}")
        for subject, known in view.books.state.known_to(scene.witness).subjects.items()
        for path, fact in known.items()
        for dotted in [one_line(".".join(map(label, segments(path))))]
        for value in [json.dumps(fact.value, ensure_ascii=False)]
    ]
    kept = sorted(_within((line for *_, line in sorted(facts, reverse=True)), budget))
    return "\n".join(kept + (["…"] if len(kept) < len(facts) else []))


def _relevant(memo: Memo, items: Sequence[Event | Memory], talk: str, budget: int) -> str:
    """By rare words shared with the talk, importance and recency; shown oldest first."""
    if not items:
        return ""
    wanted, folded = set(map(hash, terms_in.__wrapped__(talk))), fold(talk)
    cues = [_cues(memo, item) for item in items]
    shared = [wanted.intersection(cue.terms) for cue in cues]
    counts = Counter(chain.from_iterable(shared))
    rarity = {term: math.log((len(items) + 1) / count) for term, count in counts.items()}
    scores = {}
    for index, (item, cue, terms) in enumerate(zip(items, cues, shared, strict=True)):
        age, importance = len(items) - 1 - index, item.importance if type(item) is Event else 0.5
        # A key may be a single character, which is no term.
        match = sum(map(rarity.__getitem__, terms)) + 2 * sum(map(folded.__contains__, cue.keys))
        if match > 0.5 or age < _ALWAYS_RECENT or importance >= _WEIGHTY:
            scores[item.summary] = match + importance + 2 / (1 + age), index
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_ITEMS]
    places = {f"- {one_line(summary, 1000)}": scores[summary][1] for summary in best}
    return "\n".join(sorted(_within(places, budget), key=places.__getitem__))


def _cues(memo: Memo, item: Event | Memory) -> Cues:
    keys = item.keys if type(item) is Memory else ()
    if (cues := memo.cues.get(words := "\n".join((item.summary, *keys)))) is None:
        if len(memo.cues) > _MOST_CUES:
            memo.cues.clear()
        terms = array("q", map(hash, terms_in.__wrapped__(words)))
        cues = memo.cues[words] = Cues(terms, tuple(fold(key) for key in keys if key.strip()))
    return cues


def _within(lines: Iterable[str], budget: int) -> list[str]:
    kept = []
    for line in lines:
        if (size := tokens.estimate(line) + 1) <= budget:
            kept.append(line)
            budget -= size
    return kept


@lru_cache(4096)
def terms_in(text: str) -> frozenset[str]:
    """Words, and for Chinese and Japanese each pair of characters."""
    return frozenset(pair or word for pair, word in _TERM.findall(fold(text))) - {*_FILLER.split()}
