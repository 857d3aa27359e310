"""The words that carry a sentence's meaning, for telling a retelling from something new."""

import re

from bot.text.words import fold

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_UNIT = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
# These change when speech is reported. A negation is not among them.
_SMALL_WORDS = (
    "a an the this that these those there here it its i me my myself you your yourself he him his "
    "himself she her herself we us our they them their is am are was were be been has have had do "
    "does did will would s d m ll re ve of in on at to for from with by as and or so which who "
    "我 你 您 他 她 它 们 自 己 的 了 着 过 是 在 把 被 这 那 就 也 都 和 吗 呢 吧 啊 里 个"
)
_SMALL = frozenset(_SMALL_WORDS.split())
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")


def key_words(text: str) -> set[str]:
    """Gives stems, and for Chinese single characters."""
    return {_ENDING.sub("", unit) for unit in _UNIT.findall(fold(text)) if unit not in _SMALL}
