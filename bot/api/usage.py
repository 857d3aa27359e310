"""What the models have cost, and where. It is the operator's to see."""

from dataclasses import dataclass

from bot.api.operations import require_operator
from bot.chat import Person, Place
from bot.metering.account import Account, Bill, figure, price_tag
from bot.metering.days import Days
from bot.play.stage import Stage
from bot.storage import places, usage

__all__ = ["Bill", "Spent", "Standing", "Usage", "figure", "price_tag"]


@dataclass(frozen=True)
class Spent:
    days: dict[str, dict[str, Bill]]  # Every day of the period, oldest first, and then by purpose.
    purposes: dict[str, Bill]
    servers: dict[str, Bill]  # The operator's own calls are under the empty id.
    models: dict[str, Bill]
    total: Bill


@dataclass(frozen=True)
class Standing:
    """Is how much of one daily cap on the whole bot has been used."""

    measure: str
    used: float
    most: float


@dataclass(frozen=True)
class Usage:
    _stage: Stage
    _person: Person

    def __post_init__(self) -> None:
        require_operator(self._person)

    async def spent(self, days: int, server: str = "") -> Spent:
        """Covers today and the days before it, for one server or for all."""
        services = self._stage.services
        calendar, only = Days(services.settings.time_zone), {"server": server} if server else {}
        by_day: dict[str, dict[str, Bill]] = {calendar.today(n): {} for n in range(days)[::-1]}
        await services.meter.flush()

        async def by(*dimensions: str) -> list[tuple[tuple[str, ...], Bill]]:
            rows = await services.database.fetch(usage.summed(dimensions, min(by_day), only))
            return [(key, Bill(**amounts)) for key, amounts in rows]

        spent = Spent(by_day, {}, {}, {}, Bill())
        for (day, purpose), bill in await by("day", "purpose"):
            by_day.setdefault(day, {})[purpose] = bill
            spent.purposes.setdefault(purpose, Bill()).add(bill)
            spent.total.add(bill)
        for (where, model), bill in await by("server", "model"):
            spent.servers.setdefault(where, Bill()).add(bill)
            spent.models.setdefault(model, Bill()).add(bill)
        return spent

    async def standing(self) -> list[Standing]:
        return [
            Standing(measure, max(used[measure], 0), most)
            for payer, used in await self._stage.services.meter.standing(Account())
            for measure, most in payer.caps.items()
        ]

    async def servers(self) -> dict[str, list[Place]]:
        """Gives the channels of each server that has played, or has been turned away."""
        services, found = self._stage.services, dict[str, list[Place]]()
        played = await services.database.fetch(places.everywhere())
        for place in (*services.meter.turned_away.values(), *played):
            found.setdefault(place.server, []).append(self._stage.as_last_heard(place))
        return found

    def turned_away(self) -> set[str]:
        """Gives the servers that an allow-list has kept out since the start."""
        return set(self._stage.services.meter.turned_away)
