"""Whether a call gets a reply: not in a pause, not past a limit, and not in a loop of bots."""

from collections.abc import Awaitable, Callable, Sequence

from bot.chat import Person
from bot.i18n import Text, UserError
from bot.metering.refusal import LimitReached
from bot.play.read_only import ReadOnlyTable
from bot.storage.database import Work

Store = Callable[[Sequence[Work]], Awaitable[object]]


async def admitted(table: ReadOnlyTable, author: Person, store: Store | None = None) -> bool:
    """Counts a message as a turn, or gives False. `store` saves it, and the count along with it."""
    if table.paused or not keeps_talking_to(table, author):
        return False
    meter = table.services.meter
    try:
        if store is None:
            await meter.admit(table.place, author.id)
        else:
            async with meter.admission(table.place, author.id) as counting:
                await store(counting)
    except LimitReached as refusal:
        if await refusal.is_news():
            table.tell(refusal.advice)
        return False
    return True


async def require(table: ReadOnlyTable, person: Person) -> None:
    """Counts a turn that a command asks for, or says why there can be none."""
    if table.paused:
        raise UserError(table.pause_notice.key, **table.pause_notice.arguments)
    await table.services.meter.quota.require(table.place)
    await table.services.meter.admit(table.place, person.id)


def keeps_talking_to(table: ReadOnlyTable, person: Person) -> bool:
    """Gives False for what seems to be another bot. It goes off with the players' rate limit."""
    limited = person.may_be_bot and table.services.settings.limits.player_turns_per_minute
    if not limited or table.bot_loops.goes_on(person.id):
        return True
    table.tell_once(Text("manners.exchange_ended"))
    return False
