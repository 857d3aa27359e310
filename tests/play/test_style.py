"""Length, tense and point of view, and the phrases that a persona has worn out."""

import pytest

from bot.text.repeats import shared_phrases
from tests.harness import LIN

WORN = "You keep repeating"
HABIT = (
    "*She wipes flour from her hands.* “Rye, or barley?”",
    "“Two coppers.” Ann wipes flour from her hands and waits.",
    "The oven door bangs. She wipes flour from her hands, frowning.",
)


@pytest.fixture
async def ann(home, game, fast_players):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker. She says “mind the crumbs”.\n")
    await game.rp("use ann")


async def after(game, model, replies, said="Ann, go on"):
    """The prompt that follows these replies."""
    model.will(*replies)
    for _ in range(len(replies) + 1):
        await game.say(said)
    return model.prompt


async def test_style_is_in_the_notes_and_leaves_the_cache_alone(ann, game, model):
    await game.say("Ann, hello")
    system = model.messages[0]
    assert "chosen this style" not in model.prompt
    await game.rp("settings set replyLength 150 words")
    await game.rp("settings set tense Past")
    await game.rp("settings set point_of_view 3rd")
    await game.say("Ann, bread")
    notes = model.messages[-1]["content"]
    assert all(words in notes for words in ("about 150 words", "past tense", "third person"))
    assert model.messages[0] == system
    await game.rp("settings set tense off")
    await game.say("Ann, more")
    assert "past tense" not in model.prompt and "third person" in model.prompt


async def test_style_is_set_and_told_in_chinese(home, game, model):
    home.write("personas/qing.yaml", "name: 阿青\nprompt: 客栈的掌柜，说话很快。\n")
    await game.rp("use qing")
    assert "第二人称" in await game.rp("设置 修改 人称 二")
    assert "现在" in await game.rp("设置 修改 时态 现在时")
    assert "短" in await game.rp("设置 修改 回复长度 简短")
    assert "过去、现在" in await game.rp("设置 修改 时态 将来")
    assert "10 到 2000" in await game.rp("设置 修改 回复长度 5")
    await game.say("阿青，来壶茶")
    assert all(words in model.prompt for words in ("第二人称", "现在时", "不超过 80 字"))


async def test_a_simulations_writer_keeps_the_style(begun, company, game, model):
    await game.rp("settings set tense present")
    await game.say("I wait.")
    assert "present tense" in model.prompt and "Write the next passage" in model.prompt


async def test_a_worn_phrase_is_named_until_it_is_rewound(ann, game, model):
    assert "“wipes flour from her hands”" in await after(game, model, HABIT)
    await game.rp("undo")
    await game.rp("undo")
    await game.say("Ann, well?")
    assert WORN not in model.prompt


async def test_naming_worn_phrases_can_be_turned_off(ann, game, model):
    await game.rp("settings set avoidRepeats off")
    assert WORN not in await after(game, model, HABIT)


async def test_what_the_card_or_the_players_say_is_no_habit(ann, game, model):
    replies = [f"{start}, mind the crumbs. Yes, cursed silver key." for start in ("Oh", "Ah", "So")]
    assert WORN not in await after(game, model, replies, "Ann, the cursed silver key")


async def test_whispered_words_are_never_named(ann, game, model):
    model.will(*HABIT)
    for _ in HABIT:
        await game.rp("whisper ann psst", LIN)
    await game.say("Ann, hello")
    assert WORN not in model.prompt


@pytest.mark.parametrize(
    ("texts", "phrases"),
    [
        (
            ("她嘴角微微上扬，放下茶杯。", "阿青嘴角微微上扬：“请。”", "雨停了，她嘴角微微上扬。"),
            ["嘴角微微上扬"],
        ),
        (("他轻叹一声。", "老周轻叹一声，走了。", "轻叹一声后又坐下"), ["轻叹一声"]),
        (
            ("Her eyes narrow.", "So, her eyes narrow", "“No.” Her eyes narrow!"),
            ["Her eyes narrow"],
        ),
        (("Her eyes narrow.", "Her eyes narrow.", "She nods."), []),
        (("One of the men left.", "It is one of the best.", "Take one of the two."), []),
        (("To the Silver Lantern Inn!", "At the Silver Lantern Inn", "the Silver Lantern Inn"), []),
        (("我不知道你在说什么。",) * 3, []),
        (("Mood: calm and wary\n【好感度】：略有上升\n| left hand torch |",) * 3, []),
    ],
)
def test_which_phrases_are_shared(texts, phrases):
    assert shared_phrases(texts, 3) == phrases
