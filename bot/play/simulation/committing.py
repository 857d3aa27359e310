"""Writing a tick: its prose, its record and its state changes in one transaction."""

import dataclasses
import json
from collections.abc import Sequence

from pydantic import JsonValue

from bot.i18n import Text
from bot.llm.model import ModelInfo
from bot.play.facts import finalize, news, notices, turn_notice
from bot.play.facts.repeats import without_repeats
from bot.play.rewinding import moves, redo
from bot.play.rewinding.last_turn import LastTurn
from bot.play.simulation.recording import PRIVATE, Recording
from bot.play.simulation.situation import Situation
from bot.play.simulation.tick import Outcome
from bot.play.table import Table
from bot.storage.ledger import new_id
from bot.storage.outbox import Letter
from bot.story.audience import is_player
from bot.story.entries import Replied, Said
from bot.story.records import Attempt, Change, Item
from bot.story.risk import Policy
from bot.story.simulation.records import CLOCK, ENTITY, NARRATOR, PLAYERS
from bot.story.state import join
from bot.story.things import name_key
from bot.story.validator import Turn, Validator, Verdict
from bot.story.view import Line
from bot.text.words import fold

_NOBODY = "-"  # As an observer, it is no player and no persona.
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
    slot, state = notices.slot_of(table, reply), view.books.state.copy()
    situation.state.lapse(view.turns + 1, view.table_turns + 1)
    told = news.begun(table, turn_id, slot, state.lapse(view.turns + 1, view.table_turns + 1))

    policy: Policy = "unproven" if leader.demo else table.options.review_policy
    for audience, changes in zip((PRIVATE, present), _sorted(situation, outcome), strict=True):
        if changes:
            turn = Turn(turn_id, view.turns + 1, NARRATOR, (*asked,), "", (), audience, ruling)
            turn = dataclasses.replace(turn, slot=slot)
            validator = Validator(turn, view.roster, state, situation.state, policy, new_id())
            verdict = without_repeats(_judged(validator, changes), view.books)
            attempt = Attempt(model=leader.name)
            recording.add(finalize.result_of(view.books, turn, verdict, "tick", attempt), audience)

    count = len(replaced.siblings) + 1 if replaced else 1
    prose = notices.reply(table, reply, asked, bool(replaced), count, count)
    prose = dataclasses.replace(prose, id=draft.id, progress=draft.progress)
    if replaced:  # A rewind announces the reviews that it brings.
        wanted = [*replaced.others, *recording.entries]
        await moves.rebuild(table, replaced.tail, wanted, letters=[prose])
    else:
        for entry in recording.entries:
            assert entry.body
            news.add(table, told, entry.body, entry.audience)
        await recording.save([prose, *await turn_notice.letters(table, told)])


def _sorted(situation: Situation, outcome: Outcome) -> tuple[list[JsonValue], list[JsonValue]]:
    """As the validator takes them: those for the leader alone, and those on players' sheets."""
    simulation = situation.simulation
    entities = {fold(n): e.id for e in situation.setting.entities for n in (e.name, e.id)}
    private: list[dict[str, JsonValue]] = []
    shown: list[dict[str, JsonValue]] = []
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
        receiver = simulation.find(str(change.get("to") or ""))
        proposal: dict[str, JsonValue] = {
            **{field: change.get(field) for field in ("op", "value", "confidence", "quote")},
            "subject": key,
            "target": target,
            "to": simulation.key_of(receiver.id) if receiver else None,
        }
        # An entity's starting state is prose, so what has left it must be written down as gone.
        thing = str(change.get("field") or change.get("value"))
        is_unlisted = key.startswith(ENTITY) and not situation.state.at(key, join("entity", thing))
        if is_unlisted and change.get("op") == "remove":
            proposal |= {"op": "replace", "value": False, "target": f"entity.{thing}"}
        on_sheet = domain in _ON_THE_SHEET and not change.get("hidden")
        is_players = key in simulation.players or bool(receiver and receiver.played)
        is_open = is_players and on_sheet and not outcome.gives_away(PLAYERS, words)
        (shown if is_open else private).append(proposal)
    return _with_their_other_halves(private, shown)


def _with_their_other_halves(
    private: list[dict[str, JsonValue]], shown: list[dict[str, JsonValue]]
) -> tuple[list[JsonValue], list[JsonValue]]:
    """A payment between a player and an actor is judged as one, and the actor's half is hidden."""

    def gist(change: dict[str, JsonValue]) -> object:
        return name_key(json.dumps([change["target"], change["value"]], ensure_ascii=False))

    seen = {gist(change) for change in shown if "inventory" in str(change["target"])}
    halves = [change for change in private if gist(change) in seen]
    return [change for change in private if change not in halves], [*shown, *halves]


def _judged(validator: Validator, changes: list[JsonValue]) -> Verdict:
    turn, verdict = validator.turn, validator.judge({"stateChanges": changes})
    if turn.audience != PRIVATE:  # Players may read of the change, and not the ruling behind it.
        verdict.accepted = list(map(_unquoted, verdict.accepted))
        verdict.reviews = [
            r.model_copy(update={"item": _unquoted(r.item), "others": (*map(_unquoted, r.others),)})
            for r in verdict.reviews
        ]
        verdict.issues = [
            issue
            if issue.kind == "review"
            else issue.model_copy(update={"detail": "", "summary": ""})
            for issue in verdict.issues
        ]
    return verdict


def _unquoted(item: Item) -> Item:
    evidence = (
        e if e.source == "user" else e.model_copy(update={"quote": ""}) for e in item.evidence
    )
    is_actors = isinstance(item, Change) and not is_player(item.subject)
    hidden = {"observed_by": (_NOBODY,)} if is_actors else {}
    return item.model_copy(update={"evidence": tuple(evidence)} | hidden)
