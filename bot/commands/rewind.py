"""Retry, swipe, undo, and rewording the last reply."""

from collections.abc import Mapping
from typing import Annotated

from bot.commands.cast import player_name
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
from bot.i18n import Text, UserError
from bot.play import unfinished
from bot.play.rewinding import greetings, moves
from bot.play.rewinding.last_turn import LastTurn, last_turn, own_turn
from bot.play.table import Redo
from bot.story.audience import is_open
from bot.story.entries import Finalized
from bot.text.clean import one_line
from bot.text.words import fold

_STEPS = {"": 1, "next": 1, "下一个": 1, "previous": -1, "上一个": -1}
_MAX_HINT = 500


def _directions(_: Context, __: Mapping[str, str]) -> list[Suggestion]:
    return [Suggestion(word) for word in ("next", "previous", "1", "2", "3")]


class Hint(Arguments):
    hint: str = ""


class Sibling(Arguments):
    n: Annotated[str, Suggest(_directions)] = ""


class Wording(Arguments):
    text: str


@command("retry", "重试", Who.PLAYER, Visibility.QUIET, ("重来",))
async def retry(context: Context, arguments: Hint) -> Answer:
    table = context.table
    unanswered = table.scene().view.asking and table.playing and not (table.writing or table.due)
    if unanswered and not (arguments.hint or context.stage.crew.conductor.is_waiting(table)):
        await table.admit(context.person)
        table.stalled.clear()
        table.due = True  # The last reply failed, and that is the one to try again.
        table.may_tell_again("play.model_failed")
    else:
        await _redo(context, Redo(context.person, hint=one_line(arguments.hint, _MAX_HINT)))
    return Answer(Text("branch.retrying"), routine=True)


@command(
    "turn continue", "回合 继续", Who.PLAYER, Visibility.QUIET, shorthands=("continue", "继续")
)
async def extend(context: Context, _: Arguments) -> Answer:
    await _redo(context, Redo(context.person, extend=True))
    return Answer(Text("branch.continuing"), routine=True)


@command("swipe", "切换", Who.PLAYER, Visibility.QUIET)
async def swipe(context: Context, arguments: Sibling) -> Answer:
    table, word = context.table, fold(arguments.n)
    if word.startswith("greeting") or not table.current.view.turns:
        position = greetings.current(table)[1].greeting + 1
        if not table.is_moderator(context.person):
            raise UserError("tavern.greeting_not_yours")
        count = len(table.scene().persona.greetings)
        if count <= 1:
            raise UserError("tavern.only_greeting")
        wanted = _chosen(word.removeprefix("greeting").strip(), position, count)
        await greetings.swipe(table, wanted - 1, player_name(context))  # It may have been edited.
        return Answer(Text("tavern.swiped", number=wanted, count=count), routine=True)
    turn = await own_turn(table, context.person)
    if (count := len(turn.siblings)) <= 1:
        raise UserError("branch.only_reply")
    if (wanted := _chosen(word, turn.position, count)) != turn.position:
        await moves.swipe(table, turn, turn.siblings[wanted - 1])
    return Answer(Text("branch.swiped", number=wanted, count=count), routine=True)


def _chosen(word: str, position: int, count: int) -> int:
    if word in _STEPS:
        return (position - 1 + _STEPS[word]) % count + 1
    if not (word.isdecimal() and 1 <= (wanted := int(word[:9])) <= count):
        raise UserError("branch.no_sibling", count=count)
    return wanted


@command("undo", "撤销", Who.PLAYER)
async def undo(context: Context, _: Arguments) -> Answer:
    table = context.table
    number = table.scene().view.turns
    whispered = not all(is_open(line.entry.audience) for line in table.current.view.asking)
    if await moves.take_back_unanswered(table, context.person):
        return Answer(Text("branch.took_back"), visibility=Visibility.SECRET if whispered else None)
    await moves.undo(table, turn := await own_turn(table, context.person, undoing=True))
    if not is_open(turn.entry.audience):
        return Answer(Text("cast.whisper_undone"), visibility=Visibility.SECRET)
    return Answer(Text("branch.undone", turn=number))


@command("turn edit", "回合 改写", Who.MODERATOR)
async def edit(context: Context, arguments: Wording) -> Answer:
    table = context.table
    turn = await last_turn(table)
    table.cancel_writing()
    unsettled = turn.reply_id in table.scene().view.books.open_turns
    attempt = turn.reply.attempt if unsettled else None  # Then the new words get a sidecar.
    # Its hidden `outputFormat` fields go too, as they belong to the old words.
    changes = {"attempt": attempt, "output": None, "by_moderator": True}
    reply = turn.reply.reworded(arguments.text).model_copy(update=changes)
    await moves.reword(table, turn, reply)
    dropped = _facts(turn) - _facts(edited := await last_turn(table))
    return Answer(Text("branch.edited", number=edited.position, dropped=dropped))


async def _redo(context: Context, redo: Redo) -> None:
    table = context.table
    turn = await own_turn(table, context.person)
    if turn.tick and redo.extend:
        raise UserError("sim.no_continuing")
    if not table.playing:
        raise UserError("branch.is_off", id=turn.reply.persona)
    most = table.options.player_retries
    if most is not None and len(turn.siblings) > most and not table.is_moderator(context.person):
        raise UserError("branch.no_more_retries", most=most)
    edits = table.scene().view.edits
    if all(key in edits and not edits[key].text for key in turn.reply.answers):
        raise UserError("branch.question_deleted")
    await table.admit(context.person)
    await unfinished.promise(table, redo, turn.reply_id)
    table.cancel_writing()
    table.redo = redo
    table.may_tell_again("branch.redo_failed")


def _facts(turn: LastTurn) -> int:
    results = [entry.body for entry in turn.own if isinstance(entry.body, Finalized)]
    return sum(len(r.reviews) + (len(r.commit.items) if r.commit else 0) for r in results)
