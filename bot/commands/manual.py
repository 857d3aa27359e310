"""Writing facts by hand. A moderator's word needs no quote, and no review."""

from collections.abc import AsyncIterator, Callable
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints

from bot.commands.command import Answer, Arguments, Context, Visibility, Who, command
from bot.commands.json_argument import JsonArgument, ask_for, read_object, refusals_as_errors
from bot.i18n import Text, UserError
from bot.play.facts import describe, plain, reviews
from bot.play.rewinding import walking
from bot.storage.ledger import new_id
from bot.story import proposal, secrecy, state, targets
from bot.story.audience import OPENLY, player
from bot.story.entries import Archived, Written
from bot.story.recaps import recap
from bot.story.records import Change, Commit, Item, Memory, Source
from bot.story.simulation.records import ENTITY, SUBJECT
from bot.story.targets import Refused
from bot.story.validator import event_from, parse
from bot.story.view import View

Fields = TypeVar("Fields", bound=BaseModel)
_STRICT = ConfigDict(extra="forbid")  # A person's typo should be named, where a model's is let go.


class _Set(proposal.ChangeFields):
    model_config = _STRICT
    path: Annotated[str, StringConstraints(max_length=400)]


class _Correction(_Set):
    reason: proposal.Summary
    corrects_commit_id: proposal.Name = ""


class _Event(proposal.EventFields):
    model_config = _STRICT
    reason: proposal.Sentence = ""


class _Memory(proposal.MemoryFields):
    model_config = _STRICT
    subject: proposal.Name = ""
    event_id: proposal.Name = ""
    reason: proposal.Sentence = ""


@command("state set", "状态 设定", Who.MODERATOR)
async def set_state(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("path", "value", "subject", "op", "reason"), "") | {"op": "replace"}
        return ask_for(context, "state set", '{"path": "/location", "value": "…"}', 1, fields)
    wanted = _read(_Set, arguments)
    return await _write(context, "manual", _change(context, wanted), wanted.reason)


@command("state correct", "状态 更正", Who.MODERATOR)
async def correct_state(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        example = '{"path": "/location", "from": "…", "value": "…", "reason": "…"}'
        fields = dict.fromkeys(("path", "value", "reason", "from", "subject"), "")
        return ask_for(context, "state correct", example, 3, fields)
    wanted = _read(_Correction, arguments)
    change = _change(context, wanted)
    if corrects := wanted.corrects_commit_id:
        await _check_id(context, corrects, lambda commit: [commit.id])
    else:
        facts = context.table.scene().view.books.state.at(change.subject, change.path).values()
        if not facts:
            raise UserError("state.nothing_to_correct", path=describe.safe(change.path))
        corrects = max(facts, key=lambda fact: fact.revision).commit
    return await _write(context, "correction", change, wanted.reason, corrects)


@command("event add", "事件 添加", Who.MODERATOR)
async def add_event(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("summary", "kind", "importance", "reason"), "")
        return ask_for(context, "event add", '{"kind": "arrival", "summary": "…"}', 1, fields)
    wanted = _read(_Event, arguments)
    event = event_from(wanted, f"evt-{new_id()}", context.table.scene().view.roster)
    return await _write(context, "manual", event, wanted.reason)


@command("memory add", "记忆 添加", Who.MODERATOR)
async def add_memory(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("summary", "retrievalKeys", "eventId", "reason"), "")
        return ask_for(context, "memory add", '{"summary": "…", "retrievalKeys": ["…"]}', 1, fields)
    wanted, scene = _read(_Memory, arguments), context.table.scene()
    if event_id := wanted.event_id:
        await _check_id(context, event_id, lambda commit: [event.id for event in commit.events])
    with refusals_as_errors():
        owner = targets.subject_named(wanted.subject, scene.persona.id, scene.view.roster)
    keys = tuple(wanted.retrieval_keys)
    memory = Memory(
        id=f"mem-{new_id()}", owner=owner, summary=wanted.summary, event=event_id or None, keys=keys
    )
    return await _write(context, "manual", memory, wanted.reason)


@command("story checkpoint", "故事 检查点", Who.MODERATOR, shorthands=("checkpoint",))
async def checkpoint(context: Context, _: Arguments) -> Answer:
    turns = context.table.current.view.turns
    await context.table.record(checkpoint=True)
    return Answer(Text("state.checkpointed", turn=turns))


@command("story archive", "故事 归档", Who.MODERATOR, shorthands=("archive",))
async def archive(context: Context, _: Arguments) -> Answer:
    commits = [commit async for commit in _commits(context)][::-1]
    events = [event for commit in commits for event in commit.events]
    memories = [memory for commit in commits for memory in commit.memories]
    body = Archived(
        events=tuple({recap(event, 0).gist: event for event in events}.values()),
        memories=tuple({recap(memory, 0).gist: memory for memory in memories}.values()),
    )
    # It holds what each has witnessed, so it is for none. The checkpoint spares replays reading it.
    await context.table.record(body, audience=(), checkpoint=True)
    kept = {"events": len(body.events), "memories": len(body.memories)}
    return Answer(
        Text("state.archived", repeats=len(events + memories) - sum(kept.values()), **kept)
    )


def _read(model: type[Fields], arguments: JsonArgument) -> Fields:
    with refusals_as_errors():
        return parse(model, read_object(arguments.source))


def _change(context: Context, wanted: _Set) -> Change:
    scene, path = context.table.scene(), wanted.path.strip()
    roster, now = scene.view.roster, scene.view.books.state
    names = state.segments("/" + path.strip("/")) if "/" in path else path.split(".")
    with refusals_as_errors():
        subject = targets.subject_named(wanted.subject, scene.persona.id, roster)
        change = targets.change_to(names, wanted, subject, roster, now)
        is_void = change.relative and now.value(subject, change.path) is now.outcome(change) is None
        if code := "nothing_to_remove" if is_void else now.conflict(change):
            raise Refused("conflict", code, targets.holding(now, change))
    return change


async def _write(
    context: Context, source: Source, item: Item, reason: str, corrects: str | None = None
) -> Answer:
    view, by = context.table.scene().view, reviews.moderator(context.person)
    what = plain.item(view, _with_former_value(view, item))
    commit = view.books.draft(f"commit-{new_id()}", source, [item], by, reason, corrects)
    # Whom it is about knows it too, wherever she is.
    about = item.subject if isinstance(item, Change) else getattr(item, "owner", "")
    absent = about in view.cast.seats and about not in view.cast.present
    audience = (OPENLY, *view.cast.present, about) if absent else view.cast.audience
    hidden = about.startswith((SUBJECT, ENTITY))  # A simulation's state is its leader's.
    await context.table.record(Written(commit=commit), audience=() if hidden else audience)
    everyone = player(reads_minds=context.table.options.open_minds)
    is_public = not hidden and secrecy.may_read(everyone, item, audience)
    visibility = None if is_public else Visibility.SECRET
    return Answer(Text("state.written", what=what), visibility=visibility)


def _with_former_value(view: View, item: Item) -> Item:
    """Gives a change with the value that it replaces, unless that is a secret."""
    if not isinstance(item, Change) or item.relative:
        return item
    state = view.books.state
    former = None if state.hides(item) else state.value(item.subject, item.path)
    return item.model_copy(update={"before": former})


async def _commits(context: Context) -> AsyncIterator[Commit]:
    """All of the branch's, newest first."""
    table, kinds = context.table, ("finalized", "decided", "written")
    async for entry in walking.backwards(table.services.database, table.current, kinds):
        commit = getattr(entry.body, "commit", None)
        if commit and not getattr(entry.body, "skipped", False):
            yield commit


async def _check_id(context: Context, wanted: str, ids: Callable[[Commit], list[str]]) -> None:
    async for commit in _commits(context):
        if wanted in ids(commit):
            return
    raise UserError("state.unknown_id", id=describe.safe(wanted))
