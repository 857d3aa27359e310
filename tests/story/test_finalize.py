"""From a turn's proposal to the story's facts."""

import asyncio
import json

import pytest

from bot.story.proposal import SCHEMA, TOOL_NAME
from tests.harness import BOB, GM, LIN, until
from tests.rig.model import HttpError, Reply, Stream, ToolCall
from tests.support.proposals import PROSE, change, event, evidence, finalized, proposal, trust


@pytest.fixture
def turn(keeping_state, game, model):
    async def turn(*outcomes, says="Ann, I take the sword and leave", by=LIN):
        await game.rp("use ann")
        model.will(*outcomes)
        return await game.say(says, by=by)

    return turn


async def test_the_haircut_is_known_after_a_restart(turn, game, model):
    cut = change("appearance.hair.length", "to the ears", evidence=evidence("She cuts her hair"))
    said = await turn(finalized(cut, events=[event("Ann cut her hair."), event("Ann left.")]))
    assert said == [PROSE, "Ann's hair length: to the ears"] and len(model.requests) == 1
    assert len(json.dumps(model.requests[0].body["tools"])) <= 2717

    await game.start()
    assert await turn(finalized(text="Short now."), says="Ann, your hair?") == ["Short now."]
    assert 'Ann: appearance.hair.length = "to the ears"' in model.messages[-1]["content"]
    assert "Ann cut her hair." not in model.prompt  # The history still tells of it.
    assert model.messages[0] == model.requests[0].body["messages"][0]
    assert "appearance — hair length: to the ears" in await game.rp("state show", by=LIN)
    assert 'rev 1 · applied by the rules · Ann "She cuts her hair"' in await game.rp(
        "inspect state"
    )


SWORD = evidence("I take the sword", "user")


@pytest.mark.parametrize(
    ("proposed", "outcome"),
    [
        (change("location", "cellar", confidence=0.8), "applied"),
        (change("conditions", "tired", op="add"), "applied"),
        (change("inventory.sword", 1, subject="Lin"), "applied"),
        (change("location", "away", subject="lin", evidence=SWORD), "applied"),
        (change("location", "cellar", confidence=0.5), "[medium]"),
        (change("goals.main", "flee"), "[medium]"),
        (change("questFlags.king.dead", True), "[medium]"),
        (change("inventory.sword", 1, subject="Lin", evidence=SWORD), "[medium]"),
        (change("conditions.hurt", True, evidence=SWORD), "[medium]"),
        (trust(), "[high]"),
        (change("knowledge.secret", "known", confidence=1), "[high]"),
        (change("location", "cellar", confidence=0.49), "[evidence]"),
        (change("location", "x", evidence=evidence("you should not have")), "[evidence]"),
        (change("location", "x", evidence=evidence("I take the sword")), "[medium]"),
        (change("location", "x", evidence=evidence("e")), "[evidence]"),
        (change("location", "x", evidence=evidence() + evidence("invented")), "[medium]"),
        (change("location", "x", evidence=[]), "[evidence]"),
        (change("card.name", "Evil"), "[permission]"),
        (change("location.city", "x"), "[permission]"),
        (change("inventory...", "x"), "[permission]"),
        (change("location", "x", subject="the king"), "[permission]"),
        (change("inventory.gold", op="remove"), "[conflict]"),
        (change("location", "x" * 1001), "[schema]"),
        (change("location", float("nan")), "[schema]"),
        (change("location", "\ud800"), "applied"),
        (change("location"), "[schema]"),
        ("rubbish", "[schema]"),
    ],
)
async def test_the_risk_table(turn, game, proposed, outcome):
    said = "\n".join(await turn(finalized(proposed)))
    assert ("【" in await game.rp("state show")) is (outcome == "applied")
    if outcome in ("[medium]", "[high]"):
        assert "Waiting for a moderator" in said and outcome in await game.rp("review list")
    elif outcome != "applied":
        assert "Nothing of this turn" in said and outcome in await game.rp("inspect state")
        assert "Not recorded: something" in await game.rp("turn show", by=LIN)


@pytest.mark.parametrize(
    ("policy", "waiting"),
    [("relaxed", 1), ("standard", 2), ("strict", 3), ("宽松", 1), ("严格", 3)],
)
async def test_a_server_can_loosen_or_tighten_it(turn, game, policy, waiting):
    await game.rp(f"settings set reviewPolicy {policy}")
    await turn(finalized(change("location", "x"), change("goals.a", "b"), trust()))
    assert f"Waiting for review: {waiting}" in await game.rp("status")


async def test_a_proposal_is_partly_accepted_up_to_twenty_items(turn, game):
    said = await turn(
        finalized(change("canon.x", 1), *[change(f"inventory.n{n}", n) for n in range(30)])
    )
    assert said[1].count("Ann's n") == 19
    assert (await game.rp("turn show")).count("Not recorded") == 2


async def test_a_player_may_spend_on_their_own_word_and_a_stale_from_is_refused(turn, game):
    await turn(finalized(change("inventory.gold", 10, subject="Lin")))
    spend = change("inventory.gold", 7, subject="Lin", evidence=SWORD, **{"from": 10})
    assert (await turn(finalized(spend)))[1] == "Lin −3 gold"
    await turn(finalized(spend | {"value": 4}))
    assert "not the present value (/inventory/gold = 7)" in await game.rp("turn show")


async def test_a_moderators_write_during_the_turn_wins(turn, game, model):
    await game.rp("use ann")
    finish = asyncio.Event()
    arguments = json.dumps(proposal(change("location", "cellar"), change("inventory.key", 1)))
    call = {"tool_calls": [{"function": {"name": TOOL_NAME, "arguments": arguments}}]}
    model.will(Stream([finish, PROSE, call]))
    await game.post("Ann?")
    await until(lambda: model.requests)
    await game.post('/rp state set {"path": "/location", "value": "roof"}', by=GM)
    finish.set()
    await game.say("(waits)")
    sheet = await game.rp("state show")
    assert "roof" in sheet and "key: 1" in sheet and "been changed" in await game.rp("turn show")


async def test_items_are_added_and_removed_one_by_one(turn, game):
    await turn(finalized(*(change("inventory", item, op="add") for item in ("rope", "lamp"))))
    await turn(finalized(change("inventory", "rope", op="remove")))
    assert (await game.rp("state show")).endswith("inventory — lamp")


async def test_a_temporary_value_lapses_after_twenty_turns(turn, game):
    await turn(finalized(change("appearance.hair", "black")))
    await turn(finalized(change("appearance.hair", "red wig", durability="temporary")))
    for _ in range(19):
        await turn(finalized())
    assert "red wig (turns left: 1)" in await game.rp("state show")
    await turn(finalized())
    await game.start()
    assert "hair: black" in await game.rp("state show")


async def test_a_miss_gets_one_isolated_sidecar_that_the_reply_does_not_wait_for(turn, game, model):
    await turn(finalized(change("location", "bakery"), text="You should never have come, earlier."))
    release = asyncio.Event()
    model.will(
        PROSE, Stream([release, json.dumps(proposal(change("location", "cellar")))]), finalized()
    )
    await game.post("Ann, go down")
    await until(lambda: PROSE in game.shown and len(model.requests) == 3)
    body = model.requests[2].body
    assert body["tool_choice"]["function"]["name"] == TOOL_NAME and len(body["messages"]) == 2
    assert "bakery" in model.prompt and "Lin: Ann, go down" in model.prompt
    assert "earlier" not in model.prompt and "shoulder-length" not in model.prompt

    await game.post("Ann, where are you?")
    release.set()
    await game.say("(waits)")
    assert 'location = "cellar"' in model.prompt and len(model.requests) == 4
    assert "2 of 3 (67%) · sidecars: 1" in await game.rp("inspect audit")


async def test_a_sidecar_cut_short_by_a_restart_runs_again(turn, game, model):
    await game.rp("use ann")
    model.will(PROSE, Stream([asyncio.Event()]), finalized(change("location", "cellar"), text=""))
    await game.post("Ann")
    await until(lambda: len(model.requests) == 2)
    await game.start()
    await until(lambda: "Ann → cellar" in game.shown)
    assert game.shown.count(PROSE) == 1


async def test_the_sidecar_falls_back_to_a_schema_and_then_a_prompt(home, turn, model):
    home.configure(model={"state": "sidecar"})
    answer = f"```json\n{json.dumps(proposal(change('location', 'cellar')))}\n```"
    refusals = (
        HttpError(400, f"{field} is not supported") for field in ("tools", "response_format")
    )
    assert "cellar" in (await turn(PROSE, *refusals, answer))[1]
    bodies = [request.body for request in model.requests]
    assert (
        "tools" not in bodies[0] and bodies[2]["response_format"]["json_schema"]["schema"] == SCHEMA
    )
    await turn(PROSE, answer)
    assert len(model.requests) == 6 and "JSON Schema" in model.prompt


async def test_a_failed_sidecar_marks_the_turn_and_the_audit_holds_no_text(turn, game):
    said = await turn(PROSE, HttpError(401, "provider words"))
    assert said[0] == PROSE and "not recorded" in said[1]
    audit = await game.rp("inspect audit")
    assert "turn 1 · sidecar · incomplete (key) · tool calls: 0 (missed)" in audit
    assert not any(word in audit for word in ("provider words", "sword", "never have come"))


async def test_a_tool_call_without_prose_still_ends_in_a_reply(turn, model):
    early = finalized(change("location", "away", subject="Lin", evidence=SWORD), text="")
    assert await turn(early, "Farewell.") == ["Farewell.", "Lin → away"]
    assert "tools" not in model.requests[1].body


async def test_a_call_written_as_text_or_broken_is_a_miss_that_players_never_see(turn):
    written = f'Hello.\n<tool_call>{{"name": "{TOOL_NAME}"}}</tool_call>'
    assert await turn(written, finalized(text="")) == ["Hello."]
    assert await turn(Reply("Hi.", [ToolCall(TOOL_NAME, "oops")]), finalized(text="")) == ["Hi."]


async def test_a_model_that_keeps_missing_is_no_longer_sent_the_tool(turn, model):
    for _ in range(6):
        await turn(PROSE, finalized(text=""))
    assert ["tools" in request.body for request in model.requests[::2]] == [True] * 5 + [False]
    assert TOOL_NAME not in model.requests[-2].body["messages"][0]["content"]


async def test_a_provider_that_refuses_tools_still_replies(turn):
    assert await turn(HttpError(400, "no tools"), PROSE, finalized(text="")) == [PROSE]


async def test_it_works_with_an_output_format(home, turn):
    home.write("personas/ann.yaml", "name: Ann\noutputFormat: {mood: {}, say: {reply: true}}")
    text = json.dumps({"mood": "to the roof", "say": PROSE})
    hidden = change("inventory.x", 1, evidence=evidence("to the roof"))
    said = await turn(
        finalized(change("goals.z", 1), text="{}"),
        finalized(change("location", "x"), hidden, text=text),
    )
    assert said == [PROSE, "Ann → x"]


async def test_relevant_events_and_memories_keep_to_their_budgets(home, turn, game, model):
    home.write("personas/ann.yaml", "name: Ann\nbudgets: {events: 40, currentState: 0}")
    # A summary in the background would take the next turn's scripted answer.
    home.configure(model={"context_tokens": 6000, "summaries": False})
    memory = {"summary": "Bob 怕水。", "quote": "the cellar", "retrievalKeys": ["河"]}
    old = event("The lighthouse burned down.", ref="e")
    await turn(finalized(change("location", "x"), events=[old], memories=[memory]))
    for day in range(3):
        filler = [f"Nothing much on day {day}, hour {hour}." for hour in range(5)]
        memories = [{"summary": text, "evidence": evidence()} for text in filler]
        talk = "Ann, " + "on and on " * 500  # So that the first turn leaves the history.
        await turn(finalized(events=list(map(event, filler)), memories=memories), says=talk)
    assert "lighthouse" not in model.prompt and "怕水" not in model.prompt
    await turn(finalized(), says="Ann, the lighthouse? 我们过河吧", by=BOB)
    notes = model.messages[-1]["content"]
    events = notes.partition("has happened:\n")[2].partition("\n\n")[0]
    assert "burned" in events and len(events) <= 160 and "怕水" in notes
    assert "overrides the card:\n…" in notes


async def test_turning_points_stand_before_the_history_and_a_question_brings_more(
    home, turn, model
):
    home.configure(model={"context_tokens": 8000, "summaries": False})
    bells = [event(f"A bell rang in {town}.") for town in ("Ely", "Rye", "Hove", "Deal", "Ware")]
    quiet = [event(f"Nothing much at hour {hour}.") for hour in range(3)]
    await turn(finalized(events=[event("The king died.", importance=0.9), *bells, *quiet]))
    for _ in range(4):
        await turn(finalized(), says="Ann, " + "on and on " * 500)
    await turn(finalized(), says="Ann, that bell again, and the king. A bell rang? ")
    before, notes = model.messages[1]["content"], model.messages[-1]["content"]
    assert "king died" in before and "hour 2" in before and "king died" not in notes
    assert notes.count("bell rang in") == 5
    await turn(finalized(), says="Ann, I hear a bell, and think of Ely and Rye.")
    assert model.messages[1]["content"] == before
    assert model.prompt.count("bell rang in") == 2 and "rang in Ely" in model.prompt


async def test_the_quiet_line_can_be_turned_off_but_a_failure_cannot(turn, game):
    await game.rp("settings set turnSummary off")
    assert await turn(finalized(change("location", "x"))) == [PROSE]
    assert "Nothing of this turn" in (await turn(finalized(change("canon", "x"))))[1]


async def test_what_a_temporary_change_takes_away_comes_back(turn, game):
    await turn(
        finalized(change("appearance.hair", {"colour": "black"}), change("inventory.axe", 1))
    )
    away = {"durability": "temporary"}
    await turn(
        finalized(
            change("appearance.Hair", "wig", **away), change("inventory.axe", op="remove", **away)
        )
    )
    assert await game.rp("state show") == "【Ann】\n• appearance — hair: wig (turns left: 20)"
    for _ in range(20):
        await turn(finalized())
    assert "hair colour: black\n• inventory — axe: 1" in await game.rp("state show")


@pytest.mark.parametrize(
    "slip",
    [
        change("inventory", "a lantern"),
        change("inventory", op="remove"),
        change("inventory.gold", 11, op="remove"),
        change("inventory.gold", "a few", op="remove"),
        change("inventory.crown", True, subject="Lin", evidence=SWORD + evidence("to")),
    ],
)
async def test_a_likely_slip_waits_for_review(turn, game, slip):
    await turn(finalized(change("inventory.gold", 10)))
    assert "Waiting" in (await turn(finalized(slip)))[1]
    assert (await game.rp("state show")).endswith("gold: 10")


async def test_several_calls_are_one_proposal(turn):
    calls = [ToolCall(TOOL_NAME, p) for p in (proposal(), proposal(change("location", "x")))]
    assert (await turn(Reply(PROSE, calls)))[1] == "Ann → x"


async def test_a_subject_that_is_named_inside_the_target_is_meant(turn):
    item = change("appearance.hair", "short")
    item["target"]["subject"] = "Lin"
    assert await turn(finalized(item)) == [PROSE, "Lin's hair: short"]
