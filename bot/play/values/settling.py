"""Carrying out the commands in a reply or a greeting, at once or through review."""

from bot import clock
from bot.library import reply_macros
from bot.library.macros import Macros
from bot.library.mvu import commands
from bot.play.facts import finalize, notices
from bot.play.table import Table
from bot.play.values.judging import Judge, with_names
from bot.prompt import values
from bot.prompt.placeholders import macros_for
from bot.prompt.scene import Scene
from bot.storage.ledger import new_id
from bot.story.audience import Audience, is_open
from bot.story.entries import Replied, Said
from bot.story.records import Attempt, Evidence, Issue, Review, Update
from bot.story.turn import Turn
from bot.story.validator import Verdict
from bot.story.values import after


def with_macros_run(scene: Scene, reply: Replied) -> Replied:
    """Gives a reply with what its own `{{setvar}}` and the like have done."""
    if not (scene.persona.macros and "{{" in reply.text):
        return reply
    macros = macros_for(scene, clock.moment())
    macros.changed.update(reply.variables)
    reworded = reply.reworded(reply_macros.run(reply.text, macros))
    return reworded.model_copy(update={"variables": macros.changed})


def of_greeting(scene: Scene, macros: Macros, text: str) -> tuple[Update, ...]:
    """Gives the initial values, and what the greeting's commands make of them."""
    begun = values.updates_of(scene, macros)
    if not (begun or scene.keeps_values):
        return ()
    held = values.kept(scene)
    tree, seen = after(held.known_to(scene.persona.id), begun), after(held.shown, begun)
    judge = Judge(scene.values_owner, tree, seen, scene.persona.variable_schema)
    judge.take_all(commands.read(text))
    return *begun, *judge.updates


async def settle(
    table: Table, written: Replied, asked: tuple[Said, ...], attempt: Attempt, again: bool
) -> bool:
    """Settles the reply that has just been recorded. Gives False if nothing came of it."""
    scene, view = table.scene(written.persona), table.current.view
    line = next(n for n in reversed(view.history) if _is_take_of(written, n.body))
    reply, audience = line.body, line.entry.audience
    assert isinstance(reply, Replied)
    done = sum(
        each.verb != "unreadable" for each in commands.read(reply.text[: reply.continued_at])
    )
    found = commands.read(reply.text)
    if reply.continued_at:  # A command that was cut off is whole now.
        found = [each for each in found if each.verb != "unreadable"][done:]
    if not found:
        return False

    held = values.kept(scene)
    tree = held.known_to(reply.persona)
    seen = held.shown if is_open(audience) else tree
    judge = Judge(scene.values_owner, tree, seen, scene.persona.variable_schema)
    judge.take_all(with_names(found, macros_for(scene, clock.moment())))
    slot = notices.slot_of(table, reply)
    turn = Turn(line.entry.id, view.turns, reply.persona, asked, "", audience=audience, slot=slot)
    verdict = Verdict(issues=judge.issues)
    for update in judge.updates:
        if table.options.review_variables:
            verdict.reviews.append(review := _review(update, turn, audience))
            verdict.issues.append(
                Issue(kind="review", code="pending", item="", detail=review.alias)
            )
        else:
            verdict.accepted.append(update)
    if not (verdict.has_news or verdict.issues):
        return False
    await finalize.settle(table, turn, verdict, "inline", attempt, again=again)
    return True


def _is_take_of(reply: Replied, body: Said | Replied) -> bool:
    is_same_turn = isinstance(body, Replied) and body.answers == reply.answers
    return is_same_turn and getattr(body, "persona", "") == reply.persona


def _review(update: Update, turn: Turn, audience: Audience) -> Review:
    grounds = Evidence(source="assistant", quote="", speaker=turn.persona)
    return Review(
        id=f"review-{new_id()}",
        risk="medium",
        item=update.model_copy(update={"evidence": (grounds,)}),
        turn=turn.id,
        turn_number=turn.number,
        message_id=turn.asked[-1].message_id,
        audience=audience,
        secret=not is_open(audience),
        notice=turn.slot,
    )
