"""Showing a card's values and variables, and reading a moderator's correction of one."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import JsonValue

from bot.api.values import CardValues, How
from bot.commands import sheet_layout, value_sheet
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Visibility,
    Who,
    Worded,
    command,
    secret_if,
)
from bot.commands.json_argument import read_object
from bot.commands.sheet_layout import Block
from bot.i18n import Text, UserError
from bot.library.mvu import commands, literals, rules
from bot.library.variables import TREE
from bot.play.facts import describe
from bot.play.values import wording
from bot.story.roster import Roster
from bot.text import trees
from bot.text.trees import Path, Tree
from bot.text.words import fold

_MOST_LINES, _MOST_PARTS = 80, 8
_MOST_NAME_WORDS = 8
_VARIABLE = re.compile(r"([.$][^\s=]{1,80})\s*+=?\s*+(.*)", re.DOTALL)
_AMOUNT = re.compile(r"[-+][0-9.]{1,30}")
_BETWEEN_STEPS = re.compile(r"[\s/.›\[\]]+")
_OPS: dict[str, How] = {"replace": "set", "set": "set", "remove": "remove", "insert": "insert"}

_Wanted = tuple[CardValues, Path, How, JsonValue]
_Paths = list[tuple[CardValues, Path, list[str]]]  # Each with its folded words.


class Part(Arguments):
    name: Annotated[str, Worded("variable")] = ""


@command("state vars", "状态 变量", Who.ANYONE, Visibility.QUIET, ("vars", "变量"))
async def show_values(context: Context, arguments: Part) -> Answer:
    cards = await context.channel.values.of_cast()
    if (wanted := arguments.name.strip())[:1] in (".", "$"):
        return _variables(cards, wanted)
    if not (wanted or any(card.tree for card in cards)):
        return _variables(cards, "")
    found, is_secret = on_sheet(cards, wanted)
    if not found:
        raise UserError("values.unknown", name=describe.safe(wanted))
    return sheet_layout.answer(found, context.language, secret_if(is_secret))


def on_sheet(cards: Sequence[CardValues], name: str = "") -> tuple[list[Block], bool]:
    """Gives the blocks of all the values or of those named, and whether they hold a secret."""
    parts = (
        _named(_all_paths(cards), name)[:_MOST_PARTS] if name else [(card, ()) for card in cards]
    )
    if name and not parts:
        parts = [(card, ()) for card in cards if fold(name) in (fold(card.name), card.persona)]
    found = [block for card, path in parts for block in value_sheet.blocks(card, path)]
    return found, any(card.is_secret for card, _ in parts)


async def correct(context: Context, line: str) -> Answer | None:
    """Takes a line of `state set` or `state correct`. Gives None if it names no value of a card."""
    api, view = context.channel.values, context.table.current.view
    cards, line = await api.of_cast(), line.strip()
    if variable := _VARIABLE.fullmatch(line):
        name, text = variable.groups()
        if not text:
            raise UserError("values.no_value", name=describe.safe(name))
        holders = (card.persona for card in cards if name in card.variables)
        await api.set_variable(
            next(holders, view.cast.founders[0]), name, None if text == "-" else text
        )
        shown = Text("values.is", what=describe.safe(name), value=describe.safe(text))
        return Answer(Text("state.written", what=shown), visibility=Visibility.SECRET)
    if not (cards := [card for card in cards if card.tree]):
        return None
    is_json = line.startswith(("{", "｛"))
    if not (
        wanted := _from_json(cards, line) if is_json else _from_words(cards, line, view.roster)
    ):
        return None
    card, path, how, value = wanted
    if not (update := await api.change(card.persona, path, value, how)):
        return Answer(Text("values.unchanged", name=wording.name(path)))
    return Answer(Text("state.written", what=wording.update(update)))


def _from_json(cards: Sequence[CardValues], line: str) -> _Wanted | None:
    fields = read_object(line)
    path, op = commands.path_in(str(fields.get("path", ""))), str(fields.get("op", "replace"))
    for card in cards:
        own = path[1:] if path[:1] == (TREE,) and TREE not in card.tree else path
        if own and (own[0] in card.tree or own != path):
            adds = trees.number(trees.at(card.tree, own)) is not None or op == "delta"
            how = _OPS.get(op) or ("add" if adds else "insert")
            if op not in (*_OPS, "add", "delta") or not (how == "remove" or "value" in fields):
                raise UserError("values.no_value", name=wording.name(own))
            return card, own, how, fields.get("value")
    return None


def _from_words(cards: Sequence[CardValues], line: str, roster: Roster) -> _Wanted | None:
    """The name is all before `=`, or else the most first words that name something."""
    name, sign, text = line.replace("＝", "=").partition("=")
    known = _all_paths(cards)
    if sign and (wanted := _assignment(known, name, text.strip())):
        return wanted
    words = line.split(None, _MOST_NAME_WORDS)
    for count in range(min(len(words), _MOST_NAME_WORDS), 0, -1):
        name, text = " ".join(words[:count]), " ".join(words[count:])
        if found := _named(known, name):
            card, path = _the_one(found, name)
            is_a_group = isinstance(trees.at(card.tree, path), dict) and text[:1] not in ("-", "{")
            if is_a_group and roster.find(name):  # It is a fact of theirs that the card lacks.
                return None
            return card, path, *_change(card.tree, path, text)
    return None


def _assignment(known: _Paths, name: str, text: str) -> _Wanted | None:
    """With `=`, the last word of the name may be a new member's."""
    if found := _named(known, name):
        card, path = _the_one(found, name)
        return card, path, "set", _typed(text, trees.at(card.tree, path), name)
    *above, last = _steps(name) or [""]
    holders = _named(known, " ".join(above))
    if found := [(c, p) for c, p in holders if isinstance(trees.at(c.tree, p), dict)]:
        card, path = _the_one(found, name)
        return card, (*path, last), "insert", _typed(text, None, name)
    return None


def _change(tree: Tree, path: Path, text: str) -> tuple[How, JsonValue]:
    held = trees.at(tree, path)
    held = trees.at(held, ("0",)) if rules.is_described(tree) and rules.is_pair(held) else held
    if text == "-":
        return "remove", None
    if _AMOUNT.fullmatch(fold(text)) and trees.number(held) is not None:
        return "add", trees.number(fold(text))
    if isinstance(held, list) and text[:1] == "+":
        return "insert", text[1:].strip()
    return "set", _typed(text, held, wording.name(path))


def _typed(text: str, held: JsonValue, name: str) -> JsonValue:
    """Text never takes the place of a whole object or list, which would lose all of it."""
    if text[:1] in ("{", "["):
        try:
            return literals.whole(text)
        except literals.Unreadable:
            pass
    if not text or (isinstance(held, dict | list) and not rules.is_pair(held)):
        raise UserError("values.no_value", name=describe.safe(name))
    return text if isinstance(held, str) else trees.from_text(text)


def _all_paths(cards: Sequence[CardValues]) -> _Paths:
    return [
        (card, path, steps)
        for card in cards
        for path, steps in _paths(card.tree, rules.is_described(card.tree))
    ]


def _named(known: _Paths, name: str) -> list[tuple[CardValues, Path]]:
    """Finds the values whose paths end in these words. Steps between them may be left out."""
    if not (wanted := [fold(step) for step in _steps(name)]):
        return []
    ending = (each for each in known if each[2][-1:] == wanted[-1:])
    found = [(card, path, steps) for card, path, steps in ending if _is_within(wanted, steps, path)]
    exact = [(card, path) for card, path, steps in found if steps == wanted]
    return exact or [(card, path) for card, path, _ in found]


def _is_within(wanted: list[str], steps: list[str], path: Path) -> bool:
    """The last key must be named in full."""
    last = len(_steps(path[-1]))
    rest = iter(steps[:-last])
    return bool(last) and wanted[-last:] == steps[-last:] and all(w in rest for w in wanted[:-last])


def _paths(
    node: JsonValue, described: bool, above: Path = (), words: Sequence[str] = ()
) -> Iterator[tuple[Path, list[str]]]:
    """Gives each path with its folded words. Positions count from 1, as the sheet shows them."""
    if described and rules.is_pair(node):
        node, above = trees.at(node, ("0",)), (*above, "0")
    members = [(key, key, item) for key, item in node.items()] if isinstance(node, dict) else []
    if isinstance(node, list):
        members = [(str(n), str(n + 1), item) for n, item in enumerate(node)]
    for step, shown, item in members:
        if not step.startswith("$"):
            path, own = (*above, step), [*words, *map(fold, _steps(shown))]
            yield path, own
            yield from _paths(item, described, path, own)


def _steps(name: str) -> list[str]:
    return [step for step in _BETWEEN_STEPS.split(name[:200]) if step]


def _the_one(found: list[tuple[CardValues, Path]], name: str) -> tuple[CardValues, Path]:
    if len(found) > 1:
        names = tuple(describe.safe(" ".join(path), 80) for _, path in found[:6])
        raise UserError("values.ambiguous", name=describe.safe(name), names=names)
    return found[0]


def _variables(cards: Sequence[CardValues], wanted: str) -> Answer:
    """A whisper may have set them, so they are for a moderator's eyes alone."""
    lines = []
    for card in cards:
        names = [name for name in card.variables if wanted in ("", ".", name)]
        lines += [Text("values.of_card", name=describe.safe(card.name, 80))] if names else []
        for name in names:
            text = describe.safe(card.variables[name], 80 if len(names) > 1 else 1500) or "—"
            lines.append(Text("values.is", what=describe.safe(name), value=text))
    if not lines:
        return Answer(Text("values.none"))
    return Answer(_cut(lines), visibility=Visibility.SECRET)


def _cut(lines: list[Text]) -> list[Text]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], Text("values.more", count=more)] if more > 0 else lines
