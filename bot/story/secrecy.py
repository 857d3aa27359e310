"""Who may read an item of a commit, or one that waits for review."""

from bot.story.audience import Audience, Witness, narrowed, player
from bot.story.records import Change, Item, Memory, Review, Update
from bot.story.state import may_know
from bot.story.turn import Turn


def audience_of(item: Item, audience: Audience) -> Audience:
    """Gives an item's own audience, from that of the entry which holds it."""
    if isinstance(item, Update):
        return audience
    return (item.owner,) if isinstance(item, Memory) else narrowed(audience, item.observed_by)


def may_read(witness: Witness, item: Item, audience: Audience) -> bool:
    if isinstance(item, Change):
        return may_know(witness, item.subject, item.path, audience_of(item, audience))
    return witness.knows(audience_of(item, audience))


def is_secret(review: Review, open_minds: bool) -> bool:
    """Tells whether it must be kept from the channel."""
    everyone = player(reads_minds=open_minds)
    return review.secret or not all(may_read(everyone, i, review.audience) for i in review.items)


def without_hidden_words(item: Item, turn: Turn) -> Item:
    """Drops quotes that a script hides. An item that has no others is its persona's secret."""
    if not (hides := turn.is_hidden):
        return item
    shown = tuple(e for e in item.evidence if not (e.source == "assistant" and hides(e.quote)))
    if shown or not item.evidence:
        return item.model_copy(update={"evidence": shown})
    is_private = isinstance(item, Memory | Update)
    return item if is_private else item.model_copy(update={"observed_by": (turn.persona,)})
