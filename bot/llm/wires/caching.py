"""Marking where a prompt's stable part ends, for the providers that cache only up to a mark."""

from collections.abc import Sequence

from bot.llm.lessons import Learnt, Lesson
from bot.llm.model import Message
from bot.llm.providers import CacheMark, Fields, Provider
from bot.settings.models import ModelSettings, Price

_WRITE_FACTOR, _LONG_WRITE_FACTOR = 1.25, 2.0  # Of the price of input, at Anthropic and OpenAI.


def mark_for(settings: ModelSettings, provider: Provider, learnt: Learnt) -> CacheMark | None:
    return None if Lesson("cache_marks") in learnt else provider.cache_mark(settings.name)


def may_write(settings: ModelSettings, provider: Provider) -> bool:
    return settings.cache != "off" and provider.cache_mark(settings.name) is not None


def with_write_price(settings: ModelSettings, provider: Provider) -> Price | None:
    """Gives the model's price, with the usual one for writes where the operator has set none."""
    price = settings.price
    if price is None or price.cache_write is not None:
        return price
    is_long = settings.cache == "long" and provider.cache_mark(settings.name) == "cache_control"
    factor = _LONG_WRITE_FACTOR if is_long else _WRITE_FACTOR
    return price.model_copy(update={"cache_write": price.input * factor})


def marks(
    messages: Sequence[Message], mark: CacheMark | None, settings: ModelSettings
) -> dict[int, Fields]:
    """Gives the fields to add to a message's text, by the message's place."""
    if mark is None or settings.cache == "off":
        return {}
    end = next((n for n, message in enumerate(messages) if message.fleeting), len(messages) - 1)
    stable = [n for n in range(end) if messages[n].content.strip()]
    system = [n for n in stable[:1] if messages[n].role == "system"]
    value: Fields
    if mark == "cache_control":  # Claude looks back from a mark for the last turn's.
        value = {"type": "ephemeral"}
        if settings.cache == "long":
            value["ttl"] = "1h"
        latest = stable[-1:]
    else:  # OpenAI matches only at marks, so the last turn's is set again. It ignores a reply's.
        value = {"mode": "explicit"}
        latest = [n for n in stable if messages[n].role == "user"][-2:]
    return {n: {mark: value} for n in (*system, *latest)}
