"""The help, the list of personas, and what a newcomer is told."""

import re

import pytest

from bot.commands import parser
from bot.commands.command import Visibility, Who
from bot.commands.dispatcher import Caller, Dispatcher
from bot.commands.registry import BY_PATH, COMMANDS
from bot.i18n import catalog
from tests.harness import GM, LIN, PRIVATE, TAVERN

VEX = """\
    name: Vex
    nick_name: [Countess]
    description: A patron of the opera.
    traits: [bloodthirsty]
    prompt: You are a VAMPIRE, and keep it to yourself.
    greeting: Enter, mortal.
    notes: The twist is the crypt.
"""


async def answer(game, line, by=GM, at=TAVERN):
    async def respond(response):
        responses.append(response)

    responses = []
    await Dispatcher(game.stage).invoke(Caller(at, by), parser.parse(f"/rp {line}"), respond)
    return responses[0]


@pytest.mark.parametrize("word", ["help", "帮助"])
async def test_the_help_is_one_screen_for_the_askers_role(game, word):
    for person in (GM, LIN):
        shown = await game.rp(word, person)
        assert len(shown) < 800 and len(shown.splitlines()) <= 14
        named = [parser.find_command(line)[0] for line in re.findall("/rp .*", shown)]
        assert any(each.who is Who.MODERATOR for each in named) is (person is GM)


async def test_every_command_is_under_a_topic_that_its_users_are_offered(game):
    for person in (GM, LIN):
        topics = (await game.rp("help", person)).rpartition("Topics: ")[2].split(", ")
        assert topics.pop() == "all"
        pages = "\n".join([await game.rp(f"help {topic}", person) for topic in topics])
        everything = await game.rp("help all", person)
        for each in COMMANDS:
            about = each.description.render("en")
            is_theirs = person is GM or each.who is not Who.MODERATOR
            assert (f"— {about}" in pages) is (f"— {about}" in everything) is is_theirs, each.path


async def test_help_on_one_command_and_on_none(game):
    assert "/rp state set Lin gold 12" in await game.rp("help state set")
    assert "/rp 状态 设定 阿青 金币 12" in await game.rp("帮助状态设定")
    assert "for moderators" in await game.rp("help library", LIN)
    assert "Did you mean “story”?" in await game.rp("help stroy")


def test_each_example_is_of_its_own_command():
    for key, texts in catalog("guide").items():
        if key.startswith("example_"):
            command = BY_PATH[key.removeprefix("example_").replace("_", " ")]
            for line in "\n".join(texts.values()).splitlines():
                assert parser.parse(line).command is command


async def test_what_use_suggests_gets_an_answer(game):
    suggested = re.search("Try “(.*?)”", await game.rp("use mira"))[1]
    assert await game.say(suggested) == ["Reply 1."]
    assert "Try" not in await game.rp("use mira")
    assert "Every message here is answered" in await game.rp("use mira", at=PRIVATE)


async def test_settings_are_named_in_chinese(game):
    assert "全部回复 = 开" in await game.rp("设置 修改 全部回复 开")
    assert "插话 未修改" in await game.rp("设置 修改 插话 很多")
    assert "answerAll = true" in await game.rp("settings")


async def test_a_cards_secrets_are_searched_and_previewed_only_for_who_may_read_it(home, game):
    home.write("personas/vex.yaml", VEX)
    await game.start()
    for asker in ((LIN, TAVERN), (LIN, PRIVATE)):
        for secret in ("vampire", "bloodthirsty", "mortal", "crypt", "vex vampire"):
            assert "Nothing matches" in (await answer(game, f"list {secret}", *asker)).text
        for search in ("opera", "Vex"):
            shown = (await answer(game, f"list {search}", *asker)).text
            assert "Countess" in shown and "patron" in shown
            assert not re.search("VAMPIRE|blood|mortal|crypt", shown)

    for search, told, visibility in (
        ("vampire", "Vex", Visibility.SECRET),
        ("vex", "VAMPIRE", Visibility.SECRET),
        ("opera", "Vex", Visibility.QUIET),
        ("ampire", "Nothing matches", Visibility.QUIET),
    ):
        response = await answer(game, f"list {search}")
        assert told in response.text and response.visibility is visibility


@pytest.mark.parametrize("search", ["INN", "ｉｎｎ", "won't", "won’t", "客栈，", "ＶＩＰ", "vip"])
async def test_a_cards_prose_is_searched_however_the_words_are_typed(home, game, search):
    home.write("personas/ann.yaml", "name: Ann\ndescription: Inn. She won’t say. 客栈，ＶＩＰ")
    assert "ann · Ann" in await game.rp(f"list {search}", LIN)


async def test_a_preview_keeps_the_other_matches(home, game):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.")
    home.write("personas/aanna.yaml", "name: Joanna")
    first, *_, last = (await game.rp("list ANN", LIN)).splitlines()
    assert (first, last) == ("• ann · Ann", "• aanna · Joanna")


@pytest.mark.parametrize(("word", "found"), [("dice", "/rp roll"), ("narrator", "/rp use")])
async def test_help_on_a_word_that_names_no_command(game, word, found):
    assert found in await game.rp(f"help {word}")
