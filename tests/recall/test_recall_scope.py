"""Scope is a wall: other stories, abandoned branches and what a reader did not witness."""

import asyncio
import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chat import Place
from bot.recall import query
from bot.recall.block import Block
from bot.recall.corpus import Corpus, Indexed
from bot.recall.documents import identity
from bot.recall.excerpt import excerpt
from bot.recall.index import Index
from bot.recall.query import CHANNEL, OPERATOR, Query
from bot.recall.ranking import Ranking
from bot.storage.recall_sources import Row, Source
from bot.text import tokens
from bot.text.clean import clean
from tests.harness import BOB, CELLAR, GM, LIN, PRIVATE, TAVERN
from tests.support.recalling import SMALL_TALK, lookups, search, texts, unasked, write

TRAITOR = "The traitor is Oren."
ELSEWHERE = Place("test", "test:other", "test:other-tavern", "tavern")
SOURCE = Source("story", "server", "channel", "", None, None, None, None, None, "story")


@pytest.fixture
async def everywhere(engine, home, game):
    home.configure(model={"context_tokens": 3000})
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    for place in (TAVERN, CELLAR, PRIVATE, ELSEWHERE):
        await game.rp("use ann", at=place)


async def knows(game, at=TAVERN):
    """By each way there is of recalling, which must agree."""
    await write(game, *SMALL_TALK * 2, at=at)
    told = await unasked(game, "So who is the traitor, the traitor?", at)
    looked_up = await (await lookups(game, at))["recall_memory"]({"question": "traitor"}, 900)
    answers = {"Oren" in text for text in (told, looked_up, await game.rp("recall traitor", at=at))}
    assert len(answers) == 1
    return answers.pop()


async def test_a_traitor_stays_in_his_story_and_on_his_branch(everywhere, game, model):
    model.will(TRAITOR)
    await game.say("Ann, who?")
    await game.rp("story clone")
    assert await knows(game) and not await knows(game, CELLAR)
    await game.rp("story resume 1")
    await game.rp("undo")
    assert not await knows(game)
    await game.rp("story new")
    assert not await knows(game)


async def test_an_open_story_reaches_its_server_and_no_further(everywhere, game, model):
    for place in (PRIVATE, ELSEWHERE):
        await write(game, TRAITOR, at=place)
    model.will(TRAITOR, "I forget.")
    await game.say("Ann, who?", at=CELLAR)
    assert "Only a moderator" in await game.rp("memory scope server", by=LIN)
    assert "other stories" in await game.rp("memory scope server")
    await game.start()
    assert "in “cellar”" in await unasked(game, "The traitor, who?") and await knows(game)
    await game.rp("retry", at=CELLAR)
    assert not await knows(game)
    await game.rp("swipe 1", at=CELLAR)
    await game.rp("memory scope story")
    assert not await knows(game)


async def test_the_second_stage_adds_from_named_stories_and_is_not_refilled(home, everywhere, game):
    await write(game, "gold gold gold", "gold gold gold")
    await game.rp("story new 北方 Salt Road", at=CELLAR)
    await write(game, "gold gold gold gold", *SMALL_TALK[:5], "some gold, and more", at=CELLAR)
    await game.rp("story clone")
    await game.rp("memory scope server")
    home.query(r"UPDATE stories SET project = 'C:\work\Old-Mill\' WHERE title LIKE '%Salt%'")

    async def stages(entity, limit):
        found = await search(game, "", entities=("gold", entity), limit=limit)
        return [[hit.document.text for hit in hits] for hits in (found.hits, found.related)]

    for entity in ("salt road", "CELLAR", "old mill", "北方"):
        first, second = await stages(entity, 3)
        assert sorted(first) == ["gold gold gold"] * 2 + ["gold gold gold gold"]
        assert len(second) == 2 and not set(first) & set(second)
    for entity in ("road salt", "sal", "work"):
        assert (await stages(entity, 3))[1] == []
    home.configure(recall={"limit": 3})
    await game.start()
    assert re.search(
        "From the story so far.*More from", await game.rp("recall salt gold"), re.DOTALL
    )


async def test_each_reader_finds_only_what_was_for_them(everywhere, game):
    said = {
        "code one": None,
        "code two": ("*", "bob"),
        "code three": ("ann", LIN.id),
        "code four": (),
    }
    for text, audience in said.items():
        await write(game, text, audience=audience)
    for reader, expected in (
        (query.persona("ann"), "one three"),
        (query.persona("bob"), "one two"),
        (query.player(LIN.id), "one two three"),
        (query.player(BOB.id), "one two"),
        (CHANNEL, "one two"),
        (OPERATOR, "one two three"),
    ):
        assert {text[5:] for text in await texts(game, "code", reader)} == {*expected.split()}
    assert "three" not in await game.rp("recall code", by=GM)
    await write(game, *SMALL_TALK * 2)
    tools = await lookups(game)
    reference = re.search(
        r"\[(\w+)\].*one", await tools["recall_memory"]({"question": "code"}, 900)
    )
    around = await tools["recall_around"]({"ref": reference[1], "radius": 1}, 900)
    assert re.findall(r"code (\w+)", around) == ["one", "three"]
    hidden = (await search(game, "two")).hits[0].reference
    assert "Nothing has" in await tools["recall_around"]({"ref": hidden}, 900)


async def test_on_qq_an_answer_with_a_secret_goes_privately(home, qq, server):
    await server.start()
    await qq.connect()
    await qq.group_message(700, 1, "/rp use mira", role="owner")
    await qq.next_in_group(700)
    await qq.group_message(700, 2, "the password is plum")
    await qq.group_message(700, 2, "/rp recall password")
    while "plum" not in (await qq.next_in_group(700)).text:
        pass
    home.query("""UPDATE entries SET audience = '["qq:2"]' WHERE body LIKE '%plum%'""")
    await qq.group_message(700, 2, "/rp recall password")
    assert "plum" in (await qq.next_in_private(2)).text


AUDIENCES = st.sampled_from([None, (), ("ann",), ("*", "bob"), ("lin", "bob")])
WORDS = st.lists(st.sampled_from(["key", "ring", "林月", "rain", "Bob"]), max_size=4).map(" ".join)
READERS = st.sampled_from([query.persona("ann"), query.player("lin"), CHANNEL, OPERATOR])


def row(seq, parent, name, text, audience, at):
    body = json.dumps(
        {"kind": "said", "speaker": name, "name": name, "text": text, "message_id": ""}
    )
    witnesses = None if audience is None else json.dumps(audience)
    return Row(seq, parent, str(seq), "said", 1, at, "", witnesses, body, None)


def ranked(index, asked):
    corpus = Corpus([Indexed(SOURCE, index)], asked)
    return Ranking(corpus, asked, None).best(20)


@given(st.data(), READERS, WORDS, st.booleans())
def test_text_out_of_scope_changes_no_hit_and_no_score(data, reader, question, is_talk):
    """The whole tree ranks exactly as a story that never had anything else."""
    index, written, edits, head = Index(), [], {}, None
    for seq in range(data.draw(st.integers(1, 14))):
        parent = data.draw(st.sampled_from([head, head, *range(seq)]))
        name = data.draw(st.sampled_from(["Lin", "Bob"]))
        at = seq * 10**7 + data.draw(st.integers(0, 10**7 - 1))
        written.append([parent, name, data.draw(WORDS), data.draw(AUDIENCES), at])
        index = index.with_blocks([Block.unpack(Block.parse([row(seq, *written[seq])]).pack())])
        index = index.with_head(head := data.draw(st.sampled_from([seq, seq, *range(seq)])))
        if data.draw(st.integers(0, 3)) == 0:
            changed = data.draw(st.integers(0, seq))
            written[changed][2] = data.draw(WORDS)
            index = index.with_edits(edits := edits | {identity(str(changed)): written[changed][2]})
    visible = []
    while head is not None:
        head, name, text, audience, at = written[head]
        if text and reader.may_read(audience):
            visible.insert(0, (name, text, None, at))
    rows = [row(seq, seq - 1 if seq else None, *rest) for seq, rest in enumerate(visible)]
    alone = Index().with_blocks([Block.parse(rows)] if rows else []).with_head(len(rows) - 1)
    asked = Query("story", reader, question, unasked=is_talk)
    assert ranked(index, asked) == ranked(alone, asked)


DATE_LIKE = st.lists(st.sampled_from(["2024", "31", "may", "in ", *"05٣二十-/ 年月日"])).map(
    "".join
)


@given(st.text(st.characters()) | DATE_LIKE, st.integers(0, 80))
def test_any_text_is_a_safe_question_and_a_safe_message(text, room):
    text = clean(text)
    index = Index().with_blocks([Block.parse([row(0, None, text, text, None, 0)])]).with_head(0)
    assert all(score >= 0 for _, score in ranked(index, Query("story", OPERATOR, text)))
    shown = excerpt(text * 9, text, room)
    assert "\n" not in shown and tokens.estimate(shown) <= room


async def test_searches_and_writes_may_overlap(everywhere, game):
    numbers = itertools.count()

    async def write_and_find(place):
        for _ in range(6):
            word = f"word{next(numbers)}"
            await write(game, *SMALL_TALK[:20], word, at=place)
            assert (await texts(game, word, at=place))[0] == word

    await asyncio.gather(*map(write_and_find, (TAVERN, TAVERN, TAVERN, CELLAR)))
