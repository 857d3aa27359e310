"""Giving a failed turn its facts, under the same rules of evidence as the model."""

import json
import re
from dataclasses import replace

from pydantic import JsonValue

from bot.chat import Action
from bot.commands.command import Answer, Context, Visibility, Who, command
from bot.commands.json_argument import JsonArgument, ask_for, read_object
from bot.i18n import Text
from bot.play.facts import describe
from bot.story.audience import is_open
from bot.story.entries import Finalized
from bot.story.proposal import lists_of
from bot.story.validator import Turn

_OPEN_FORM = "form"
_NUMBERED = re.compile(r"\A([0-9]{1,99})?\s*(.*)", re.DOTALL)
_SENTENCE = re.compile(r"\w[^\n。！？.!?]{3,60}")


@command("turn repair", "回合 修复", Who.MODERATOR, Visibility.QUIET)
async def repair(context: Context, arguments: JsonArgument) -> Answer:
    number, source = _NUMBERED.split(arguments.source)[1:3]
    turn = await context.channel.repairs.turn(int(number) if number else None)
    answer = await _repair(context, turn, source)
    return answer if is_open(turn.audience) else replace(answer, visibility=Visibility.SECRET)


async def _repair(context: Context, turn: Turn, source: str) -> Answer:
    if not source:
        return _show(context, turn)
    if source == _OPEN_FORM:
        fields = {"quote": _candidate(turn)} | dict.fromkeys(
            ("summary", "path", "value", "subject"), ""
        )
        return ask_for(context, f"turn repair {turn.number}", _skeleton(turn), 1, fields)
    proposal = read_object(source)
    if "quote" in proposal and not lists_of(proposal):
        proposal = _from_fields(proposal, turn)
    return Answer(_outcome(await context.channel.repairs.submit(proposal, turn.number)))


def _show(context: Context, turn: Turn) -> Answer:
    view = context.table.current.view
    spoken = [f"[user] {view.roster.label(said.speaker)}: {said.text}" for said in turn.asked]
    quote = json.dumps(describe.safe(_candidate(turn)), ensure_ascii=False)
    text = Text("state.repair", turn=turn.number, quote=quote)
    document = "\n".join(
        [
            *spoken,
            f"[assistant] {turn.reply}",
            "",
            f"/rp turn repair {turn.number} {_skeleton(turn)}",
        ]
    )
    button = Action(
        Text("state.repair_button").render(context.language),
        f"turn repair {turn.number} {_OPEN_FORM}",
    )
    return Answer(
        text, document, actions=(button,) if context.table.platform.capabilities.forms else ()
    )


def _candidate(turn: Turn) -> str:
    text = turn.reply or turn.asked[-1].text
    return found[0] if (found := _SENTENCE.search(text)) else text[:60]


def _skeleton(turn: Turn) -> str:
    """Its quote holds the turn's own id, which no text of that turn can."""
    evidence = [{"source": "assistant", "quote": f"<quote from {turn.id}>"}]
    event = {"kind": "<kind>", "summary": "<summary>", "confidence": 1, "evidence": evidence}
    return json.dumps({"events": [event], "stateChanges": [], "memories": [], "uncertainties": []})


def _from_fields(fields: dict[str, JsonValue], turn: Turn) -> dict[str, JsonValue]:
    """The form's flat fields: an event, a change or both, on one quote."""
    source = "assistant" if str(fields["quote"]) in turn.reply else "user"
    backed: dict[str, JsonValue] = {
        "confidence": 1,
        "evidence": [{"source": source, "quote": fields["quote"]}],
    }
    domain, _, field = str(fields.get("path", "")).strip("/ ").replace("/", ".").partition(".")
    target: JsonValue = {"domain": domain, "field": field}
    change: JsonValue = {**fields, **backed, "target": target}
    return {
        "events": [fields | backed] if "summary" in fields else [],
        "stateChanges": [change] if domain else [],
    }


def _outcome(result: Finalized) -> list[Text]:
    refused = [
        Text("state.not_recorded", reason=Text(f"issue.{i.code}", detail=describe.safe(i.detail)))
        for i in result.issues
        if i.kind != "review"
    ]
    if commit := result.commit:
        counts = tuple(describe.counts(commit))
        lines = [Text("state.repaired", counts=counts)]
        return [*lines, *refused, Text("state.repair_spent")] if refused else lines
    if result.reviews:
        return [Text("state.repair_pending", count=len(result.reviews)), *refused]
    return [Text("state.repair_failed"), *refused]
