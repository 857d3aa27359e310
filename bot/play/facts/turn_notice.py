"""The one message that a turn leaves beside its reply: what changed, and what waits for review.

With a review channel, what waits is a message of its own there.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from bot.chat import Action, Embed, Outgoing, Place
from bot.i18n import Text
from bot.play.facts import describe, news, numbering, plain
from bot.play.facts.news import News
from bot.play.facts.queue_limit import MOST_WAITING
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage import cards
from bot.storage.outbox import Letter
from bot.story import secrecy
from bot.story.records import Review
from bot.story.view import View

_MOST_ITEM_BUTTONS = 20  # A message has room for 25 buttons.


async def letters(table: Table, told: News, again: bool = False) -> list[Letter]:
    """With `again`, they take the place of the turn's earlier notice, or take it down."""
    return with_numbers(table, told, await numbering.of(table, told.waiting), again)


def with_numbers(
    table: ReadOnlyTable, told: News, numbered: Mapping[int, Review], again: bool = False
) -> list[Letter]:
    aside = review_place(table)
    if aside == table.place:
        drafts = [_Draft(table, told, table.place).of_changes().of_reviews(numbered)]
    else:
        drafts = [
            _Draft(table, told, table.place).of_changes(),
            _Draft(table, told, aside).of_reviews(numbered),
        ]
    written = (draft.letter(again) for draft in drafts)
    return [letter for letter in written if again or letter.message.text]


async def refresh(table: Table, turns: Mapping[str, str | None]) -> None:
    """Brings the notice in each slot into line with a turn. None takes the notice down."""
    rewritten = []
    for slot, turn_id in turns.items():
        told = await news.read(table, turn_id, slot) if turn_id else News("", slot)
        rewritten += await letters(table, told, again=True)
    if rewritten:
        await table.record(letters=rewritten)


def review_place(table: ReadOnlyTable) -> Place:
    chosen = table.options.review_channel
    return (table.platform.sibling(table.place, chosen) if chosen else None) or table.place


def title(table: ReadOnlyTable, review: Review, openly: bool) -> Text:
    """Says what a review item is. Where it is said `openly`, a secret is only called one."""
    if openly and secrecy.is_secret(review, table.options.open_minds):
        return Text("review.a_secret")
    return plain.review(table.current.view, review)


def grounds(table: ReadOnlyTable, review: Review) -> list[Text]:
    """Gives an item's quote, and whatever should make a moderator look twice."""
    view, first = table.current.view, next(iter(review.item.evidence), None)
    lines = []
    if first and first.quote:
        speaker, words = describe.name(view, first.speaker), describe.safe(first.quote, 120)
        lines.append(Text("review.grounds", quote=words, speaker=speaker))
    lines += [Text("review.was_amended")] if review.original else []
    return lines + describe.warnings(view, review)


class _Draft:
    def __init__(self, table: ReadOnlyTable, told: News, place: Place) -> None:
        self._table, self._news, self._place = table, told, place
        self._view = _with_newcomers(table.current.view, told)
        self._lines: list[Text] = []
        self._items: dict[int, tuple[Text, list[Text]]] = {}
        self._numbered: Mapping[int, Review] = {}
        self._actions: list[Action] = []
        self._details: list[Action] = []
        self._failed = False

    def of_changes(self) -> "_Draft":
        told, view = self._news, self._view
        for roll in told.rolls:
            key = "review.roll_made" if roll.total >= roll.target else "review.roll_missed"
            attempt = describe.safe(roll.attempt)
            self._lines.append(Text(key, **roll.model_dump() | {"attempt": attempt}))
        changed = [plain.item(view, change, told.after) for change in told.applied]
        changed = changed if self._table.options.turn_summary else []
        changed += [plain.lapse(view, lapse) for lapse in told.lapses]
        if changed:
            self._lines.append(Text("review.recorded", changes=plain.Brief(changed)))
        if told.turned_away:
            self._lines.append(Text("review.queue_full", most=MOST_WAITING))
            self._failed = True
        elif told.status != "finalized":
            key = "state.incomplete" if told.status == "incomplete" else "state.nothing_recorded"
            self._lines.append(Text(key))
            self._failed = True
        if told.applied or told.status == "finalized-rejected":
            self._offer_details()
        return self

    def of_reviews(self, numbered: Mapping[int, Review]) -> "_Draft":
        table, told, self._numbered = self._table, self._news, numbered
        in_order = sorted(told.decided, key=lambda pair: (not pair[1].accepted, pair[1].by.name))
        for (accepted, name), group in groupby(in_order, lambda p: (p[1].accepted, p[1].by.name)):
            what = self._in_a_line([review for review, _ in group])
            key = "review.accepted" if accepted else "review.rejected"
            self._lines.append(Text(key, name=describe.safe(name), what=what))
        if told.rewound:
            self._lines.append(Text("review.rewound"))
        for number, review in numbered.items():
            is_hidden = self._hides(review)
            what = Text("review.a_secret") if is_hidden else plain.review(self._view, review)
            key = (
                "review.weighty_item" if review.risk == "high" and not is_hidden else "review.item"
            )
            self._items[number] = (
                Text(key, number=number, what=what),
                [self._how_to_open()] if is_hidden else grounds(table, review),
            )
        self._actions = self._deciding()
        if told.backlog:
            self._lines.append(Text("review.reminder", count=told.backlog))
        return self

    def letter(self, again: bool) -> Letter:
        table, words = self._table, self._table.words
        fields = tuple((words(what), words(below)) for what, below in self._items.values())
        heading = words(Text("review.waiting")) if fields else ""
        text = words(self._lines)
        listed = [f"{what}\n{_indented(below)}".rstrip() for what, below in fields]
        how = words(self._how_to_decide()) if fields and not self._actions else ""
        embed = Embed(
            text,
            heading,
            fields,
            mood="waiting" if fields else "failed" if self._failed else "settled",
        )
        whole = "\n".join(filter(None, (text, heading, *listed, how)))
        message = Outgoing(
            self._place,
            whole,
            reply_to=next((review.message_id for review in self._numbered.values()), None),
            quiet=not fields,
            actions=(*self._actions, *self._details) if whole else (),
            about=table.place,
            embed=embed if whole else None,
        )
        key = cards.notice_key(table.place, self._news.slot, aside=not self._is_open)
        shown = {number: review.id for number, review in self._numbered.items()}
        return Letter(message, reviews={cards.NOTICE: key} | shown, replaces=key if again else None)

    @property
    def _is_open(self) -> bool:
        """Tells whether players read this message. A review channel is for moderators."""
        return self._place == self._table.place

    def _hides(self, review: Review) -> bool:
        return self._is_open and secrecy.is_secret(review, self._table.options.open_minds)

    def _in_a_line(self, reviews: list[Review]) -> Text:
        titles = [title(self._table, each, False) for each in reviews if not self._hides(each)]
        if secrets := len(reviews) - len(titles):
            titles.append(
                Text("review.secrets" if secrets > 1 else "review.a_secret", count=secrets)
            )
        if (brief := plain.Brief(titles)).is_cut(self._table.language):
            self._offer_details()
        return brief

    def _offer_details(self) -> None:
        self._details = [self._button("state.details", f"turn show {self._news.number}")]

    def _deciding(self) -> list[Action]:
        capabilities, numbered = self._table.platform.capabilities, self._numbered
        if not (numbered and capabilities.actions):
            return []
        scope, turn = "_all" if len(numbered) > 1 else "", f"turn-{self._news.turn} --yes"
        actions = [
            Action(self._label(f"review.button_accept{scope}"), f"review accept {turn}", "yes"),
            Action(self._label(f"review.button_reject{scope}"), f"review reject {turn}", "no"),
        ]
        for number, review in list(numbered.items())[:_MOST_ITEM_BUTTONS]:
            if self._hides(review):
                key, verb = "review.button_secret", "show"
            elif scope or not capabilities.forms:
                key, verb = "review.button_item", "show"
            else:
                key, verb = "review.button_amend", "amend"
            actions.append(self._button(key, f"review {verb} {review.id}", number=number))
        return actions

    def _how_to_open(self) -> Text:
        has_buttons = self._table.platform.capabilities.actions
        return Text("review.open_by_button" if has_buttons else "review.open_by_command")

    def _how_to_decide(self) -> Text:
        has_reactions = self._table.platform.capabilities.reactions
        key = "review.how_to_react" if has_reactions else "review.how_to_decide"
        return Text(key, number=min(self._numbered))

    def _button(self, key: str, command: str, **arguments: object) -> Action:
        return Action(self._label(key, **arguments), command)

    def _label(self, key: str, **arguments: object) -> str:
        return Text(key, **arguments).render(self._table.language)


def _with_newcomers(view: View, told: News) -> View:
    """A notice is written before its turn's facts are saved, and must name who is new in them."""
    if not (new := [minor for minor in told.minors if minor.id not in view.roster.members]):
        return view
    roster = view.roster.copy()
    for minor in new:
        roster.meet(minor.id, minor.name, minor=True)
    return replace(view, roster=roster)


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.splitlines())
