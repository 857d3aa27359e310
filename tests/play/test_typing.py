"""A bare name and its bubbles, follow-ups without the name, and replies in bubbles."""

import asyncio

import pytest

from bot.chat import Quote
from bot.clock import now, read_from
from bot.text.bubbles import in_bubbles
from tests.harness import BOB, LIN, TAVERN, until
from tests.rig.model import Stream


@pytest.fixture
async def ann(home, game):
    home.write("personas/ann.yaml", "name: Ann\nnicknames: [小安]\nprompt: A baker.\n")
    home.write("personas/cole.yaml", "name: Cole\nprompt: A smith.\n")
    await game.rp("use ann")


@pytest.mark.parametrize("name", ["Ann", "hey, ANN!", "小安啊～"])
async def test_a_bare_name_and_its_bubbles_are_one_turn(ann, game, model, name):
    await game.rp("settings set bubbleWait 1s")
    await game.post(name)
    await asyncio.sleep(0.1)
    await game.post("unrelated", BOB)
    await game.post("guess what")
    assert await game.say("I saw a comet") == ["Reply 1."]
    assert "comet" in model.prompt and len(model.requests) == 1
    assert await game.say("anyway") == []
    await game.rp("undo", LIN)
    await game.say("Ann, hello")
    assert "guess what" not in model.prompt and "unrelated" in model.prompt


async def test_bubbles_count_once_against_the_rate_limit(home, ann, game):
    home.configure(limits={"player_turns_per_minute": 1})
    await game.start()
    await game.rp("settings set bubbleWait 1")
    for bubble in ("Ann", "one", "two"):
        await game.post(bubble)
    assert await game.say("three") == ["Reply 1."]


async def test_a_call_that_says_something_does_not_wait(ann, game):
    await game.rp("settings set bubbleWait 15")
    async with asyncio.timeout(10):
        assert await game.say("Ann, bread") == ["Reply 1."]
        await game.post("Ann")
        assert "Reply" not in await game.rp("story pause")


async def test_a_bubble_that_comes_during_the_reply_is_answered_next(ann, game, model):
    await game.rp("settings set bubbleWait 0.05")
    model.will(Stream(["Yes", 0.5, "?"]))
    await game.post("Ann")
    await until(lambda: model.requests)
    assert await game.say("did you see the comet?") == ["Yes?", "Reply 2."]


async def test_follow_ups_go_to_whoever_answered_that_player(ann, game, model):
    await game.rp("cast add cole")
    await game.say("Cole, a nail")
    assert await game.say("and then?") == []
    await game.rp("设置 修改 免点名 2分钟")
    assert await game.say("me too", BOB) == []
    await game.say("Ann, a loaf", BOB)
    assert await game.say("how much?") == ["Reply 3."]
    assert "You are Cole" in model.prompt
    assert await game.say("yes, you", quote=Quote("Bob", "me too", False)) == []
    await game.stage.settled(TAVERN)
    later = now() + 121_000
    with read_from(lambda: later):
        assert await game.say("anyone?") == []


async def test_a_deed_is_the_narrators_and_no_follow_up(ann, game, model):
    await game.rp("cast add narrator")
    await game.rp("settings set followUp 2m")
    await game.say("Ann, a loaf")
    assert await game.say("*climbs onto the roof*") == ["Reply 2."]
    assert "You are Ann" not in model.prompt


@pytest.mark.parametrize(
    ("text", "most", "bubbles"),
    [
        ("在呢在呢\n怎么啦\n\n慢慢说～", 3, ["在呢在呢", "怎么啦", "慢慢说～"]),
        ("看到了！好亮啊。你许愿了吗？", 5, ["看到了！", "好亮啊。", "你许愿了吗？"]),
        ("aa\nbb\ncc\ndd", 2, ["aa\nbb", "cc\ndd"]),
        ("Ask Mr. Hale. He owes 2.5 crowns.", 3, ["Ask Mr. Hale.", "He owes 2.5 crowns."]),
        ("（她笑了。又叹气。）“走吧。快点。”", 3, ["（她笑了。又叹气。）", "“走吧。快点。”"]),
        ("||It was Tom.\nHe lied.||\nHush.", 3, ["||It was Tom.\nHe lied.||", "Hush."]),
        ("*She nods. She waits.* Go on.", 3, ["*She nods. She waits.*", "Go on."]),
        ("好呀！^^", 3, []),
        ("A long tale.\n" * 80, 3, []),
        ("One.\nTwo.", 1, []),
    ],
)
def test_where_a_reply_is_parted(text, most, bubbles):
    assert in_bubbles(text, most) == bubbles
