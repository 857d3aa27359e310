"""Which of a book's entries will not fit the model, as far as can be told before any story."""

from collections.abc import Iterator

from bot.i18n import Text
from bot.library.entry import TAVERN
from bot.library.lore import shortfall
from bot.library.lore.budget import room_for_constants
from bot.library.lore.shortfall import Dropped
from bot.library.template_syntax import longest_text
from bot.llm.model import ModelInfo
from bot.text import tokens
from bot.transfer.cards.books import Book, marks_in

_OUR_OWN_TOKENS = 1400  # The rules and tools that every prompt has.


def for_card(book: Book, world_id: str, card_text: str, model: ModelInfo) -> list[Text]:
    spare = model.prompt_tokens - _OUR_OWN_TOKENS - tokens.estimate(card_text)
    dropped = _dropped(book, world_id, model, room_for_constants(spare))
    return shortfall.warnings(dropped, model.context_tokens)


def for_book(book: Book, world_id: str, model: ModelInfo) -> list[Text]:
    """A card that is imported later may link the book, and so make its constants its own."""
    warnings = shortfall.warnings(_dropped(book, world_id, model, None), model.context_tokens)
    return [Text("lore.unless_linked", warning=warning) for warning in warnings]


def _dropped(book: Book, world_id: str, model: ModelInfo, room: int | None) -> Iterator[Dropped]:
    """Gives the constant entries that find no room, and the others that never could."""
    share = left = model.prompt_tokens * TAVERN.budget_percent // 100
    entries = [
        (head, str(head["name"] or key), tokens.estimate(longest_text(body)))
        for key, (head, body) in book.entries.items()
        if head["enabled"] is not False and not head["group"] and marks_in(head).is_for_the_model
    ]
    for head, name, size in sorted(entries, key=lambda entry: -_order(entry[0])):
        if head["constant"] and room is not None:
            if size > room:
                yield Dropped(world_id, name, size, "context")
            else:
                room -= size + 1
        elif head["ignoreBudget"]:
            continue
        elif head["constant"]:
            if (left := left - size) <= 0:
                yield Dropped(world_id, name, size, "share")
        elif head["keys"] and size >= share:
            yield Dropped(world_id, name, size, "share")


def _order(head: dict[str, object]) -> int:
    return order if isinstance(order := head["order"], int) else 100
