"""Amounts, payments and the other ways in which a careless model writes a fact."""

import json
import re

import pytest

from bot.story.books import Books, Occasion
from bot.story.entries import Finalized
from bot.story.proposal import SCHEMA, TOOL_NAME
from bot.story.records import Attempt, Change, Review
from tests.harness import BOB, LIN
from tests.rig.model import Reply, Stream, ToolCall
from tests.support.proposals import PROSE, change, event, evidence, finalized

PAYS = evidence("I pay", "user")


def gold(op, value, subject="Lin", **fields):
    return change("inventory.gold", value, op=op, subject=subject, **fields)


@pytest.fixture
async def turn(keeping_state, game, model):
    async def turn(*outcomes, says="Ann, I pay", by=LIN):
        model.will(*outcomes)
        return "\n".join((await game.say(says, by=by))[1:])

    await game.rp("use ann")
    await game.rp("me name Brother Lin", LIN)
    await game.rp('state set {"path": "/inventory/gold", "value": 100, "subject": "Lin"}')
    return turn


@pytest.fixture
def purses(game):
    async def purses():
        found = re.findall(
            r"【(?:Brother )?(\w+)】\n[^【]*?gold: (-?\d+)", await game.rp("state show")
        )
        return {name: int(amount) for name, amount in found}

    return purses


@pytest.mark.parametrize(
    ("op", "value", "left"),
    [
        ("add", 5, 105),
        ("remove", 5, 95),
        ("add", -1, 99),
        ("remove", -2, 98),
        ("remove", "5", 95),
        ("replace", "+5", 105),
        ("remove", 100, 0),
        ("replace", "7", 7),
    ],
)
async def test_add_and_remove_are_arithmetic(turn, purses, game, op, value, left):
    await turn(finalized(gold(op, value)))
    await game.start()
    assert await purses() == {"Lin": left}


async def test_one_item_pays_another_on_the_payers_own_word(turn, purses):
    item = {"subject": "Lin", "op": "remove", "path": "inventory.gold", "value": "3", "to": "Ann"}
    assert await turn(finalized(item | {"quote": "I pay"})) == "Brother Lin −3 gold · Ann +3 gold"
    assert await purses() == {"Lin": 97, "Ann": 3}


@pytest.mark.parametrize(
    ("loss", "gain", "why"),
    [
        (gold("remove", 5, confidence=0.6), gold("add", 5, "Ann"), ""),
        (gold("remove", 5), gold("add", 5, "Ann", evidence=evidence("invented")), "never said"),
        (gold("replace", 12, **{"from": 17}), gold("add", 5, "Ann"), "not what the model had"),
    ],
)
async def test_both_halves_wait_together(turn, purses, game, loss, gain, why):
    notice = await turn(finalized(gain, loss))
    assert "1. Brother Lin −5 gold · Ann +5 gold" in notice and why in notice
    assert await purses() == {"Lin": 100}
    await game.rp("review accept 1")
    assert await purses() == {"Lin": 95, "Ann": 5}


async def test_amending_one_half_amends_the_other(turn, purses, game):
    assert "more than the payer" in await turn(finalized(gold("remove", 500, to="Ann")))
    assert "Lin −12 gold · Ann +12 gold" in await game.rp("review amend 1 12")
    assert "Lin −20 gold · Ann +20 gold" in await game.rp(
        'review amend 1 {"op": "replace", "value": 80}'
    )
    await game.rp("review accept 1")
    assert await purses() == {"Lin": 80, "Ann": 20}


async def test_amend_mends_the_subject_and_the_name(turn, purses, game):
    await turn(finalized(change("inventory.glod", 4, op="add", confidence=0.6)))
    await game.rp('review amend 1 {"subject": "Lin", "field": "gold"}')
    await game.rp("review amend 1 -4")
    await game.rp("review accept 1")
    assert await purses() == {"Lin": 96}


async def test_a_second_persona_does_not_count_the_payment_again(turn, purses, game):
    await game.rp("cast add mira")
    payment = finalized(gold("remove", 5, to="Ann", evidence=PAYS))
    await turn(payment, payment, says="Ann and Mira, I pay")
    assert await purses() == {"Lin": 95, "Ann": 5}


async def test_an_edit_takes_both_halves_or_neither(turn, purses, game):
    await turn(finalized(gold("remove", 5, evidence=PAYS), gold("add", 5, "Ann")))
    await game.rp("turn edit She shakes her head.")
    assert await purses() == {"Lin": 100}


async def test_a_gift_moves_the_thing_and_a_persona_may_give_from_its_card(turn, game):
    await turn(finalized(change("inventory.Brass Key", op="add")))
    gift = change("inventory.key", op="remove", to="Lin")
    notice = await turn(finalized(gift, change("inventory.bread", op="remove", to="Lin")))
    assert notice == "Ann loses Brass Key · Brother Lin gains Brass Key · Brother Lin gains bread"


async def test_a_purse_that_nobody_recorded_does_not_go_negative(turn, purses, game):
    assert await turn(finalized(gold("remove", 3, "Bob")), by=BOB) == ""
    assert "more than the payer" in await turn(
        finalized(gold("remove", 3, "Bob", to="Lin")), by=BOB
    )
    assert await purses() == {"Lin": 100}


async def test_a_fact_spelled_another_way_is_one_fact(turn, game):
    await game.rp('state set {"path": "/inventory/bag", "value": ["Brass Key", "rope"]}')
    changes = [change("inventory.bag", "brass key", op="remove"), change("inventory.Iron Box", 1)]
    changes.append(change("inventory.iron_box", 1, op="add"))
    await turn(Reply(PROSE, [ToolCall(TOOL_NAME, {"state_changes": json.dumps(changes)})]))
    assert (await game.rp("state show")).endswith("inventory — Iron Box: 2, bag: rope")


async def test_a_part_of_a_name_must_fit_one_subject(turn, game):
    await game.rp("me name Brother Bob", BOB)
    assert "Nothing of this turn" in await turn(
        finalized(change("location", "x", subject="Brother"))
    )
    assert await turn(finalized(change("location", "x", subject="bob"))) == "Brother Bob → x"


async def test_a_post_that_called_nobody_is_part_of_the_turn(turn, game):
    await game.say("I sit down by the fire.", BOB)
    sits = change("location", "fireside", subject="Bob", evidence=evidence("I sit down", "user"))
    assert await turn(finalized(sits)) == "Bob → fireside"
    assert "Nothing of this turn" in await turn(finalized(sits | {"value": "again"}))


@pytest.mark.parametrize("reason", ["length", "tool_calls"])
async def test_a_call_that_is_cut_off_is_a_miss(turn, purses, model, reason):
    item = {"subject": "Lin", "path": "inventory.gold", "quote": "She cuts", "value": 1250}
    cut = json.dumps({"stateChanges": [item]}).partition("50")[0]
    call = {"tool_calls": [{"function": {"name": TOOL_NAME, "arguments": cut}}]}
    end = f'data: {{"choices": [{{"delta": {{}}, "finish_reason": "{reason}"}}]}}\n\n'.encode()
    assert "not recorded" in await turn(Stream([PROSE, call, end]), Stream([call, end]))
    assert await purses() == {"Lin": 100} and len(model.requests) == 2


async def test_the_model_sees_what_waits_and_what_was_refused(turn, game, model):
    lost = event("Ann flew.", evidence=evidence("invented"))
    await turn(
        finalized(gold("remove", 5, confidence=0.6), change("goals.flee", True), events=[lost])
    )
    await game.rp("review reject 2")
    await turn(finalized())
    assert "do not record again:\n- Brother Lin: remove inventory.gold 5" in model.prompt
    assert "they are not so:\n- Ann: replace goals.flee" in model.prompt
    assert "last turn:\n- Ann flew.: its quote" in model.prompt


async def test_temporary_counts_the_tables_turns_and_spares_wounds(turn, game, model):
    await game.rp("cast add mira")
    passing = {"durability": "temporary", "subject": "Lin"}
    wrist = change("conditions.leftWrist", "possibly broken", **passing)
    await turn(finalized(wrist, change("conditions.drunk", True, **passing)))
    model.responder = lambda _: finalized()
    notices = [await turn(says="Ann and Mira?") for _ in range(20)]
    assert ["⏳ Ended for Brother Lin: drunk" in each for each in notices] == [False] * 19 + [True]
    assert (await game.rp("state show")).endswith("conditions — left wrist: possibly broken")


@pytest.mark.parametrize(("op", "shown"), [("add", 5), ("remove", None)])
def test_format_1_replays_as_it_did_and_what_it_left_waiting_does_what_its_card_showed(op, shown):
    old = {"subject": "x:1", "path": "/inventory/gold"}
    books = Books()
    for each in (Change(op="replace", value=100, **old), Change(op="add", value=20, **old)):
        books.commit(books.draft("c", "inline", [each]), Occasion(1))
    assert books.state.value("x:1", "/inventory/gold") == 20
    waiting = Change(op=op, value=5, before=20, pinned=True, **old)
    review = Review(id="r", risk="medium", item=waiting, turn="t", turn_number=1, message_id="")
    kinds = {"source": "inline", "status": "finalized", "attempt": Attempt()}
    books.finalize(Finalized(turn="t", turn_number=1, reviews=(review,), **kinds), Occasion(1))
    assert not books.state.conflict(item := books.reviews["r"].item)
    assert books.state.outcome(item) == shown


def test_every_property_of_the_tool_has_a_type():
    def untyped(schema):
        inner = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
        return ("type" not in schema) + sum(map(untyped, inner))

    assert untyped(SCHEMA) == 0


async def test_an_amount_that_cannot_be_read_is_not_accepted_until_it_is_amended(
    turn, purses, game
):
    notice = await turn(finalized(gold("remove", "a few", to="Ann")))
    assert "Lin −? gold (“a few”) · Ann +? gold" in notice and "not clear" in notice
    assert "no clear amount" in await game.rp("review accept 1")
    assert "one clear amount" in await game.rp("review amend 1 some")
    assert "Lin −4 gold · Ann +4 gold" in await game.rp("review amend 1 four coins")
    await game.rp("review accept 1")
    assert await purses() == {"Lin": 96, "Ann": 4}


async def test_an_accepted_amount_in_words_is_that_amount(turn, purses, game):
    unsure = {"confidence": 0.6}
    await turn(finalized(gold("remove", "1 gold", to="the Innkeeper", **unsure)))
    await turn(finalized(gold("add", "two", **unsure)))
    await game.rp("review accept all --yes")
    assert await purses() == {"Lin": 101}


async def test_an_overdraft_waits_under_any_policy_and_cannot_be_accepted(turn, purses, game):
    await game.rp("settings set reviewPolicy relaxed")
    await turn(finalized(gold("remove", 60, confidence=0.6, evidence=PAYS + evidence("invented"))))
    await turn(finalized(gold("remove", 101)))
    await turn(finalized(gold("remove", 50, to="Ann")))
    assert (await game.rp("review accept all --yes")).count("more than the payer has (50)") == 2
    overdraft = '{"path": "/inventory/gold", "op": "remove", "value": 51, "subject": "Lin"}'
    assert "more than there is" in await game.rp(f"state set {overdraft}")
    assert await purses() == {"Lin": 50, "Ann": 50}


async def test_amend_names_either_side_of_a_payment(turn, purses, game):
    await game.say("hello", BOB)
    assert "Lin −3 gold · Ann +3 gold" in await turn(finalized(gold("add", 3, "Ann")))
    for fields, expected in [
        ('{"to": "Bob"}', "\nBrother Lin −3 gold · Bob +3 gold\n"),
        ('{"to": "Lin"}', "two different people"),
        ('{"payer": ""}', "\nBob +3 gold\n"),
        ('{"payer": "Lin", "value": 7}', "\nBrother Lin −7 gold · Bob +7 gold\n"),
    ]:
        assert expected in await game.rp(f"review amend 1 {fields}")
    await game.rp("review accept 1")
    assert await purses() == {"Lin": 93, "Bob": 7}


async def test_amend_mends_a_payment_whose_halves_differ(turn, purses, game):
    coins = change("inventory.coins", 5, op="add")
    assert "differ" in await turn(finalized(gold("remove", 3, to="Ann"), coins))
    await game.rp("review amend 1 4")
    await game.rp("review accept 1")
    assert await purses() == {"Lin": 96, "Ann": 4}


async def test_a_secret_theft_leaves_the_purse_as_it_seemed(turn, game, model):
    await game.rp("cast add mira")
    await turn(finalized(gold("remove", 5, to="Ann", observedBy=["Ann"])), says="Ann?")
    assert await turn(finalized(gold("remove", 3, to="Ann"))) == "Brother Lin −3 gold · Ann +3 gold"
    await game.rp("story checkpoint")
    await game.start()
    sheet = await game.rp("state show", LIN)
    assert re.findall(r"gold: (.*)", sheet) == ["97", "3"]
    assert "gold: 92 🔒 (the table sees 97)" in await game.rp("state show")
    waiting = await turn(finalized(gold("remove", 1, confidence=0.6)))
    assert "1. Brother Lin −1 gold" in waiting and "gold = 92 (secret)" in model.prompt
    await turn(finalized(), says="Mira?")
    assert "gold = 97" in model.prompt and "92" not in model.messages[-1]["content"]
    await game.rp('state set {"path": "/inventory/gold", "value": 92, "subject": "Lin"}')
    assert "gold: 92\n" in await game.rp("state show", LIN)


async def test_a_theft_within_a_whisper_leaves_the_purse_too(turn, game, model):
    model.will(finalized(gold("remove", 5, to="Bob")))
    await game.rp("whisper ann I pick his pocket", BOB)
    assert (await game.rp("state show", LIN)).endswith("gold: 100")
    assert "gold: 95" in await game.rp("state show", BOB)


async def test_a_thing_is_told_of_by_its_full_name(turn, game):
    assert await turn(finalized(change("inventory.key", "brass key", op="add"))) == (
        "Ann gains brass key"
    )
    gift = await turn(finalized(change("inventory.key", op="remove", to="Lin")))
    assert gift == "Ann loses brass key · Brother Lin gains brass key"
    assert (await game.rp("state show")).endswith("gold: 100, brass key")
