"""The days that a question names, in English or Chinese."""

import contextlib
import re
from collections.abc import Iterable
from datetime import date, timedelta

from bot.text.words import fold

Span = tuple[date, date]  # Its first day, and the day after its last.

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_NUMBER = r"\d\d?|[一二三四五六七八九十]{1,3}"
_ABSOLUTE = [  # The most exact first. A bare `may` or `march` is no date.
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?(?!\d)",
        rf"(?:{_YEAR} ?年 ?)?(?P<month>{_NUMBER}) ?月(?: ?(?P<day>{_NUMBER}) ?[日号])?",
        rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
        rf"\b(?:in|of|during|since|last|early|late|mid)[ -]{_MONTH}",
        rf"\b(?:in|of|during) {_YEAR}",
        rf"{_YEAR} ?年",
    )
]
_DAYS_AGO = {
    "today": 0,
    "今天": 0,
    "yesterday": 1,
    "last night": 1,
    "昨天": 1,
    "昨晚": 1,
    "前天": 2,
}
_MOST_DATES = 4


def named_in(question: str, today: date, years: Iterable[int]) -> list[Span]:
    """A date without a year may be in any of `years`."""
    text, found = fold(question), list[dict[str, str]]()
    for pattern in _ABSOLUTE:
        if named := [match.groupdict() for match in pattern.finditer(text)]:
            found, text = found + named, pattern.sub(" ", text)
    spans = []
    for parts in found[:_MOST_DATES]:
        for year in [int(parts["year"])] if parts.get("year") else years:
            with contextlib.suppress(ValueError, OverflowError):  # No such day.
                spans.append(_span(year, parts.get("month"), parts.get("day")))
    return spans if found else _relative(text, today)


def without(question: str) -> str:
    """The numbers of a date would otherwise be looked for as words."""
    text = fold(question)
    for pattern in _ABSOLUTE:
        text = pattern.sub(lambda date: re.sub(r"(?<!\d)\d\d?(?!\d)", " ", date[0]), text)
    return text


def _span(year: int, month: str | None, day: str | None) -> Span:
    if not month:
        return date(year, 1, 1), date(year + 1, 1, 1)
    first = date(year, _number(month), _number(day or "1"))
    return first, first + timedelta(1) if day else (first + timedelta(31)).replace(day=1)


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    if word.isascii():
        return _MONTHS.index(word[:3]) + 1
    tens, ten, units = word.rpartition("十")
    digit = "〇一二三四五六七八九".index
    return (digit(tens or "一") * 10 if ten else 0) + digit(units or "〇")


def _relative(text: str, today: date) -> list[Span]:
    monday, first = today - timedelta(today.weekday()), today.replace(day=1)
    spans = {
        "last week|上个?(?:周|星期|礼拜)": (monday - timedelta(7), monday),
        "last month|上个?月": ((first - timedelta(1)).replace(day=1), first),
        "last year|去年": _span(today.year - 1, None, None),
    }
    for words, ago in _DAYS_AGO.items():
        spans[words] = (today - timedelta(ago), today - timedelta(ago - 1))
    return [span for words, span in spans.items() if re.search(words, text)]
