"""One request: who is asking, where, what they sent, and the ways to answer."""

import asyncio
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from urllib.parse import quote, urlencode

from aiohttp import web
from multidict import MultiDict, MultiDictProxy
from yarl import URL

from bot.api import OPERATOR, Channel, Talekeep
from bot.api.servers import Server
from bot.api.sign_ins import SignIn
from bot.chat import Person, Place
from bot.i18n import Language, Text, UserError, render
from bot.panel import names
from bot.panel.host import Host
from bot.panel.paging import Paging
from bot.panel.routes import Level
from bot.panel.site import Site

Tone = Literal["done", "note", "error"]
_BLANK = re.compile(r"\{(\w+)\}")
_BROWSER_LANGUAGE = re.compile(r"\b(en|zh)\b")


class NotFound(UserError):
    """There is no such thing, or none that the asker may know of."""

    def __init__(self, key: str | Text = "panel.not_found", /, **arguments: object) -> None:
        super().__init__(key, **arguments)


class Unavailable(UserError):
    """It cannot be done now, and may be later."""


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool


class Visit:
    """The guards fill in `sign_in`, and `server` and `place` where the path names them."""

    def __init__(self, site: Site, request: web.Request) -> None:
        self.site = site
        self.request = request
        self.sign_in: SignIn | None = None
        self.server: Server | None = None  # With only the channels that the asker may open.
        self.place: Place | None = None

    @property
    def host(self) -> Host:
        return self.site.host

    @property
    def talekeep(self) -> Talekeep:
        if self.host.talekeep is None:
            raise Unavailable(
                self.host.problem if self.is_operator and self.host.problem else "panel.starting"
            )
        return self.host.talekeep

    @property
    def is_operator(self) -> bool:
        return self.sign_in is not None and self.sign_in.grant.is_operators

    @property
    def person(self) -> Person:
        """Gives the asker as a moderator, which the guards have found them to be in `server`."""
        assert self.sign_in
        who = self.sign_in.grant.person
        name = who.name
        if (who.id, name) == (OPERATOR.id, OPERATOR.name):  # Players read it in notices.
            name = Text("panel.operator").render(self.host.home.settings.language)
        return Person(who.id, name, moderator=True)

    @cached_property
    def channel(self) -> Channel:
        """Gives the path's channel, or else one of its server's, or else the operator's own."""
        if self.server:
            return self.channel_at(self.place or self.server.places[0])
        return self.channel_at(names.OWN_PLACE)

    def channel_at(self, place: Place) -> Channel:
        allowed = self.server.places if self.server else ()
        if not (self.is_operator or any(each.channel == place.channel for each in allowed)):
            raise NotFound
        return self.talekeep.channel(place, self.person, self.language)

    @cached_property
    def language(self) -> Language:
        wanted = f"{self.cookie('language')} {self.request.headers.get('Accept-Language', '')}"
        if found := _BROWSER_LANGUAGE.search(wanted):
            return "zh" if found[1] == "zh" else "en"
        return self.host.home.settings.language

    @property
    def theme(self) -> str:
        return chosen if (chosen := self.cookie("theme")) in ("light", "dark") else "auto"

    @property
    def is_htmx(self) -> bool:
        return "HX-Request" in self.request.headers

    @cached_property
    def path(self) -> str:
        """Gives the path as a link writes it, whether or not a proxy has taken the prefix off."""
        path, prefix = self.request.rel_url.raw_path, self.site.prefix
        return path if f"{path}/".startswith(f"{prefix}/") else prefix + path

    def cookie(self, name: str) -> str:
        return self.request.cookies.get(self.site.cookie(name), "")

    def part(self, name: str) -> str:
        """Gives what stands for `{name}` in the route's path."""
        return self.request.match_info[name]

    def query(self, name: str, default: str = "") -> str:
        return self.request.query.get(name, default).replace("\0", "").strip()

    def number(self, name: str, default: int = 0) -> int:
        """Gives a whole number from the path or the query, or the default for anything else."""
        written = self.request.match_info.get(name) or self.query(name)
        return int(written) if re.fullmatch("[0-9]{1,9}", written) else default

    def paging(self, size: int = 50) -> Paging:
        return Paging(max(1, self.number("page", 1)), size)

    async def form(self) -> MultiDictProxy[str]:
        """Gives the text fields that were posted, with a text area's line ends as `\\n`."""
        try:
            posted = await self.request.post()
        except (ValueError, LookupError):
            raise UserError("panel.bad_form") from None
        texts = ((k, v.replace("\r\n", "\n")) for k, v in posted.items() if isinstance(v, str))
        return MultiDictProxy(MultiDict(texts))

    def url(self, path: str, /, **values: object) -> str:
        """Fills in a route's path, from this request's where a value is not given.

        The other values make the query, without those that are None or empty.
        """
        known: dict[str, object] = dict(self.request.match_info)
        if self.server:
            known["server"] = self.server.id
        known |= values
        filled = _BLANK.sub(lambda blank: quote(str(known[blank[1]]), safe=":"), path)
        return (
            self.site.prefix
            + filled
            + _query({k: v for k, v in values.items() if f"{{{k}}}" not in path})
        )

    def here(self, **changes: object) -> str:
        """Gives this page's address, with changes to its query."""
        return self.path + _query({**self.request.query, **changes})

    def asset(self, name: str) -> str:
        return self.url("/assets/{name}", name=name, v=self.site.assets[name].version)

    def say(self, text: object, /, **arguments: object) -> str:
        """Puts a `Text`, or the key of one, into the reader's language."""
        text = Text(text, **arguments) if isinstance(text, str) else text
        first = self.server.places[0] if self.server else None
        return render(text, self.language, bool(first and first.server == first.channel))

    def nav(self, level: Level, **parts: str) -> list[Link]:
        items = [(i.label, self.url(i.path, **parts)) for i in self.site.nav if i.level == level]
        above = (url for _, url in items if f"{self.path}/".startswith(f"{url}/"))
        current = max(above, key=len, default=None)
        return [Link(self.say(label), url, url == current) for label, url in items]

    def flash(self, text: object, tone: Tone = "done") -> None:
        """Has the next page that is shown say this."""
        if self.sign_in:
            self.site.flashes.setdefault(self.sign_in.id, []).append((tone, self.say(text)))

    async def page(self, template: str, /, status: int = 200, **values: object) -> web.Response:
        """Renders on a thread, so that a long page does not hold up play."""
        area = template.partition("/")[0]
        is_seen = self.sign_in and "X-Live" not in self.request.headers
        shared = {
            "visit": self,
            "t": self.say,
            "url": self.url,
            "here": self.here,
            "asset": self.asset,
            "server_name": lambda server: self.say(names.server_name(server)),
            "channel_name": lambda place: self.say(names.channel_name(place)),
            "own_server": names.OWN_PLACE.server,
            "area_assets": [n for n in (f"{area}.css", f"{area}.js") if n in self.site.assets],
            "flashes": self.site.flashes.pop(self.sign_in.id, [])
            if self.sign_in and is_seen
            else [],
        }
        text = await asyncio.to_thread(
            lambda: self.site.templates.get_template(template).render(shared | values)
        )
        return web.Response(
            body=text.encode(errors="replace"),
            status=status,
            content_type="text/html",
            charset="utf-8",
        )

    def redirect(self, url: str, flash: object = None) -> web.Response:
        if flash:
            self.flash(flash)
        return web.Response(status=303, headers={"Location": url})

    def back(self, flash: object = None) -> web.Response:
        """Returns to the page that the form was on."""
        return self.redirect(self.came_from or self.url("/"), flash)

    @property
    def came_from(self) -> str | None:
        try:
            path = URL(self.request.headers.get("Referer", "")).raw_path_qs
        except ValueError:
            return None
        return path if re.match(rf"{re.escape(self.site.prefix)}/(?![/\\])", path) else None

    def set_cookie(self, response: web.StreamResponse, name: str, value: str, hours: int) -> None:
        is_secure = self.request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(
            self.site.cookie(name),
            value,
            max_age=hours * 3600,
            path=self.site.prefix or "/",
            secure=is_secure,
            httponly=True,
            samesite="Lax",
        )


def _query(values: dict[str, object]) -> str:
    given = {key: value for key, value in values.items() if value not in (None, "")}
    return f"?{urlencode(given, doseq=True)}" if given else ""
