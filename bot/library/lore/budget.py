"""How much lore a turn may have."""

from collections.abc import Callable

from bot.library.lore.records import Hit, Limit, Outcome
from bot.library.persona import Budgets
from bot.text import tokens

_KEPT_FOR_TALK = 1500  # Tokens.


def room_for_constants(spare: int) -> int:
    """Gives what a card's own constant entries may take, of the tokens that the card leaves."""
    return spare - min(_KEPT_FOR_TALK, spare // 4)


class Allowance:
    """Our own worlds keep to the persona's budgets, and skip what does not fit.

    Imported books share a part of the context, and stop at the first entry that reaches it. Of
    the persona's budgets, they keep only to those that her card states.
    """

    def __init__(self, budgets: Budgets, room: int, context_tokens: int) -> None:
        self.room = room  # For all that is still to come.
        self.reserve = 0
        self.total = budgets.context_total  # What is left of it.
        self.overflowed = False
        self._budgets = budgets
        self._context = context_tokens
        self._taken: set[tuple[str, str]] = set()
        self._count = {False: 0, True: 0}  # By whether the world is an imported one.
        self._spent = {False: 0, True: 0}
        self._spent_of_share = 0

    def take(self, hit: Hit, read: Callable[[], str], is_part_of_card: bool = False) -> Outcome:
        """Fills in its text, unless no text could get it in: a large book has many such hits.

        An entry that is part of the card takes nothing from the share that imported books have.
        """
        identity, settings = (hit.world.id, hit.entry.id), hit.world.settings
        tavern, budgets = settings.tavern, self._budgets
        in_total = not tavern or "context_total" in budgets.stated
        in_share = tavern and not is_part_of_card

        def exceeds(name: str, used: dict[bool, int], more: int) -> bool:
            stated = name in budgets.stated
            total = sum(used.values()) if stated else used[False]
            return (stated or not tavern) and bool(total + more > getattr(budgets, name))

        def stopped_by(limit: Limit, outcome: Outcome = "over_budget") -> Outcome:
            hit.limit = "context" if limit == "share" and settings.budget_percent >= 100 else limit
            return outcome

        if identity in self._taken:
            return "same_id"
        if exceeds("max_entries", self._count, 1):
            return stopped_by("card", "max_entries")
        if in_share and self.overflowed and not hit.entry.ignore_budget:
            return stopped_by("share")
        hit.text = read()
        size = tokens.estimate(hit.text)
        if not (size or tavern):  # An imported book may use an empty entry to hold a group.
            return "empty"
        if not hit.entry.ignore_budget:
            share = self._context * settings.budget_percent / 100
            if in_share and self._spent_of_share + size >= share:
                self.overflowed = True
                return stopped_by("share")
            if exceeds("world_entries", self._spent, size) or (in_total and size > self.total):
                return stopped_by("card")
        if size > self.room + self.reserve * (tavern or hit.entry.ignore_budget):
            return stopped_by("context")
        self._taken.add(identity)
        self._count[tavern] += 1
        self._spent[tavern] += size
        self._spent_of_share += size * in_share
        self.room -= size + 1
        self.total -= size if in_total else 0
        return "included"
