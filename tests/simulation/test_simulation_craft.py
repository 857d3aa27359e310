"""What each role of a tick is shown, and what the guard lets through."""

import pytest

from bot.story.simulation.agency import without_invented_speech
from bot.story.simulation.guard import Guard, Secret
from tests.support.simulating import change, packets


async def test_the_writer_and_the_actors_know_where_they_are(begun, company, game):
    company.plan_tick = {
        "packets": [{"subject": "ann", "perceives": "A knock.", "present": ["cole"]}]
    }
    await game.say("I knock.")
    await game.say("I knock again.")
    assert (
        "## With you\n- Cole" in company.asked("act")[0]
        and "## The world" in company.asked("act")[0]
    )
    assert "Prose 1." in company.asked("write")[1] and "## The world" in company.asked("write")[1]
    assert "A knock." in company.asked("rule_tick")[0]


@pytest.mark.parametrize(
    ("target", "heard", "unheard", "mark"),
    [(1, "Silence", "creaks", "✓"), (99, "creaks", "Silence", "✗")],
)
async def test_actors_perceive_what_the_dice_decided_and_players_see_their_own(
    begun, company, game, target, heard, unheard, mark
):
    check = {"attempt": "Climb unheard", "dice": "1d20", "target": target, "player": "sleuth"}
    check |= {
        "ifMade": packets("ann", text="Silence."),
        "ifMissed": packets("ann", text="It creaks."),
    }
    company.plan_tick = {"checks": [check, {"attempt": "Ann hides it", "dice": "1d6", "target": 3}]}
    notice = (await game.say("I climb."))[-1]
    assert heard in company.asked("act")[0] and unheard not in company.asked("act")[0]
    assert notice.startswith("🎲 Climb unheard") and notice.endswith(mark) and "hides" not in notice


async def test_mere_talk_needs_no_ruling_and_is_remembered(begun, company, game):
    company.plan_tick = {"packets": packets("ann", "cole"), "justTalk": True}
    company.act = {"says": "I was in bed."}
    await game.say("Where were you?")
    assert not company.asked("rule_tick") and "Ann: “I was in bed.”" in company.asked("write")[0]
    company.act = {"does": "runs", "attempts": True}
    await game.say("Really?")
    assert len(company.asked("rule_tick")) == 1
    assert any("→ Cole: “I was in bed.”" in asked for asked in company.asked("act")[2:])


async def test_a_resend_shows_the_answer_that_it_objects_to(begun, company, game, model):
    company.rule_tick["brief"] = "Rain falls. It holds box0token."
    await game.say("I wait.")
    resent = [r.body["messages"] for r in model.requests if "repeats secrets" in str(r.body)]
    assert resent[0][-2]["role"] == "assistant" and "Rain falls" in resent[0][-2]["content"]


async def test_what_leaves_an_entity_is_gone_and_a_payment_is_one_item(begun, company, game):
    await game.rp('state set {"path": "/inventory/gold", "value": 9, "subject": "Sleuth"}')
    company.rule_tick["changes"] = [
        change("box", "entity", None, "letter", op="remove"),
        change("sleuth", "inventory", 4, "gold", op="remove"),
        change("ann", "inventory", 4, "gold", op="add"),
    ]
    assert (await game.say("I pay for the letter."))[-1] == "Sleuth −4 gold"
    state = await game.rp("inspect state")
    assert all(fact in state for fact in ("/entity/letter = false", "gold = 5", "gold = 4"))


def test_a_witness_may_retell_a_confession_but_not_add_to_it():
    secret = Secret(
        "pavel.1",
        "He took the cash box and hid it under the coal. "
        "His mother owes the doctor a great deal of money.",
    )
    guard = Guard([secret], (), "quill", (), ["I took the cash box. It's under the coal, sir!"])
    assert guard.repeated_in("You heard that he took the cash box and hid it under the coal.") == []
    assert guard.repeated_in("You gather that his mother owes the doctor a great deal.") == [
        "pavel.1"
    ]


@pytest.mark.parametrize(
    ("prose", "left"),
    [
        ("He smiles.\n\n“Does one,” says Ada.\n\nRain.", "He smiles.\n\nRain."),
        ("Ada tells Hale, “Confess.” He pales.", "He pales."),
        ("“Where were you?” Ada asks. Hale shrugs.", None),
        ("“Sit down.” Ada asks nothing more.", None),
        ("“Go,” says Marsh.", None),
        ("雪停了。若兰低声说：“是我干的。”", "雪停了。"),
    ],
)
def test_speech_under_a_part_of_a_players_name(prose, left):
    typed = {"Ada Marsh": "Hale, where were you?", "沈若兰": "我看着他。"}
    assert without_invented_speech(prose, typed, ["Tom Marsh"]) == (left or prose)
