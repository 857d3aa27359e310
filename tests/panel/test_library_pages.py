"""The library's pages as plain forms, in a real process."""

import json
import re
from html.parser import HTMLParser

import aiohttp
import pytest

from bot.library.catalog import Library
from tests.panel.rig import OTHER_GROUP, OTTO, SERVER
from tests.rig.model import HttpError
from tests.support.editing import stock
from tests.support.tavern import add, book, card, entry, picture

AT = f"/servers/{SERVER}"
MARKUP = '</textarea>"><script>alert(1)</script>'


class Editor(HTMLParser):
    """Holds what a browser would send of a page's main form."""

    def __init__(self, web, reply):
        super().__init__()
        self.web, self.action, self.fields = web, None, []
        self._is_inside, self._name, self._is_text = False, None, False
        self.feed(reply.html)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        if tag == "form" and named.get("id") == "editor":
            self.action, self._is_inside = named["action"], True
        elif self._is_inside:
            self._name = named.get("name", self._name)
            is_sent = tag == "input" and (named.get("type") != "checkbox" or "checked" in named)
            self._is_text = tag == "textarea"
            if is_sent or "selected" in named:
                self.fields.append((self._name, named["value"]))

    def handle_data(self, data):
        if self._is_text:
            self.fields.append((self._name, data.removeprefix("\n").replace("\n", "\r\n")))

    def handle_endtag(self, tag):
        self._is_text, self._is_inside = False, self._is_inside and tag != "form"

    def __getitem__(self, name):
        return dict(self.fields)[name]

    async def send(self, **changes):
        kept = [pair for pair in self.fields if pair[0] not in changes]
        return await self.web.post(self.action, [*kept, *changes.items()])


async def opened(web, path):
    return Editor(web, await web.get(path))


def link_to(reply, name):
    return re.search(rf'href="([^"]+)">{name}</a>', reply.html)[1]


@pytest.fixture
async def stocked(home):
    await stock(Library(home.folder))


async def test_every_page_opens_and_a_form_sent_back_untouched_changes_nothing(
    stocked, panel, home
):
    await add(home, card(MARKUP, description=MARKUP, first_mes=MARKUP, tags=[MARKUP]))
    await add(home, book(entry(MARKUP, MARKUP, content="\n  odd\r\n")), "odd.json")
    home.write("personas/bad.yaml", "name: [unclosed")
    web, seen = await panel.moderator(language="zh"), set()
    due = [f"{AT}/cards"]
    while due:
        reply = await web.get(path := due.pop())
        assert reply.status == 200 and "<script>alert" not in reply.html, path
        if (form := Editor(web, reply)).action and "_new" not in path:
            assert (await form.send()).status == 200, path
        found = re.findall(rf'href="({AT}/(?:cards|worlds|presets|scripts)[^"?]*)"', reply.html)
        wanted = {each for each in found if not re.search("astra|cold|xueling|alice|export", each)}
        due += wanted - seen
        seen |= wanted
    assert len(seen) > 50 and home.query("select * from assets") == []


async def test_an_edit_is_played_in_its_own_server_and_no_other(stocked, panel, model, home):
    web = await panel.moderator()
    assert "Saved." in (await (await opened(web, f"{AT}/cards/ann")).send(prompt="A smith.")).text
    form = await opened(web, f"{AT}/worlds/saltmarch/entries/_new")
    assert (await form.send(keys="anvil", text="It rings by itself.")).status == 200
    await web.post(f"{AT}/cards", {"chosen": "ann", "action": "link", "value": "The Saltmarch"})
    await panel.rp("use ann")
    await panel.qq.next_in_group(100)
    await panel.say("Ann, what of the anvil?")
    assert "A smith." in model.prompt and "It rings by itself." in model.prompt

    other = await panel.moderator(OTTO, OTHER_GROUP)
    assert (await opened(other, f"/servers/qq:group:{OTHER_GROUP}/cards/ann"))[
        "prompt"
    ] == "A baker."
    assert (await other.get("/servers/api:home/cards")).status == 404
    await web.post(f"{AT}/cards", {"chosen": "ann", "remove": "yes"})
    operator = await panel.operator()
    await (await opened(operator, "/servers/api:home/cards/ann")).send(prompt="A brewer.")
    assert "A brewer." in (home.folder / "personas/ann/CHARACTER.md").read_text("utf-8")
    assert (await opened(web, f"{AT}/cards/ann"))["prompt"] == "A brewer."


async def test_no_typed_text_is_lost_to_a_mistake_a_conflict_or_a_removal(stocked, panel):
    web = await panel.moderator()
    form = await opened(web, f"{AT}/cards/ann")
    reply = await form.send(name="", prompt=MARKUP)
    assert reply.status == 422 and Editor(web, reply)["prompt"] == MARKUP

    await panel.rp("library edit ann prompt From the chat.")
    reply = await form.send(prompt="From the panel.")
    assert reply.status == 409 and "From the chat." in reply.text
    assert Editor(web, await Editor(web, reply).send())["prompt"] == "From the panel."

    entries = f"{AT}/worlds/fen/entries"
    form = await opened(web, path := link_to(await web.get(entries), "Bell"))
    await web.post(entries, {"chosen": path.rpartition("/")[2], "remove": "yes"})
    reply = await form.send(text="Rung twice.")
    assert reply.status == 422 and "saved as a new one" in reply.text
    again = Editor(web, await Editor(web, reply).send())
    assert (again["text"], again["secondaryKeys"]) == ("Rung twice.", "night")

    form = Editor(web, await (await opened(web, f"{AT}/cards/_new")).send(name="Wren"))
    await panel.rp("library remove wren")
    assert "An hour’s work." in (await form.send(prompt="An hour’s work.")).text


async def test_a_large_book_is_paged_searched_and_changed_at_once(panel, home):
    await add(home, book(*(entry(f"E{n}", f"k{n}", content="odd" * (n % 2)) for n in range(520))))
    web, path = await panel.moderator(), f"{AT}/worlds/file/entries"
    assert "Opening a large book" in (await web.get(path)).text
    last = await web.get(f"{path}?wait=yes&page=99")
    assert "E519" in last.text and "E499" not in last.text
    assert (
        "260 rows match now"
        in (await web.post(f"{path}?q=odd", {"all": "7", "action": "off"})).text
    )
    assert (
        "Changed: 260." in (await web.post(f"{path}?q=odd", {"all": "260", "action": "off"})).text
    )
    exported = json.loads((await web.get(f"{AT}/worlds/file/export")).body)["entries"]
    assert [each["disable"] for each in exported.values()] == [False, True] * 260


async def test_portraits_scripts_and_trials(stocked, panel, model):
    web, face = await panel.moderator(), f"{AT}/portraits/ann"
    assert (await web.get(face)).headers["Content-Type"] == "image/svg+xml"
    for content, status in ((b"<svg/>", 422), (picture("JPEG"), 200)):
        (body := aiohttp.FormData()).add_field("picture", content, filename="../face.png")
        assert (await web.post(f"{AT}/cards/ann/portrait", body)).status == status
    shown = await web.get(face)
    assert shown.headers["Content-Type"] == "image/webp"
    assert (await web.get(face, headers={"If-None-Match": shown.headers["ETag"]})).status == 304

    form = await opened(web, link_to(await web.get(f"{AT}/scripts/hud/scripts"), "Hide"))
    tried = await form.send(replaceString="…", sample="a<x>b</x>c", **{"try": "yes"})
    assert "a…c" in tried.text and (await opened(web, form.action))["replaceString"] == ""

    tested = await web.post(f"{AT}/cards/mira/tester", {"text": "Is the causeway dry?"})
    assert "the talk mentions causeway" in tested.text

    chat = f"{AT}/cards/ann/chat"
    assert "Morning." in (await web.post(chat, {"restart": "yes", "greeting": "3"})).text
    model.will(HttpError(401, "Incorrect API key"), "Rye<x>, poisoned</x>.")
    failed = await web.post(chat, {"text": "What bread is this?"})
    assert failed.status == 422 and "What bread is this?</textarea>" in failed.html
    assert "Rye." in (await web.post(chat, {"text": "What bread is this?"})).text
    assert model.prompt.count("What bread is this?") == 1
    assert "Rye" not in (await (await panel.moderator()).get(chat)).text
    assert "refused the API key" in (await (await panel.operator()).get("/health")).text
