"""Numbers with a maximum, and the sheet that shows them."""

import pytest

from bot.chat import Person
from tests.harness import BOB, LIN, TAVERN, TERMINAL_PROMPT
from tests.support.proposals import PROSE, change, finalized

QING = Person("test:71", "阿青")


@pytest.fixture
async def held(game):
    await game.rp("use mira")
    for person in (LIN, BOB, QING):
        await game.say("Good evening.", person)
    await game.rp("state set Lin HP 12/20")
    table = game.stage.table(TAVERN)
    return lambda path="/conditions/HP", who=LIN: table.current.view.books.state.value(who.id, path)


async def test_a_gauge_is_set_in_plain_words(game, held):
    for line, value in (
        ("hp -5", "7/20"),
        ("hp +30", "20/20"),
        ("hp 9", "9/20"),
        ("hp -99", "0/20"),
        ("hp full", "20/20"),
        ("hp max 25", "20/25"),
        ("max hp 8", "8/8"),
        ("hp max +2", "8/10"),
        ("hp 15", "15/10"),
        ("hp +1", "15/10"),
        ("hp -1", "14/10"),
        ("hp = -2", "-2/10"),
        ("hp ３ ／ ６", "3/6"),
        ("hp max 0", "3/6"),
    ):
        said = await game.rp(f"state set Lin {line}")
        assert held() == value, (line, said)
    assert "Lin −1 HP (2/6)" in await game.rp("state set Lin hp -1")
    for line, value in (("生命12/12", "12/12"), ("生命上限15", "12/15"), ("生命 回满", "15/15")):
        await game.rp(f"状态 设定 阿青 {line}")
        assert held("/conditions/生命", QING) == value


async def test_several_numbers_are_written_together_or_not_at_all(game, held):
    await game.rp("state set Lin HP -2, AC 15, gold 4, Bob HP 8/8, dex 2")
    assert (held(), held("/conditions/AC"), held("/inventory/gold")) == ("10/20", 15, 4)
    assert (held(who=BOB), held("/conditions/dex", BOB)) == ("8/8", 2)
    await game.rp("state set 阿青 技能 侦查60，聆听 45")
    assert held("/conditions", QING) == {"侦查": 60, "聆听": 45}
    await game.rp("state set Lin location Pier 9, berth 4")
    assert held("/location") == "Pier 9, berth 4"
    assert "nobody in this story" in await game.rp("state set Lin HP -1, Bobb HP +2")
    await game.rp("state set Lin HP -1, gold -5")
    assert (held(), held("/inventory/gold")) == ("10/20", 4)
    assert "no maximum" in await game.rp("state set Lin AC full")


@pytest.mark.parametrize(
    ("op", "value", "left", "waits"),
    [
        ("remove", "5", "7/20", False),
        ("remove", "5 HP", "7/20", False),
        ("add", "-5", "7/20", False),
        ("remove", 50, "0/20", False),
        ("add", "fifteen", "20/20", False),
        ("replace", "7", "7/20", False),
        ("replace", "7 / 20", "7/20", False),
        ("replace", "+3", "15/20", False),
        ("replace", "-3", "12/20", True),
        ("replace", "badly hurt", "12/20", True),
        ("remove", "a few", "12/20", True),
        ("remove", None, "12/20", True),
        ("add", None, "12/20", False),
    ],
)
async def test_the_model_counts_with_a_gauge(game, model, held, op, value, left, waits):
    model.will(finalized(change("conditions.hp", value, op=op, subject="Lin")))
    notice = "\n".join(await game.say("Mira, I duck", LIN))
    assert 'conditions.HP = "12/20"' in model.prompt
    assert (held(), "Waiting" in notice) == (left, waits), notice
    await game.rp("undo")
    assert held() == "12/20"


async def test_a_gauge_of_belongings_changes_hands_and_is_not_overdrawn(game, model, held):
    await game.rp("state set Lin inventory arrows 6/20")
    give = {"op": "remove", "subject": "Lin", "to": "Bob"}
    model.will(*(finalized(change("inventory.arrows", n, **give)) for n in (2, 9)))
    assert "(4/20)" in (await game.say("Mira, I share", LIN))[-1]
    assert "Waiting" in (await game.say("Mira, more", LIN))[-1]
    assert (held("/inventory/arrows"), held("/inventory/arrows", BOB)) == ("4/20", 2)


async def test_a_secret_wound_is_on_no_open_sheet_or_roll(game, model, held):
    wound = change("conditions.HP", 5, op="remove", subject="Lin", observedBy=["Mira"])
    model.will(finalized(wound), finalized(change("conditions.HP", 1, op="remove", subject="Lin")))
    said = [*await game.say("Mira, I drink", LIN), *await game.say("Mira, ow", LIN)]
    assert held() == "6/20" and "6/20" not in "".join(said)
    assert "HP: 11/20" in await game.rp("sheet me", LIN)
    assert "6/20 🔒 (the table sees 11/20)" in await game.rp("sheet Lin")
    assert "= 32" in await game.rp("roll 1d1+hp+hp.max", LIN)


async def test_one_sheet_or_all(game, held):
    await game.rp("state set Lin dex 3, gold 12, Bob HP 1/90")
    await game.rp("state set Lin knowledge birthday 12/25")
    assert await game.rp("state show lin", BOB) == (
        "【Lin】\n• ▰▰▰▰▰▰▱▱▱▱ HP: 12/20\n• stats — dex: 3\n• inventory — gold: 12"
        "\n• knowledge — birthday: 12/25"
    )
    assert (await game.rp("state", BOB)).startswith("【Bob】\n• ▰▱▱▱▱▱▱▱▱▱ HP: 1/90\n\n【Lin】")
    assert "Nothing is recorded for 阿青" in await game.rp("sheet me", QING)
    assert "Nothing is recorded for Zed" in await game.rp("sheet me", Person("test:99", "Zed"))
    assert "Did you mean" in await game.rp("sheet Linn")


async def test_a_narrators_monster_has_a_sheet_unless_it_is_a_secret(game, model):
    await game.rp("use default")
    goblin = change("conditions.HP", "7/7", op="add", subject="Goblin")
    spider = change("conditions.HP", "2.5/4", subject="Spider", observedBy=["Spider"])
    model.will(finalized(goblin, spider, text=f"{PROSE} A goblin snarls. A spider waits."))
    await game.say("Narrator, I look about", LIN)
    await game.rp("state set goblin hp -3")
    assert "HP: 4/7" in await game.rp("sheet goblin", LIN)
    assert "Goblin (4/7)" in await game.rp("order Goblin 12, Lin 3")
    assert "HP: 2.5/4 🔒" in await game.rp("sheet spider")
    for name in ("spider", "spidr"):
        said = await game.rp(f"sheet {name}", LIN)
        assert "Nobody in this story" in said and "Spider" not in said
    await game.rp("order end")
    assert (await game.rp("order roll")).count("🎲") == 1


async def test_the_terminal_draws_a_box(terminal):
    async with terminal("mira") as typing:
        await typing("/rp state set HP 12/20, dex 3\r", "Recorded")
        await typing("", TERMINAL_PROMPT)
        await typing("/rp sheet\r", r"(?s)╭─.*Mira.*▰▰▰▰▰▰.*HP: 12/20.*Stats.*dex: 3.*╯")
