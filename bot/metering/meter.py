"""The one way to the operator's models: every call is limited and counted here."""

import logging
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial

from cachetools import LRUCache

from bot.chat import Place
from bot.i18n import Text
from bot.llm.model import Receipt, Usage
from bot.llm.request import Request, Samplers
from bot.llm.runner import ModelRunner
from bot.llm.wires import caching
from bot.metering.account import Account, Bill, figure, price_tag
from bot.metering.budget import Budget, Hold, Payer
from bot.metering.days import Days
from bot.metering.gate import Gate
from bot.metering.journal import Journal
from bot.metering.metered import Endpoint, MeteredModel
from bot.metering.quota import OPERATORS_OWN, Quota
from bot.settings import Settings
from bot.settings.models import DEFAULT, Price, names
from bot.storage import schema, usage
from bot.storage.database import Database, Work

log = logging.getLogger(__name__)


class Meter:
    def __init__(
        self, settings: Settings, database: Database, clients: Mapping[str, ModelRunner]
    ) -> None:
        """`clients` has a client for each of `settings.all_models`."""
        self._settings = settings
        self._database = database
        self._days = Days(settings.time_zone)
        self._journal = Journal(database, self._days)
        self._budget = Budget(settings.limits, database, self._journal, self._days)
        self.turned_away: LRUCache[str, Place] = LRUCache(4096)  # By server.
        self.quota = Quota(settings.limits, database)
        self.gates = _gates(clients.values())
        self.endpoints = {name: Endpoint(c, self.gates[c.address]) for name, c in clients.items()}
        for endpoint in self.endpoints.values():
            endpoint.fallback = self.endpoints.get(endpoint.client.settings.fallback or "")
        self.observers: list[Callable[[Account, str, Bill], None]] = []  # Told of each call.

    async def aclose(self) -> None:
        await self._journal.close()

    def chosen(self, choice: str | None) -> str:
        """A choice that the operator has since removed means the default."""
        return choice if choice and choice in self.endpoints else DEFAULT

    def model(
        self,
        account: Account,
        choice: str | None = None,
        preset: str | None = None,
        samplers: Samplers | None = None,
    ) -> MeteredModel:
        sampling = self._settings.presets.get(preset or DEFAULT)
        endpoint = self.endpoints[self.chosen(choice)]
        count = partial(self._chat_call, account)
        return MeteredModel(endpoint, account.server, sampling, count, samplers)

    def allows(self, place: Place, person: str = "") -> bool:
        """A private chat may be listed by its own id, or by the `person` who is in it."""
        listed = self._settings.limits.allow_list(place.private)
        if listed is None or place.server == OPERATORS_OWN:
            return True
        ids = [place.server, person] if place.private and person else [place.server]
        if any(entry == "all" or names(entry, known) for entry in listed for known in ids):
            return True
        if place.server not in self.turned_away:
            self.turned_away[place.server] = place
            key = "allowed_private_chats" if place.private else "allowed_servers"
            log.info("Ignoring %s, which is not in limits.%s", ids[-1], key)
        return False

    async def admit(self, place: Place, player: str) -> None:
        """Counts a turn that a player asks for, or raises LimitReached and counts nothing."""
        if place.server != OPERATORS_OWN:
            await self._budget.admit(Account(place.server, place.channel, (player,)))

    def admission(self, place: Place, player: str) -> AbstractAsyncContextManager[list[Work]]:
        """Does as `admit`, within the caller's own transaction, which is to run the work given."""
        if place.server == OPERATORS_OWN:
            return nullcontext([])
        return self._budget.admission(Account(place.server, place.channel, (player,)))

    def unsaved_usage(self) -> AbstractAsyncContextManager[list[Work]]:
        """Gives work that saves the latest counts, for the caller's own transaction to run."""
        return self._journal.along_with()

    def call(
        self, account: Account, model: str, estimated_tokens: int, price: Price | None = None
    ) -> AbstractAsyncContextManager[Receipt]:
        """Around a request to any other kind of model. Set the receipt's usage, if it is known."""
        most = Usage(estimated_tokens, estimated=True)
        return self._counted(account, model, price, lambda: most, on_success=most)

    def call_for_a_fee(
        self, account: Account, model: str, fee: float
    ) -> AbstractAsyncContextManager[Receipt]:
        """Goes around a request that is not paid for by the token, such as one for a picture."""
        return self._counted(account, model, None, Usage, fee=fee)

    async def flush(self) -> None:
        """Returns once every call so far has been counted in the database."""
        await self._journal.flush()

    async def standing(self, account: Account) -> list[tuple[Payer, usage.Amounts]]:
        """Gives what each of an account's capped payers has used today."""
        return await self._budget.standing(account)

    async def status(self, place: Place, player: str) -> list[Text]:
        """Today's use in this server. The operator's overall figures are not a server's to see."""
        await self._journal.flush()
        currency, today = self._settings.currency, self._days.today()
        rows = await self._database.run(
            usage.report, ("channel", "player"), today, {"server": place.server}
        )
        server, channel, own = Bill(), Bill(), Bill()
        for (where, who), amounts in rows:
            for bill, counts in (
                (server, True),
                (channel, where == place.channel),
                (own, who == player),
            ):
                if counts:
                    bill.add(Bill(**amounts))
        lines = [Text("spending.today", bill=server.describe(currency))]
        if channel.calls != server.calls:
            lines.append(Text("spending.today_channel", bill=channel.describe(currency)))
        if own.calls and not place.private:
            lines.append(Text("spending.today_player", bill=own.describe(currency)))
        for payer, used in await self._budget.standing(Account(place.server, "", (player,))):
            if payer.level != "overall":
                parts = tuple(_used(m, used[m], most, currency) for m, most in payer.caps.items())
                lines.append(Text(f"spending.{payer.level}_standing", parts=parts))
        return lines

    def _chat_call(
        self, account: Account, client: ModelRunner, request: Request
    ) -> AbstractAsyncContextManager[Receipt]:
        def most() -> Usage:
            sent, may_write = request.estimated_tokens, caching.may_write(settings, client.provider)
            return Usage(sent, client.info.reply_tokens, cache_written=sent * may_write)

        if account.allowance:
            account.allowance.take()
        settings = client.settings
        price = caching.with_write_price(settings, client.provider)
        return self._counted(account, client.info.name, price, most)

    @asynccontextmanager
    async def _counted(
        self,
        account: Account,
        model: str,
        price: Price | None,
        most: Callable[[], Usage],
        on_success: Usage | None = None,
        fee: float = 0,
    ) -> AsyncIterator[Receipt]:
        hold = Hold(self._days.today(), self._budget.payers(account))
        if self._budget.is_capped(hold.payers):
            await self._budget.reserve(account, hold, Bill.of_call(most(), price).plus(fee))
        receipt, failed = Receipt(), True
        try:
            yield receipt
            failed = False
            if on_success and receipt.usage == Usage():
                receipt.usage = on_success
        finally:
            bill = Bill.of_call(receipt.usage, price, failed).plus(0 if failed else fee)
            self._budget.settle(hold, bill)
            self._record(hold.day, account, model, bill)

    def _record(self, day: str, account: Account, model: str, bill: Bill) -> None:
        players = set(account.players) or {""}
        share = bill.amounts(1 / len(players))
        where = (day, account.server, account.channel)
        rows: usage.Increments = {
            (*where, player, account.purpose, model): share for player in players
        }
        self._journal.add(schema.usage, rows)
        if account.bill:
            account.bill.add(bill)
        for observer in self.observers:
            observer(account, model, bill)


def _gates(clients: Iterable[ModelRunner]) -> dict[str, Gate]:
    """Models at one address share a gate. The first that states a size gives it."""
    gates: dict[str, Gate] = {}
    for client in sorted(clients, key=lambda client: not client.settings.concurrency):
        gates.setdefault(client.address, Gate(client.concurrency, client.settings.queue))
    return gates


def _used(measure: str, used: float, most: float, currency: str) -> Text:
    show = partial(price_tag, currency=currency) if measure == "money" else figure
    return Text(f"spending.used_{measure}", used=show(max(used, 0)), most=show(most))
