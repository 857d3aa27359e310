"""Initiative and rounds."""

import re

import pytest

from bot.chat import Person
from tests.harness import BOB, LIN, until

QING = Person("test:71", "阿青")


@pytest.fixture
async def order(game):
    await game.rp("use mira")
    for person in (LIN, BOB, QING):
        await game.say("Good evening.", person)

    async def order(words="", **who):
        return await game.rp(f"scene order {words}".strip(), **who)

    return order


def listed(text):
    return " | ".join(line.replace("▹ ", "") for line in text.split("⚔")[1].strip().splitlines())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Lin 12, Big Orc 15, bob 12", "▶ 15 Big Orc | 12 Lin | 12 Bob"),
        ("阿青15 山贼：１８，Lin 3.5", "▶ 18 山贼 | 15 阿青 | 3.5 Lin"),
        ("Goblin 1 4 Goblin 2 14", "▶ 14 Goblin 2 | 4 Goblin 1"),
        ("Bob Lin Mira", "▶ Bob | Lin | Mira"),
        ("Wolf, Lin 2d1+1, <@3> 9", "▶ 9 Bob | 3 Lin | Wolf"),
    ],
)
async def test_an_order_is_typed_in_plain_words(order, words, expected):
    assert listed(await order(words)) == f"Round 1 | {expected}"


async def test_a_fight(game, model, order):
    await game.rp("state set Lin HP 12/20, init 100")
    await order("Bob 15, Orc 9, Wolf 5")
    assert "🎲 Lin: 1d20+init" in await order("join", by=LIN)
    assert "already" in await order("join 500", by=LIN)
    assert re.search(r"▶ 1\d\d Lin \(12/20\)", await order(by=BOB))

    assert "cannot end" in await order("next", by=BOB)
    assert await order("next", by=LIN) == "⚔ Round 1 · Bob's turn · next: Orc"
    await game.say("Mira, I swing", BOB)
    assert "round 1: Lin, Bob, Orc, Wolf. It is Bob's turn, and then Orc's" in model.prompt
    assert "If a player acts out of turn" in model.prompt
    await order("下一位", by=BOB)
    assert "cannot end" in await order("next", by=QING)
    assert "Wolf's turn" in await order("next", by=LIN)
    await game.rp("undo")
    assert "▶ 15 Bob" in await order()

    assert "▶ 15 Bob" in await order("Ogre 30")
    assert "▶ 9 Orc" in await order("remove bob")
    await order("next")
    assert listed(await order("remove wolf")).startswith("Round 2 | ▶")
    assert "Round 1 · Orc's turn" in await order("back")

    await game.rp("story checkpoint")
    await game.start()
    assert "▶ 9 Orc" in await order()
    assert "ended, in round 1" in await order("end")
    await game.say("Mira?", BOB)
    assert "Turn order" not in model.prompt and "No turn order" in await order()


async def test_rolling_for_everyone(order):
    said = await order("roll")
    rolled = {name: int(total) for name, total in re.findall(r"🎲 (\w+): .* = (\d+)", said)}
    ranked = [(name, int(score)) for score, name in re.findall(r"[▶▹] (\d+) (\w+)", said)]
    assert rolled.keys() == {"Lin", "Bob", "阿青", "Mira"}
    assert ranked == sorted(rolled.items(), key=lambda pair: -pair[1])
    await order("add Orc")
    assert re.findall(r"🎲 (\w+)", await order("roll")) == ["Orc"]


async def test_what_is_refused_changes_nothing(order):
    await order("Lin 12, Bob 3")
    before = await order()
    for words, advice in (
        ("nxet", "unchanged"),
        ("Goblin 1, Goblin 2", "named twice"),
        ("Orc 4, Lin d20+dex", "dex"),
        ("remove Linn", "Did you mean"),
        ("back", "first turn"),
        ("next 3.0", "over already"),
        ("ping", "cannot ping"),
        (", ".join(f"Rat{n}x" for n in range(39)), "from 1 to 40"),
    ):
        assert advice in await order(words), words
    for words in ("Lin 30", "end", "remove Bob", "roll", "back"):
        assert "moderator" in await order(words, by=LIN), words
    assert await order() == before


async def test_erasure_takes_a_name_out_of_the_order(game, home, order):
    await order("Zebedee 12, Orc 3")
    await game.say("Here I am.", late := Person("test:9", "Zebedee"))
    assert "Orc's turn" in await order("next", by=late)
    await game.rp("me forget --yes", late)
    assert "Zebedee" not in str(home.query("select body from entries")) + await order()


async def test_discord_pings_only_those_who_asked(discord, server):
    def pings():
        return [m.content for m in discord.messages(tavern) if m.pings]

    await server.start()
    await discord.ready()
    tavern, (one, two) = discord.channels[1], discord.players[:2]
    await discord.slash(tavern, discord.moderator, "rp use", "mira")
    for player, score in ((one, 9), (two, 5)):
        joined = await discord.slash(tavern, player, "rp scene order", f"join {score}")
    assert (await discord.click(joined.messages[0], two, "Ping me")).ephemeral
    await discord.click(joined.messages[0], one, "End turn")
    ping = f"<@{two.id}> It is {two.name}'s turn."
    assert await until(pings) == [ping]
    again = await discord.click(joined.messages[0], discord.moderator, "End turn")
    assert "over already" in again.text
    assert "Round 2" in (await discord.slash(tavern, two, "rp scene order", "next")).text
    await discord.slash(tavern, one, "rp scene order", "next")
    assert await until(lambda: pings()[1:]) == [ping]


async def test_qq_pings_with_a_mention(qq, server):
    async def say(user, text, until_text):
        await qq.group_message(700, user, text)
        while until_text not in (sent := await qq.next_in_group(700)).text:
            pass
        return sent

    await server.start()
    await qq.connect()
    qq.world.roles[700, 1] = "owner"
    await say(1, "/rp use mira", "joins")
    await say(2, "/rp 先攻 加入 5", "第 1 轮")
    await say(2, "/rp 先攻 提醒", "轮到你时")
    await say(1, "/rp 先攻 [CQ 9", "▶ 9 [CQ")
    ping = await say(1, "/rp 先攻 下一位", "It is")
    assert ping.segments[0] == {"type": "at", "data": {"qq": "2"}}
