"""Listing, accepting, rejecting and amending what waits for a moderator."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

from pydantic import Field

from bot.api.reviews import Decision, Preview, outcome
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
    secret_if,
)
from bot.commands.selection import Selection
from bot.i18n import Text, UserError
from bot.play.facts import describe, notices, plain, reviews, turn_notice
from bot.play.read_only import ReadOnlyTable
from bot.story.records import Review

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


@command("review list", "审批 列表", Who.MODERATOR, Visibility.QUIET, ("review", "审批"))
async def list_pending(context: Context, _: Arguments) -> Answer:
    table, queue = context.table, context.channel.reviews
    if not (waiting := await queue.pending()):
        return Answer(Text("review.none"))
    oldest = waiting[:_MOST_LISTED]
    numbered = dict(sorted((await queue.numbered(oldest)).items()))
    lines = notices.listing(table, numbered)
    if unlisted := len(waiting) - len(oldest):
        lines.append(Text("review.unlisted", count=unlisted))
    heading = Text("review.heading", count=len(waiting))
    how = Text("review.how_to_decide", number=min(numbered))
    return Answer([heading, *lines, how], visibility=_discretion(table, oldest))


@command("review accept", "审批 同意", Who.MODERATOR, Visibility.QUIET, ("同意",))
async def accept(context: Context, arguments: Which) -> Answer:
    return await _decide(context, selection.read_selection(arguments.ref), True)


@command("review reject", "审批 拒绝", Who.MODERATOR, Visibility.QUIET, ("拒绝",))
async def reject(context: Context, arguments: Which) -> Answer:
    return await _decide(context, selection.read_selection(arguments.ref), False)


@command("review show", "审批 查看", Who.MODERATOR, Visibility.QUIET)
async def show(context: Context, arguments: One) -> Answer:
    return await _shown(context, await context.channel.reviews.get(arguments.ref))


@command("review amend", "审批 修改", Who.MODERATOR, Visibility.QUIET)
async def amend(context: Context, arguments: Amendment) -> Answer:
    queue = context.channel.reviews
    review = await queue.get(arguments.ref)
    if not arguments.source:
        [number] = await queue.numbered([review])
        return amending.form(context, review, number)
    fields = amending.fields_in(context.table.current.view, review, arguments.source)
    return await _shown(context, await queue.amend(review.id, fields), Text("review.amended"))


async def decide_all(
    context: Context, review_ids: Iterable[str], accept: bool, only_failures: bool = False
) -> list[Text]:
    decisions = await context.channel.reviews.decide(review_ids, accept)
    return _outcome(context, decisions, only_failures)


async def decide_notice(
    context: Context, verdicts: Mapping[str, bool], one_by_one: bool = False
) -> list[Text]:
    """A notice is its own preview, and where it is edited it shows the outcome too."""
    decisions = await context.channel.reviews.decide_shown(verdicts, one_by_one)
    return _outcome(context, decisions, only_failures=context.table.platform.capabilities.edits)


def _outcome(
    context: Context, decisions: list[Decision], only_failures: bool = False
) -> list[Text]:
    return outcome(decisions, context.person.name, context.language, only_failures)


async def _shown(context: Context, review: Review, *heading: Text) -> Answer:
    """Shows one item in full, with the ways to decide it."""
    table = context.table
    lines = [*heading, *_in_full(table, review)]
    is_secret, has_buttons = reviews.is_secret(table, review), table.platform.capabilities.actions
    # Where a private answer goes to another chat, its buttons cannot come along.
    if not has_buttons or (is_secret and table.platform.capabilities.groups):
        [number] = await context.channel.reviews.numbered([review])
        lines.append(Text("review.how_to_decide", number=number))
    actions = notices.buttons(table, review) if has_buttons else ()
    return Answer(lines, actions=actions, visibility=_discretion(table, [review]))


def _in_full(table: ReadOnlyTable, review: Review) -> list[Text]:
    lines = [turn_notice.title(table, review, openly=False), *turn_notice.grounds(table, review)]
    if review.original:
        was = plain.item(table.current.view, review.original)
        lines.append(Text("review.proposed_as", what=was))
    return lines


def _discretion(table: ReadOnlyTable, shown: Iterable[Review]) -> Visibility | None:
    return secret_if(any(reviews.is_secret(table, each) for each in shown))


async def _decide_turn(context: Context, turn: str, accept: bool) -> Answer:
    waiting = await context.channel.reviews.of_turn(turn)
    lines = await decide_notice(context, {review.id: accept for review in waiting})
    return Answer(lines) if lines else Answer(Text("review.done"), routine=True)


async def _decide(context: Context, chosen: Selection, accept: bool) -> Answer:
    if chosen.turn:
        return await _decide_turn(context, chosen.turn, accept)
    queue, risk = context.channel.reviews, chosen.risk if chosen.batch else None
    preview = await queue.take_preview(accept, chosen.preview, risk if chosen.yes else None)
    waiting = await queue.pending()
    if preview and (chosen.preview or any(review.id in preview.items for review in waiting)):
        lines = _outcome(context, await queue.confirm(preview))
        left = len(await queue.pending())
        return Answer([*lines, Text("review.left", count=left)] if left else lines)
    if chosen.preview:
        raise UserError("review.old_preview")

    items = await queue.pending(chosen.risk) if chosen.batch else [await queue.get(chosen.ref)]
    if not items:
        raise UserError("review.none_at_risk" if waiting else "review.none", risk=chosen.risk)
    # Where all that a preview showed is gone, what is there now is shown first.
    is_confirmed, can_ask = chosen.yes and not preview, context.table.platform.capabilities.actions
    if is_confirmed or (len(items) == 1 and not (can_ask or chosen.yes)):
        return Answer(await decide_all(context, [item.id for item in items], accept))
    return _show_preview(context, items, await queue.preview(items, accept, risk))


def _show_preview(context: Context, items: list[Review], preview: Preview) -> Answer:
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
