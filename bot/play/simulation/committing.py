"""Writing a tick: its prose, its record and its state changes in one transaction."""

import dataclasses
import json
from collections.abc import Sequence

from pydantic import JsonValue

from bot.i18n import Text
from bot.llm.model import ModelInfo
from bot.play.facts import finalize, notices, reviews
from bot.play.facts.repeats import without_repeats
from bot.play.rewinding import moves, redo
from bot.play.rewinding.last_turn import LastTurn
from bot.play.simulation.recording import PRIVATE, Recording
from bot.play.simulation.situation import Situation
from bot.play.simulation.tick import Outcome
from bot.play.table import Table
from bot.storage.ledger import new_id
from bot.storage.outbox import Letter
from bot.story.entries import Replied, Said
from bot.story.records import Attempt, Item, Review
from bot.story.risk import Policy
from bot.story.simulation.records import CLOCK, ENTITY, NARRATOR, PLAYERS
from bot.story.validator import Turn, Validator, Verdict
from bot.story.view import Line, View
from bot.text.words import fold

_ON_THE_SHEET = ("appearance", "location", "inventory", "conditions")
_A_PLAYERS_OWN = ("goals", "mind", "relationship")


async def commit(
    table: Table,
    situation: Situation,
    outcome: Outcome,
    answering: Sequence[Line],
    after: str | None,
    draft: Letter,
    replaced: LastTurn | None,
    leader: ModelInfo,
) -> None:
    """Call this with the table open."""
    view = await redo.without(table, replaced) if replaced else table.current.view
    present = replaced.entry.audience if replaced else view.cast.audience
    asked = [line.body for line in answering if isinstance(line.body, Said)]
    answers = [line.entry.id for line in answering]
    recording = Recording(table)
    if not answers:  # Retry, undo and the tree know a turn by the message that it answers.
        words = Text("sim.time_passes").render(situation.language)
        asked = [Said(speaker=CLOCK, name="⏳", text=words, message_id="", addressed=True)]
        answers, after = [recording.add(asked[0], present)], None
    reply = Replied(
        persona=NARRATOR,
        name=view.roster.label(NARRATOR),
        text=outcome.prose,
        answers=tuple(answers),
        after=after,
        timers=outcome.timers,
    )
    turn_id, ruling = recording.add(reply, present), outcome.record.ruling
    recording.add(outcome.record.model_copy(update={"turn": turn_id}), PRIVATE)

    policy: Policy = "unproven" if leader.demo else table.options.review_policy
    pending: list[Review] = []
    for audience, changes in zip((PRIVATE, present), _sorted(situation, outcome), strict=True):
        if changes:
            turn = Turn(turn_id, view.turns + 1, NARRATOR, (*asked,), "", (), audience, ruling)
            verdict = without_repeats(_judged(view, situation, turn, changes, policy), view.books)
            attempt = Attempt(model=leader.name)
            recording.add(finalize.result_of(view.books, turn, verdict, "tick", attempt), audience)
            pending += verdict.reviews

    prose = notices.reply(table, reply, asked, again=bool(replaced))
    prose = dataclasses.replace(prose, id=draft.id, progress=draft.progress)
    if replaced:  # A rewind announces the reviews that it brings.
        wanted = [*replaced.others, *recording.entries]
        await moves.rebuild(table, replaced.tail, wanted, letters=[prose])
    else:
        numbered = await reviews.number(table, pending, afresh=not view.books.reviews)
        await recording.save([prose, *notices.cards(table, numbered)])


def _sorted(situation: Situation, outcome: Outcome) -> tuple[list[JsonValue], list[JsonValue]]:
    """As the validator takes them: those for the leader alone, and those on players' sheets."""
    simulation = situation.simulation
    entities = {fold(n): e.id for e in situation.setting.entities for n in (e.name, e.id)}
    private: list[JsonValue] = []
    shown: list[JsonValue] = []
    for change in outcome.changes:
        name, domain = str(change.get("subject") or "?"), fold(str(change.get("domain")))
        subject = simulation.find(name)
        key = ENTITY + entities.get(fold(name), name)
        key = simulation.key_of(subject.id) if subject else key
        words = json.dumps([change.get("field"), change.get("value")], ensure_ascii=False)
        target: JsonValue = {"domain": change.get("domain"), "field": change.get("field")}
        if subject and (
            domain in _A_PLAYERS_OWN
            if subject.played
            else domain == "mind" and outcome.gives_away(subject.id, words)
        ):
            target = {"domain": f"{subject.id}.{domain}"}  # No such path: refused, and reported.
        quote = str(change.get("quote") or "")
        typed = quote not in outcome.record.ruling and any(
            quote in a.text for a in situation.actions.values()
        )
        proposal: JsonValue = {
            **{field: change.get(field) for field in ("op", "value", "confidence")},
            "subject": key,
            "target": target,
            "evidence": [{"source": "user" if typed else "ruling", "quote": quote}],
        }
        on_sheet = key in simulation.players and domain in _ON_THE_SHEET
        is_open = on_sheet and not change.get("hidden") and not outcome.gives_away(PLAYERS, words)
        (shown if is_open else private).append(proposal)
    return private, shown


def _judged(
    view: View, situation: Situation, turn: Turn, changes: list[JsonValue], policy: Policy
) -> Verdict:
    state = view.books.state.copy()
    for each in (state, situation.state):
        each.lapse(turn.number)
    validator = Validator(turn, view.roster, state, situation.state, policy, new_id())
    verdict = validator.judge({"stateChanges": changes})
    if turn.audience != PRIVATE:  # Players may read of the change, and not the ruling behind it.
        verdict.accepted = list(map(_unquoted, verdict.accepted))
        verdict.reviews = [
            r.model_copy(update={"item": _unquoted(r.item)}) for r in verdict.reviews
        ]
        verdict.issues = [
            issue if issue.kind == "review" else issue.model_copy(update={"detail": ""})
            for issue in verdict.issues
        ]
    return verdict


def _unquoted(item: Item) -> Item:
    evidence = (
        e if e.source == "user" else e.model_copy(update={"quote": ""}) for e in item.evidence
    )
    return item.model_copy(update={"evidence": tuple(evidence)})
