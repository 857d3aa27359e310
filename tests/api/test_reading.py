"""Reading long and forked stories through `channel.reading`."""

import random
import re

import pytest

from bot.api import NotAllowed, Talekeep, UserError
from bot.api.reading import transcript
from bot.chat import Capabilities
from bot.storage import branches
from bot.text.prose import Mark, as_html
from tests.harness import GM, LIN, TAVERN
from tests.play.test_proxies import Proxy
from tests.support.mvu import mvu_card, op, patched
from tests.support.presets import preset, prompt
from tests.support.proposals import change, finalized
from tests.support.tavern import add


@pytest.fixture
async def channel(game, fast_players):
    await game.rp("use pip")  # Whose greeting then leaves the story.
    await game.rp("use mira")
    return Talekeep(game.stage).channel(TAVERN, GM)


async def texts(channel, direction, start=None, **wanted):
    """Follows a transcript from page to page, and gives its texts, oldest first."""
    found, cursor = [], start
    while True:
        async with channel.reading.open() as story:
            page = await story.transcript(**{direction: cursor}, **wanted)
        own = [post.text for post in page.posts]
        found = own + found if direction == "until" else found + own
        if (cursor := page.earlier if direction == "until" else page.later) is None:
            return found


def knots_of(limb):
    for knot in limb.knots:
        yield knot
        for fork in knot.forks:
            yield from knots_of(fork)


async def test_a_player_may_not_read(channel, game):
    with pytest.raises(NotAllowed):
        async with Talekeep(game.stage).channel(TAVERN, LIN).reading.open():
            pass


async def test_pages_and_the_tree_agree_with_the_ledger_after_any_rewinds(engine, channel, game):
    chance = random.Random(7)
    for step in range(45):
        move = chance.choice(["say"] * 6 + ["retry", "retry", "undo", "go"]) if step > 3 else "say"
        if move == "say":
            await game.say(f"Mira, number {step}.")
        elif move == "go":
            await channel.tree.go(chance.choice((await channel.tree.rows())[-5:]).position)
        else:
            await game.rp(move)
        if step == 15:
            await game.rp("story clone")  # Its numbers have gaps.

        told = [message.text for message in await channel.story.transcript(999)]
        if step % 4 == 0:
            assert await texts(channel, "until", limit=7) == told
            assert await texts(channel, "since", 0, limit=7) == told

    table = game.stage.table(TAVERN)
    nodes = await table.services.database.fetch(branches.outline_of(table.current.id))
    rows = await channel.tree.rows()
    assert sum(row.aside for row in rows) > 4
    async with channel.reading.open() as story:
        for row in (row for row in rows if row.aside):
            drawing = await story.tree(tip=row.position)
            path = branches.path_to(nodes, row.position)
            replies = [seq for seq in path if nodes[seq].kind == "replied" and nodes[seq].ref]
            turns = [knot for knot in drawing.trunk.knots if knot.turn and knot.is_turn]
            assert drawing.trunk.turns == row.turn == turns[-1].turn
            assert all(knot.position == replies[knot.turn - 1] for knot in turns)
        drawn = list(knots_of((await story.tree()).trunk))
        assert [knot.turn for knot in drawn if knot.is_head] == [table.current.view.turns]
        assert (await story.transcript(turn=3, limit=2)).posts[-1].turn == 3


async def test_a_search_goes_on_where_it_stopped_and_follows_edits(
    engine, channel, game, model, monkeypatch
):
    monkeypatch.setattr(transcript, "FARTHEST_SEARCHED", 4)
    await game.say('Mira, the "Éclair" is 100% mine.', id="first")
    await game.say("Mira, a secret éclair.", id="second")
    model.will(finalized(text="钥匙在地窖里。"))
    await game.say("Mira, where is it?", id="third")
    await game.stage.revise(TAVERN, "second", "")
    await game.stage.revise(TAVERN, "third", "Mira, where is the ÉCLAIR?")

    async def search(words):
        return await texts(channel, "until", search=words)

    assert await search("éclair") == [
        'Mira, the "Éclair" is 100% mine.',
        "Mira, where is the ÉCLAIR?",
    ]
    assert len(await search('"éclair" 100% MINE')) == len(await search("地窖")) == 1
    assert await search("secret") == await search("1_0") == []


@pytest.mark.parametrize(
    ("text", "marks", "expected"),
    [
        ("a *b c* <d>", [Mark(5, 11, "1")], "a <em>b <mark>c</mark></em><mark> &lt;d&gt;</mark>1"),
        (
            "abcd",
            [Mark(0, 3, "1"), Mark(1, 2, "2")],
            "<mark>a</mark><mark>b</mark>2<mark>c</mark>1d",
        ),
        ("a\n\n*b*", [Mark(0, 6, "1")], "<mark>a</mark></p><p><em><mark>b</mark></em>1"),
    ],
)
def test_marks_cross_emphasis_paragraphs_and_each_other(text, marks, expected):
    written = str(as_html(text, marks)).replace("<sup>", "").replace("</sup>", "")
    assert written == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## The *inn*\nRain.", "<p><b>The <em>inn</em></b></p><p>Rain.</p>"),
        ("a\n---\nb\n\n***", "<p>a</p><hr><p>b</p><hr>"),
        ("> <a>\n>\n> b\nc", "<blockquote><p>&lt;a&gt;\n\nb</p></blockquote><p>c</p>"),
        ("#1 fan\n>_< --- a\n--- b", "<p>#1 fan\n&gt;_&lt; --- a\n--- b</p>"),
        ("```\n# a\n---\n```", "<pre># a\n---</pre>"),
    ],
)
def test_headings_rules_and_quotations_are_laid_out(text, expected):
    assert as_html(text, with_layout=True) == expected


def test_a_mark_crosses_layout():
    written = as_html("# a\n> b\n> c", [Mark(2, 7, "1")], with_layout=True)
    assert re.findall(r"<mark>(.*?)</mark>", written) == ["a", "b"] and "<sup>1</sup>" in written


async def test_a_message_that_a_proxy_has_reposted_is_no_branch(engine, channel, game):
    game.capabilities = Capabilities(draft_interval=0.0, proxy_hold=0.4)
    await game.start()
    proxy = Proxy(game)
    await proxy.say("k: Mira, hello", "Kael", "Mira, hello")
    async with Talekeep(game.stage).channel(TAVERN, GM).reading.open() as story:
        knots = (await story.tree()).trunk.knots
    assert knots[-1].asked.speaker.name == "Kael" and not any(knot.forks for knot in knots)


async def test_a_cards_values_are_on_the_sheets_and_not_in_the_prose(home, game, model):
    await add(home, mvu_card())
    await game.rp("use ann")
    model.will(patched(op("delta", "/Ann/trust", 3)))
    await game.say("Ann, hello.")
    async with Talekeep(game.stage).channel(TAVERN, GM).reading.open() as story:
        [card], reply = (await story.sheets()).cards, await story.last_words()
    assert ("Ann › trust", "38") in card.values and reply.text == "She nods."


async def test_a_presets_sections_have_its_own_names(home, game):
    added = await add(
        home, preset(prompt("x1", "Be brief.", name="Brevity"), "chatHistory", "jailbreak")
    )
    await game.rp("use mira")
    await game.rp(f"settings set preset {added.id}")
    await game.say("Mira, hello.")
    request = await Talekeep(game.stage).channel(TAVERN, GM).inspection.dissect()
    named = [(each.name, each.where) for each in request.sections if each.name]
    assert request.was_sent and named == [("Brevity", "system"), ("jailbreak", "after")]


async def test_every_fact_leads_to_its_own_turn(engine, channel, game, model):
    for number in range(1, 10):
        model.will("Forget this.", finalized(change(f"inventory.gem{number}", number)))
        await game.say("Mira, hello.")
        await game.rp("retry")
    async with channel.reading.open() as story:
        lines = (await story.sheets()).lines
        sources = [await story.provenance(n.revision, n.about.key, n.path) for n in lines]
        with pytest.raises(UserError, match="not on this branch"):
            await story.provenance(99, lines[0].about.key, lines[0].path)
    assert [source.turn for source in sources] == list(range(1, 10))
    assert all(source.posts[-1].marks for source in sources)
