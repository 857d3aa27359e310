"""Settling a turn's facts from a proposal."""

import asyncio
from functools import partial
from itertools import islice

from pydantic import JsonValue

from bot.library.persona import Persona
from bot.play import promotion, showing
from bot.play.facts import news, notices, turn_notice
from bot.play.facts.queue_limit import within_limit
from bot.play.facts.repeats import without_repeats
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.generation import GeneratedReply
from bot.storage import replay
from bot.storage.ledger import new_id
from bot.story.accounts import is_directed, narrates
from bot.story.audience import Audience, is_open
from bot.story.books import Books
from bot.story.entries import Finalized, Replied, Said
from bot.story.records import Attempt, Change, Item, Moderator, Source
from bot.story.state import State
from bot.story.validator import Turn, Validator, Verdict
from bot.story.view import View
from bot.text.words import fold

_MOST_OVERHEARD = 12  # Lines before a reply.
_QUICKLY_SEARCHED = 8000  # Characters, of a turn and its proposal.
_CHARACTERS_A_NAME = 100  # What it costs to hold a minor character against each subject.


async def inline(
    table: Table,
    persona: Persona,
    written: GeneratedReply,
    asked: tuple[Said, ...],
    shown: State,
    again: bool = False,
) -> bool:
    """Settles the reply that has just been recorded. Where this gives False, the sidecar will.

    With `again`, the reply has replaced one whose notice may be on display.
    """
    view = table.current.view
    turn_id = view.books.awaiting_sidecar()[-1]
    place = view.history.place_of(turn_id)
    reply = None if place is None else view.history[place].body
    assert written.proposal and isinstance(reply, Replied)
    turn = _turn(table, turn_id, reply, asked, written.reply.text)
    shown.lapse(view.turns, view.table_turns)
    verdict = await judge_politely(table, turn, written.proposal, shown)
    if written.proposed_early and (verdict.refusals or not verdict.has_news):
        return False  # It was a guess at a reply that was not yet written.
    await settle(table, turn, verdict, "inline", written.attempt, again=again)
    return True


async def open_turn(table: Table, turn_id: str) -> Turn:
    record = table.current.view.books.open_turns[turn_id]
    lines = await table.services.database.run(replay.lines, table.current.id, record.seqs)
    heard = map(table.current.view.heard, lines)
    asked = tuple(said for said in heard if isinstance(said, Said))
    reply = lines[-1].body
    assert isinstance(reply, Replied)
    return _turn(table, turn_id, reply, asked, reply.text[reply.continued_at :])


def _turn(
    table: ReadOnlyTable, turn_id: str, reply: Replied, asked: tuple[Said, ...], text: str
) -> Turn:
    view = table.current.view
    record = view.books.open_turns[turn_id]
    overheard, siblings = _before(view, turn_id, reply, record.audience)
    results = filter(None, map(view.books.recent.get, (turn_id, *siblings)))
    counted = [
        item
        for result in results
        for items in (result.commit.changes if result.commit else (), *_pending(view, result))
        for item in items
        if isinstance(item, Change)
    ]
    cast = [table.persona(persona) for persona in view.cast.seats]
    private, author = table.place.private, table.persona(reply.persona)
    return Turn(
        turn_id,
        record.number,
        reply.persona,
        asked,
        text,
        author.nicknames,
        record.audience,
        overheard=overheard,
        others={fold(name): persona.id for persona in cast for name in persona.nicknames},
        narrators=frozenset(s.speaker for s in (*overheard, *asked) if narrates(view, s, private)),
        counted=tuple(counted),
        slot=notices.slot_of(table, reply),
        rolls=reply.rolls,
        id_for_minor=partial(promotion.id_for, table.library) if author.narrator else None,
        is_hidden=showing.hiding(table, reply, author),
    )


def _pending(view: View, result: Finalized) -> list[tuple[Item, ...]]:
    """Gives the items of its reviews, but for those that a moderator has rejected."""
    decisions = view.books.decisions
    return [r.items for r in result.reviews if r.id not in decisions or decisions[r.id].accepted]


def _before(
    view: View, turn_id: str, reply: Replied, audience: Audience
) -> tuple[tuple[Said, ...], list[str]]:
    """Gives the posts of this turn that called nobody, and the ids of its other replies."""
    overheard, siblings = [], []
    end = (view.history.place_of(turn_id) or 0) if is_open(audience) else 0
    knows = view.cast.witness(reply.persona).knows
    for place in islice(reversed(range(end)), _MOST_OVERHEARD):
        line = view.history[place]
        if not (is_open(line.entry.audience) and knows(line.entry.audience)):
            continue
        if isinstance(body := view.heard(line), Said):
            overheard += [body] if body.text and not body.addressed else []
        elif set(body.answers) & set(reply.answers):
            siblings.append(line.entry.id)
        elif not is_directed(body):
            break
    return tuple(reversed(overheard)), siblings


def judge(
    table: ReadOnlyTable,
    turn: Turn,
    proposal: dict[str, JsonValue],
    shown: State,
    by_hand: bool = False,
) -> Verdict:
    """`shown` is the state that the proposal was made against."""
    view = table.current.view
    policy = "unproven" if table.traits.info.demo and not by_hand else table.options.review_policy
    return Validator(turn, view.roster, view.books.state, shown, policy, new_id()).judge(proposal)


async def judge_politely(
    table: Table, turn: Turn, proposal: dict[str, JsonValue], shown: State
) -> Verdict:
    """A long turn is searched for its quotes on a thread. The table is locked, so nothing moves."""
    texts = (turn.reply, str(proposal), *(said.text for said in (*turn.asked, *turn.overheard)))
    names = _CHARACTERS_A_NAME * len(table.current.view.cast.minors)
    if sum(map(len, texts)) + names <= _QUICKLY_SEARCHED:
        return judge(table, turn, proposal, shown)
    return await asyncio.to_thread(judge, table, turn, proposal, shown)


async def settle(
    table: Table,
    turn: Turn,
    verdict: Verdict,
    source: Source,
    attempt: Attempt,
    by: Moderator | None = None,
    again: bool = False,
) -> Finalized:
    books = table.current.view.books
    result = result_of(books, turn, without_repeats(verdict, books), source, attempt, by)
    # A repair or a continuation adds to a notice that is there already.
    adds = table.platform.capabilities.edits and (source == "repair" or turn.id in books.recent)
    told = news.begun(table, turn.id, turn.slot)
    if adds:
        told = await news.read(table, turn.id, turn.slot)
    news.add(table, told, result, turn.audience)
    is_answered = source == "repair" and not (adds or told.waiting)  # By its own command.
    letters = [] if is_answered else await turn_notice.letters(table, told, again or adds)
    await table.record(result, letters=letters, audience=turn.audience)
    table.may_tell_again("state.incomplete")
    return result


def result_of(
    books: Books,
    turn: Turn,
    verdict: Verdict,
    source: Source,
    attempt: Attempt,
    by: Moderator | None = None,
) -> Finalized:
    commit_id, verdict = f"commit-{new_id()}", within_limit(verdict, books)
    return Finalized(
        turn=turn.id,
        turn_number=turn.number,
        source=source,
        status="finalized-rejected" if verdict.refusals and not verdict.has_news else "finalized",
        attempt=attempt,
        commit=books.draft(commit_id, source, verdict.accepted, by) if verdict.accepted else None,
        reviews=tuple(verdict.reviews),
        issues=tuple(verdict.issues),
        uncertainties=tuple(verdict.uncertainties),
        minors=tuple(verdict.minors),
        narrator=turn.persona if verdict.minors else "",
    )


async def give_up(table: Table, turn: Turn, attempt: Attempt) -> None:
    result = Finalized(
        turn=turn.id,
        turn_number=turn.number,
        source="sidecar",
        status="incomplete",
        attempt=attempt,
    )
    told = news.begun(table, turn.id, turn.slot)
    if is_open(turn.audience) and table.letters.claim_notice("state.incomplete"):
        news.add(table, told, result, turn.audience)
    letters = await turn_notice.letters(table, told)
    await table.record(result, letters=letters, audience=turn.audience)
