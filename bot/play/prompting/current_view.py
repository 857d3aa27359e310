"""The story's facts as the model reads them: state, and the events and memories that matter now."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from pydantic import JsonValue

from bot.i18n import Text
from bot.play.prompting.scene import Scene
from bot.play.prompting.system_prompt import paragraphs
from bot.story.recaps import Recap
from bot.story.state import segments
from bot.text import tokens
from bot.text.clean import one_line
from bot.text.words import fold, terms_in

_ALWAYS_RECENT = 3
_MOST_ITEMS = 12
_WEIGHTY = 0.8


def current_view(scene: Scene, talk: str, output: dict[str, JsonValue], room: int) -> str:
    """Each part keeps to its own budget, and together they keep to `room`."""
    persona, books = scene.persona, scene.view.books
    budgets, knows = persona.budgets, scene.witness.knows

    def section(key: str, text: str) -> str:
        return text and Text(f"prompt.{key}", text=text).render(persona.language)

    def known(recaps: list[Recap]) -> list[Recap]:
        return [each for each in recaps if knows(each.audience)]

    budget = min(budgets.current_state, room // 2)
    state = state_text(scene, budget)
    previous = json.dumps(output, ensure_ascii=False) if output else ""
    previous = previous and (tokens.clip(previous, budget - tokens.estimate(state)) or "…")
    events = _relevant(known(books.events), talk, min(budgets.events, room // 4))
    memories = _relevant(known(books.memories), talk, min(budgets.memories, room // 4))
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


def _relevant(items: Sequence[Recap], talk: str, budget: int) -> str:
    """By rare words shared with the talk, importance and recency; shown oldest first."""
    if not items:
        return ""
    wanted, folded = terms_in(talk), fold(talk)
    shared = [wanted.intersection(item.terms.split()) for item in items]
    counts = Counter(chain.from_iterable(shared))
    rarity = {term: math.log((len(items) + 1) / count) for term, count in counts.items()}
    scores = {}
    for index, (item, terms) in enumerate(zip(items, shared, strict=True)):
        age, match = len(items) - 1 - index, sum(map(rarity.__getitem__, terms)) if terms else 0
        for key in item.keys:  # It may be a single character, which is no term.
            match += 2 * (key in folded)
        if match > 0.5 or age < _ALWAYS_RECENT or item.importance >= _WEIGHTY:
            scores[item.summary] = match + item.importance + 2 / (1 + age), index
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_ITEMS]
    places = {f"- {one_line(summary, 1000)}": scores[summary][1] for summary in best}
    return "\n".join(sorted(_within(places, budget), key=places.__getitem__))


def _within(lines: Iterable[str], budget: int) -> list[str]:
    kept = []
    for line in lines:
        if (size := tokens.estimate(line) + 1) <= budget:
            kept.append(line)
            budget -= size
    return kept
