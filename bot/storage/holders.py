"""Which of the bot's accounts serves a chat, where accounts in several processes can hear it."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Connection, select

from bot.chat import Place
from bot.clock import now
from bot.storage import races
from bot.storage.schema import accounts, holders

BEAT_SECONDS = 5
_PRESUMED_DEAD_MS = 4 * BEAT_SECONDS * 1000

Claim = Literal["kept", "taken", "refused"]


def beat(connection: Connection, ours: Collection[str]) -> None:
    for account in sorted(ours):
        races.upsert(connection, accounts, {"id": account, "seen_at": now()})


def of(connection: Connection, channel: str) -> str | None:
    found: str | None = connection.scalar(select(holders.c.account).filter_by(channel=channel))
    return found


def claim(connection: Connection, place: Place, ours: Collection[str]) -> Claim:
    """A group stays with its holder's process while that lives. A private chat follows its user."""
    races.lock(connection, f"holder:{place.channel}")
    if (holder := of(connection, place.channel)) in ours:
        return "kept"
    seen_at = connection.scalar(select(accounts.c.seen_at).filter_by(id=holder))
    if seen_at and seen_at > now() - _PRESUMED_DEAD_MS and not place.private:
        return "refused"
    races.upsert(connection, holders, {"channel": place.channel, "account": place.account})
    return "taken"
