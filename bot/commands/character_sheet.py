"""The character sheet, of one subject or of all."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Annotated

from bot.commands import fact_words, sheet_layout, values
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
from bot.commands.sheet_layout import Block, Row
from bot.i18n import Text
from bot.play.facts import describe, plain
from bot.play.facts.describe import sheet_order as sheet_order
from bot.story import amounts
from bot.story.audience import is_open, player
from bot.story.state import Fact, segments
from bot.story.view import View
from bot.text.words import fold

_ICONS = {
    "appearance": "👤",
    "location": "📍",
    "inventory": "🎒",
    "conditions": "🩹",
    "goals": "🎯",
    "questFlags": "🚩",
    "relationship": "🤝",
    "knowledge": "💡",
}


def subject_choices(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    """Offers those of whom everyone knows something, since the others may be a secret."""
    if story := context.table.story:
        for subject in story.view.books.state.known_to(player()).subjects:
            yield Suggestion(story.view.roster.label(subject))


class Whose(Arguments):
    who: Annotated[str, Suggest(subject_choices)] = ""


@command("state show", "状态 查看", Who.ANYONE, Visibility.QUIET, ("state", "sheet", "角色卡"))
async def show_state(context: Context, arguments: Whose) -> Answer:
    who = context.person.id if fold(arguments.who) in fact_words.ONESELF else arguments.who
    cards, view = await context.channel.values.of_cast(), context.table.current.view
    name = who and view.roster.label(who)
    of_cards, is_secret = values.on_sheet(cards, name)
    if who and of_cards and not view.roster.find(who):  # Only the card's values have that name.
        return sheet_layout.answer(of_cards, context.language, secret_if(is_secret))
    sheet = await context.channel.facts.sheet(who)
    own_first = sorted(sheet.facts, key=lambda subject: subject != context.person.id)
    if blocks := [_block(view, subject, sheet.facts[subject]) for subject in own_first] + of_cards:
        return sheet_layout.answer(
            blocks, context.language, secret_if(sheet.is_secret or is_secret)
        )
    if not who:
        return Answer(Text("state.empty"))
    return Answer(Text("sheet.empty", name=tuple(map(describe.safe, sheet.names.values()))))


def _block(view: View, subject: str, facts: Mapping[str, Fact]) -> Block:
    """Numbers come first, since they are what a table looks up in a hurry."""
    gauges, stats, others = [], [], []
    for path in sorted(facts, key=sheet_order):
        shown, value = _on_sheet(view, path, facts[path]), facts[path].value
        if gauge := amounts.gauge_at(path, value):
            gauges.append(Text("plain.pair", name=sheet_layout.bar(gauge), value=shown))
        elif path.startswith("/conditions/") and amounts.is_number(value):
            stats.append(shown)
        else:
            others.append((segments(path)[0], shown))
    rows = [Row(Text("sheet.stats"), tuple(stats), "🎲")] if stats else []
    for domain, group in groupby(others, lambda pair: pair[0]):
        items = tuple(shown for _, shown in group)
        rows.append(Row(describe.domain(f"/{domain}"), items, _ICONS.get(domain, "")))
    return Block(describe.name(view, subject), gauges, rows)


def _on_sheet(view: View, path: str, fact: Fact) -> Text:
    field, value = plain.field(view, path), plain.value(fact.value)
    text = Text("plain.titled", title=field, value=value) if field else value
    if field and fact.value is True:
        text = field
    elif plain.is_its_full_name(path, fact.value):
        text = value
    if seen := next((each for each in fact.seeming if is_open(each.audience)), None):
        text = Text("state.seeming", text=text, seen=plain.value(seen.value))
    elif not is_open(fact.audience):
        text = Text("state.secret", text=text)
    count = fact.turns_left(view.turns, view.table_turns)
    left = Text("state.turns_left", count=count) if count else ""
    return Text("state.sheet_fact", text=text, left=left)
