"""Erasing a player's text."""

import re
from functools import partial

from bot.chat import Action
from bot.commands.command import Answer, Arguments, Context, Later, Visibility, Who, command
from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.text.words import fold, parse_flag

_EVERYWHERE = ("everywhere", "全部")
_PLAYER_ID = re.compile(r"(?:<@!?)?([0-9]{1,20})>?|([a-z_]+:\S{1,60})")


class Confirmation(Arguments):
    confirm: str = ""


class Player(Arguments):
    player: str
    confirm: str = ""


@command("me forget", "我 抹除", Who.ANYONE, Visibility.QUIET)
async def forget(context: Context, arguments: Confirmation) -> Answer | Later:
    if fold(arguments.confirm) in _EVERYWHERE:
        return partial(_erase, context, everywhere=True)
    if not is_confirmed(arguments.confirm):
        return _ask(context, Text("erasure.own"), "me forget")
    return partial(_erase, context)


@command("story erase", "故事 抹除", Who.MODERATOR, Visibility.QUIET)
async def erase_player(context: Context, arguments: Player) -> Answer | Later:
    player, name = _player(context, arguments.player)
    if not is_confirmed(arguments.confirm):
        warning = Text("erasure.other", name=describe.safe(name), id=describe.safe(player))
        return _ask(context, warning, f"story erase {player}")
    return partial(_erase, context, player)


def is_confirmed(word: str) -> bool:
    return bool(parse_flag(word.lstrip("-"))) or word == "确认"


def _player(context: Context, query: str) -> tuple[str, str]:
    """Gives their id, and a name to show. One who has left can still be named by id."""
    view = context.table.story.view if context.table.story else None
    if view and (found := view.roster.find(query)) and ":" in found:
        return found, view.roster.label(found)
    if not (given := _PLAYER_ID.fullmatch(query)):
        raise UserError("erasure.who", name=describe.safe(query, 60))
    return given[2] or f"{context.person.id.rpartition(':')[0]}:{given[1]}", query


def _ask(context: Context, warning: Text, invocation: str) -> Answer:
    return ask_first(context, [warning, Text("erasure.what_stays")], invocation, "erasure.button")


def ask_first(context: Context, lines: list[Text], invocation: str, button: str) -> Answer:
    """Warns of what cannot be undone, and offers the way to go ahead."""
    if not context.table.platform.capabilities.actions or len(invocation) > 60:
        return Answer([*lines, Text("erasure.type_yes", command=invocation)])
    label = Text(button).render(context.language)
    return Answer(lines, actions=(Action(label, f"{invocation} yes", "no"),))


async def _erase(context: Context, player: str = "", everywhere: bool = False) -> Answer:
    done = await context.channel.story.erase(player, everywhere)
    damaged = [Text("erasure.damaged", count=len(done.damaged))] if done.damaged else []
    return Answer([Text("erasure.done", messages=done.messages, stories=done.stories), *damaged])
