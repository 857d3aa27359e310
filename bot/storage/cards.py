"""Which posted messages show which reviews, for reactions, quotes and later edits."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from bot.chat import Place
from bot.storage.schema import cards

NOTICE = 0  # In place of an item's number, it marks the row that holds a turn notice's key.
_INSERT = cards.insert()
_REMOVE_REVIEW = cards.delete().where(cards.c.review == bindparam("review"))
_REMOVE_MESSAGE = cards.delete().where(
    cards.c.channel == bindparam("channel"), cards.c.message == bindparam("message")
)


@dataclass(frozen=True)
class Card:
    place: Place  # Of the story; the card itself may be in a moderators' channel.
    reviews: dict[int, str]  # By the number it showed.


def notice_key(place: Place, slot: str, aside: bool) -> str:
    """Names a turn's notice in the story's channel or, with `aside`, in the review channel."""
    return f"{'aside' if aside else 'notice'} {place.channel} {slot}"


def add(connection: Connection, channel: str, messages: list[str], card: Card) -> None:
    if key := card.reviews.get(NOTICE):  # It may have been posted anew, or taken down.
        connection.execute(_REMOVE_REVIEW, {"review": key})
    for message in set(messages):
        posted = {"channel": channel, "message": message}
        connection.execute(_REMOVE_MESSAGE, posted)
        row = posted | {"place": vars(card.place)}
        rows = [row | {"review": review, "number": n} for n, review in card.reviews.items()]
        connection.execute(_INSERT, rows)


def shown_by(connection: Connection, channel: str, message: str) -> Card | None:
    query = select(cards).where(cards.c.channel == channel, cards.c.message == message)
    rows = connection.execute(query.where(cards.c.number != NOTICE).order_by(cards.c.number)).all()
    return Card(Place(**rows[0].place), {r.number: r.review for r in rows}) if rows else None


def showing(connection: Connection, review: str) -> tuple[str, list[str]] | None:
    """The channel, and the card's messages in the order of their ids."""
    rows = connection.execute(select(cards).where(cards.c.review == review)).all()
    messages = sorted((row.message for row in rows), key=lambda message: (len(message), message))
    return (rows[0].channel, messages) if rows else None


def moved(connection: Connection, review: str, messages: list[str]) -> None:
    """Rewriting a card may add or drop parts, or post it again."""
    this_card = cards.c.review == review
    if messages and (old := connection.execute(select(cards).where(this_card)).first()):
        connection.execute(cards.delete().where(this_card))
        connection.execute(cards.insert(), [{**old._mapping, "message": m} for m in messages])
