"""Settling a turn's facts from a proposal. Call these with the table open."""

from pydantic import JsonValue

from bot.i18n import Text
from bot.library.persona import Persona
from bot.play.facts import notices, reviews
from bot.play.facts.repeats import without_repeats
from bot.play.table import Table
from bot.play.writer import Written
from bot.storage import replay
from bot.storage.ledger import new_id
from bot.story.audience import is_open
from bot.story.books import Books
from bot.story.entries import Finalized, Replied, Said
from bot.story.records import Attempt, Moderator, Source
from bot.story.state import State
from bot.story.validator import Turn, Validator, Verdict


async def inline(
    table: Table, persona: Persona, written: Written, asked: tuple[Said, ...], shown: State
) -> None:
    """For the reply that has just been recorded. Where this writes nothing, the sidecar will."""
    view = table.current.view
    turn_id = view.books.awaiting_sidecar()[-1]
    assert written.proposal
    audience, text = view.books.open_turns[turn_id].audience, written.reply.text
    turn = Turn(turn_id, view.turns, persona.id, asked, text, persona.nicknames, audience)
    shown.lapse(view.turns)
    verdict = judge(table, turn, written.proposal, shown)
    guessed = written.proposed_early and (verdict.refusals or not verdict.has_news)
    if not guessed:
        await settle(table, turn, verdict, "inline", written.attempt)


async def open_turn(table: Table, turn_id: str) -> Turn:
    record = table.current.view.books.open_turns[turn_id]
    lines = await table.services.database.run(replay.lines, table.current.id, record.seqs)
    heard = map(table.current.view.heard, lines)
    asked = tuple(said for said in heard if isinstance(said, Said))
    reply = lines[-1].body
    assert isinstance(reply, Replied)
    return Turn(
        turn_id,
        record.number,
        reply.persona,
        asked,
        reply.text[reply.continued_at :],
        table.persona(reply.persona).nicknames,
        record.audience,
    )


def judge(
    table: Table, turn: Turn, proposal: dict[str, JsonValue], shown: State, by_hand: bool = False
) -> Verdict:
    """`shown` is the state that the proposal was made against."""
    scene = table.scene()
    state = scene.view.books.state
    policy = "unproven" if scene.model.demo and not by_hand else scene.options.review_policy
    return Validator(turn, scene.view.roster, state, shown, policy, new_id()).judge(proposal)


async def settle(
    table: Table,
    turn: Turn,
    verdict: Verdict,
    source: Source,
    attempt: Attempt,
    by: Moderator | None = None,
) -> Finalized:
    books = table.scene().view.books
    verdict = without_repeats(verdict, books)
    result = result_of(books, turn, verdict, source, attempt, by)
    numbered = await reviews.number(table, verdict.reviews, afresh=not books.reviews)
    quiet = source == "repair" or not is_open(turn.audience)
    line = [] if quiet else notices.summary(table, result, turn.persona)
    letters = line + notices.cards(table, numbered)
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
    commit_id = f"commit-{new_id()}"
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
    )


async def give_up(table: Table, turn: Turn, attempt: Attempt) -> None:
    await table.record(
        Finalized(
            turn=turn.id,
            turn_number=turn.number,
            source="sidecar",
            status="incomplete",
            attempt=attempt,
        ),
        audience=turn.audience,
    )
    if is_open(turn.audience):
        table.tell_once(Text("state.incomplete", turn=turn.number))
