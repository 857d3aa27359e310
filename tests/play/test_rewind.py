"""Retry, swipe, undo, the tree, forks, edits and summaries."""

import asyncio
import re
from functools import partial

import pytest

from bot.chat import Person, Quote
from tests.harness import BOB, GM, LIN, TAVERN, until
from tests.rig.model import HttpError, Stream
from tests.support.proposals import PROSE, change, event, evidence, finalized, trust

DICE = Person("test:9", "Dice", bot=True)  # Its quotes call nobody.


@pytest.fixture
async def turn(keeping_state, game, model):
    async def turn(*changes, says="Ann, hello", by=LIN, id=None, **reply):
        await game.rp("use ann")
        model.will(finalized(*changes, **reply))
        return await game.say(says, by=by, id=id)

    return turn


def gold(value, **fields):
    return change("inventory.gold", value, **fields)


def place(tree, excerpt):
    return re.search(rf"(\d+) · turn \d+ · {excerpt}", tree)[1]


async def test_state_memories_and_reviews_follow_rerolls(turn, home, game, model):
    await turn(gold(10))
    await turn(gold(7), trust(), text=f"A. {PROSE}", events=[event("Paid three.")])
    model.will(finalized(gold(9), text=f"B. {PROSE}"))
    said = await game.rp("retry make it cheaper", by=LIN)
    assert "B. " in said and "trust" not in said
    assert "make it cheaper" in model.prompt and "gold = 10" in model.prompt
    assert "A. " not in str(model.messages[:-1]) and "Paid three" not in model.prompt
    assert "gold: 9" in await game.rp("state show")
    assert "not waiting on the current branch" in await game.rp("review accept 1")

    stored = len(home.query("SELECT * FROM entries"))
    await game.start()
    back = await game.rp("swipe 1", by=LIN)
    assert "Reply 1 of 2" in back and "A. " in back and "trust toward bob" in back
    assert "gold: 7" in await game.rp("state show")
    await game.rp("swipe")
    assert len(home.query("SELECT * FROM entries")) == stored
    await turn()
    assert "B. " in model.prompt and "A. " not in model.prompt and "cheaper" not in model.prompt


async def test_moves_keep_others_talk_and_what_moderators_did(turn, game, model):
    await turn(trust())
    await turn(change("location", "cellar"), says="Ann, second")
    await game.say("I wait outside.", by=BOB)
    await game.rp("review accept 1")
    await game.rp('state set {"path": "/goals/a", "value": "bake"}')
    model.will(finalized(text="Other."))
    await game.rp("retry", by=LIN)
    assert "bake" in model.prompt and "outside" not in model.prompt
    for move in ("swipe 1", "swipe 2", "undo"):
        await game.rp(move, by=LIN)
        sheet = await game.rp("state show")
        assert "trust toward bob: 0.3" in sheet and "bake" in sheet
        assert ("cellar" in sheet) is (move == "swipe 1")
    await turn(says="Ann, third")
    assert "Bob: I wait outside." in model.prompt and "second" not in model.prompt


async def test_a_write_whose_from_fails_is_set_aside_until_it_holds_again(turn, game, model):
    await turn(gold(7))
    await game.rp('state set {"path": "/inventory/gold", "from": 7, "value": 8}')
    model.will(finalized(gold(9)))
    assert "set aside" in await game.rp("retry")
    assert "gold: 9" in await game.rp("state show")
    await game.rp("swipe 1")
    assert "gold: 8" in await game.rp("state show")


async def test_who_may_rewind(turn, game):
    assert "no turn" in await game.rp("use ann") + await game.rp("undo")
    await turn(trust())
    assert "someone else" in await game.rp("undo", by=BOB)
    await game.rp("review reject 1")
    assert "has decided" in await game.rp("retry", by=LIN)
    assert "undone" in await game.rp("undo")


async def test_a_failed_retry_changes_nothing(turn, game, model):
    await turn(gold(7))
    model.will(HttpError(401))
    assert "stays as it was" in await game.rp("retry")
    assert "gold: 7" in await game.rp("state show") and "only one" in await game.rp("swipe")


async def test_continue_extends_the_reply_and_keeps_its_facts(turn, game, model):
    await turn(gold(7))
    model.will(
        PROSE.upper(), finalized(change("location", "x", evidence=evidence("SHE CUTS")), text="")
    )
    assert f"{PROSE} {PROSE.upper()}" in await game.rp("turn continue", by=LIN)
    assert model.requests[1].body["messages"][-2] == {"role": "assistant", "content": PROSE}
    assert PROSE not in model.prompt  # The sidecar reads only the new part.
    sheet = await game.rp("state show")
    assert "gold: 7" in sheet and "location — x" in sheet


async def test_an_edit_is_a_sibling_whose_evidence_is_checked_again(turn, game):
    await turn(gold(7), change("location", "cellar", evidence=evidence("the cellar")), trust())
    await game.rp("review accept 1")
    assert "quotes are gone: 2" in await game.rp("turn edit She walks to the cellar.")
    sheet = await game.rp("state show")
    assert "cellar" in sheet and "gold" not in sheet and "trust" not in sheet
    await game.rp("swipe 1")
    assert "trust toward bob" in await game.rp("state show")


@pytest.mark.parametrize("move", ["undo", "tree 0", "story clone", "story new"])
@pytest.mark.parametrize("slow_call", ["reply", "sidecar"])
async def test_a_late_reply_or_sidecar_never_lands(turn, game, model, move, slow_call):
    await turn()
    finish = asyncio.Event()
    late = Stream([finish, '{"events": [], "text": "LATE"}'])
    model.will(*([late] if slow_call == "reply" else ["Quick.", late]))
    await game.post("Ann, again")
    await until(lambda: len(model.requests) == (2 if slow_call == "reply" else 3))
    await game.post(f"/rp {move}", by=LIN if move == "undo" else GM)
    finish.set()
    await game.stage.settled(TAVERN)
    assert "LATE" not in str(game.shown) and "went wrong" not in str(game.shown)
    assert "sidecar · finalized" not in await game.rp("inspect audit")


async def test_the_tree_goes_anywhere_and_deletes_nothing(turn, game, model):
    await game.rp("use mira")
    for number in range(1, 41):
        await turn(gold(number), text=f"Line {number}. {PROSE}")
        if number == 5:
            model.will(finalized(text="Another five."))
            await game.rp("retry")
    tree = await game.rp("tree")
    assert len(tree.splitlines()) <= 18 and max(map(len, tree.splitlines())) < 70
    assert "Line 40" in tree.splitlines()[-2] and "← here" in tree
    assert "Another five" in await game.rp("tree page 4") + await game.rp("tree page 3")

    await game.rp("off")
    assert "after turn 5" in await game.rp(f"tree {place(tree, 'Line 5')}")
    assert "gold: 5" in await game.rp("state show") and await game.say("Ann?") == []
    await game.rp("tree 0")
    assert "brings Ann back" in await game.rp("status")
    await game.rp(f"tree {place(tree, 'Line 40')}")
    assert "gold: 40" in await game.rp("state show") and "no place" in await game.rp("tree 9999")


async def test_forks_and_clones_inherit_and_then_part_ways(turn, game, model):
    await game.rp("use ann")
    await game.rp("story new Main")
    await turn(gold(1), says="Ann, first")
    await turn(gold(2), says="Ann, second", text=f"Two. {PROSE}")
    point = place(await game.rp("tree"), "Two")
    assert "“Early”" in await game.rp(f"story fork before {point} Early")
    await turn(gold(50), says="Ann, forked")
    assert "first" in model.prompt and "second" not in model.prompt and "gold = 1" in model.prompt

    await game.rp("off")
    await game.rp("story resume main")
    assert "Play is off" in await game.rp("status") and "gold: 2" in await game.rp("state show")
    await game.rp("story clone")
    await game.start()
    listed = (await game.rp("story list")).splitlines()
    main_id = listed[1].split(" · ")[2]
    assert f"from {main_id}" in listed[2] and f"from {main_id} at {point} ← playing" in listed[3]
    assert "gold: 2" in await game.rp("state show")


async def test_edits_and_deletions_hold_on_every_branch_and_in_forks(turn, game, model):
    await game.rp("use ann")
    await game.say("The password is plum.", by=BOB, id="secret")
    paid = change("location", "away", subject="Lin", evidence=evidence("I leave", "user"))
    await turn(paid, says="Ann, I leave now", id="asked")
    await game.rp("story clone")
    await game.stage.revise(TAVERN, "secret", "")
    await game.stage.revise(TAVERN, "asked", "Ann, I leave at once")
    assert await game.say("(no quote is lost)") == []
    await game.stage.revise(TAVERN, "asked", "Ann, I stay")
    await until(lambda: "quote words that are gone (1)" in game.shown[-1])
    await game.start()
    await game.rp("story resume 1")
    model.will(finalized())
    await game.rp("retry")
    assert (
        "I stay" in model.prompt
        and "plum" not in model.prompt
        and "I leave" not in model.messages[-1]["content"]
    )


async def test_deleting_a_question_stops_its_answer(turn, game, model):
    await game.rp("use ann")
    model.will(Stream([asyncio.Event()]))
    await game.post("Ann, oops", id="oops")
    await until(lambda: model.requests)
    await game.stage.revise(TAVERN, "oops", "")
    assert await game.say("(silence)") == [] and len(model.requests) == 1


@pytest.fixture
async def long_story(fast_players, home, game, model):
    """Plays turns, with summaries that list the marks they were shown."""
    home.configure(model={"context_tokens": 2048, "state": "off"})
    await game.rp("use mira")
    failures = []

    def respond(body):
        if "running summary" not in body["messages"][0]["content"]:
            return "So it goes. " * 10
        marks = dict.fromkeys(re.findall(r"M\d+", body["messages"][1]["content"]))
        return failures.pop() if failures else "Summary " + " ".join(marks)

    model.responder = respond

    async def play(numbers):
        for number in numbers:
            await game.say(f"Mira, M{number} " + "and so on " * 10, id=f"M{number}")
        await game.stage.settled(TAVERN)
        sent = [r.body for r in model.requests if "running summary" not in str(r.body)][-1]
        return set(re.findall(r"M\d+", str(sent)))

    play.failures = failures
    return play


async def test_history_that_leaves_the_window_is_summarised_and_nothing_is_lost(
    long_story, home, game
):
    long_story.failures.append(HttpError(401))
    seen = await long_story(range(45))
    assert {f"M{n}" for n in range(20)} <= seen
    kinds = [kind for (kind,) in home.query("SELECT kind FROM entries ORDER BY seq")]
    assert kinds[kinds.index("summarised") + 1] == "checkpoint" and kinds.count("summarised") < 15
    assert not any("cannot" in text for text in game.shown)
    await game.start()
    assert "M0" in await long_story([45])


async def test_a_summary_holds_nothing_abandoned_or_deleted(long_story, game):
    await long_story(range(3))
    early = re.search(r"(\d+) · turn 3", await game.rp("tree"))[1]
    await long_story(range(3, 30))
    await game.stage.revise(TAVERN, "M1", "")
    assert "M1" not in await long_story([30])
    assert {"M0", "M2"} <= (seen := await long_story(range(31, 36))) and "M1" not in seen
    await game.rp(f"tree {early}")
    assert await long_story([99]) == {"M0", "M2", "M99"}


@pytest.mark.parametrize("quoted_first", [True, False])
async def test_a_discarded_reply_does_not_come_back_in_a_quote(turn, game, model, quoted_first):
    await turn(text="The traitor is ZED.")
    quote = Quote("Ann", "The traitor is ZED.", ours=True)
    steps = [partial(game.say, "really?", by=DICE, quote=quote), partial(game.rp, "undo")]
    for step in steps if quoted_first else reversed(steps):
        await step()
    await turn()
    assert "really?" in model.prompt and "ZED" not in model.prompt


async def test_off_holds_through_a_new_story(turn, game):
    await turn()
    for command in ("off", "story new", "story resume 1"):
        await game.rp(command)
    assert await game.say("Ann?") == []


@pytest.mark.parametrize("meanwhile", ["deletion", "decision"])
async def test_a_players_retry_yields_to_what_happens_meanwhile(turn, game, model, meanwhile):
    await turn(trust(), id="asked")
    finish = asyncio.Event()
    model.will(Stream([finish, "LATE"]))
    await game.post("/rp retry")
    await until(lambda: len(model.requests) == 2)
    if meanwhile == "deletion":
        await game.stage.revise(TAVERN, "asked", "")
    else:
        await game.post("/rp review accept 1", by=GM)
    finish.set()
    await game.stage.settled(TAVERN)
    assert "LATE" not in game.shown and "only one" in await game.rp("swipe")


async def test_a_moderators_wording_is_not_a_players_to_undo(turn, game):
    await turn()
    await game.rp("turn edit The ruling.")
    assert "only a moderator" in await game.rp("swipe", by=LIN)


async def test_swiping_back_to_a_quote_that_is_gone_warns_moderators(turn, game, model):
    await turn(trust(evidence=evidence("the sword", "user")), says="Ann, the sword", id="asked")
    model.will(finalized())
    await game.rp("retry")
    await game.stage.revise(TAVERN, "asked", "Ann, I bow")
    assert "Lin edited a message" in await game.rp("swipe 1")


async def test_retry_after_a_failure_answers_the_waiting_message(turn, game, model):
    await turn()
    model.will(HttpError(401), finalized(text="At last."))
    await game.say("Ann, again")
    assert "At last." in await game.rp("retry", by=LIN) and "turns: 2" in await game.rp("status")


async def test_the_tree_shows_replies_past_later_talk_and_a_fork_needs_no_number(turn, game, model):
    await turn(gold(1), text=f"A. {PROSE}")
    model.will(finalized(text="B."))
    await game.rp("retry")
    await game.say("chatter", by=BOB)
    await game.rp("swipe 1")
    tree = await game.rp("tree")
    assert re.search(r"├─ .* B\.", tree) and re.search(r"● .* A\.", tree)
    assert "“What if: Ann”" in await game.rp("story fork before")
    assert "turns: 0" in await game.rp("status")


async def test_older_stories_are_on_later_pages(game):
    await game.rp("use mira")
    for number in range(2, 33):
        await game.rp(f"story new Tale {number}")
    newest, oldest = await game.rp("story list"), await game.rp("story list 2")
    assert "/rp story list 2 (of 2 pages)" in newest and "\n3. Tale 3 " in newest
    assert oldest.startswith("1. untitled") and "2. Tale 2 " in oldest and "Tale 3" not in oldest


async def test_a_forks_title_may_start_with_at(game):
    await game.rp("use mira")
    assert "“At dawn”" in await game.rp("story fork At dawn")
    assert "“Dusk”, a copy up to place 0" in await game.rp("story fork at 0 Dusk")


async def test_a_lone_greeting_cannot_be_swiped(home, game):
    home.write("personas/bo.yaml", "name: Bo\ngreeting: Hello.\n")
    await game.rp("use bo")
    assert "only one greeting" in await game.rp("swipe")


async def test_a_clone_can_stop_at_a_place(game):
    await game.rp("use mira")
    await game.rp("state set gold 1")
    place = game.stage.table(TAVERN).current.head
    await game.rp("state set gold 2")
    assert "1984 campaign" in await game.rp("story clone 1984 campaign")
    assert "gold: 2" in await game.rp("state show")
    assert "Early" in await game.rp(f"story clone at {place} Early")
    assert "gold: 1" in await game.rp("state show")
    assert "no place" in await game.rp("story clone 999")
