"""`scene order`: initiative and rounds, in plain words."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from bot.api.turn_order import Entrant, Order, Standing
from bot.chat import Action
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    Worded,
    command,
)
from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.story import rolls
from bot.story.roster import Roster
from bot.text.words import fold, parse_flag

_VERBS = {
    "next": ("n", "done", "下一位", "下一个", "过"),
    "join": ("加入",),
    "ping": ("提醒",),
    "add": ("添加",),
    "roll": ("掷骰",),
    "remove": ("rm", "移除", "删除"),
    "back": ("prev", "上一位", "上一个"),
    "end": ("stop", "clear", "结束", "清空"),
    "show": ("list", "查看"),
}
_VERB_OF = {word: verb for verb, words in _VERBS.items() for word in (verb, *words)}
_MOST_CHARACTERS = 1200
_BETWEEN_ENTRANTS = re.compile(r"[,，、;；\n]")
_RUN_TOGETHER = re.compile(r"(?<=[\u4e00-\u9fff])(?=[+-]?\d++(?:\s|\Z))")  # As in `阿青15`.
_MARK = re.compile(r"[0-9]++\.[0-9]++")  # A button names the turn that it ends.
_EQUALS = re.compile("[:：=＝]")
_SCORE = re.compile(r"[+-]?\d++(?:\.\d++)?|\d*+d\d\S*+")


def verb_choices(_: Context, __: Mapping[str, str]) -> Iterator[Suggestion]:
    return (Suggestion(verb) for verb in _VERBS if verb != "show")


class Words(Arguments):
    words: Annotated[str, Suggest(verb_choices), Worded("order")] = ""


@command("scene order", "场景 顺序", Who.ANYONE, shorthands=("order", "顺序", "先攻"))
async def order(context: Context, arguments: Words) -> Answer:
    if len(arguments.words) > _MOST_CHARACTERS:
        raise UserError("words.too_long", most=_MOST_CHARACTERS)
    first, rest = (*arguments.words.split(maxsplit=1), "", "")[:2]
    turns, roster = context.channel.order, context.table.current.view.roster
    match _VERB_OF.get(fold(first or "show")), rest:
        case "show", "":
            return _listed(context, await turns.show())
        case "next", _ if not rest or _MARK.fullmatch(rest):
            return _whose_turn(context, await turns.next(rest))
        case "back", "":
            return _whose_turn(context, await turns.back())
        case "end", "":
            return Answer(Text("order.ended", round=await turns.end()))
        case "roll", "":
            return _listed(context, await turns.roll_for_all())
        case "roll", _:
            wanted = [Entrant(e.name, e.score or "roll") for e in _entrants(rest, roster)]
            return _listed(context, await turns.add(wanted))
        case "join", _:
            return _listed(context, await turns.join(_score(rest)))
        case "remove", _ if rest:
            return _listed(context, await turns.remove(rest))
        case "add", _ if rest:
            return _listed(context, await turns.add(_entrants(rest, roster)))
        case "ping", _ if not rest or parse_flag(rest) is not None:
            key = "order.pinged" if await turns.ping_me(parse_flag(rest)) else "order.not_pinged"
            return Answer(Text(key), visibility=Visibility.QUIET)
        case None, _:
            # A lone unknown word is more likely a slip for `next` than a newcomer.
            entrants = _entrants(arguments.words, roster)
            if len(entrants) > 1 or any(e.score or roster.find(e.name) for e in entrants):
                return _listed(context, await turns.add(entrants))
    raise UserError("order.unclear", examples=Text("guide.example_scene_order"))


def _entrants(line: str, roster: Roster) -> list[Entrant]:
    """Commas part them. So does each score, and a space between names that the story knows."""
    entrants = []
    for part in _BETWEEN_ENTRANTS.split(line):
        words = _RUN_TOGETHER.sub(" ", _EQUALS.sub(" ", part)).split()
        scores = [bool(_SCORE.fullmatch(fold(word))) for word in words]
        start = 0
        for place, is_score in enumerate(scores):
            # Of two numbers together, the first is a part of the name: `Goblin 2 14`.
            if is_score and place > start and not any(scores[place + 1 : place + 2]):
                entrants.append(Entrant(" ".join(words[start:place]), _score(words[place])))
                start = place + 1
        name = " ".join(left := words[start:])
        are_several = not roster.find(name) and all(map(roster.find, left))
        entrants += map(Entrant, left if are_several else [name])
    return entrants


def _score(word: str) -> str:
    """`+3` is a modifier, as it is for a dice bot."""
    return f"1d20{word}" if fold(word).startswith(("+", "-")) else word


def _listed(context: Context, order: Order) -> Answer:
    if not order.standings:
        return Answer(Text("order.none", examples=Text("guide.example_scene_order")))
    lines: list[object] = [rolls.shown(order.rolls)] if order.rolls else []
    lines.append(Text("order.round", round=order.round))
    lines += [
        Text("order.current" if place == order.now else "order.waiting", who=_with_numbers(each))
        for place, each in enumerate(order.standings)
    ]
    return Answer(lines, actions=_buttons(context, order))


def _whose_turn(context: Context, order: Order) -> Answer:
    now, then = (order.standings[n % len(order.standings)] for n in (order.now, order.now + 1))
    text = Text("order.turn", round=order.round, name=_name(now), then=_name(then))
    return Answer(text, actions=_buttons(context, order))


def _with_numbers(standing: Standing) -> object:
    text: object = _name(standing)
    if standing.score is not None:
        text = Text("plain.pair", name=f"{standing.score:g}", value=text)
    return Text("plain.aside", what=text, remark=str(standing.gauge)) if standing.gauge else text


def _name(standing: Standing) -> str:
    return describe.safe(standing.name, 80)


def _buttons(context: Context, order: Order) -> tuple[Action, ...]:
    """The terminal would put them as a question after every turn, and it has nobody to ping."""
    capabilities = context.table.platform.capabilities
    if not capabilities.actions or context.table.place.private:
        return ()
    verbs = {"next": f"next {order.mark}", "join": "join"}
    verbs |= {"ping": "ping"} if capabilities.pings else {}
    return tuple(
        Action(Text(f"order.button_{verb}").render(context.language), f"scene order {words}")
        for verb, words in verbs.items()
    )
