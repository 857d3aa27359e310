"""Every registered route, as those who must not reach it. New routes are found by themselves."""

import re

import pytest

from bot.panel.routes import FOLDER, Access, Route, all_routes
from tests.panel.rig import CHANNEL, OTHER_GROUP, OTTO, SERVER

OPEN_TO_ANYONE = {"/assets/{name}", "/preferences", "/sign-in/{token}", "/sign-out"}
OPEN_TO_ANY_SIGN_IN = {"/", "/sign-ins", "/sign-ins/others/revoke", "/sign-ins/{sign_in}/revoke"}
OTTOS = f"qq:group:{OTHER_GROUP}"
SECRET = "the key is under the third barrel"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"


def filled(route, server=SERVER, channel=CHANNEL, other="1"):
    known = {"server": server, "channel": channel}
    return re.sub(r"\{(\w+)[^}]*\}", lambda blank: known.get(blank[1], other), route.path)


def guarded(*kinds):
    """A stream of changes has no end to wait for, so it is walked only where it is refused."""
    return [r for r in all_routes() if r.access in kinds and not r.path.endswith("/changes")]


def test_only_the_front_pages_ask_for_less_than_a_moderator():
    def paths(access):
        return {route.path for route in all_routes() if route.access is access}

    assert paths(Access.ANYONE) == OPEN_TO_ANYONE
    assert paths(Access.SIGNED_IN) == OPEN_TO_ANY_SIGN_IN
    with pytest.raises(ValueError, match="names a server"):
        Route("GET", "/stories/{story}", Access.MODERATOR, print)


async def test_no_route_lets_in_a_stranger_or_another_servers_moderator(panel, home):
    await panel.rp("use mira")
    await panel.say(f"Mira, {SECRET}")
    await panel.rp("use pip", OTTO, OTHER_GROUP)
    stranger, otto = await panel.stranger(), await panel.moderator(OTTO, OTHER_GROUP)
    entries = home.query("SELECT count(*) FROM entries")
    for route in all_routes():
        if route.access is Access.ANYONE:
            continue
        assert (await stranger.request(route.method, filled(route))).status == 401, route
        if route.access is not Access.SIGNED_IN:
            for path in {filled(route), filled(route, "api:home", "api:panel")}:
                status = (await otto.request(route.method, path)).status
                assert status == (403 if route.access is Access.OPERATOR else 404), path
    assert home.query("SELECT count(*) FROM entries") == entries

    # Nor does the id of the first server's story open anything under his own server's address.
    ((story,),) = home.query(f"SELECT id FROM stories WHERE server = '{SERVER}'")
    rows = home.query(f"SELECT * FROM stories WHERE id = '{story}'")
    for route in guarded(Access.MODERATOR):
        path = f"{filled(route, OTTOS, OTTOS, story)}?story={story}"
        reply = await otto.request(route.method, path, data={"story": story})
        assert reply.status < 500 and SECRET.encode() not in reply.body, path
    assert home.query(f"SELECT * FROM stories WHERE id = '{story}'") == rows


async def test_every_page_keeps_text_as_text_and_bears_nonsense(panel, model):
    await panel.rp("use mira")
    model.will(f"She reads it out. {MARKUP}")
    await panel.say(f"Mira, {MARKUP}")
    nonsense = {"q": MARKUP + "\0%_", "page": "9" * 30}
    for language in ("en", "zh"):
        operator = await panel.operator(language)
        for route in guarded(Access.MODERATOR, Access.OPERATOR):
            for other in ("1", "mira", "..%2F..%2F.env", "%00", "9" * 30):
                if route.method == "GET":
                    path = filled(route, other=other)
                    reply = await operator.get(path, params=nonsense if other != "1" else None)
                    assert reply.status < 500, path
                    assert b"<script>alert" not in reply.body and b"<img src=x" not in reply.body
                    assert b"onebot-secret" not in reply.body


async def test_other_sites_are_refused_and_told_which_setting_would_allow_them(lone_panel):
    web = await lone_panel.operator()
    rebound = await web.get("/sign-ins", headers={"Host": "elsewhere.example"})
    assert rebound.status == 403 and "panel.public_url" in rebound.text
    for origin in ("https://elsewhere.example", "null", "", "http://127.0.0.1:1", "http://["):
        refused = await web.post("/sign-out", headers={"Origin": origin})
        assert refused.status == 403 and "panel.public_url" in refused.text
    for referer in ("https://elsewhere.example//elsewhere.example", "http://a/\\elsewhere.example"):
        back = await web.post("/preferences", headers={"Referer": referer}, allow_redirects=False)
        assert re.match(r"/(?![/\\])", back.headers["Location"])

    page = await web.get("/sign-ins")
    policy = page.headers["Content-Security-Policy"]
    assert page.status == 200 and page.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert (await web.get("/assets/panel.js")).headers["Content-Type"].startswith("text/javascript")
    assert (await web.get("/assets/..%2Fserver.py")).status == 404
    too_much = await web.post("/preferences", {"theme": "x" * 3 * 2**20})
    assert too_much.status == 413 and "2 MiB" in too_much.text


def test_no_template_has_inline_code_unescaped_text_or_a_link_that_ignores_the_prefix():
    forbidden = re.compile(
        r"""<[^>]*\sstyle=|<style|\son[a-z]+=|hx-on|\|\s*safe\b|autoescape false"""
        r"""|(href|src|action|hx-get|hx-post)=["']/"""
    )
    templates = list(FOLDER.glob("**/*.html"))
    found = {
        file.name: hit[0]
        for file in templates
        if (hit := forbidden.search(file.read_text("utf-8")))
    }
    assert templates and found == {}
