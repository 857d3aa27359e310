"""A narrator: its card, the actions that it answers, its minor characters, and their promotion."""

import json

import pytest

from bot.library.first_names import short_name
from bot.play.intake.actions import is_deed
from bot.story.proposal import SCHEMA, TOOL_NAME
from tests.harness import BOB, CELLAR, GM, LIN
from tests.rig.model import Reply, ToolCall
from tests.support.proposals import finalized

AMBUSH = 'Two goblins drop from the rafters.\n"Toll," says Grik, and licks his knife.'


def fact(subject, path="conditions.hp", value="7", op="replace", quote="Toll", **fields):
    return {"subject": subject, "op": op, "path": path, "value": value, "quote": quote} | fields


@pytest.fixture
async def narrated(home, game, fast_players):
    home.write("personas/ann.yaml", "name: Ann\nprompt: card-of-ann")
    await game.rp("use narrator")


@pytest.fixture
async def ambushed(narrated, game, model):
    model.will(
        finalized(
            fact("Grik"),
            fact("Grik", "goals.x", "steal the lantern", observedBy=["Grik"]),
            text=AMBUSH,
            events=[
                {"summary": "Grik demanded a toll.", "quote": "Toll"},
                {"summary": "The rafters creaked.", "quote": "the rafters"},
            ],
            memories=[{"summary": "Lin looks rich.", "owner": "Grik", "quote": "licks his knife"}],
        )
    )
    await game.say("I step inside.")
    await game.rp("review accept 1")


def offered(model):
    return model.requests[-1].body["tools"][0]["function"]["parameters"]


@pytest.mark.parametrize(
    "post",
    [
        "*draws a knife*",
        '"Stay back." *She draws a knife.*',
        "I open the door",
        "ok, we'll take the left tunnel",
        "I think it's a trap. I poke the chest.",
        "Wren climbs the wall.",
        "attack! [[1d20+5]]",
        "我推开门",
        "那我们往北走。",
        "我去看看那口井",
        "【拔剑】",
    ],
)
def test_a_deed_is_told_from_talk(post):
    assert is_deed(post, "Wren")


@pytest.mark.parametrize(
    "post",
    [
        "lol",
        "brb, dinner",
        "I think we should rest",
        "I don't know",
        "I'm back",
        "I'll be late tomorrow",
        "that was *so* close",
        "2*3*4 is 24",
        "Wrenches are heavy",
        "Bob, what do you say?",
        "我觉得有诈",
        "我也是",
        "我去，这么多",
        "哈哈哈",
    ],
)
def test_talk_is_told_from_a_deed(post):
    assert not is_deed(post, "Wren")


async def test_the_narrator_answers_actions_and_leaves_talk_and_others_calls(narrated, game, model):
    await game.rp("cast add ann")
    assert await game.say("brb, dinner") == []
    await game.say("*I hand Ann the key*")
    assert len(model.requests) == 1 and "card-of-ann" in model.prompt
    await game.say("*I go upstairs alone.* What do I find?")
    assert "You narrate" in model.prompt and "Stay in character" not in model.prompt
    await game.rp("settings set 回应行动 关")
    assert await game.say("I search the room.") == []


async def test_with_answer_all_talk_goes_on_and_a_deed_goes_to_the_narrator(narrated, game, model):
    await game.rp("cast add ann")
    await game.rp("settings set answerAll on")
    await game.say("Ann?")
    await game.say("And then?")
    assert "card-of-ann" in model.prompt
    await game.say("I go upstairs.")
    assert "You narrate" in model.prompt


async def test_the_card_is_in_the_servers_language_and_can_be_edited(game, model):
    await game.rp("settings set language zh")
    assert "我推开门" in await game.rp("使用 旁白")
    await game.say("我推开门")
    assert "你公正地主持" in model.prompt
    await game.rp("库 编辑 旁白 名字 说书人")
    await game.start()
    await game.say("我点起火把")
    assert "你是说书人" in model.prompt and "你公正地主持" in model.prompt
    await game.rp("library remove default")
    await game.say("我往里走")
    assert "你是旁白" in model.prompt


async def test_any_card_can_narrate_and_no_other_pays_for_it(home, game, model):
    home.write("personas/ann.yaml", "name: Ann\nprompt: card-of-ann")
    await game.rp("use ann")
    assert await game.say("I open the door.") == []
    model.will(finalized(fact("Grik"), text=AMBUSH))
    await game.say("Ann?")
    assert offered(model) == SCHEMA and "Grik" not in await game.rp("state show")
    assert "on or off" in await game.rp("library edit ann narrator perhaps")
    await game.rp("library edit ann narrator on")
    await game.say("I open the door.")
    assert "lore" in offered(model)["properties"]


async def test_a_minor_character_has_state_that_only_its_narrator_sees_through(
    ambushed, game, model
):
    sheet = await game.rp("state show", BOB)
    assert "Grik" in sheet and "7" in sheet and "lantern" not in sheet
    assert "Grik" in await game.rp("cast list")
    await game.rp("state set Grik hp -2")
    await game.rp("story checkpoint")
    await game.start()
    await game.say("How much, Grik?")
    assert "conditions.hp = 5" in model.prompt and "steal the lantern" in model.prompt
    assert "Grik: Lin looks rich." in model.prompt


@pytest.mark.parametrize(
    "slip",
    [
        fact("grik", value="3"),
        fact("Grik the goblin", value="3"),
        fact("Grik (goblin)", value="3"),
        fact("npc:grik", value="3"),
        fact("Narrator", "Grik.conditions.hp", "3"),
        fact("", "npcs.grik.conditions.hp", "3"),
    ],
)
async def test_a_minor_character_is_known_however_a_model_writes_it(ambushed, game, model, slip):
    model.will(finalized(slip, text=AMBUSH))
    await game.say("I swing.")
    await game.say("I wait.")
    assert "Grik: conditions.hp = 3" in model.prompt and "hp = 7" not in model.prompt


async def test_only_someone_of_the_turn_who_is_nobody_else_is_new(narrated, game, model):
    names = ("goblin_1", "the Goblin 2", "Lin's mule", "Linn", "Lady Lin", "the party", "Dragon")
    model.will(finalized(*map(fact, names), text=f"{AMBUSH} The party and Lady Lin's mule halt."))
    await game.say("I step inside.")
    assert (await game.rp("cast list")).endswith(": Goblin 1, Goblin 2, Lin's mule")
    model.will(finalized(fact("goblin", value="1"), text=f"{AMBUSH} A goblin falls."))
    await game.say("I swing.")
    assert "fits more than one" in await game.rp("turn show")


async def test_a_sidecar_brings_in_a_monster_in_chinese(narrated, game, model):
    model.forgets_tool = True
    facts = {"events": [], "stateChanges": [fact("一只灰狼", quote="扑了过来")]}
    model.will("一只灰狼扑了过来。", Reply("", [ToolCall(TOOL_NAME, facts)]))
    await game.say("我走进树林")
    assert "monster that you invent" in json.dumps(offered(model))
    assert (await game.rp("cast list")).endswith(": 灰狼")


async def test_a_minor_character_is_paid_and_leaves_with_its_turn(ambushed, game, model):
    await game.rp("state set Lin gold 5")
    toll = fact("Lin", "inventory.gold", "3", "remove", "pay three gold", to="Grik the goblin")
    model.will(finalized(toll, fact("Troll", quote="A troll"), text="A troll looks on."))
    notice = "".join(await game.say("I pay three gold."))
    assert "Grik +3 gold" in notice and "Troll: HP 7" in notice
    await game.rp("undo")
    assert (await game.rp("cast list")).endswith(": Grik")


async def test_promotion_keeps_state_and_memories_and_tells_no_secret(ambushed, game, model):
    poisoned = fact("Grik", "conditions.poisoned", "", "add", "tip the vial", observedBy=["Lin"])
    model.will(finalized(poisoned, text="Nobody sees."))
    await game.say("I tip the vial into the cup.")
    assert "moderator" in await game.rp("promote Grik", LIN)
    assert "Grik is now a persona" in await game.rp("promote grik: a goblin with a grudge")
    for _ in range(2):
        await game.say("Grik, what about that toll?")
        assert "You are Grik" in model.prompt and "a goblin with a grudge" in model.prompt
        for kept in ("hp = 7", "steal the lantern", "Lin looks rich", "demanded a toll", "licks"):
            assert kept in model.prompt
        assert "poisoned" not in model.prompt and "rafters" not in model.prompt
        await game.rp("story checkpoint")
        await game.start()
    await game.say("I look round.")
    assert "poisoned" in model.prompt and "Lin looks rich" not in model.prompt
    assert "already" in await game.rp("promote Grik")


async def test_someone_whom_the_prose_only_named_can_be_promoted(narrated, game, model):
    model.will("王掌柜拨着算盘：“住店？”")
    await game.say("我走进客栈")
    assert "没有提到过" in await game.rp("转正 李掌柜")
    assert "already" in await game.rp("promote Lin")
    assert "王掌柜现在是独立角色" in await game.rp("转正 王掌柜")
    await game.say("王掌柜，来间上房")
    assert "你是王掌柜" in model.prompt and "拨着算盘" in model.prompt


async def test_a_card_of_the_same_name_is_used_and_a_strangers_id_is_not(home, game, model):
    home.write("personas/grik.yaml", "name: Grik\nprompt: card-of-grik")
    home.write("personas/goblin.yaml", "name: Snag\nprompt: card-of-snag")
    await game.rp("use narrator", at=CELLAR)
    model.will(finalized(fact("Grik"), fact("Goblin", value="4"), text=AMBUSH))
    await game.say("I step inside.", at=CELLAR)
    assert "already has the card grik" in await game.rp("promote Grik", at=CELLAR)
    await game.rp("promote Goblin", GM, CELLAR)
    await game.say("Grik?", at=CELLAR)
    assert "card-of-grik" in model.prompt and "hp = 7" in model.prompt
    await game.say("Goblin?", at=CELLAR)
    assert "snag" not in model.prompt and "hp = 4" in model.prompt


async def test_a_moderator_brings_in_a_monster_with_no_narrator(home, game, model):
    home.write("personas/ann.yaml", "name: Ann\nprompt: card-of-ann")
    await game.rp("use ann")
    assert "/rp cast minor" in await game.rp("state set Ogre hp 12")
    await game.rp("npc the ogre")
    assert "Someone else" in await game.rp("npc Ogre") and "Someone else" in await game.rp(
        "npc Ann"
    )
    await game.rp("state set Ogre hp 12/12")
    model.will(finalized(fact("the ogre", value="5", op="remove"), text=AMBUSH))
    await game.say("Ann, strike!")
    assert "7/12" in await game.rp("state show Ogre", BOB)


async def test_a_narrator_who_joins_late_has_read_all_but_the_secrets(home, game, model):
    await game.rp("use mira")
    await game.rp("cast add pip")
    await game.say("Mira, the bridge is out.")
    await game.rp("whisper mira I cut the ropes.", LIN)
    assert "cast add default" in await game.rp("use narrator")
    assert "answers actions" in await game.rp("cast add narrator")
    await game.say("I wade in.")
    assert "You narrate" in model.prompt
    assert "the bridge is out" in model.prompt and "ropes" not in model.prompt


async def test_an_adventure_from_nothing_in_a_real_process(home, model, fast_players):
    lore = {"name": "Toll Bridge", "text": "Goblins have held it for years.", "quote": "Toll"}
    model.will(finalized(fact("Grik", value="7/7"), text=AMBUSH, lore=[lore]), "Grik grins.")
    typed = ("I step inside.", "/rp review accept 1", "/rp promote Grik", "Grik, the toll bridge?")
    code, output = await home.cli("chat", "narrator", stdin="\n".join((*typed, "/rp state\n")))
    assert code == 0 and "Grik is now a persona" in output and "Grik grins." in output
    assert "You are Grik" in model.prompt and "held it for years" in model.prompt


@pytest.fixture
async def chief(narrated, game, model):
    model.will(finalized(fact("Goblin chief", value="2/12"), text=f"The goblin chief. {AMBUSH}"))
    await game.say("I step inside.")


async def test_a_renamed_minor_is_known_by_both_names(chief, game, model):
    await game.rp("order Goblin chief 12, Lin 3")
    assert "now called Grik" in await game.rp("cast rename chief: Grik")
    await game.rp("story checkpoint")
    await game.start()
    assert "12 Grik (2/12)" in await game.rp("order")
    model.will(finalized(fact("the goblin chief", value="1", op="add"), text=AMBUSH))
    assert "Grik +1 HP (3/12)" in await game.say("Swear, chief.")
    assert "Grik (also called Goblin chief): conditions.hp" in model.prompt
    assert "Also answers to: Goblin chief, chief" in await game.rp("promote Grik")
    for call in ("Swear, chief.", "Grik?"):
        await game.say(call)
        assert "You are Grik" in model.prompt and "3/12" in model.prompt


@pytest.mark.parametrize("is_promoted", [False, True])
async def test_two_names_of_one_minor_become_one(chief, game, model, is_promoted):
    if is_promoted:
        await game.rp("promote chief")
    memory = {"summary": "Lin looks rich.", "owner": "Grik", "quote": "licks his knife"}
    facts = (fact("Grik", value="7/7"), fact("Grik", "location", "the loft"))
    model.will(finalized(*facts, fact("Grik", "goals.x", "flee"), text=AMBUSH, memories=[memory]))
    await game.say("I ask his name.")
    await game.rp("order Grik 12, Lin 3")
    assert "still wait for review" in await game.rp("rename Goblin chief = Grik")
    await game.rp("review accept 1")
    assert "are now one" in await game.rp("rename Goblin chief = Grik")
    await game.start()
    sheet = await game.rp("state show", BOB)
    assert sheet.count("【") == 1 and "Grik" in sheet and "2/12" in sheet and "loft" in sheet
    assert "12 Grik (2/12)" in await game.rp("order")
    await game.rp("promote Grik")
    await game.say("Well, chief?")
    for kept in ("You are Grik", "Lin looks rich", "flee", "the loft"):
        assert kept in model.prompt


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("rename Goblin chief Grik", "a colon"),
        ("rename chief: !!", "a colon"),
        ("rename chief: Lin", "Someone else"),
        ("rename Lin: Grik", "/rp me name"),
        ("rename Narrator: Grik", "/rp library edit"),
        ("rename Dragon: Grik", "has not told of anyone"),
        (f"rename chief: {'x' * 50}", "too long"),
        ("cue chief", "/rp cast promote Goblin chief"),
        ("cue Dragon", "Its personas are: Narrator."),
    ],
)
async def test_what_cannot_be_done_with_a_minor_says_why(chief, game, typed, told):
    assert told in await game.rp(typed)


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Goblin chief", "chief"),
        ("Reeve Odda Marl", "Marl"),
        ("王掌柜", "掌柜"),
        ("Old Man", ""),
        ("Gate guard", ""),
        ("Goblin 2", ""),
        ("Keeper of the Gate", ""),
        ("Lin's mother", ""),
    ],
)
def test_only_a_title_or_a_surname_is_a_short_name(name, short):
    assert short_name(name) == short


async def test_a_title_that_two_have_calls_neither(chief, game):
    await game.rp("npc Orc chief")
    assert (await game.rp("cast list")).endswith(": Goblin chief, Orc chief")
    assert "Also answers" not in await game.rp("promote Goblin chief")


@pytest.mark.parametrize(
    ("dealt", "asked"),
    [("order Goblin chief 12", "order"), ("state set Goblin chief gold 3", "state show")],
)
async def test_a_minor_that_a_moderator_has_dealt_with_outlasts_its_turn(chief, game, dealt, asked):
    await game.rp(dealt)
    await game.rp("undo")
    assert "Goblin chief" in await game.rp(asked)


async def test_hit_points_have_one_name_at_a_table(narrated, game, model):
    await game.say("I wait.")
    await game.rp("state set Lin 生命 9/9")
    wound = fact("Lin", "conditions.hit_points", "2", "remove")
    pale = fact("Lin", "conditions.health", "poor")
    model.will(finalized(wound, pale, fact("Grik", value="7/7"), text=AMBUSH))
    notice = (await game.say("I step inside."))[-1]
    assert notice == "Lin −2 生命 (7/9) · Lin: health (poor) · Grik: 生命 7/7"
    assert "(6/9)" in await game.rp("state set Lin HP -1")
    assert "生命 9/9" in await game.rp("state set Lin HP full")


@pytest.mark.parametrize(
    ("path", "value", "told"),
    [
        ("conditions.caught", "leg through a plank", "Lin: caught (leg through a plank)"),
        ("conditions.status", "prone", "Lin: prone"),
        ("conditions.hp", "7/7", "Lin: HP 7/7"),
        ("questFlags.toll", "paid", "Lin's progress: toll — paid"),
        ("relationship.trust.Lin", "2", "trust toward Lin"),
        ("relationship.trust", {"Lin": 2}, "Lin 2"),
    ],
)
async def test_a_notice_reads_as_words_with_no_ids(narrated, game, model, path, value, told):
    model.will(finalized(fact("Lin", path, value), text=AMBUSH))
    notice = (await game.say("I step inside."))[-1]
    await game.rp("review accept 1")
    assert told in notice and LIN.id not in notice + await game.rp("state show")
