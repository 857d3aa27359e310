"""What the wording of a search tells, beside its terms."""

import re

from bot.recall import terms
from bot.text.words import fold

_LEAST_IN_A_REMARK = 8  # Words, or half as many again in characters where there are no spaces.
_FRAMING_WORDS = """kind type sort mention say tell describe discuss talk share likely recently
currently according specific particular thing item something way use get make take participate
consider based regarding related besides many times often long happen
多少 如何 怎样 是否 事情 东西 时候 原因 类型 通常 具体 表示 认为 觉得 对话 根据 用户 关于"""
# Questions are made of these, and their answers seldom repeat them.
FRAMING = frozenset(map(terms.of_word, _FRAMING_WORDS.split()))
_SEVERAL = re.compile(
    r"^(?:what|which|where|who|how many)\b.{0,80}\b(?:has|have)\b|^what are\b|哪些"
    r"|^(?:what|which) (?:\w{1,20} ){0,2}\w{1,20}[^s]s (?:do|does|did|are)\b"
)
_ASKING = re.compile(
    r"^(?:what|when|where|which|who|whose|why|how|did|does|do|is|are|was|were|has|have)\b"
    r"|什么|怎么|怎样|如何|哪|谁|多少|是否|吗|几"
)
_SENTENCE_END = re.compile(r"[.!。！…]\s*\S")
_FIRST_PERSON = re.compile(r"\b(?:i|my|we|our)\b|我")
_PREAMBLE = re.compile(r"\b(?:do|can) you (?:still )?(?:remember|recall|know)\b|你还?(?:记得|知道)")
_PRONOUN = re.compile(r"(\b(?:i|my|the (?:user|player))\b|我(?!们)|用户|玩家)|\byour?\b|[你您]")


def is_remark(text: str) -> bool:
    """Tells talk, such as `I could not face the stairs today.`, from a question or keywords."""
    text = fold(text)
    size = len(text.split()) if text.isascii() else max(len(text.split()), len(text) * 2 // 3)
    if size < _LEAST_IN_A_REMARK:
        return False
    if _SENTENCE_END.search(text) and _FIRST_PERSON.search(text):  # A question may follow it.
        return True
    return "?" not in text and not _ASKING.search(text)


def wants_several(question: str) -> bool:
    """Tells whether the answer is a list, as for `Where has Oren been?`."""
    return bool(_SEVERAL.search(fold(question)))


def is_about_the_asker(question: str) -> bool | None:
    """Goes by its first pronoun: True for `I`, False for `you`, and None without either."""
    found = _PRONOUN.search(_PREAMBLE.sub(" ", fold(question)))
    return bool(found[1]) if found else None
