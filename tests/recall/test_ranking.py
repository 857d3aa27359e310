"""What, beside shared words, puts one message before another."""

import re
from datetime import UTC, datetime

import pytest

from bot.recall import question
from tests.harness import BOB, TAVERN
from tests.support.proposals import event, finalized
from tests.support.recalling import SMALL_TALK, lookups, texts, write

APART = SMALL_TALK[:30]


@pytest.fixture
async def begun(playing, game):
    """No message of a test is then the first of its story."""
    await write(game, *APART, when=datetime(2024, 1, 1, tzinfo=UTC))


async def scatter(game, *said):
    await write(game, *APART, *(text for each in said for text in (each, *APART)))


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("Which instruments?", "She took up the violin."),
        ("any siblings?", "There is a brother in Karsh."),
        ("会什么乐器？", "学过八年琵琶。"),
        ("母亲在哪里？", "我妈去了泉州。"),
    ],
)
async def test_a_word_finds_those_that_are_related_to_it(begun, game, asked, answer):
    await scatter(game, answer)
    assert (await texts(game, asked))[0] == answer


async def test_the_word_itself_comes_before_a_related_one(begun, game):
    await scatter(game, "A dog barked.", "A puppy barked.")
    assert await texts(game, "dog", limit=2) == ["A dog barked.", "A puppy barked."]


@pytest.mark.parametrize(
    ("said", "questions"),
    [
        (
            ["Ships sailed yesterday.", "Twelve ships sailed.", "Ships sailed for Karsh."],
            ["When did ships sail?", "How many ships sailed?", "Where did ships sail?"],
        ),
        (
            ["商船昨天启航。", "商船十艘启航。", "商船《远》启航。"],
            ["商船何时启航？", "多少商船启航？", "商船叫啥，启航了？"],
        ),
    ],
    ids=["en", "zh"],
)
async def test_a_question_gets_the_sort_of_answer_that_it_wants(begun, game, said, questions):
    await scatter(game, *said)
    assert [(await texts(game, each))[0] for each in questions] == said


async def test_an_edit_changes_what_sort_a_message_is(begun, game):
    await write(game, *APART)
    await game.say("Ships sailed away.", id="edited")
    await scatter(game, "Ships sailed away, big ships.")
    assert (await texts(game, "When did ships sail?"))[0] == "Ships sailed away, big ships."
    await game.stage.revise(TAVERN, "edited", "Ships sailed yesterday.")
    assert (await texts(game, "When did ships sail?"))[0] == "Ships sailed yesterday."


async def test_i_and_you_mean_the_asker_and_the_other(begun, game, model):
    await write(game, *APART)
    model.will("Plums are best.")
    await game.say("Ann, hello")
    await scatter(game, "Pears are best.", *SMALL_TALK[:6])
    for asked, fruit in {
        "What did I call best?": "Pears",
        "What did you call best?": "Plums",
        "你还记得我说什么best？": "Pears",
    }.items():
        assert (await texts(game, asked))[0] == f"{fruit} are best."
    search = (await lookups(game))["recall_memory"]
    found = await search({"question": "What did I call best?"}, 90)
    assert re.findall(r"(\w+) are best", found) == ["Plums"]


async def test_an_event_counts_as_the_word_of_whoever_it_names(keeping_state, game, model):
    await game.rp("use mira")
    model.will(finalized(events=[event("Bob burned the granary.")]))
    await game.say("Mira, hello")
    await write(game, *APART, "Granary? What granary?", by=BOB)
    assert (await texts(game, "What did Bob do to the granary?"))[0] == "Bob burned the granary."


@pytest.mark.parametrize(
    ("text", "is_remark"),
    [
        ("The lift is broken, and six flights of stairs have left me limping.", True),
        ("I took the stairs again today. Can you believe that?", True),
        ("今天电梯坏了，爬完六层楼我就瘸了。", True),
        ("What did Oren sell at the market in the first week of May", False),
        ("苏晚在医院工作的时候受了什么委屈", False),
        ("silver key stair", False),
    ],
)
def test_a_remark_is_told_from_a_question_and_from_keywords(text, is_remark):
    assert question.is_remark(text) is is_remark
