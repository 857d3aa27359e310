"""How much lore a turn may have."""

from collections.abc import Callable

from bot.library.lore.records import Hit, Outcome
from bot.library.persona import Budgets
from bot.text import tokens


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

    def take(self, hit: Hit, read: Callable[[], str]) -> Outcome:
        """Fills in its text, unless no text could get it in: a large book has many such hits."""
        identity, settings = (hit.world.id, hit.entry.id), hit.world.settings
        tavern, budgets = settings.tavern, self._budgets
        in_total = not tavern or "context_total" in budgets.stated

        def exceeds(name: str, used: dict[bool, int], more: int) -> bool:
            stated = name in budgets.stated
            total = sum(used.values()) if stated else used[False]
            return (stated or not tavern) and bool(total + more > getattr(budgets, name))

        if identity in self._taken:
            return "same_id"
        if exceeds("max_entries", self._count, 1):
            return "max_entries"
        if tavern and self.overflowed and not hit.entry.ignore_budget:
            return "over_budget"
        hit.text = read()
        size = tokens.estimate(hit.text)
        if not (size or tavern):  # An imported book may use an empty entry to hold a group.
            return "empty"
        if not hit.entry.ignore_budget:
            if tavern and self._spent[True] + size >= self._context * settings.budget_percent / 100:
                self.overflowed = True
            if (
                (tavern and self.overflowed)
                or exceeds("world_entries", self._spent, size)
                or (in_total and size > self.total)
            ):
                return "over_budget"
        if size > self.room + self.reserve * (tavern or hit.entry.ignore_budget):
            return "over_budget"
        self._taken.add(identity)
        self._count[tavern] += 1
        self._spent[tavern] += size
        self.room -= size + 1
        self.total -= size if in_total else 0
        return "included"
