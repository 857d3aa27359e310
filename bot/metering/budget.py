"""Rate limits and daily caps. The most that a call may use is reserved first, and settled after."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from bot import clock
from bot.metering.account import Account, Bill
from bot.metering.days import Days
from bot.metering.journal import Journal
from bot.metering.refusal import PACE, Announcements, Breach, Level, LimitReached
from bot.settings.models import Cap, Limits, names
from bot.storage import usage
from bot.storage.database import Database, Transaction, Work
from bot.storage.schema import MEASURES, tallies
from bot.storage.usage import Amounts

_ROUNDING = 1e-9
_TURN = {"turns": 1.0}


@dataclass(frozen=True)
class Payer:
    level: Level
    who: str
    caps: Amounts
    share: float = 1.0

    @property
    def scope(self) -> str:
        return f"{self.level} {self.who}"


@dataclass(eq=False)
class Hold:
    day: str
    payers: list[Payer]
    amounts: Amounts = field(default_factory=dict)  # Empty where no cap called for reserving.
    settled: asyncio.Event = field(default_factory=asyncio.Event)


class _Over(Exception):
    """Raised inside a transaction, to take back what it added."""

    def __init__(self, payer: Payer, measure: str, excess: float = 0, until: int = 0) -> None:
        self.payer, self.measure, self.excess, self.until = payer, measure, excess, until


class Budget:
    def __init__(self, limits: Limits, database: Database, journal: Journal, days: Days) -> None:
        self._limits = limits
        self._database = database
        self._journal = journal
        self._days = days
        self._announcements = Announcements(database)
        self._holds: set[Hold] = set()
        self._reserving = asyncio.Lock()  # So that `_holds` and the database agree.

    def payers(self, account: Account) -> list[Payer]:
        daily, players = self._limits.daily, dict.fromkeys(account.players)
        found = [Payer("overall", "", _amounts(daily.overall))]
        if account.server:
            own = (cap for name, cap in self._limits.servers.items() if names(name, account.server))
            found.append(Payer("server", account.server, _amounts(next(own, daily.server))))
        caps = _amounts(daily.player)
        found += [Payer("player", player, caps, 1 / len(players)) for player in players]
        if account.private and caps:  # All that happens there is one player's doing.
            found.append(Payer("chat", account.server, caps))
        return found

    async def admit(self, account: Account) -> None:
        async with self.admission(account) as checks:
            for check in checks:
                await self._database.briefly(check)

    @asynccontextmanager
    async def admission(self, account: Account) -> AsyncIterator[list[Work]]:
        """Gives the work that counts a turn, for a transaction that must end within the block.

        Past a limit the work fails, and the block raises LimitReached.
        """
        day, payers, limits = self._days.today(), self.payers(account), self._limits
        pace = {"player": limits.player_turns_per_minute, "server": limits.server_turns_per_minute}
        paced = [(payer, most) for payer in payers if (most := pace.get(payer.level))]
        checks: list[Work] = [partial(_keep_pace, paced=paced)] if paced else []
        if capped := any(payer.caps for payer in payers):
            await self._journal.flush()
            checks = [partial(_admit, day=day, payers=payers, paced=paced, held=self._held(payers))]
        try:
            yield checks
        except _Over as over:
            raise self._refusal(over, day, account) from None
        if not capped:
            self._journal.add(tallies, _shared(day, payers, _TURN), soon=False)

    def is_capped(self, payers: Sequence[Payer]) -> bool:
        return any(payer.caps.keys() - _TURN for payer in payers)

    async def reserve(self, account: Account, hold: Hold, most: Bill) -> None:
        """Waits for calls under way, if what they may not need would make room."""
        while True:
            taking = asyncio.ensure_future(self._take(hold, _measured(most)))
            try:
                over, in_the_way = await asyncio.shield(taking)
            except asyncio.CancelledError:  # The transaction goes on, and must be taken back.
                taking.add_done_callback(lambda _: self.settle(hold, Bill()))
                await asyncio.wait([taking])
                raise
            if over is None:
                return
            if over.excess > _total(in_the_way, over.payer.scope, over.measure) + _ROUNDING:
                raise self._refusal(over, hold.day, account)
            waits = [asyncio.ensure_future(other.settled.wait()) for other in in_the_way]
            try:
                await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for wait in waits:
                    wait.cancel()

    def settle(self, hold: Hold, bill: Bill) -> None:
        change = {name: used - hold.amounts.get(name, 0) for name, used in _measured(bill).items()}
        self._journal.add(tallies, _shared(hold.day, hold.payers, change))
        self._holds.discard(hold)
        hold.settled.set()

    async def standing(self, account: Account) -> list[tuple[Payer, Amounts]]:
        """What each capped payer has used today, without what this process has only reserved."""
        payers = [payer for payer in self.payers(account) if payer.caps]
        await self._journal.flush()
        held = self._held(payers)
        used = await self._database.run(usage.read_tallies, self._days.today(), list(held))
        return [(p, {m: used[p.scope][m] - held[p.scope][m] for m in p.caps}) for p in payers]

    async def _take(self, hold: Hold, amounts: Amounts) -> tuple[_Over | None, list[Hold]]:
        async with self._reserving:
            under_way = [other for other in self._holds if other.day == hold.day]
            await self._journal.flush()
            try:
                await self._database.briefly(_reserve, hold.day, hold.payers, amounts)
            except _Over as over:
                return over, [h for h in under_way if _total([h], over.payer.scope, over.measure)]
            hold.amounts = amounts
            self._holds.add(hold)
            return None, []

    def _held(self, payers: Sequence[Payer]) -> dict[str, Amounts]:
        holds = list(self._holds)
        return {p.scope: {m: _total(holds, p.scope, m) for m in p.caps} for p in payers}

    def _refusal(self, over: _Over, day: str, account: Account) -> LimitReached:
        until = over.until or self._days.end_of(day)
        breach = Breach(over.payer.level, over.payer.who, over.measure, until)
        return LimitReached(breach, account.channel, self._announcements)


def _amounts(cap: Cap) -> Amounts:
    return {name: most for name in MEASURES if (most := getattr(cap, name))}


def _measured(bill: Bill) -> Amounts:
    return {"calls": bill.calls, "tokens": bill.tokens, "money": bill.money}


def _shared(day: str, payers: Sequence[Payer], amounts: Amounts) -> usage.Increments:
    return {(day, p.scope): {name: a * p.share for name, a in amounts.items()} for p in payers}


def _total(holds: Sequence[Hold], scope: str, measure: str) -> float:
    shares = ((h, p.share) for h in holds for p in h.payers if p.scope == scope)
    return sum(hold.amounts.get(measure, 0) * share for hold, share in shares)


def _charge(
    connection: Transaction, day: str, payers: Sequence[Payer], amounts: Amounts
) -> Iterator[_Over]:
    """Adds the amounts, and gives how far each cap is exceeded: below zero, there is room."""
    usage.add(connection, tallies, _shared(day, payers, amounts))
    used = usage.read_tallies(connection, day, [payer.scope for payer in payers if payer.caps])
    return (_Over(p, m, used[p.scope][m] - most) for p in payers for m, most in p.caps.items())


def _reserve(connection: Transaction, day: str, payers: Sequence[Payer], amounts: Amounts) -> None:
    overs = [
        over
        for over in _charge(connection, day, payers, amounts)
        if over.measure in amounts and over.excess > _ROUNDING
    ]
    players = {payer.who for payer in payers if payer.level == "player"}
    if players - {over.payer.who for over in overs if over.payer.level == "player"}:
        # One player's cap must not silence the others. It refuses that player's next turn.
        overs = [over for over in overs if over.payer.level != "player"]
    if overs:
        raise overs[0]


def _admit(
    connection: Transaction,
    day: str,
    payers: Sequence[Payer],
    paced: Sequence[tuple[Payer, int]],
    held: dict[str, Amounts],
) -> None:
    for over in _charge(connection, day, payers, _TURN):
        excess = over.excess - held[over.payer.scope][over.measure]
        # The turn has been added, and its calls have not.
        if excess > (_ROUNDING if over.measure in _TURN else -_ROUNDING):
            raise over
    _keep_pace(connection, paced)


def _keep_pace(connection: Transaction, paced: Sequence[tuple[Payer, int]]) -> None:
    for payer, most in paced:
        if until := usage.take_turn(connection, payer.scope, most, clock.now()):
            raise _Over(payer, PACE, until=until)
