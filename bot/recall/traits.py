"""What sort of thing a text says, and what sort of answer a question wants. English and Chinese."""

import re
from enum import IntFlag, auto


class Trait(IntFlag):
    """These are stored in blocks, so a change needs a new `PARSER_VERSION`."""

    BY_PLAYER = auto()
    BY_PERSONA = auto()
    ASKS = auto()
    ENDS_ASKING = auto()
    OF_ONESELF = auto()
    OF_A_DEED = auto()  # Such as "I went".
    TIME = auto()
    NUMBER = auto()
    NAME = auto()  # A capital within a sentence, or a title.


_LONGEST_READ = 600  # Characters. Past that, a text has most traits whatever it is about.
_WORD = re.compile(r"[a-z]+|\d")
_TIMES = """yesterday today tonight tomorrow ago recently lately since week weekend month year
monday tuesday wednesday thursday friday saturday sunday"""
_NUMBERS = """0 1 2 3 4 5 6 7 8 9 two three four five six seven eight nine ten twelve twenty hundred
thousand twice second third few couple"""
_BY_WORDS = {
    Trait.OF_ONESELF: frozenset({"i", "my", "me", "we", "our"}),
    Trait.TIME: frozenset(_TIMES.split()),
    Trait.NUMBER: frozenset(_NUMBERS.split()),
}
_BY_CHARACTERS = {
    Trait.OF_ONESELF: re.compile("我"),
    Trait.TIME: re.compile(
        r"昨|[前明那]天|[去今前明那]年|[上下]个?(?:周|月|星期)|年前|[\d一二三四五六七八九十][月号点]"
    ),
    Trait.NUMBER: re.compile("[两二三四五六七八九十百千万]"),
    Trait.NAME: re.compile("[“《「]"),
}
_DEED = re.compile(
    r"\b(?:I|[Ww]e)(?:['’]ve)? (?:(?:just|recently|also|finally|even) )?"
    r"(?:[a-z]{1,20}ed|went|got|had|took|made|saw|met|bought|did|was|were|been|found|won|lost)\b"
)
# The word before is in lower case, or the name in each `Hey Lin` would count.
_NAME = re.compile(r"\b[a-z]{1,20} [A-Z][a-z]|\"")
_CLOSERS = " \n\"'”’」*)）!！~～"
_WANTED = {
    Trait.TIME: re.compile(
        r"^when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date|time)\b"
        r"|什么时候|何时|哪一?[天年]|多久"
    ),
    Trait.NUMBER: re.compile(r"\bhow (?:many|much|long|old|often)\b|多少|几|多[久大]"),
    Trait.NAME: re.compile(r"^(?:where|which|who)\b|\bname|哪|谁|叫|名字"),
}


def of_text(text: str) -> int:
    """Gives a sum of traits, as a plain number since those of `Trait` are slow to add."""
    start = text[:_LONGEST_READ]
    words = set(_WORD.findall(start.lower()))
    found = {trait for trait, marks in _BY_WORDS.items() if not marks.isdisjoint(words)}
    if not start.isascii():
        found.update(trait for trait, marks in _BY_CHARACTERS.items() if marks.search(start))
    if "?" in text or "？" in text:
        found.add(Trait.ASKS)
        if text.rstrip(_CLOSERS).endswith(("?", "？")):
            found.add(Trait.ENDS_ASKING)
    if Trait.OF_ONESELF in found and _DEED.search(start):
        found.add(Trait.OF_A_DEED)
    if _NAME.search(start):
        found.add(Trait.NAME)
    return sum(found)


def wanted_by(question: str) -> list[Trait]:
    """A question that begins with `when` wants a time, for example."""
    question = question.lower().strip()
    return [trait for trait, pattern in _WANTED.items() if pattern.search(question)]
