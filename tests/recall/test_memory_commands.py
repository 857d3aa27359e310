"""Reading around a result, pinning facts, and correcting a summary."""

import re

import pytest

from bot.api.channel import Channel
from bot.story.entries import Summarised
from tests.harness import BOB, LIN, TAVERN
from tests.support.recalling import SMALL_TALK, write

BRIDGE = "The bridge at Karsh is down."


@pytest.fixture(autouse=True)
async def playing(home, game):
    home.configure(model={"context_tokens": 3000, "state": "off"})
    home.write("personas/ann.yaml", "name: Ann Lee\nprompt: A baker.\nnicknames: [Ann]\n")
    home.write("personas/oren.yaml", "name: Oren\nprompt: A smith.\n")
    await game.rp("use ann")


@pytest.fixture
async def summarised(game):
    await game.say("Ann, hello")
    async with game.stage.at(TAVERN) as table:
        summary = Summarised(persona="ann", text="Lin sold the ring.", until=table.current.last_at)
        await table.record(summary, audience=("ann",))
    await game.say("Ann, and then?")


def lines_of(answer):
    return re.findall(r"^• \w+(?:: |：)(.*)", answer, re.MULTILINE)


async def test_a_player_reads_around_a_result_by_its_number(game):
    await write(game, *"abcde", "The key is in the well.", *"fghij")
    found = await game.rp("recall key", LIN)
    assert "The key is in the well. [1]" in found and "/rp memory around 1" in found
    around = lines_of(await game.rp("memory around 1", LIN))
    assert around == [*"cde", "The key is in the well. ◀", *"fgh"]
    assert lines_of(await game.rp("前后文", LIN)) == around
    assert "no result 1" in await game.rp("memory around 1", BOB)
    for number in (0, -1, 99):
        assert f"no result {number}" in await game.rp(f"memory around {number}", LIN)


async def test_around_a_result_is_only_what_the_asker_witnessed(game):
    await write(game, "Before.", "The key is in the well.")
    await write(game, "Lin's secret.", audience=("ann", LIN.id))
    await write(game, "After.")
    shown = {}
    for person in (LIN, BOB):
        recall = Channel(game.stage, TAVERN, person).recall
        await recall.search("key")
        found = await recall.around(1)
        shown[person] = [each.text for each in found.passages[found.place + 1 :]], found.is_secret
    assert shown == {LIN: (["Lin's secret.", "After."], True), BOB: (["After."], False)}


async def test_a_result_that_was_rewound_cannot_be_read_around(game, model):
    model.will("The key is in the well.")
    await game.say("Ann, where?")
    await game.rp("recall key", LIN)
    await game.rp("undo")
    assert "no longer" in await game.rp("memory around 1", LIN)


async def test_a_pinned_fact_is_in_every_personas_prompt_until_it_is_unpinned(game, model):
    assert "Nothing is pinned" in await game.rp("memory pin")
    await game.rp(f"memory pin {BRIDGE}")
    await game.rp("置顶 {{user}} 欠了债。")
    assert f"1. {BRIDGE}\n2. {{{{user}}}} 欠了债。" in await game.rp(f"pin {BRIDGE}")
    await write(game, *SMALL_TALK * 2)
    await game.rp("story checkpoint")
    await game.start()
    await game.rp("cast add oren")
    await game.say("Oren, hello")
    await game.stage.settled(TAVERN)
    system = next(
        m["content"]
        for r in model.requests
        for m in r.body["messages"]
        if "A smith" in m["content"]
    )
    assert f"- {BRIDGE}\n- {{{{user}}}} 欠了债。" in system
    assert "1. {{user}}" in await game.rp("memory unpin 1")
    model.requests.clear()
    await game.say("Oren, again")
    assert BRIDGE not in str(model.requests) and "欠了债" in str(model.requests)


async def test_pins_outlast_a_retry_and_an_undo_and_follow_the_branch(game, model):
    await game.say("Ann, hello")
    await game.say("Ann, shall we cross?")
    await game.rp(f"memory pin {BRIDGE}")
    await game.rp("retry")
    assert BRIDGE in model.prompt and BRIDGE in await game.rp("pins")
    await game.rp("undo")
    assert BRIDGE in await game.rp("pins")
    await game.rp("story fork 3")  # The first reply.
    assert "Nothing is pinned" in await game.rp("pins")


async def test_pins_are_a_moderators_and_have_a_limit(game):
    for command in ("memory pin", "memory pin x", "memory unpin 1", "memory summary"):
        assert "Only a moderator" in await game.rp(command, LIN)
    assert "too much of the prompt" in await game.rp("memory pin " + "word " * 400)
    assert "No pinned fact has the number 1" in await game.rp("memory unpin 1")


async def test_a_pin_that_repeats_an_erased_player_goes_with_them(game):
    await game.say("My real name is Linnea Falk.")
    await game.rp("memory pin Lin said: My real name is Linnea Falk.")
    await game.rp(f"memory pin {BRIDGE}")
    await game.rp("story erase Lin yes")
    listed = await game.rp("pins")
    assert "Falk" not in listed and f"1. {BRIDGE}" in listed


async def test_a_moderator_corrects_some_words_of_a_summary_or_all_of_it(summarised, game, model):
    for command in ("memory summary", "memory summary Ann Lee", "摘要 ann"):
        assert "Lin sold the ring." in await game.rp(command)
    assert "Lin hid the ring." in await game.rp("memory summary Ann Lee sold => hid")
    await game.rp("retry")
    assert "Lin hid the ring." in model.prompt and "sold" not in model.prompt
    await game.rp("memory summary ann Nobody has seen it.")
    await game.start()
    await game.say("Ann, well?")
    assert "Nobody has seen it." in model.prompt and "the ring" not in model.prompt


async def test_a_correction_stays_on_its_branch(summarised, game):
    await game.say("Ann, go on.")
    await game.rp("memory summary ann sold => hid")
    await game.rp("story fork 5")  # The second reply.
    assert "Lin sold the ring." in await game.rp("memory summary")


async def test_a_correction_that_cannot_be_made_says_why(summarised, game):
    await game.rp("cast add oren")
    for command, reason in {
        "oren Anything.": "no summary yet",
        "ann bought => hid": "does not have “bought”",
        "ann => hid": "nothing before the arrow",
        "ann Lin sold the ring. =>": "leave the summary empty",
        "ann " + "word " * 400: "Shorten it",
        "nobody Anything.": "nobody",
    }.items():
        assert reason in await game.rp(f"memory summary {command}")
    assert "Lin sold the ring." in await game.rp("memory summary")
