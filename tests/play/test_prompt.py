"""What the model is sent, and within what."""

import asyncio
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot.text import tokens
from tests.harness import BOB, GM, until
from tests.rig.model import Stream
from tests.rig.responders import prompt_text


async def test_every_card_field_reaches_the_system_message(home, game, model):
    home.write("personas/ann/examples.md", "Ann: Mind the flour.")
    home.write(
        "personas/ann/CHARACTER.md",
        """\
        ---
        name: Ann
        description: A baker.
        traits: [brisk, "loud, at times"]
        greeting: Morning!
        ---
        Facts {{ like {these} }} stay as written.
        """,
    )
    assert (await game.rp("use ann")).endswith("Morning!")
    await game.say("Ann, hi")
    system = model.messages[0]["content"]
    for text in ("You are Ann", "A baker.", "brisk, loud, at times", "{{ like {these} }}", "flour"):
        assert text in system
    assert system in await game.rp("inspect system")
    assert [m["role"] for m in model.messages] == ["system", "user", "assistant", "user"]


async def test_time_and_speaker_come_last_and_are_never_stored(home, game, model):
    home.configure(time_zone="pacific/kiritimati", time_injection=True)
    await game.rp("use default")
    days = [datetime.now(ZoneInfo("Pacific/Kiritimati"))]
    await game.say("Narrator, one")
    await game.say("Narrator, two", by=GM)
    days.append(datetime.now(ZoneInfo("Pacific/Kiritimati")))
    notes = model.messages[-1]["content"]
    assert any(f"{day:%Y-%m-%d %H}:" in notes for day in days)
    assert "Gwen (ID 1, the game master)" in notes and "“tavern”" in notes
    assert model.prompt.count("Real-world time") == 1
    assert model.requests[0].body["messages"][0] == model.messages[0]

    await game.rp("settings set timeInjection false")
    await game.say("Narrator, three")
    assert "Real-world time" not in model.prompt


@pytest.mark.usefixtures("fast_players")
async def test_500_chinese_turns_stay_in_budget_with_a_stable_prefix(home, game, model):
    replies_only = {"state": "off", "summaries": False}
    home.configure(model={"context_tokens": 4096, "name": "deepseek-v4-flash"} | replies_only)
    await game.rp("use alice")
    for turn in range(500):
        model.will(f"第{turn}次回答，今晚的风很冷。")
        await game.say(f"小爱，这是第{turn}个问题。")
    requests = [request.body for request in model.requests]
    assert max(tokens.estimate(prompt_text(body)) for body in requests) <= 3072
    assert "第499个" in model.prompt and "第0个" not in model.prompt
    for body in requests:
        assert body["messages"][1]["content"].endswith("不要写进回复。）")
        assert prompt_text(body).count("心里话放在括号里") == 1
    moved = sum(a["messages"][:3] != b["messages"][:3] for a, b in pairwise(requests))
    assert moved < len(requests) / 6


async def test_the_deepseek_note_goes_to_deepseek_alone(game, model):
    await game.rp("use alice")
    await game.say("小爱")
    assert "心里话" not in model.prompt


async def test_a_card_too_large_names_its_field_and_loses_nothing(home, game, model):
    home.configure(model={"context_tokens": 4096})
    home.write("personas/big.yaml", "name: Big\nprompt: hi\ndescription: " + "长" * 6000)
    assert "“description” field takes about 6000" in await game.rp("use big")
    assert "too large" in (await game.say("Big, first"))[0]
    assert model.requests == []
    home.write("personas/big.yaml", "name: Big\nprompt: hi")
    await game.rp("reload")
    await game.say("Big, second")
    assert "Lin: Big, first" in model.prompt


async def test_one_huge_message_is_cut_to_fit(home, game, model):
    home.configure(model={"context_tokens": 2048})
    await game.rp("use mira")
    assert await game.say("Mira " + "啊" * 9000) == ["Reply 1."]
    assert tokens.estimate(model.prompt) <= 1536 and "Lin: Mira 啊" in model.prompt


@pytest.mark.parametrize(("budget", "expected"), [(0, 0), (11, 10), (500, 100)])
async def test_examples_keep_to_their_budget(home, game, model, budget, expected):
    home.write("personas/a.yaml", f"name: A\nexamples: a.md\nbudgets: {{examples: {budget}}}")
    home.write("personas/a.md", "例" * 100)
    await game.rp("use a")
    await game.say("A")
    assert model.prompt.count("例") == expected


async def test_later_talk_pushes_out_neither_a_question_nor_its_lore(home, game, model):
    home.configure(model={"context_tokens": 4096})
    await game.rp("use mira")
    finish = asyncio.Event()
    model.will(Stream([finish, "First."]))
    await game.post("Mira, hello")
    await until(lambda: model.requests)
    await game.post("Mira, who is the warden?")
    for _ in range(7):
        await game.post("哈" * 1200)
    finish.set()
    await game.say("哈")
    assert "who is the warden?" in model.prompt and "road toll" in model.prompt
    assert tokens.estimate(model.prompt) <= 3072


async def test_a_story_gets_craft_and_no_clock_or_ids(game, model):
    await game.rp("use mira")
    await game.say("The roof falls in, Mira.", by=GM)
    assert model.messages[0]["content"].endswith("without listing choices.")
    assert "<gm> Gwen: The roof falls in" in model.prompt
    assert not any(noise in model.prompt for noise in ("Real-world time", "(ID", "tavern”"))
    await game.rp("me name Kael")
    await game.say("Mira, I duck.", by=GM)
    assert "\nKael: Mira, I duck." in model.prompt


async def test_a_late_joiner_is_shown_the_room_and_not_the_past(keeping_state, game, model):
    await game.rp("use mira")
    await game.say("I hide the zcoin.", by=BOB)
    await game.rp('state set {"path": "/location", "value": "the hearth", "subject": "Bob"}')
    await game.rp("cast add ann")
    await game.say("Ann?")
    for seen in ("Also here: Bob", 'Bob: location = "the hearth"', "Keeper of the Drowned Bell"):
        assert seen in prompt_text(model.requests[0].body)
    assert "zcoin" not in prompt_text(model.requests[0].body)


async def test_lore_stays_while_a_goal_is_about_it_and_a_secret_is_marked(game, model):
    await game.rp("use mira")
    await game.rp('state set {"path": "/goals/find Tobin", "value": true}')
    await game.say("Mira, which door? Not the chapel?")
    assert "something in it drips" in model.prompt
    assert "earned it.) The chapel:" in model.prompt
