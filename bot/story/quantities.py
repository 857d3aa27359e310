"""Reading an amount that comes with a unit or in words: `3 gold`, `three coins`, `三两`."""

import re
from collections.abc import Iterable

from pydantic import JsonValue

from bot.story import amounts, numerals, things
from bot.story.amounts import Number
from bot.story.records import Change
from bot.story.state import segments
from bot.text.words import fold, is_part_of_name, spaced_out

_LONGEST = 100
_ONE = re.compile(r"\A(?:an?(?: single)?) (?!dozen|hundred|thousand)")
_MARKS = re.compile(r"(?<![a-z])x(?![a-z])|[×*:$¥£€()]|\.$|\b(?:an?|the|of|pieces?|units?)\b")
# Measure words that count single things. A bag or a handful of something is no count of it.
_FOR_MONEY = "个個枚两兩块塊元"
_FOR_THINGS = "个個枚块塊只隻支把张張件瓶颗顆粒根条條份本盏片柄发点點"
_ALL = re.compile(r"(?:all|everything|全部|所有|全都)(?: of)?(?: (?:his|her|their|my|it|them))?的?")


def as_arithmetic(change: Change, now: JsonValue) -> Change:
    """Makes `add` or `remove` of an amount relative, and marks one that cannot be counted with."""
    domain, *names = segments(change.path)
    thing, value = names[-1] if names else "", change.value
    is_counted = is_a_count(now, thing)
    is_countable = is_counted or (now in (None, True) and domain in ("inventory", "relationship"))
    amount = amount_of(value, thing, is_counted) if is_countable else amounts.number_in(value)
    gauge, given = amounts.gauge_at(change.path, now), amounts.gauge_at(change.path, value)
    if change.op == "replace" and gauge and amount is not None:  # The maximum stays.
        return change.model_copy(update={"value": str(gauge._replace(now=amount))})
    if given and (change.op == "replace" or now is None):
        return change.model_copy(update={"value": str(given)})
    if change.op == "replace":
        is_spelled = is_countable and amount is not None and isinstance(value, str)
        return change.model_copy(update={"value": amount}) if is_spelled else change
    if amount is not None and (is_counted or now is None or now is True):
        return amounts.by_amount(change, amount if change.op == "add" else -abs(amount))
    if isinstance(now, list):
        return change
    if change.op == "remove" and names_no_amount(value, thing):
        return change.model_copy(update={"value": None})
    if change.op == "remove" and now == 1 and not things.is_money(thing):
        return change  # However the words describe it, there is only the one.
    # Applied as it stands, it would put words in the place of a number, or wipe what is there.
    is_a_purse = domain == "inventory" and things.is_money(thing)
    is_lost = is_counted or (now is not None and amount_of(value, thing, False) is not None)
    is_lost |= is_a_purse and change.op == "remove" and now is not True
    return change.model_copy(update={"unclear": True}) if is_lost else change


def is_a_count(held: JsonValue, thing: str) -> bool:
    """Tells whether the state holds a number of the thing, though it be written `"20 gold"`."""
    if amounts.gauge_in(held):
        return True
    count = None if held is True else amounts.count_of(held)
    return count is not None and count == amount_of(held, thing)


def amount_of(value: JsonValue, thing: str, is_counted: bool = True) -> Number | None:
    """Tells how much of the thing a value names, if that is beyond doubt.

    `3 coins` of `gold` is 3, but `3 silver`, `3 or 4` and `a few` are None. Unless the thing
    `is_counted` already, `a key` and `ticket 12` describe it.
    """
    if not isinstance(value, str) or len(value) > _LONGEST:
        return amounts.number_in(value)
    is_counted |= things.is_money(thing)
    text, name = _ONE.sub("1 ", fold(value)) if is_counted else fold(value), fold(thing)
    if not name.isascii() or numerals.split(name):  # The name may hold a numeral, as `三叉戟` does.
        text = text.replace(name, " ")
    if not (found := numerals.split(text)):
        return None
    before, number, after = found
    is_a_label = not is_counted and re.search(r"[a-wyz] ?$", before) and before.strip() != "a"
    return number if not is_a_label and _is_unit(f"{before} {after}", thing) else None


def names_no_amount(value: JsonValue, thing: str) -> bool:
    """Tells whether a value stands for the thing as a whole: nothing, its name, or `all`."""
    if not isinstance(value, str):
        return value is None or value is True
    rest = _ALL.sub("", fold(value), 1).strip()
    return not rest or things.is_same(rest, thing)


def stock_in(words: str, counted: Iterable[str]) -> str | None:
    """Gives the thing of which the words name some amount: `gold` for `3 gold` or `some gold`.

    It must be one of the `counted`, or money, or plainly a plural. `10 foot pole` is one thing.
    """
    text = fold(words)
    found = numerals.split(_ONE.sub("1 ", text))
    before, number, after = found or ("", 0, "")
    unit = " ".join(_MARKS.sub(" ", f"{before} {after}").split())
    name = unit.lstrip(_FOR_MONEY + _FOR_THINGS).strip()
    fitting = [each for each in counted if amount_of(words, each) is not None]
    if len(fitting) == 1 and (name or things.is_money(fitting[0])):
        return fitting[0]
    is_plural = name != unit or (after[:1] in " x×" and re.fullmatch("[a-z]+[^s]s", name))
    if name and (things.is_money(name) or (number > 1 and is_plural)):
        return name
    last = text.rpartition(" ")[2]
    endings = [last] if last.isascii() else [last[-size:] for size in (4, 3, 2, 1)]
    vague = (each for each in counted for end in endings if things.is_same(end, each))
    return next((each for each in vague if things.is_money(each)), None)


def _is_unit(words: str, thing: str) -> bool:
    unit = " ".join(_MARKS.sub(" ", words).split())
    if (coin := things.coin_of(thing)) is None:
        unit = re.sub(rf"^[{_FOR_THINGS}]|^points?\b", "", unit).strip()
        is_part = any(is_part_of_name(u, spaced_out(thing)) for u in (unit, unit.rstrip("s")))
        return not unit or is_part or things.name_key(unit) == things.name_key(thing)
    # `两` and `钱` are weights too: ten `钱` of silver make a tael, and copper is not weighed.
    if unit.startswith(("两", "兩") if coin == "copper" else ("钱", "錢")):
        return False
    unit = re.sub(rf"^[{_FOR_MONEY}]|[{_FOR_MONEY}]$", "", unit).strip()
    return not unit or things.is_same(unit, thing)
