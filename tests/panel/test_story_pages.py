"""A story's pages over plain HTTP, from a real `talekeep run`."""

import html
import json
import re

import pytest

from bot.api.sign_ins import Grant, SignIns
from bot.chat import Person, Place
from tests.harness import Server, until
from tests.panel import rig
from tests.panel.storytelling import (
    AT,
    GWEN,
    LIN,
    WREN,
    found,
    items_on,
    link_to,
    marked,
    quoted,
    viewpoint_of,
)
from tests.support.proposals import PROSE, event, evidence, finalized, trust
from tests.support.simulating import change

PAGES = ("transcript", "review", "branches", "sheets", "relationships", "timeline", "prompt")


@pytest.fixture
async def web(evening, panel):
    await evening.play_the_lighthouse()
    await evening.stop()
    return await panel.moderator()


async def test_a_story_is_read_and_each_fact_leads_to_its_quote(web, model, panel):
    front = await web.get("/")
    assert f"{AT}/glance" in front.html
    assert "3 to review" in (await web.get(f"{AT}/glance")).text

    story = await web.get(f"{AT}/transcript")
    assert story.text.index("who keeps the lighthouse") < story.text.index("bell tolls")
    assert "<strong>brass key</strong>" in story.html and "/portraits/mira" in story.html
    assert "She shrugs" not in story.text and "The drowned bell rang." in story.text
    hits = await web.get(f"{AT}/transcript?q=WRECK+mira")
    assert hits.html.count("<article") == 2 and "wreck" in marked(hits)
    assert "<article" not in (await web.get(f"{AT}/transcript?q=said")).html
    assert "Please shorten" in (await web.get(f"{AT}/transcript?q={'x' * 201}")).text

    sheets = await web.get(f"{AT}/sheets")
    assert "HP 14/20" in sheets.text and "Written by Gwen" in sheets.text
    assert "trust toward Lin 2" in sheets.text and "slides a brass key" in sheets.text
    ties = await web.get(f"{AT}/relationships")
    assert "trust 2" in ties.text and "Approved by Gwen" in ties.text
    source = await web.get(link_to("Where it came from", ties))
    assert marked(source) == "I think I can trust you with it"
    assert "who keeps the lighthouse" in source.text and "Approved by Gwen" in source.text

    assert "would be sent next" in (await web.get(f"{AT}/prompt")).text
    await panel.say("Mira, is the tide in?")
    prompt = await web.get(f"{AT}/prompt")
    assert "The last request" in prompt.text and "The card" in prompt.text
    sent = found(r'<details id="message-.*?<pre dir="auto">(.*?)</pre>', prompt)
    assert sent == [message["content"] for message in model.messages]
    total, *bands = found(r'"(?:figure|num muted)">([\d,]+)', prompt)
    assert int(total.replace(",", "")) == sum(int(each.replace(",", "")) for each in bands)


async def test_each_point_of_view_has_only_what_it_witnessed(web):
    options = await web.get(f"{AT}/transcript")
    mira, pip, lin, wren = (viewpoint_of(name, options) for name in ("Mira", "Pip", "Lin", "Wren"))
    pages = ("transcript?", "transcript?q=cellar&", "timeline?", "branches?", "sheets?")
    for viewpoint in ("everything", mira, lin, pip, wren, "table"):
        for page in pages:
            shown = (await web.get(f"{AT}/{page}as={viewpoint}")).html
            is_told = "hide in the" in shown
            assert is_told == (viewpoint in ("everything", mira, lin)), (page, viewpoint)

    # As in chat, a moderator has the secret facts and items, and not the whisper itself.
    assert "the cellar" in (await web.get(f"{AT}/sheets")).text
    assert "cellar" not in options.html + (await web.get(f"{AT}/timeline")).html
    queue = await web.get(f"{AT}/review")
    assert "Lin is the smuggler" in queue.text and "they are looking for" not in queue.html
    assert "they are looking for" in (await web.get(link_to("with all secrets", queue))).text

    late = await web.get(f"{AT}/transcript?as={pip}")
    assert "bell tolls" in late.text and "brass key" not in late.html
    assert "brass key" not in (await web.get(f"{AT}/sheets?as={pip}")).html
    secret = link_to("Where it came from", await web.get(f"{AT}/sheets?q=cellar"))
    assert "not known from this point" in (await web.get(f"{secret}&as={wren}")).text
    assert "no longer in the story" in (await web.get(f"{AT}/sheets?as=99")).text


async def test_items_are_amended_and_decided_and_the_group_is_told(web, panel):
    queue = await web.get(f"{AT}/review")
    assert marked(queue) == "I will find your brotherYou are a liar, and I do not like you"
    secret, feeling, goal = items_on(queue)
    assert items_on(await web.get(f"{AT}/review?risk=medium")) == [goal]

    amendment = {"action": "amend", "item": feeling, "field-value": "slight"}
    refused = await web.post(f"{AT}/review", amendment | {"field-subject": "Zed"})
    assert refused.status == 422 and 'value="Zed"' in refused.html and "slight" in refused.html
    amended = await web.post(f"{AT}/review", amendment)
    assert "slight" in amended.text and "Proposed as" in amended.text
    again = await web.post(f"{AT}/review", amendment | {"field-value": "none"})
    assert again.status == 422 and "Someone else has amended" in again.text

    stale = await web.post(
        f"{AT}/review", [("action", "accept"), ("item", feeling), ("item", goal)]
    )
    assert len(items_on(stale)) == 2 and "amended after" in stale.text
    assert "Accepted by Gwen" in (await panel.qq.next_in_group(rig.GROUP)).text
    assert "brother" in await panel.rp("state show Wren")

    await web.post(f"{AT}/review", {"action": "reject", "item": secret})
    told = (await panel.qq.next_in_group(rig.GROUP)).text
    assert "a secret" in told and "smuggler" not in told
    twice = await web.post(f"{AT}/review", {"action": "accept", "item": secret})
    assert "already decided" in twice.text
    assert "Tick the items" in (await web.post(f"{AT}/review", {"action": "accept"})).text


async def test_on_discord_the_card_follows(keeping_state, discord, home, model):
    panel = rig.Panel(home)
    home.configure(panel={"port": panel.port})
    await (server := Server(home)).start()
    try:
        panel.process, tavern = server.process, discord.channels[1]
        await discord.ready()
        await discord.slash(tavern, discord.moderator, "rp use", "ann")
        model.will(finalized(trust()))
        await discord.say(tavern, discord.players[0], "Ann, the king?")
        assert (await discord.next_message(tavern)).content == PROSE
        card = await discord.next_message(tavern)

        [(stored,)] = home.query("SELECT place FROM channels")
        place = Place(**json.loads(stored))
        grant = Grant(Person(f"discord:{discord.moderator.id}", "Gwen", True), place)
        link = f"{panel.address}/sign-in/{SignIns(home.folder).new_link(grant)}"
        web, page = await panel.signed_in(link), f"/channels/{place.channel}/review"
        [item] = items_on(await web.get(page))
        queue = await web.post(page, {"action": "amend", "item": item, "field-value": "0.5"})
        await until(lambda: "0.5" in card.text and "Amended" in card.text)
        await web.post(page, {"action": "accept", "item": items_on(queue)[0]})
        await until(lambda: "Accepted by Gwen" in card.text and not card.buttons)
    finally:
        await panel.close()


async def test_the_story_is_moved_in_its_tree(web, panel):
    tree = await web.get(f"{AT}/branches")
    assert "She shrugs" in tree.text and "wipes the counter" in tree.text
    other = tree.html[tree.html.index('class="story-forks"') :]
    read = await web.get(html.unescape(re.search(r'href="([^"]*)">Read', other)[1]))
    assert "She shrugs" in read.text and "another branch" in read.text

    moved = await web.post(html.unescape(re.search(r'action="([^"]*)"', other)[1]))
    assert "She shrugs" in (await panel.qq.next_in_group(rig.GROUP)).text
    assert "She shrugs" in found(r'id="here".*?</li>', moved)[0]
    assert "brass key" not in (await web.get(f"{AT}/sheets")).text

    back = found(r'action="([^"]*to=[^"]*)"', moved)[-1]
    await web.post(back)
    assert len(items_on(await web.get(f"{AT}/review"))) == 3
    lost = await web.post(re.sub(r"to=\d+", "to=99999", back))
    assert lost.status == 422 and "not on this branch" in lost.text


@pytest.mark.parametrize("opening", ["```\nDusk\n```", "### Dusk\n---", "> Dusk"])
async def test_an_excerpt_keeps_a_reply_that_opens_with_layout(evening, panel, opening):
    await evening.rp("use mira")
    await evening.turn("Mira, hello.", f"{opening}\nShe bars the door.")
    await evening.stop()
    web = await panel.moderator()
    for path in (f"{AT}/glance", f"{AT}/branches"):
        assert re.search(r"<p>Dusk\s+She bars the door.</p>", (await web.get(path)).html)


async def test_the_operator_is_named_in_the_bots_language(home, evening, panel):
    await evening.play_the_lighthouse()
    await evening.stop()
    home.configure(language="zh")
    web = await panel.operator()
    *_, goal = items_on(await web.get(f"{AT}/review"))
    await web.post(f"{AT}/review", {"action": "accept", "item": goal})
    assert "机器人主人" in (await panel.qq.next_in_group(rig.GROUP)).text


async def test_an_earlier_story_is_read_and_resumed_on_its_own_server(evening, panel):
    await evening.play_the_lighthouse()
    await evening.rp("story new A second night")
    key = f"qq:group:{rig.OTHER_GROUP}"
    await evening.rp("use pip", at=Place("qq", key, key))
    await evening.stop()
    web = await panel.moderator()
    front = await web.get("/")
    assert "A second night" in front.text and "Pip" not in front.text
    assert "A second night" not in (await web.get(f"/servers/{rig.SERVER}?q=zz")).text
    [story] = found(r"story=(\w+)", front)

    pages = {page: await web.get(f"{AT}/{page}?story={story}") for page in PAGES}
    assert all("can be read, and not changed" in page.text for page in pages.values())
    assert "bell tolls" in pages["transcript"].text and "brass key" in pages["sheets"].text
    assert "Resume it first" in (await web.post(f"{AT}/branches?story={story}&to=0")).text

    otto = await panel.moderator(rig.OTTO, rig.OTHER_GROUP)
    assert "no such story" in (await otto.get(f"/channels/{key}/transcript?story={story}")).text
    assert (await otto.post(f"/channels/{key}/resume", {"story": story})).status == 422

    assert "bell tolls" in (await web.post(f"{AT}/resume", {"story": story})).text
    assert "The story goes on" in (await panel.qq.next_in_group(rig.GROUP)).text


async def test_a_tick_has_a_report_and_a_subject_a_mind(company, evening, panel):
    await evening.rp("sim start manor")
    await evening.rp("sim join", LIN)
    company.rule_tick |= {"changes": [change("ann", "location", "the pantry")], "note": "She lies."}
    await evening.rp("sim tick")
    await evening.stop()
    web = await panel.moderator()
    listed, sheets = await web.get(f"{AT}/timeline/ticks"), await web.get(f"{AT}/sheets")
    assert "She lies" not in listed.html and "pantry" not in listed.html + sheets.html
    report = await web.get(link_to("A nod", listed))
    for told in ("So it goes.", "Not now.", "She lies.", "the pantry", "Prose 1."):
        assert told in report.text
    ann = await web.get(f"{AT}/sheets?as={viewpoint_of('Ann', sheets)}")
    assert "belief0ann" in ann.text and "the pantry" in ann.text
    assert "0cole" not in ann.html and "secret0" not in ann.html


async def test_everyones_text_stays_text(evening, panel):
    tag = '<img src=x onerror="alert(1)">'
    await evening.rp("use mira")
    await evening.rp(f"story new {tag}")
    await evening.turn(
        f"Mira, {tag} 100% _{{0}}_",
        "So you say.",
        quoted("relationship.Mira.awe", tag, tag, subject="Wren", reason=tag),
        by=Person(WREN.id, "Wren"),
        events=[event(tag, evidence=evidence(tag, "user"))],
    )
    await evening.rp(f"state set Wren location {tag}", GWEN)
    await evening.stop()
    web = await panel.moderator()
    for page in (*set(PAGES) - {"relationships"}, "glance", "transcript?q=100%25+_{0}_"):
        shown = await web.get(f"{AT}/{page}")
        assert shown.status == 200 and "<img src=x" not in shown.html and "onerror" in shown.text
    assert marked(shown) == "100%_{0}_"


async def test_a_damaged_story_is_listed_with_the_way_out(evening, panel, home):
    await evening.play_the_lighthouse()
    await evening.stop()
    home.query("UPDATE entries SET body = '{' WHERE seq IN (0, 1)")
    web = await panel.moderator()
    assert (await web.get("/")).status == 200
    for page in (*PAGES, "glance"):
        assert "story recover" in (await web.get(f"{AT}/{page}")).text
