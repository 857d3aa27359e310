"""The settings of a world that a moderator may change, and reading a value for one."""

import re
from typing import NamedTuple

from pydantic.alias_generators import to_snake

from bot.i18n import UserError
from bot.library.entry import MAX_RECURSIVE_DEPTH
from bot.library.world import World
from bot.text.words import fold, fold_key, parse_flag

Value = bool | int | None


class Setting(NamedTuple):
    field: str  # As WORLD.md spells it.
    chinese: str
    numbers: range | None = None  # Without them, it is a flag.

    def value_in(self, world: World) -> Value:
        value: Value = getattr(world.settings, to_snake(self.field))
        return value

    def read(self, typed: str) -> Value:
        """Gives None for `-`, which stands for the default."""
        if (word := fold(typed)) == "-":
            return None
        if self.numbers is None:
            if (flag := parse_flag(word)) is None:
                raise UserError("lore.needs_flag", field=self.field)
            return flag
        found = re.fullmatch(r"([0-9]{1,6}) ?%?", word)
        if not found or int(found[1]) not in self.numbers:
            least, most = self.numbers[0], self.numbers[-1]
            raise UserError("lore.needs_number", field=self.field, least=least, most=most)
        return int(found[1])


BUDGET = Setting("budgetPercent", "预算", range(1, 101))
SETTINGS = (
    BUDGET,
    Setting("scanDepth", "扫描深度", range(1001)),
    Setting("recursiveDepth", "递归深度", range(MAX_RECURSIVE_DEPTH + 1)),
    Setting("wholeWords", "整词匹配"),
    Setting("caseSensitive", "区分大小写"),
    Setting("includeNames", "包含名字"),
    Setting("groupScoring", "分组评分"),
)


def named(word: str) -> Setting | None:
    key = fold_key(word)
    return next((each for each in SETTINGS if key in (fold_key(each.field), each.chinese)), None)


def of_world(world: World) -> tuple[Setting, ...]:
    return tuple(each for each in SETTINGS if world.settings.tavern or each is not BUDGET)


def find(world: World, word: str) -> Setting:
    if (setting := named(word)) is None:
        raise UserError("lore.no_setting", fields=tuple(each.field for each in of_world(world)))
    if setting not in of_world(world):
        raise UserError("lore.only_for_books")
    return setting
