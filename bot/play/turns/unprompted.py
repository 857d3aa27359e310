"""When a persona may speak without being called, and how it backs off if nobody responds."""

from itertools import islice
from zoneinfo import ZoneInfo

from bot import clock
from bot.metering.quota import QuotaReached
from bot.metering.refusal import LimitReached
from bot.options import Options
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.scheduler import Lane, TurnState
from bot.settings import times
from bot.story.accounts import account_of
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.view import View

JOINING, SILENCE = "joining", "silence"  # Purposes; in the memo, how often each went unheeded.
_MOST_DOUBLINGS = 3
_COOLDOWN_MS = 60_000


def unheeded(table: ReadOnlyTable, purpose: str) -> int:
    count = table.memo.values.get(purpose)
    return count if isinstance(count, int) else 0


async def heed(table: Table, called: bool) -> None:
    """Notes that a person has spoken. That ends a silence, and a call also welcomes joining in."""
    table.turns.cancel(Lane.IDLE_SPEECH)
    for purpose in (SILENCE, JOINING) if called else (SILENCE,):
        if purpose in table.memo.values:
            await table.keep(table.memo, purpose, None)


def is_free(table: Table, options: Options) -> bool:
    """Tells whether nothing else is going on, and the hour is right."""
    is_busy = table.turns.state is not TurnState.IDLE or table.letters
    if is_busy or table.paused or not table.playing:
        return False
    view = table.current.view
    zone = ZoneInfo(options.time_zone) if options.time_zone else None
    moment = clock.moment().astimezone(zone)
    quiet = options.quiet_hours and times.is_within(options.quiet_hours, moment)
    return bool(view.cast.present) and not (quiet or view.simulation.running)


def last_said(view: View) -> Said | None:
    return next((n.body for n in reversed(view.history) if isinstance(n.body, Said)), None)


def payers(following: Said | None) -> tuple[str, ...]:
    """Tells whose limits speech counts against, when it follows a message that called nobody.

    A moderator can turn such speech on, and must not get past their own limits that way.
    """
    return (account_of(following.speaker),) if following and following.moderator else ()


async def attempt(table: Table, purpose: str, following: Said | None = None) -> bool:
    """Counts it as its payer's turn, or else as the channel's own. A refusal is told to nobody."""
    await table.keep(table.memo, purpose, unheeded(table, purpose) + 1)
    (payer,) = payers(following) or (f"unasked:{table.place.channel}",)
    try:
        await table.services.meter.quota.require(table.place)
        await table.services.meter.admit(table.place, payer)
    except (LimitReached, QuotaReached):
        return False
    return True


async def joins_in(table: Table, said: Said | None = None) -> bool:
    """Tells whether a persona answers a message that called nobody."""
    if not table.channel.values.get("join_in"):
        return False
    options, view = table.options, table.current.view
    wanted = options.join_in * 2 ** min(unheeded(table, JOINING), _MOST_DOUBLINGS)
    last = (line for line in reversed(view.history) if isinstance(line.body, Replied))
    since = list(islice(reversed(view.history), wanted - 1))
    if len(since) < wanted - 1 or any(isinstance(line.body, Replied) for line in since):
        return False
    if clock.now() - next((line.entry.at for line in last), 0) < _COOLDOWN_MS:
        return False
    return is_free(table, options) and await attempt(table, JOINING, said)


def last_speaker(view: View) -> str:
    """Gives the persona who answers a call that names nobody."""
    present = view.cast.present
    if len(present) > 1:
        for line in reversed(view.history):
            if isinstance(line.body, Replied) and is_open(line.entry.audience):
                return line.body.persona if line.body.persona in present else present[0]
    return present[0] if present else ""
