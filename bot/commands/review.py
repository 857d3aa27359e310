"""Listing, accepting, rejecting and amending what waits for a moderator."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from bot.chat import Action
from bot.commands import selection
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.commands.json_argument import ask_for, form_text, read_object, refusals_as_errors
from bot.commands.selection import Selection
from bot.i18n import Text, UserError
from bot.play.facts import describe, notices, reviews
from bot.storage.database import StorageError
from bot.storage.ledger import new_id
from bot.story.hashing import digest
from bot.story.proposal import Value
from bot.story.records import Change, Durability, Review
from bot.story.targets import Refused
from bot.story.validator import parse

_MOST_PREVIEWED = 20  # A longer preview would go unread, and a cut one would hide what it approves.
_MOST_LISTED = 50


def _pending(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    if context.table.story:
        view = context.table.story.view
        for item in view.books.reviews.values():
            line = describe.review_line(view, item).render(context.language)
            yield Suggestion(f"#{item.alias}", line)


def _pending_or_all(context: Context, earlier: Mapping[str, str]) -> list[Suggestion]:
    batches = ("all", "all --risk=medium", "all --risk=high")
    return [*map(Suggestion, batches), *_pending(context, earlier)]


class Which(Arguments):
    ref: Annotated[str, Suggest(_pending_or_all)]


class Amendment(Arguments):
    ref: Annotated[str, Suggest(_pending)]
    source: str = Field("", alias="json")


class _Amendable(BaseModel):
    model_config = ConfigDict(extra="forbid")

    value: Value = None
    before: Value = Field(None, alias="from")
    durability: Durability = "persistent"


class _Preview(BaseModel):
    token: str
    accept: bool
    risk: str | None  # None for a single item.
    items: dict[str, str]  # Each with a digest, so that one amended since is not applied.


@command("review list", "审批 列表", Who.MODERATOR, Visibility.QUIET, ("review", "审批"))
async def list_pending(context: Context, _: Arguments) -> Answer:
    table = context.table
    if not (waiting := table.scene().view.books.reviews):
        return Answer(Text("review.none"))
    oldest = list(waiting.values())[:_MOST_LISTED]
    lines = notices.listing(table, await reviews.number(table, oldest, afresh=True))
    if unlisted := len(waiting) - len(oldest):
        lines.append(Text("review.unlisted", count=unlisted))
    heading = Text("review.heading", count=len(waiting))
    return Answer([heading, *lines, Text("review.how_to_decide", number=1)])


@command("review accept", "审批 同意", Who.MODERATOR, Visibility.QUIET, ("同意",))
async def accept(context: Context, arguments: Which) -> Answer:
    return await _decide(context, selection.read_selection(arguments.ref), True)


@command("review reject", "审批 拒绝", Who.MODERATOR, Visibility.QUIET, ("拒绝",))
async def reject(context: Context, arguments: Which) -> Answer:
    return await _decide(context, selection.read_selection(arguments.ref), False)


@command("review amend", "审批 修改", Who.MODERATOR, Visibility.QUIET)
async def amend(context: Context, arguments: Amendment) -> Answer:
    table = context.table
    review = selection.find(table, arguments.ref)
    if not isinstance(change := review.item, Change):
        raise UserError("review.not_a_change")
    if not arguments.source:
        fields = {"value": form_text(change.value), "from": form_text(change.before)}
        fields["durability"] = change.durability
        return ask_for(context, f"review amend {review.id}", '{"value": 0.4}', 0, fields)
    with refusals_as_errors():
        wanted = parse(_Amendable, read_object(arguments.source)).model_dump(exclude_unset=True)
        if not wanted or (wanted.get("value", True) is None and change.op != "remove"):
            raise Refused("schema", "no_value", change.path)
    if wanted.get("before", change.before) != change.before:
        wanted |= {"was_unset": False, "pinned": False}
    elif "before" in wanted and change.before is None:
        wanted["pinned"] = False
    amended = await reviews.amend(table, review, change.model_copy(update=wanted), context.person)
    buttons = notices.buttons(table, amended) if table.platform.capabilities.actions else ()
    return Answer([Text("review.amended"), *notices.entry(table, amended)], actions=buttons)


async def decide_all(
    context: Context, review_ids: Iterable[str], accept: bool, only_failures: bool = False
) -> list[Text]:
    """One that cannot be decided says why, and the rest go on."""
    lines = []
    for review_id in review_ids:
        try:
            done = await reviews.decide(context.table, review_id, accept, context.person)
            lines += [] if only_failures else [done]
        except StorageError:
            raise
        except UserError as error:
            lines.append(error.text)
    return lines


async def _decide(context: Context, chosen: Selection, accept: bool) -> Answer:
    table, risk = context.table, chosen.risk if chosen.batch else None
    # One for each command, so that a preview of something else never voids it.
    stem = f"preview:{context.person.id}:{accept}"
    memo_key, unseen_is_fine = f"{stem}:{risk}", chosen.yes
    for key, stored in list(table.memo.values.items()):
        preview = _Preview.model_validate(stored) if key.startswith(stem) else None
        typed_again = key == memo_key and chosen.yes and chosen.batch
        if preview and (typed_again or preview.token == chosen.preview):
            await table.keep(table.memo, key, None)
            if chosen.preview or preview.items.keys() & table.scene().view.books.reviews:
                return Answer(await _apply_preview(context, preview))
            unseen_is_fine = False  # All that it showed is gone, so show what is there now.
    if chosen.preview:
        raise UserError("review.old_preview")

    items = _batch(context, chosen.risk) if chosen.batch else [selection.find(table, chosen.ref)]
    can_ask = table.platform.capabilities.actions
    if unseen_is_fine or (len(items) == 1 and not (can_ask or chosen.yes)):
        return Answer(await decide_all(context, [item.id for item in items], accept))
    if len(items) > _MOST_PREVIEWED:
        await table.keep(table.memo, memo_key, None)
        raise UserError("review.too_many", count=len(items), most=_MOST_PREVIEWED)
    digests = {item.id: _digest(item) for item in items}
    preview = _Preview(token=new_id(), accept=accept, risk=risk, items=digests)
    await table.keep(table.memo, memo_key, preview.model_dump())
    return _show_preview(context, items, preview)


def _batch(context: Context, risk: str) -> list[Review]:
    waiting = context.table.scene().view.books.reviews.values()
    if not (items := [item for item in waiting if risk in ("", item.risk)]):
        raise UserError("review.none_at_risk" if waiting else "review.none", risk=risk)
    return items


def _show_preview(context: Context, items: list[Review], preview: _Preview) -> Answer:
    table, verb = context.table, "accept" if preview.accept else "reject"
    view = table.scene().view
    lines = [Text(f"review.will_{verb}", count=len(items))]
    if len(items) == 1:
        lines += notices.entry(table, items[0])
    else:
        lines += [describe.review_line(view, item) for item in items]
    if table.platform.capabilities.actions:
        label = Text("review.button_confirm").render(context.language)
        confirm = Action(label, f"review {verb} --preview={preview.token}", "yes")
        return Answer(lines, actions=(confirm,))
    scope = f"all --risk={preview.risk}" if preview.risk else "all"
    return Answer([*lines, Text("review.confirm_by_typing", words=f"{verb} {scope} --yes")])


async def _apply_preview(context: Context, preview: _Preview) -> list[Text]:
    waiting = context.table.scene().view.books.reviews
    changed = [i for i in waiting.values() if preview.items.get(i.id, _digest(i)) != _digest(i)]
    unchanged = [item for item in preview.items if item not in {i.id for i in changed}]
    lines = await decide_all(context, unchanged, preview.accept)
    lines += [Text("review.changed_since", alias=item.alias) for item in changed]
    return [*lines, Text("review.left", count=len(waiting))] if waiting else lines


def _digest(review: Review) -> str:
    return digest(review.item.model_dump_json())[:16]
