"""The registry, the text parser and the translations."""

import asyncio
import re
import string
import threading
from pathlib import Path

import pytest

import bot
from bot.chat import Capabilities
from bot.commands import parser, reference
from bot.commands.command import Who
from bot.commands.dispatcher import Caller, Dispatcher
from bot.commands.registry import BY_PATH, COMMANDS
from bot.i18n import catalog
from bot.library import cards, shelf
from bot.platforms.discord import slash
from tests.harness import CELLAR, GM, LIN, TAVERN
from tests.rig.discord import command_limits

SOURCE = Path(bot.__file__).parent
AREAS = [path.stem for path in (SOURCE / "i18n").glob("*.yaml")]


@pytest.mark.parametrize(
    ("text", "path", "values"),
    [
        ("/rp", "help", {}),
        (" /RP  Use  Mira ", "use", {"persona": "Mira"}),
        ("／rp　故事　新建　Lin's  {night}", "story new", {"title": "Lin's  {night}"}),
        ("/rp故事新建", "story new", {}),
        ("/角色 story 新建", "story new", {}),
        ("/rp validate alice", "library validate", {"id": "alice"}),
        ("/rp 检查 世界", "inspect", {"what": "world"}),
        ("/角色使用alice", "use", {"persona": "alice"}),
        ("/rp settings", "settings show", {}),
        ("/rp settings set a b c", "settings set", {"key": "a", "value": "b c"}),
    ],
)
def test_text_commands(text, path, values):
    invocation = parser.parse(text)
    assert (invocation.command.path, invocation.values) == (path, values)


def test_other_commands_are_not_ours():
    assert not any(map(parser.is_command, ["/rpg", "rp use", "say /rp", "/角色卡"]))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("staus", "Did you mean “status”?"),
        ("story", "/rp story new [title]"),
        ("off now", "“now” is more than"),
        ("use alise", "Did you mean “alice”?"),
        ("inspect nothing", "character|world|system"),
        ("inspect world", "No persona is playing"),
        ("settings set language", "“value” is missing"),
        ("settings set answerall maybe", "Write true or false"),
        ("settings set timezon UTC", "Did you mean “timeZone”?"),
        ("settings set timeZone ../etc", "IANA"),
        ("settings set speakers 99", "not changed. Write a whole number from 1 to 10."),
        ("story pause soon", "Nothing was paused. Write a length of time"),
        ("story list 0", "not a valid value for “page”"),
        ("library edit saltmarch new", "needs keys and text"),
    ],
)
async def test_a_mistake_gets_its_fix(game, command, expected):
    assert expected in await game.rp(command)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.path)
async def test_permission_is_checked_and_both_languages_answer(game, command):
    await game.rp("use mira")
    refused = "Only a moderator" in await game.rp(command.path, by=LIN)
    assert refused is (command.who is Who.MODERATOR)
    english, chinese = await game.rp(command.path), await game.rp(command.alias)
    assert "went wrong" not in english and "内部出错" not in chinese
    assert re.search("[一-鿿]", chinese) and english != chinese


async def test_a_servers_language_holds_in_all_its_channels_until_reset(game):
    await game.rp("settings set language 中文")
    await game.start()
    assert "这里还没有角色" in await game.rp("status", at=CELLAR)
    await game.rp("settings set language default")
    assert "No persona" in await game.rp("status", at=CELLAR)


def test_the_slash_tree_is_within_discords_limits():
    definition = slash.definition()
    command_limits.check([definition])
    assert len(definition["options"]) <= 25


@pytest.mark.parametrize("area", AREAS)
def test_every_text_has_both_languages_with_the_same_blanks(area):
    def blanks(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    for key, texts in catalog(area).items():
        assert blanks(texts["en"]) == blanks(texts["zh"]), key


def test_every_key_in_the_source_has_a_text():
    source = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    used = set(re.findall(rf'"({"|".join(AREAS)})\.(?!safetensors)(\w+)"', source))
    used -= {("panel", "lock"), ("panel", "json"), ("model", "name")}  # Two files, and a setting.
    assert used and [key for key in used if key[1] not in catalog(key[0])] == []


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_name_the_same_commands_and_those_exist(area):
    def named(text):
        mentions = re.findall(r"/rp (?!and |review \{)\w+(?: \w+)?", text)
        return {parser.find_command(mention)[0].path for mention in mentions}

    for key, texts in catalog(area).items():
        assert named(texts["en"]) == named(texts["zh"]), key
        # Discord has no short forms.
        assert all(f"/rp {path}" in texts["en"] for path in named(texts["en"])), key


async def test_one_who_types_chinese_is_told_the_chinese_commands(game):
    assert "/rp 使用 <角色>" in await game.rp("状态")
    assert "/rp 故事 新建 [标题] — " in await game.rp("帮助 故事")
    assert "/rp 使用 <角色>" not in await game.rp("status")


async def test_a_slash_command_is_told_only_of_slash_commands(game):
    async def respond(response):
        answers.append(response.text)

    await game.start()
    answers, caller = [], Caller(TAVERN, GM, prefers_chinese=True)
    await Dispatcher(game.stage).invoke(caller, parser.parse("/rp help story"), respond)
    assert "/rp story new [标题] — 开始一个新故事" in answers[0]


async def test_completing_reads_the_cards_off_the_event_loop(home, game, monkeypatch):
    def load_card(path, problems):
        readers.add(threading.current_thread())
        return cards.load_card(path, problems)

    readers = set()
    monkeypatch.setattr(shelf, "load_card", load_card)
    home.write("personas/ann.yaml", "name: Annabel\n")
    await game.start()
    readers.clear()
    use, suggest = BY_PATH["use"], Dispatcher(game.stage).suggest
    found = await suggest(Caller(TAVERN, GM), use, "persona", {"persona": "bel"})
    assert [item.value for item in found] == ["ann"]
    assert readers and threading.current_thread() not in readers
    assert await suggest(Caller(TAVERN, LIN), use, "persona", {"persona": "bel"}) == []


async def test_two_channels_editing_one_card_both_keep_their_change(game):
    await game.start()
    await asyncio.gather(
        game.rp("library edit mira nicknames Keeper"),
        game.rp("library edit mira tags inns", at=CELLAR),
    )
    assert "Keeper" in await game.rp("library edit mira nicknames")
    assert "inns" in await game.rp("library edit mira tags")


async def test_the_examples_go_where_the_notice_says(home, game):
    assert "this server's library" in await game.rp("library init")
    assert not (home.folder / "personas").exists()


async def test_a_typed_whisper_takes_a_name_with_spaces_where_there_are_forms(home, game, model):
    home.write("personas/marie.yaml", "name: Ann Marie\n")
    game.capabilities = Capabilities(forms=True)
    await game.rp("use marie")
    assert "🤫 Ann Marie" in await game.rp("whisper Ann Marie the key is here")
    assert "(whispering to you): the key is here" in model.prompt


def test_the_reference_page_is_current():
    assert (SOURCE.parent / "docs/commands.md").read_text("utf-8") == reference.page()
