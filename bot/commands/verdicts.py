"""Reading what a moderator says in reply to a notice: `accept 1 3`, `同意1，拒绝2`, `👍`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from bot.i18n import UserError
from bot.story import numerals
from bot.text.words import fold

_LONGEST = 200
_YES, _NO = "同意|接受|通过|批准|accept|approve", "不同意|不通过|拒绝|驳回|否决|reject"
# These are everyday words too, so they decide only in a reply to a notice.
_CASUAL_YES = "确认|确定|可以|好的?|行|准|没问题|okay|ok|yes|accepted|approved|[👍👌✅✔]+"
_CASUAL_NO = "不行|不可以|不准|不要|否(?!决)|no|rejected|[👎❌✖]+"
_ALL = "全部|全都|都|all"
_NUMBER = "[0-9]{1,9}|[一二三四五六七八九十]{1,3}"
_TOKEN = re.compile(
    rf"(?P<no>{_CASUAL_NO}|{_NO})|(?P<yes>{_CASUAL_YES}|{_YES})"
    rf"|第?(?P<first>{_NUMBER})[项条个]?(?: ?[-~到至] ?第?(?P<last>{_NUMBER})[项条个]?)?"
    r"|(?P<rest>其余的?|其[他它]的?|剩下的?|(?:the )?(?:rest|others))"
    rf"|{_ALL}|and|but|items?|[和与但了吧啦哦\s,、;。.!~#]"
)
_EMOJI_STYLES = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")
_OPENING = re.compile(rf"(?:{_ALL})? ?(?:{_YES}|{_NO})")
_NAMING_AN_ITEM = re.compile(rf"{_OPENING.pattern} ?第?[0-9]")


class Verdict(NamedTuple):
    accept: bool
    spans: tuple[range, ...]  # The numbers that it names.
    takes_the_rest: bool = False


def read(text: str) -> list[Verdict] | None:
    """Gives None for talk. An empty list is a verdict on some item, in words that are unclear."""
    if len(text) > _LONGEST:
        return None
    text = _EMOJI_STYLES.sub("", fold(text))
    tokens = list(_TOKEN.finditer(text))
    if "".join(token[0] for token in tokens) != text:
        return [] if _NAMING_AN_ITEM.match(text) else None
    tokens = [token for token in tokens if token.lastgroup]
    words = [token for token in tokens if token.lastgroup in ("yes", "no")]
    if not words:
        return None
    # Items follow their verdict (`同意1`) or lead it (`1同意`). `其余拒绝` may end either form.
    named: list[list[re.Match[str]]] = [[] for _ in words]
    items_lead, passed = tokens[0] is not words[0], 0
    for token in tokens:
        if token in words:
            passed += 1
        elif passed < len(words) and (items_lead or _leads(token, words[passed])):
            named[passed].append(token)
        else:
            named[passed - 1].append(token)
    verdicts = [_verdict(word, items) for word, items in zip(words, named, strict=True)]
    if not any(named):
        is_agreed = len({verdict.accept for verdict in verdicts}) == 1
        return [Verdict(verdicts[0].accept, (), True)] if is_agreed else []
    return verdicts if all(named) and all(all(each.spans) for each in verdicts) else []


def is_plain(text: str) -> bool:
    """Tells whether it decides a notice that it merely follows, without quoting it."""
    return bool(read(text) and _OPENING.match(fold(text)))


def by_number(verdicts: list[Verdict], shown: Collection[int]) -> dict[int, bool]:
    """Says whether each item that is meant is accepted. On any doubt it raises, and none is."""
    chosen: dict[int, bool] = {}
    for verdict in verdicts:
        for span in verdict.spans:
            if unknown := [end for end in (span[0], span[-1]) if end not in shown]:
                raise UserError("review.unknown", ref=unknown[0])
            for number in (each for each in shown if each in span):
                if chosen.setdefault(number, verdict.accept) != verdict.accept:
                    raise UserError("review.unclear_verdict", number=min(shown))
    rest = {verdict.accept for verdict in verdicts if verdict.takes_the_rest}
    if not verdicts or len(rest) > 1:
        raise UserError("review.unclear_verdict", number=min(shown))
    return {number: accept for accept in rest for number in shown} | chosen


def _leads(token: re.Match[str], word: re.Match[str]) -> bool:
    return bool(token["rest"]) and not token.string[token.end() : word.start()].strip(" 全部都")


def _verdict(word: re.Match[str], items: list[re.Match[str]]) -> Verdict:
    ends = [(each["first"], each["last"] or each["first"]) for each in items if each["first"]]
    spans = tuple(range(_number(first), _number(last) + 1) for first, last in ends)
    return Verdict(bool(word["yes"]), spans, any(each["rest"] for each in items))


def _number(text: str) -> int:
    """Gives 0, which no item has, for what is no number."""
    found = numerals.split(text.lstrip("0"))
    return int(found[1]) if found else 0
