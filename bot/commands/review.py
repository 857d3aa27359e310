"""Listing, accepting, rejecting and amending what waits for a moderator."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

from pydantic import BaseModel, Field

from bot.chat import Action
from bot.commands import amending, selection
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
from bot.commands.selection import Selection
from bot.i18n import Text, UserError
from bot.play.facts import describe, notices, numbering, plain, reviews, turn_notice
from bot.play.table import Table
from bot.storage.database import StorageError
from bot.storage.ledger import new_id
from bot.story.hashing import digest
from bot.story.records import Review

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


class One(Arguments):
    ref: Annotated[str, Suggest(_pending)]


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
    lines = notices.listing(table, await numbering.number(table, oldest, afresh=True))
    if unlisted := len(waiting) - len(oldest):
        lines.append(Text("review.unlisted", count=unlisted))
    heading = Text("review.heading", count=len(waiting))
    how = Text("review.how_to_decide", number=1)
    return Answer([heading, *lines, how], visibility=_discretion(table, oldest))


@command("review accept", "审批 同意", Who.MODERATOR, Visibility.QUIET, ("同意",))
async def accept(context: Context, arguments: Which) -> Answer:
    return await _decide(context, selection.read_selection(arguments.ref), True)


@command("review reject", "审批 拒绝", Who.MODERATOR, Visibility.QUIET, ("拒绝",))
async def reject(context: Context, arguments: Which) -> Answer:
    return await _decide(context, selection.read_selection(arguments.ref), False)


@command("review show", "审批 查看", Who.MODERATOR, Visibility.QUIET)
async def show(context: Context, arguments: One) -> Answer:
    return await _shown(context.table, selection.find(context.table, arguments.ref))


@command("review amend", "审批 修改", Who.MODERATOR, Visibility.QUIET)
async def amend(context: Context, arguments: Amendment) -> Answer:
    table = context.table
    review = selection.find(table, arguments.ref)
    if not arguments.source:
        [number] = await numbering.of(table, [review])
        return amending.form(context, review, number)
    item, others = amending.amended(table.current.view, review, arguments.source)
    amended = await reviews.amend(table, review, item, context.person, others)
    return await _shown(table, amended, Text("review.amended"))


async def decide_all(
    context: Context, review_ids: Iterable[str], accept: bool, only_failures: bool = False
) -> list[Text]:
    """One that cannot be decided says why, and the rest go on."""
    table, lines, ids = context.table, [], list(review_ids)
    waiting = table.story.view.books.reviews if table.story else {}
    touched = [waiting[review_id] for review_id in ids if review_id in waiting]
    for review_id in ids:
        try:
            done = await reviews.decide(table, review_id, accept, context.person)
            lines += [] if only_failures else [done]
        except StorageError:
            raise
        except UserError as error:
            lines.append(error.text)
    await reviews.show_anew(table, touched)
    return lines


async def _shown(table: Table, review: Review, *heading: Text) -> Answer:
    """Shows one item in full, with the ways to decide it."""
    lines = [*heading, *_in_full(table, review)]
    is_secret, has_buttons = reviews.is_secret(table, review), table.platform.capabilities.actions
    # Where a private answer goes to another chat, its buttons cannot come along.
    if not has_buttons or (is_secret and table.platform.capabilities.groups):
        [number] = await numbering.of(table, [review])
        lines.append(Text("review.how_to_decide", number=number))
    actions = notices.buttons(table, review) if has_buttons else ()
    return Answer(lines, actions=actions, visibility=_discretion(table, [review]))


def _in_full(table: Table, review: Review) -> list[Text]:
    lines = [turn_notice.title(table, review, openly=False), *turn_notice.grounds(table, review)]
    if review.original:
        was = plain.item(table.current.view, review.original)
        lines.append(Text("review.proposed_as", what=was))
    return lines


def _discretion(table: Table, shown: Iterable[Review]) -> Visibility | None:
    return Visibility.SECRET if any(reviews.is_secret(table, each) for each in shown) else None


async def _decide_turn(context: Context, turn: str, accept: bool) -> Answer:
    """A notice is its own preview, and where it is edited it shows the outcome too."""
    table, books = context.table, context.table.current.view.books
    if not (ids := [review.id for review in books.reviews.values() if review.turn == turn]):
        decided = [key for key, decision in books.decisions.items() if decision.turn == turn]
        reviews.pending(table, decided[-1] if decided else "")  # It says what became of them.
    edits = table.platform.capabilities.edits
    lines = await decide_all(context, ids, accept, only_failures=edits)
    return Answer(lines) if lines else Answer(Text("review.done"), routine=True)


async def _decide(context: Context, chosen: Selection, accept: bool) -> Answer:
    if chosen.turn:
        return await _decide_turn(context, chosen.turn, accept)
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
    visibility = _discretion(table, items)
    lines = [Text(f"review.will_{verb}", count=len(items))]
    if len(items) == 1:
        lines += _in_full(table, items[0])
    else:
        lines += [Text("review.bullet", what=turn_notice.title(table, i, False)) for i in items]
    capabilities = table.platform.capabilities
    if capabilities.actions and not (visibility and capabilities.groups):
        label = Text("review.button_confirm").render(context.language)
        confirm = Action(label, f"review {verb} --preview={preview.token}", "yes")
        return Answer(lines, actions=(confirm,), visibility=visibility)
    scope = f"all --risk={preview.risk}" if preview.risk else "all"
    how = Text("review.confirm_by_typing", words=f"{verb} {scope} --yes")
    return Answer([*lines, how], visibility=visibility)


async def _apply_preview(context: Context, preview: _Preview) -> list[Text]:
    waiting = context.table.scene().view.books.reviews
    changed = [i for i in waiting.values() if preview.items.get(i.id, _digest(i)) != _digest(i)]
    unchanged = [item for item in preview.items if item not in {i.id for i in changed}]
    lines = await decide_all(context, unchanged, preview.accept)
    lines += [
        Text("review.changed_since", what=turn_notice.title(context.table, item, openly=True))
        for item in changed
    ]
    return [*lines, Text("review.left", count=len(waiting))] if waiting else lines


def _digest(review: Review) -> str:
    return digest(review.item.model_dump_json())[:16]
