"""Telling when two names mean one thing, such as `gold` and `coins`."""

import re

from bot.text.words import fold_key, spaced_out

_MONEY = re.compile(
    r"(?:coin|money|cash|fund|purse|currency|[金零]?[钱錢][币幣袋]?|[硬货貨][币幣]|盘缠)"
    r"|(?:(?P<gold>gold(?:en)?|gp|[黄黃]?金)|(?P<silver>silver|sp|[白碎纹紋]?[银銀])"
    r"|(?P<copper>copper|cp|[铜銅文])|(?P<dollar>dollar|美元)|(?P<credit>credit|信用点))"
    r"(?:coin|piece|[币幣钱錢两兩子板])?"
)
_HIT_POINTS = re.compile(r"hp|hitpoint|health(?:point)?|生命值?|血[量条]|[气氣]血")


def name_key(name: str) -> str:
    """Is equal for `brass_key`, `Brass Key` and `the brass keys`."""
    words = spaced_out(name).split()
    if len(words) > 1 and words[0].casefold() in ("a", "an", "the"):
        del words[0]
    key = fold_key("".join(words))
    return key[:-1] if len(key) > 3 and key.endswith("s") and key[-2] != "s" else key


def coin_of(name: str) -> str | None:
    """Gives the kind of money, such as `gold`; `""` for money of no kind; None for other things."""
    found = _MONEY.fullmatch(name_key(name))
    return (found.lastgroup or "") if found else None


def is_money(name: str) -> bool:
    return coin_of(name) is not None


def is_same_stat(one: str, other: str) -> bool:
    """As names of a number, `HP`, `health` and `生命` are one."""
    keys = {name_key(one), name_key(other)}
    return len(keys) == 1 or all(map(_HIT_POINTS.fullmatch, keys))


def is_same(one: str, other: str) -> bool:
    """`coins` may be `gold` or `silver`, but `gold` is never `silver`."""
    coins = {coin_of(one), coin_of(other)}
    return name_key(one) == name_key(other) or (None not in coins and len(coins - {""}) < 2)
