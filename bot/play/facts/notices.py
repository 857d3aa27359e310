"""A reply as the channel is shown it, and review items one at a time.

Format 1 gave each review item a card of its own. Those that are still on display are kept up to
date here, and `turn_notice` has all the rest.
"""

import dataclasses
from collections.abc import Sequence

from bot.chat import Action, Outgoing, Shown, Tone
from bot.i18n import Text
from bot.library.persona import Persona
from bot.play import showing
from bot.play.facts import describe, news, turn_notice
from bot.play.read_only import ReadOnlyTable
from bot.storage.outbox import Letter
from bot.story import rolls, secrecy
from bot.story.audience import is_open
from bot.story.entries import Decided, Finalized, Replied, Said
from bot.story.hashing import digest
from bot.story.media import pictures_in
from bot.story.records import Review
from bot.story.view import Line, View


def slot_of(table: ReadOnlyTable, body: Replied) -> str:
    """Names one persona's part in a turn, whichever reply it has given."""
    return slot_for(table, body.answers[0], body.persona)


def slot_for(table: ReadOnlyTable, first_message: str, persona: str) -> str:
    is_lead = persona == table.current.view.cast.founders[0]
    return first_message + ("" if is_lead else f"-{digest(persona)[:6]}")


def swipe_buttons(command: str, position: int, count: int) -> tuple[Action, ...]:
    """Gives none where there is nothing to swipe to."""
    if count < 2:
        return ()
    counter = Action(f"{position}/{count}", "")
    return Action("◀", f"{command} previous"), counter, Action("▶", f"{command} next")


def shown_text(
    table: ReadOnlyTable,
    body: Replied,
    persona: Persona | None = None,
    posting: showing.Posting | None = None,
) -> str:
    """Gives a stored reply as players are shown it."""
    persona = persona or table.persona(body.persona)
    return rolls.above(showing.displayed(table, body, persona, posting), body.rolls)


def picture_of(body: Replied) -> Shown | None:
    return next((Shown("picture", each.digest) for each in pictures_in(body.media)), None)


def excerpt(table: ReadOnlyTable, line: Line) -> str:
    """Gives the start of a message, and of a reply only as players are shown it."""
    if isinstance(line.body, Replied) and is_open(line.entry.audience):
        text = showing.displayed(table, line.body, table.persona(line.body.persona))
        return describe.safe(text) or "…"
    return describe.excerpt(table.current.view, line)


def reply(
    table: ReadOnlyTable,
    body: Replied,
    asked: Sequence[Said],
    again: bool,
    position: int = 1,
    count: int = 1,
    before: View | None = None,
) -> Letter:
    """With `again`, it takes the place of the turn's earlier reply, as one of `count`.

    `before` is the story without it, for a reply that is yet to be recorded.
    """
    slot, text = slot_of(table, body), shown_text(table, body, None, showing.Posting(before))
    if (again or body.text) and not text:
        text = "…"  # Silence in place of a reply, or a hidden one, must not look like a loss.
    letter = table.letter(table.persona(body.persona), text, asked[-1].message_id)
    letter.message = dataclasses.replace(
        letter.message, bubbles=table.options.bubbles, media=picture_of(body)
    )
    if table.platform.capabilities.edits:
        actions = (
            *swipe_buttons(f"@{slot} swipe", position, count),
            Action("🔄", f"@{slot} retry"),
        )
        letter.message = dataclasses.replace(letter.message, actions=actions)
    letter.slot, letter.replaces = slot, slot if again else None
    return letter


def summary(table: ReadOnlyTable, result: Finalized, persona: str) -> list[Letter]:
    """Gives the notice of an open turn of which nothing waits for review."""
    told = news.begun(table, result.turn, slot_for(table, result.turn, persona))
    news.add(table, told, result, None)
    return turn_notice.with_numbers(table, told, {})


def cards(table: ReadOnlyTable, numbered: dict[int, Review]) -> list[Letter]:
    """Posts items of format 1 again, where their own cards cannot be edited."""
    if not numbered:
        return []
    first = next(iter(numbered.values()))
    return turn_notice.with_numbers(table, news.News(first.turn, first.id), numbered)


def rewritten(table: ReadOnlyTable, review: Review, outcome: Text | None) -> list[Letter]:
    """Gives an item's own card as it now stands. One with an outcome has no buttons."""
    if review.notice or not table.platform.capabilities.edits:
        return []
    place = turn_notice.review_place(table)
    openly = place == table.place
    lines = [turn_notice.title(table, review, openly)]
    if outcome:
        lines.append(outcome)
    elif not (openly and secrecy.is_secret(review, table.options.open_minds)):
        lines += turn_notice.grounds(table, review)
    actions = () if outcome else buttons(table, review)
    message = Outgoing(place, table.words(lines), actions=actions, about=table.place)
    return [Letter(message, replaces=review.id)]


def withdrawn(table: ReadOnlyTable, reviews: Sequence[Review]) -> list[Letter]:
    """Marks the own cards of items whose turn has left the branch."""
    outcome = Text("review.rewound")
    return [letter for review in reviews for letter in rewritten(table, review, outcome)]


def for_moderators(table: ReadOnlyTable, text: Text | list[Text]) -> Letter:
    return Letter(Outgoing(turn_notice.review_place(table), table.words(text), about=table.place))


def verdict(decision: Decided) -> Text:
    key = "review.accepted_by" if decision.accepted else "review.rejected_by"
    return Text(key, name=describe.safe(decision.by.name))


def listing(table: ReadOnlyTable, numbered: dict[int, Review]) -> list[Text]:
    return [line for n, review in numbered.items() for line in entry(table, review, n)]


def entry(table: ReadOnlyTable, review: Review, number: int | None = None) -> Sequence[Text]:
    """Gives all that is known of an item, ids and scores included, for `review list`."""
    view = table.current.view
    line = describe.review_line(view, review)
    link = review.message_id and table.platform.link(table.place, review.message_id)
    first = Text("review.numbered", number=number, line=line) if number else line
    return [first, *describe.review_details(view, review, link)]


def buttons(table: ReadOnlyTable, review: Review) -> tuple[Action, ...]:
    def button(verb: str, options: str = "", tone: Tone = "plain") -> Action:
        label = Text(f"review.button_{verb}").render(table.language)
        return Action(label, f"review {verb} {review.id}{options}", tone)

    actions = [button("accept", " --yes", "yes"), button("reject", " --yes", "no")]
    if table.platform.capabilities.forms:
        actions.append(button("amend"))
    return tuple(actions)
