"""Finding a number in a few words of English or Chinese.

Only a well-formed number is read. General converters guess, and make 34 of `三四` (three or four)
and 22 of `二两` (two taels).
"""

import re

from bot.story.amounts import Number, number_in

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"thousand": 1000, "hundred": 100, "dozen": 12, "万": 10_000, "千": 1000, "百": 100}
_PLAIN_FORMS = str.maketrans(
    "〇壹贰貳叁參肆伍陆陸柒捌玖拾佰仟萬两兩", "零一二二三三四五六六七八九十百千万二二"
)
_DIGITS = "零一二三四五六七八九"
_WORD = "|".join(sorted((*_VALUES, "thousand", "hundred", "dozen"), key=len, reverse=True))
_HAN = f"[{_DIGITS}十百千万〇壹贰貳叁參肆伍陆陸柒捌玖拾佰仟萬]|[两兩](?=[百千万萬])"
_NUMERAL = re.compile(
    r"(?P<digits>[+−-]?[0-9](?:[0-9,.]*[0-9])?)"
    rf"|(?P<english>\b(?:{_WORD})\b(?:[ -](?:and )?(?:{_WORD})\b)*)"
    # `两` is two where it leads, and a tael where it follows a number.
    rf"|(?P<chinese>(?:{_HAN})+|[两兩])"
)


def split(text: str) -> tuple[str, Number, str] | None:
    """Gives the first number of a folded text, with what stands before it and after it."""
    if not (found := _NUMERAL.search(text)):
        return None
    if found["digits"]:
        number = number_in(found[0])
    elif found["english"]:
        number = _value([word for word in re.split("[ -]", found[0]) if word != "and"])
    else:
        signs = found[0].translate(_PLAIN_FORMS)
        # In speech `一百五` is 150, and in writing it could be 105.
        number = None if re.search("[百千万][一二三四五六七八九]$", signs) else _value(list(signs))
    return None if number is None else (text[: found.start()], number, text[found.end() :])


def _value(words: list[str]) -> int | None:
    """Reads the words around their largest scale, as in (two) hundred (five)."""
    scales = _SCALES | {"十": 10}
    if scale := max((word for word in words if word in scales), key=scales.__getitem__, default=""):
        at = words.index(scale)
        below = words[at + 2 :] if words[at + 1 : at + 2] == ["零"] else words[at + 1 :]
        times, rest = _value(words[:at]) if at else 1, _value(below) if below else 0
        if times is None or rest is None or rest >= scales[scale]:
            return None
        return times * scales[scale] + rest
    values = [_VALUES[word] if word in _VALUES else _DIGITS.index(word) for word in words]
    is_compound = len(values) == 2 and values[0] >= 20 and 0 < values[1] < 10
    return sum(values) if len(values) == 1 or is_compound else None
