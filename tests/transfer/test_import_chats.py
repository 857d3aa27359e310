"""SillyTavern's chats become stories that can be played."""

import json
from datetime import UTC
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot.storage import replay
from bot.story.entries import Noted
from bot.transfer import dates
from tests.harness import CELLAR, GM, TAVERN
from tests.support.story_files import bring, chat, jsonl, replied, rows, said, spoken, take, warned

OPENING = (said("Is the ferry running?"), replied("雾散了就开。"))


async def test_the_chosen_swipe_is_current_and_every_speaker_survives(game, model):
    swiped = replied("At dawn.", swipes=["At dawn.", "Never."], swipe_id=0)
    outcome = await bring(game, chat(said("Hi"), replied("Ho", "Bob"), said("When?"), swiped))
    assert (outcome.kind, outcome.messages) == ("chat", 4)
    assert "no card for Bob" in warned(outcome)
    assert [name for name, _ in await spoken(game)] == ["Sam", "Bob", "Sam", "Mira"]
    assert "Never." in await game.rp("tree") and not model.requests


async def test_play_goes_on_from_any_swipe(game, model):
    swiped = replied("Never.", swipes=["At dawn.", "Never.", "Never."], swipe_id=2)
    await bring(game, chat(said("When?"), swiped))
    assert "At dawn." in await game.rp("swipe 1")
    await game.say("Mira, good")
    assert "At dawn." in model.prompt and "Never." not in model.prompt
    await game.rp("undo")
    await game.rp("retry")
    assert "Sam: When?" in model.prompt and "At dawn." not in str(model.messages[:-1])
    assert len(rows(await take(game, "jsonl"))[-1]["swipes"]) == 4


@pytest.mark.parametrize(
    ("fields", "swipes", "chosen"),
    [
        ({"swipes": ["A", "B"]}, ["A", "B"], 1),
        ({"swipes": ["A", "B"], "swipe_id": 7, "swipe_info": [None]}, ["A", "B"], 1),
        ({"swipes": ["A", "before its edit"], "swipe_id": 1}, ["A", "B"], 1),
        ({"swipes": ["A"], "swipe_id": -1}, ["A", "B"], 1),
        (
            {"mes": {"message": "B"}, "swipes": [{"message": "B"}, "C"], "swipe_id": 0},
            ["B", "C"],
            0,
        ),
    ],
)
async def test_the_displayed_text_wins(game, fields, swipes, chosen):
    await bring(game, jsonl(replied("B") | fields))
    greeting = rows(await take(game, "jsonl"))[1]
    assert (greeting["swipes"], greeting["swipe_id"]) == (swipes, chosen)


async def test_other_greetings_are_branches_and_a_group_turn_can_be_retried(game, model):
    await bring(game, chat(replied("Evening.", swipes=["Evening.", "You again."], swipe_id=0)))
    assert "You again." in await game.rp("tree")
    await bring(game, chat(replied("Hello."), *OPENING, replied("Aye.", "Tom")), "group.jsonl")
    assert "Reply 1." in await game.rp("retry")
    assert (await spoken(game))[-1] == ("Tom", "Reply 1.")


async def test_a_hidden_message_keeps_its_place_and_stays_out_of_prompts(game, model):
    await bring(game, chat(said("ooc: brb", is_system=True), *OPENING, said("And then?")))
    assert len(await spoken(game)) == 4 and not model.requests
    await game.say("Mira?")
    assert "And then?" in model.prompt and "brb" not in model.prompt


async def test_the_chats_note_world_and_variables_come_along(game):
    note = {"note_prompt": "Keep it brief.", "note_depth": 2, "note_role": 1}
    more = {"world_info": "Saltmarch", "variables": {"gold": 3}, "scenario": "A quay."}
    outcome = await bring(game, chat(*OPENING, **note, **more))
    view = game.stage.table(TAVERN).story.view
    assert view.note == Noted(text="Keep it brief.", depth=2, role="user")
    assert (view.worlds, view.props_of("mira").variables) == (("saltmarch",), {"gold": "3"})
    assert warned(outcome).endswith("no effect here: scenario.")
    async with game.stage.at(TAVERN) as table:
        await table.record(Noted(text="Linger."))
    metadata = rows(await take(game, "jsonl", secrets=True))[0]["chat_metadata"]
    assert metadata["note_prompt"] == "Linger." and more.items() <= metadata.items()
    assert "Lost Book, is not" in warned(await bring(game, chat(said("?"), world_info="Lost Book")))


async def test_a_speaker_is_matched_by_card_before_name(home, game):
    home.write("personas/old-tom.yaml", "name: Thomas\nprompt: A ferryman.\n")
    outcome = await bring(game, chat(replied("Aye.", "Mira", original_avatar="Old Tom.png")))
    assert game.stage.table(TAVERN).card.id == "old-tom" and not outcome.warnings


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (1687184400000, "2023-06-19T14:20:00.000Z"),
        ("1687184400", "2023-06-19T14:20:00.000Z"),
        ("2023-06-19T22:20:00+08:00", "2023-06-19T14:20:00.000Z"),
        ("June 19, 2023 2:20pm", "2023-06-19T06:20:00.000Z"),
        ("June 19, 2023 12:05am", "2023-06-18T16:05:00.000Z"),
        ("2024-07-12@01h31m37s", "2024-07-11T17:31:37.000Z"),
        ("2024-7-2 @09h 01m 07s 45ms", "2024-07-02T01:01:07.045Z"),
    ],
)
def test_dates(written, meant):
    assert dates.iso(dates.milliseconds(written, ZoneInfo("Asia/Shanghai"))) == meant


@pytest.mark.parametrize("written", ["soon", "Smarch 1, 2023 1:00pm", True, [], float("nan"), -5])
def test_what_is_no_date(written):
    assert dates.milliseconds(written, UTC) is None


async def test_time_rises_along_the_branch_whatever_the_file_says(home, game):
    written = [None, 1_700_000_000_000, 1_700_000_000_000, 1_600_000_000_000, 9 * 10**15, "?"]
    await bring(game, chat(*(said("…", send_date=date) for date in written)))
    times = [at for (at,) in home.query("SELECT at FROM entries ORDER BY seq")]
    assert all(0 < later - at < 5 for at, later in pairwise(times)) and written[1] in times


CLEAN = chat(*OPENING, said("one\u2028two")).decode()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", ",\n").encode(),
        CLEAN.replace("\u2028", "\\n").encode("gbk"),
        CLEAN.encode() + jsonl(said("雾"))[:-5],
        CLEAN.encode() + b"\0\0\0",
        CLEAN.partition("\n")[2].encode(),
    ],
)
async def test_a_file_as_people_save_it(game, data):
    await bring(game, data)
    assert [text for _, text in await spoken(game)] == [m["mes"] for m in OPENING] + ["one\ntwo"]


async def test_a_bad_line_is_named_and_the_rest_comes_in(game):
    outcome = await bring(game, chat(OPENING[0]) + b"{oops\n" + jsonl(OPENING[1]))
    assert outcome.messages == 2 and "starting with 3" in warned(outcome)


async def test_importing_again_changes_nothing_and_a_namesake_is_another_story(home, game):
    first = await bring(game, chat(*OPENING))
    before = home.query("SELECT * FROM entries")
    for data, name in [(chat(*OPENING), "copy.jsonl"), (chat(*OPENING) + b"\n", "chat.jsonl")]:
        again = await bring(game, data, name)
        assert again.unchanged and (again.id, again.messages) == (first.id, 2)
    assert home.query("SELECT * FROM entries") == before
    assert (await bring(game, chat(said("Another day")))).id != first.id
    assert first.id not in await game.rp("story list", GM, CELLAR)


async def test_a_long_chat_opens_from_a_checkpoint_and_can_grow(home, game, model):
    lines = [said(f"q{n}") if n % 2 else replied(f"a{n}") for n in range(1301)]
    await bring(game, chat(*lines[:700]), resume=False)
    outcome = await bring(game, chat(*lines))
    assert home.query("SELECT count(*) FROM entries") == [(1 + 1301 + 1 + 2,)]
    database = game.stage.services.database
    quick = (await database.run(replay.load, outcome.id, 10**6)).view
    home.query("DELETE FROM snapshots")
    whole = (await database.run(replay.load, outcome.id, 10**6)).view
    assert quick == whole and quick.messages == 1301 and quick.since_checkpoint == 301
    await game.rp("retry")
    assert "q1299" in model.prompt and "a1300" not in str(model.messages[:-1])


async def test_the_command_line(home, model):
    home.write("chats/ferry.jsonl", chat(*OPENING))
    home.write("chats/empty.jsonl", chat())
    code, output = await home.cli("import", "chats", "--json")
    empty, ferry = json.loads(output)
    assert code == 1 and "holds no messages" in empty["error"]
    assert ferry | {"id": ""} == {
        "file": "chats/ferry.jsonl",
        "kind": "chat",
        "id": "",
        "name": "ferry",
        "lore_entries": 0,
        "alternate_greetings": 0,
        "messages": 2,
        "warnings": [],
        "error": None,
        "unchanged": False,
    }
    home.write("my chats/b.jsonl", chat(said("Another day")))
    typed = [
        "/rp import 'my chats'",
        "/rp story resume ferry",
        "Go on",
        "/rp story export markdown",
    ]
    _, output = await home.cli("chat", stdin="\n".join(typed))
    assert "story “b”" in output and "雾散了就开。" in model.prompt
    assert "Go on" in (home.folder / "ferry.md").read_text("utf-8")
    _, output = await home.cli("export", ferry["id"], "-f", "md")
    assert "Saved as ferry-2.md" in output
    assert "Saved as mira.png" in (await home.cli("export", "mira"))[1]
    code, output = await home.cli("export", ferry["id"], "-o", "ferry.png")
    assert code == 1 and "html, markdown, jsonl, pi" in output
