"""What a request passes before its handler: its Host, its Origin, its sign-in and its rights."""

import asyncio
import ipaddress
from contextlib import suppress

from yarl import URL

from bot.api.sign_ins import SignIn
from bot.chat import Place
from bot.i18n import NotAllowed, UserError
from bot.panel.names import OWN_PLACE
from bot.panel.routes import Access
from bot.panel.visit import NotFound, Unavailable, Visit
from bot.text.clean import one_line

_START_SECONDS = 15


class SignedOut(UserError):
    """The request has no sign-in that still holds."""


def check_source(visit: Visit) -> None:
    """Refuses what another site has made a browser send, by a name of its own or by a form."""
    request, site = visit.request, visit.site
    host = _parsed(f"http://{request.host}")
    names = ("localhost", site.settings.host, site.address.host)
    if not (host.host and (host.host in names or _is_number(host.host))):
        raise NotAllowed("panel.unknown_host", host=one_line(request.host, 80))
    if request.method not in ("GET", "HEAD"):
        origin = _parsed(request.headers.get("Origin", ""))
        is_same = origin.absolute and origin.raw_authority == request.host
        if not (is_same or origin == site.address.origin()):
            raise NotAllowed("panel.unknown_origin")


async def identify(visit: Visit) -> None:
    if token := visit.cookie("sign-in"):
        visit.sign_in = await asyncio.to_thread(visit.site.sign_ins.find, token)


async def admit(visit: Visit, access: Access) -> None:
    """Also finds the server and the channel that the path names."""
    if access is Access.ANYONE:
        return
    if not (sign_in := visit.sign_in):
        raise SignedOut("panel.signed_out")
    if access is Access.OPERATOR and not visit.is_operator:
        raise NotAllowed("panel.operator_only")
    parts = visit.request.match_info
    server, channel = parts.get("server"), parts.get("channel")
    if visit.is_operator and not (server or channel):
        await _wait_for_start(visit, 2)  # These pages also have to say that it is starting.
        return
    await _wait_for_start(visit, _START_SECONDS)
    if "\0" in f"{server}{channel}":
        raise NotFound
    if sign_in.grant.place:
        places = await _moderated(visit, sign_in, sign_in.grant.place)
    else:
        places = await _any_servers(visit, server, channel)
    place = next((each for each in places if each.channel == channel), None)
    if not places or (channel and not place) or (server and server != places[0].server):
        raise NotFound
    visit.server, visit.place = visit.talekeep.servers.made_of(places), place


async def _any_servers(visit: Visit, server: str | None, channel: str | None) -> list[Place]:
    servers = visit.talekeep.servers
    if not server:
        place = await servers.place(channel or "")
        server = place.server if place else ""
    places = await servers.places(server)
    return _with(OWN_PLACE, places) if server == OWN_PLACE.server else places


async def _moderated(visit: Visit, sign_in: SignIn, asked_at: Place) -> list[Place]:
    """Asks the platform before every change, and for reading when its last answer is old."""
    servers, rights = visit.talekeep.servers, visit.site.rights
    places = _with(asked_at, await servers.places(asked_at.server))
    key = (sign_in.id, *(place.channel for place in places))
    allowed = None if visit.request.method == "POST" else rights.get(key)
    if allowed is None:
        try:
            allowed = await servers.moderated(asked_at, sign_in.grant.person, places)
        except UserError as error:
            raise Unavailable(error.text) from None
        rights[key] = allowed
    if not allowed:
        raise NotAllowed("panel.no_longer_moderator")
    # A remembered place may have an old name or account, which its table would take up again.
    channels = {place.channel for place in allowed}
    return [place for place in places if place.channel in channels]


def _with(first: Place, places: list[Place]) -> list[Place]:
    """Puts a channel first, which may have no story. The stored one has the newer name."""
    stored = next((place for place in places if place.channel == first.channel), first)
    return [stored, *(place for place in places if place is not stored)]


async def _wait_for_start(visit: Visit, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await visit.host.settled()


def _parsed(address: str) -> URL:
    try:
        return URL(address)
    except ValueError:
        return URL()


def _is_number(host: str) -> bool:
    """Only a name can be pointed at this machine by someone else."""
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    return False
