"""Whom a call is for, and what calls add up to."""

from dataclasses import dataclass, field, fields, replace
from typing import Self

from bot.chat import Place
from bot.i18n import Text
from bot.llm.model import ModelError, Usage
from bot.settings.models import Price


@dataclass(slots=True)
class Bill:
    calls: float = 0
    failed: float = 0  # Of the calls. Cancelled ones too.
    estimated: float = 0  # Calls whose tokens the provider did not report.
    input: float = 0
    cached: float = 0  # Of the input.
    output: float = 0
    money: float = 0
    cache_written: float = field(default=0, compare=False)  # Of the input. Only its cost is stored.

    @classmethod
    def of_call(cls, usage: Usage, price: Price | None, failed: bool = False) -> Self:
        money = 0.0
        if price:
            cached_price = price.input if price.cached_input is None else price.cached_input
            write_price = price.input if price.cache_write is None else price.cache_write
            fresh = (usage.input - usage.cached - usage.cache_written) * price.input
            cache = usage.cached * cached_price + usage.cache_written * write_price
            money = (fresh + cache + usage.output * price.output) / 1e6
        counts = usage.input, usage.cached, usage.output
        return cls(1, failed, usage.estimated, *counts, money, usage.cache_written)

    @property
    def tokens(self) -> float:
        return self.input + self.output

    def plus(self, fee: float) -> Self:
        return replace(self, money=self.money + fee) if fee else self

    def amounts(self, share: float = 1.0) -> dict[str, float]:
        return {name: getattr(self, name) * share for name in _STORED}

    def add(self, other: "Bill") -> None:
        for name in _AMOUNTS:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def describe(self, currency: str) -> Text:
        return Text(
            "spending.bill",
            calls=figure(self.calls),
            tokens="≈" * bool(self.estimated) + figure(self.tokens),
            cached=figure(self.cached),
            money=f" · {price_tag(self.money, currency)}" if self.money else "",
        )


_AMOUNTS = tuple(field.name for field in fields(Bill))
_STORED = tuple(name for name in _AMOUNTS if name != "cache_written")


class AllowanceSpent(ModelError):
    """Nothing was sent, since the turn has made all the requests that one turn may."""

    def __init__(self, most: int) -> None:
        super().__init__("turn_limit")
        self.advice = Text("spending.turn_limit_advice", most=most)


@dataclass
class Allowance:
    """The requests to chat models that one turn may make, whatever they are for."""

    most: int
    used: int = 0

    def take(self) -> None:
        if self.used >= self.most:
            raise AllowanceSpent(self.most)
        self.used += 1


@dataclass(frozen=True)
class Account:
    """Without a server, a call is the operator's own. Players share a call equally."""

    server: str = ""
    channel: str = ""
    players: tuple[str, ...] = ()
    purpose: str = "other"
    bill: Bill | None = field(default=None, compare=False)  # Also gets each call, as a subtotal.
    allowance: Allowance | None = field(default=None, compare=False)
    private: bool = False  # The server is a private chat.

    @classmethod
    def at(
        cls,
        place: Place,
        players: tuple[str, ...],
        purpose: str,
        bill: Bill | None = None,
        allowance: Allowance | None = None,
    ) -> Self:
        return cls(place.server, place.channel, players, purpose, bill, allowance, place.private)


def figure(amount: float) -> str:
    return f"{amount:,.1f}".removesuffix(".0") if amount < 100 else f"{amount:,.0f}"


def price_tag(money: float, currency: str) -> str:
    return f"{currency}{money:,.{2 if money >= 1 else 4}f}"
