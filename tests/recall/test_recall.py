"""What recall finds, for players and for the model, and how its index follows the ledger."""

import dataclasses
import re
from datetime import UTC, datetime

import pytest

from bot.prompt import recollection
from bot.recall import indexer
from bot.recall.block import PARSER_VERSION
from bot.storage.recall_cache import BLOCK_ENTRIES
from bot.text import tokens
from tests.harness import BOB, TAVERN, Game, until
from tests.rig.model import Reply, ToolCall
from tests.support.proposals import event, evidence, finalized
from tests.support.recalling import (
    SMALL_TALK,
    lookups,
    note_written,
    search,
    story_id,
    texts,
    unasked,
    write,
)

KEY = "I hid the silver key under the third stair."
pytestmark = pytest.mark.usefixtures("engine")


@pytest.fixture
async def long_ago(playing, game):
    await write(game, "Is anybody listening?", KEY, "Tell no one.", *SMALL_TALK * 2)


def blocks(home):
    return home.query("SELECT start, version FROM recall_blocks ORDER BY start")


async def test_words_are_found_in_any_form_and_chinese_names_of_any_length(playing, game):
    said = [
        "Zoë bought two knives.",
        "林月把钥匙藏在井里。",
        "我看见雪走进了森林，月亮很圆。",
        "Will isn't here.",
    ]
    for text in said:
        await write(game, text, *SMALL_TALK[:5])
    for question, place in {
        "what did ZOE buy?": 0,
        "ｋｎｉｆｅ": 0,
        "林月": 1,
        "井": 1,
        "雪去了哪里？": 2,
        "Where's Will?": 3,
    }.items():
        assert (await texts(game, question))[0] == said[place], question
    assert await texts(game, "dragon") == await texts(game, "the of and") == []


async def test_an_answer_is_found_by_its_question_and_by_who_gave_it(playing, game):
    await write(game, *SMALL_TALK[:9], "What is your sister called?")
    await write(game, "Odile, like our grandmother before her.", by=BOB)
    await write(game, *SMALL_TALK[:9])
    assert "Odile" in "".join(await texts(game, "What is Bob's sister called?", limit=2))
    assert await texts(game, "Bob") == ["Odile, like our grandmother before her."]


@pytest.mark.parametrize(
    ("question", "month"),
    [("the feast on 13 May", 5), ("feast in March 2024", 3), ("七月的feast", 7)],
)
async def test_a_date_in_the_question_picks_the_time(playing, game, question, month):
    for each in (3, 5, 7, 9):
        when = datetime(2024, each, 13, 12, tzinfo=UTC)
        await write(game, f"A feast, number {each}00.", *SMALL_TALK[:6], when=when)
    assert (await texts(game, question))[0] == f"A feast, number {month}00."


async def test_a_player_gets_speaker_and_link_and_the_text_stays_text(playing, game, model):
    game.link = lambda place, message_id: f"link:{place.channel}/{message_id}"
    model.will("The lantern is at https://evil.example now.")
    await game.say("Ann, where?\nTell me.", id="asked")
    answer = await game.rp("recall lantern", by=BOB)
    assert "• Ann: The lantern is at https[:]//evil[.]example now. · link:" in answer
    assert "• Lin: Ann, where? Tell me. · link:test:tavern/asked" in answer
    assert "Nothing was found" in await game.rp('recall "dragon" OR * NEAR(')
    assert "at most 2000" in await game.rp(f"recall {'x' * 2001}")


async def test_what_has_left_the_window_comes_back_unasked(long_ago, game, model):
    recalled = await unasked(game, "Ann, where did that silver key go?")
    assert re.search(rf"^- \[\w{{8}}\] [\d-]{{10}}, Lin: {KEY}$", recalled, re.MULTILINE)
    assert "where did" not in recalled and model.requests == []
    assert await unasked(game, "Ann, more rain, more chatter.") == ""
    assert tokens.estimate(await unasked(game, "the silver key", room=90)) in range(1, 91)


async def test_a_post_that_asks_nothing_recalls_only_a_few_loose_matches(playing, game):
    things = ["anvil", "bellows", "chisel", "dagger", "easel", "flute"]
    spread = (text for thing in things for text in (f"I own this {thing}.", *SMALL_TALK[:9]))
    await write(game, *spread, *SMALL_TALK * 2)
    post = f"I pack {', '.join(things)}"
    assert (await unasked(game, f"{post}.")).count("I own") in (1, 2, 3)
    assert (await unasked(game, f"{post}. Whose are they?")).count("I own") > 3


async def test_a_catchphrase_is_not_recalled_unasked(playing, game):
    catchphrase = "By my whiskers, polish those tankards, sweep the hearth!"
    await write(game, KEY, *(text for talk in SMALL_TALK * 2 for text in (talk, catchphrase)))
    assert await unasked(game, catchphrase) == ""
    assert KEY in await unasked(game, f"{catchphrase} And the silver key?")


async def test_a_turn_recalls_unasked_and_by_tool_but_never_the_reply_it_replaces(
    long_ago, game, model
):
    assert await game.say("Ann, where is the silver key?") == ["Reply 1."]
    assert KEY in model.messages[-1]["content"] and KEY not in model.messages[0]["content"]
    call = ToolCall("recall_memory", {"entities": ["stair", "walrus"], "question": "Which?"})
    for command in ("Ann, think back.", "/rp retry"):
        model.will(Reply("", [call]), "A walrus tusk.")
        assert (await game.say(command))[-1] == "A walrus tusk."
        assert KEY in model.prompt and "Ann: A walrus" not in model.prompt
    await game.say("Ann, good night.")
    assert KEY not in model.prompt


async def test_a_long_message_is_recalled_by_its_part_that_matters(playing, game):
    await write(game, " ".join([*SMALL_TALK, KEY, *SMALL_TALK])[:11000], *SMALL_TALK * 2)
    assert KEY in await unasked(game, "Which stair has the silver key under it?")
    assert KEY in await game.rp("recall silver key")


async def test_a_short_story_pays_nothing(playing, game):
    await write(game, KEY)
    assert await unasked(game, "the silver key") == "" and await lookups(game) == {}
    note_written(game)
    assert "engine" not in vars(game.stage.services.recall)


async def test_the_model_searches_and_reads_around_a_hit(long_ago, game):
    tools = await lookups(game)
    found = await tools["recall_memory"]({"entities": ["key", "钥匙"], "question": "Where?"}, 500)
    reference = re.search(rf"\[(\w+)\].*{KEY}", found)[1]
    around = await tools["recall_around"]({"ref": reference, "radius": 1}, 500)
    said = [line.partition("Lin: ")[2] for line in around.splitlines()]
    assert said == ["Is anybody listening?", KEY, "Tell no one."]
    assert KEY in await tools["recall_around"]({"ref": f"[{reference}]", "radius": 99}, 70)
    assert "nothing" in await tools["recall_memory"]({"entities": "dragon"}, 500)
    for bad in ({}, {"entities": [{}]}, {"question": None}, {"ref": "f" * 40}, {"ref": "zz"}):
        assert "needs" in await tools["recall_memory"](bad, 500)
        assert "Nothing has" in await tools["recall_around"](bad, 500)
    demo = dataclasses.replace(game.stage.services.traits().info, demo=True)
    assert await lookups(game, model=demo) == {}


async def test_events_and_memories_are_found_and_a_memory_by_its_keys(keeping_state, game, model):
    await game.rp("use ann")
    memory = {"summary": "He lied to me.", "retrievalKeys": ["oath"], "evidence": evidence()}
    model.will(finalized(events=[event("The bridge fell.")], memories=[memory]))
    await game.say("Ann, hello")
    for question, kind in (("bridge", "event"), ("oath", "memory")):
        hit = (await search(game, question)).hits[0]
        assert (hit.document.kind, hit.index) == (kind, 1)
    assert "(event)" in await game.rp("recall bridge") and "lied" not in await game.rp(
        "recall lied"
    )
    assert "stories 1, messages 2, events 1, memories 1" in await game.rp("memory stats")


async def test_edits_and_deletions_hold_in_stored_blocks_and_on_new_branches(playing, game):
    await game.say("The password is plum.", id="old")
    await write(game, *SMALL_TALK * 3)
    await game.say("Ann, hello")
    await game.say("The ferry leaves at dawn.", id="carried")
    assert (await texts(game, "plum"))[0] == "The password is plum."
    await game.stage.revise(TAVERN, "old", "")
    await game.stage.revise(TAVERN, "carried", "The coach leaves at dusk.")
    for step in ("status", "retry", "story clone", "restart"):
        await (game.start() if step == "restart" else game.rp(step))
        assert await texts(game, "plum") == await texts(game, "ferry") == []
        assert (await texts(game, "coach")).count("The coach leaves at dusk.") == 1


async def test_blocks_are_stored_once_and_remade_when_stale(home, playing, game, monkeypatch):
    await write(game, KEY, *SMALL_TALK * 6)
    note_written(game)
    await until(lambda: blocks(home) == [(0, PARSER_VERSION), (BLOCK_ENTRIES, PARSER_VERSION)])
    expected, parsed, parse = await texts(game, "silver rain"), [], indexer.Block.parse
    monkeypatch.setattr(indexer.Block, "parse", lambda rows: parsed.extend(rows) or parse(rows))

    async def entries_read_again():
        parsed.clear()
        await game.start()
        assert await texts(game, "silver rain") == expected
        return len(parsed)

    assert await entries_read_again() < BLOCK_ENTRIES
    for damage in ("UPDATE recall_blocks SET data = 'x'", "UPDATE recall_blocks SET hash = 'x'"):
        home.query(damage)
        assert await entries_read_again() > 2 * BLOCK_ENTRIES
    monkeypatch.setattr(indexer, "PARSER_VERSION", newer := indexer.PARSER_VERSION + 1)
    assert await entries_read_again() > 2 * BLOCK_ENTRIES
    assert blocks(home) == [(0, newer), (BLOCK_ENTRIES, newer)]
    await game.stage.services.recall.drop(story_id(game))
    assert blocks(home) == []


async def test_an_index_that_grew_by_turns_ranks_as_one_made_at_once(playing, game):
    for start in range(0, 300, 30):
        await write(
            game, *(f"stone {n % 7} and {'moss ' * (n % 4)}{n}" for n in range(start, start + 30))
        )
        grown = await texts(game, "stone 3 moss", limit=50)
    await game.stage.services.recall.drop(story_id(game))
    assert await texts(game, "stone 3 moss", limit=50) == grown and len(grown) == 50


async def test_another_writer_and_unknown_or_broken_entries(home, playing, game):
    await write(game, "an amber ring", "a jade ring", "a coral ring")
    assert await texts(game, "silver") == []
    other = Game(home)
    await other.say(KEY, id="other")
    await other.stop()
    assert (await texts(game, "silver"))[0] == KEY
    home.query("UPDATE entries SET kind = 'future' WHERE CAST(body AS TEXT) LIKE '%amber%'")
    home.query("UPDATE entries SET body = '[]' WHERE CAST(body AS TEXT) LIKE '%jade%'")
    await game.stage.services.recall.drop(story_id(game))
    assert await texts(game, "ring") == ["a coral ring", KEY]


async def test_a_turn_does_not_wait_for_a_large_index(long_ago, game, monkeypatch):
    monkeypatch.setattr(recollection, "_INDEX_WAIT_SECONDS", 0)
    assert await unasked(game, "the silver key") == ""
    await until(
        lambda: (
            "_engine" in vars(recall := game.stage.services.recall)
            and recall._engine.indexer._states
        )
    )
