"""Deciding by command, and writing by hand."""

import asyncio
import json
import re

import pytest

from bot.storage import replay
from tests.harness import GM, LIN, PRIVATE
from tests.support.proposals import PROSE, change, event, evidence, finalized, proposal, trust


@pytest.fixture
def propose(keeping_state, game, model):
    async def propose(*changes):
        await game.rp("use ann")
        model.will(finalized(*changes))
        return (await game.say("Ann"))[-1]

    return propose


def goals(*names):
    return [change(f"goals.{name}", "set", subject="Lin") for name in names]


async def test_an_item_reads_as_one_line_and_each_acceptance_is_a_commit(propose, game):
    await game.rp("use ann")
    await game.rp('state set {"path": "/relationship/bob/trust", "value": 0.7}')
    assert "1. ❗ Ann's trust toward bob: 0.7 → 0.3" in await propose(
        trust(reason="He lied."), *goals("a")
    )
    notice = await game.rp("review list")
    assert '1. [high] trust bob: 0.7 → 0.3 · "You should never have come"' in notice
    assert "Reason: He lied." in notice and "confidence 0.9 · turn 1" in notice
    assert "Only a moderator" in await game.rp("review accept 1", by=LIN)
    done = await game.rp("review accept all --yes")
    assert done.count("Accepted by Gwen") == 2 and "rev 3" in await game.rp("inspect state")
    assert "= 0.3 · rev 2 · approved by Gwen" in await game.rp("inspect state")


async def test_model_text_cannot_forge_a_line_or_a_link(propose):
    forged = 'x\n2. [medium] ok\u2028\x1b[2K https://evil.example/a evil.com evil.Com/a · "fake"'
    notice = await propose(change("goals.a", forged, reason=forged, subject="Lin"))
    assert len(notice.splitlines()) == 4 and "\n2." not in notice and '· "fake"' not in notice
    assert not re.search(r"://|evil\.|\x1b", notice)


async def test_an_item_keeps_its_number_in_notices_and_lists(propose, game):
    await propose(*goals("a", "b", "c"))
    await game.rp("review reject 1")
    await game.start()
    assert "goal: b" in await game.rp("review accept 2")
    assert "already decided" in await game.rp("review accept 1")
    assert "4. Lin's goal: d" in await propose(*goals("d"))
    assert "3. [medium] Lin's goals c" in await game.rp("review")
    assert "goal: d" in await game.rp("review accept 4")


async def test_aliases_and_ambiguous_prefixes(propose, game):
    await propose(*goals(*"abcdefghijklmnopq"))
    aliases = re.findall(r"#(\w{8})", await game.rp("review list"))
    shared = next(a[0] for a in aliases if sum(b[0] == a[0] for b in aliases) > 1)
    assert "could be" in await game.rp(f"review accept #{shared}")
    assert "goal: a" in await game.rp(f"review accept {aliases[0]}")
    assert "goal: b" in await game.rp(f"review reject #{aliases[1][:7]}")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("1 --risk=high", "not both"),
        ("1 all", "not both"),
        ("1 2", "one item"),
        ("medium high", "one risk"),
        ("all --risk=low", "not an option"),
        ("--yes", "Name an item"),
        ("9", "No item is"),
    ],
)
async def test_mixed_or_surplus_arguments_change_nothing(propose, game, words, expected):
    await propose(*goals("a", "b"))
    assert expected in await game.rp(f"review reject {words}")
    assert "goals a" in await game.rp("review list")


async def test_a_confirmation_applies_exactly_what_it_previewed(propose, game):
    await propose(*goals("a", "b", "c"), trust())
    preview = await game.rp("review accept medium")
    assert "To be accepted: 3" in preview and "accept all --risk=medium --yes" in preview
    await propose(*goals("late"))
    await game.rp('review amend 3 {"value": "other"}')
    await game.start()
    done = await game.rp("review accept all —risk=medium —yes")
    assert done.count("Accepted") == 2 and "amended after" in done and "Still waiting: 3" in done


async def test_more_than_twenty_need_yes(propose, game):
    await propose(*goals(*range(20)))
    await propose(trust())
    assert "at most 20" in await game.rp("review reject all")
    assert await game.rp("review reject --all --yes") == "❌ Rejected by Gwen: 21 items"


async def test_two_at_once_apply_it_once(propose, game):
    await propose(trust())
    await asyncio.gather(game.rp("review accept 1"), game.rp("review accept 1"))
    assert "already decided" in game.shown[-1] and "rev 1 (one" in await game.rp("inspect audit")


async def test_a_stale_item_changes_nothing_until_amended(propose, game):
    await propose(trust(**{"from": 0.7}))
    await game.rp('state set {"path": "relationship.bob.trust", "value": 0.9}')
    assert "the value is now 0.9" in await game.rp("review accept 1")
    assert "“path” cannot be given" in await game.rp('review amend 1 {"path": "/location"}')
    amended = await game.rp('review amend 1 {"from": 0.9, "value": 0.4, "durability": "temporary"}')
    assert "0.9 → 0.4 (for now)" in amended and "as: Ann's trust toward bob: 0.7 → 0.3" in amended
    await game.rp("review accept 1")
    assert "trust toward bob: 0.4 (turns left: 20)" in await game.rp("state show")


async def test_an_item_of_another_story_changes_nothing(propose, game):
    await propose(trust())
    alias = re.search(r"#\w{8}", await game.rp("review list"))[0]
    await game.rp("use ann", by=LIN, at=PRIVATE)
    assert "No item" in await game.rp(f"review accept {alias}", by=LIN, at=PRIVATE)
    await game.rp("story new")
    assert "not waiting on the current branch" in await game.rp("review accept 1")


async def test_manual_writes_keep_their_bytes(propose, home, game, model):
    await propose()
    text = "two  spaces\u3000'quote' \\ \n  indented"
    await game.rp(
        f"state set\u3000{json.dumps({'path': '/goals/x', 'value': text, 'subject': 'Lin'})}\u3000"
    )
    await game.rp('event add {"kind": "arrival", "summary": "抵达旅店"}')
    event_id = re.search(r"evt-\w+", await game.rp("inspect state"))[0]
    await game.rp(f'memory add {{"summary": "那个夜晚", "eventId": "{event_id}"}}')
    await propose()
    assert f"Lin: goals.x = {json.dumps(text, ensure_ascii=False)}" in model.prompt
    assert "那个夜晚" in model.prompt and "抵达旅店" not in model.prompt  # One beat, told once.


async def test_a_correction_names_the_commit_it_corrects(propose, home, game):
    await propose()
    await game.rp('state set {"path": "/location", "value": "gate"}')
    commit = re.search(r"commit-\w+", await game.rp("inspect state"))[0]
    fix = '{"path": "/location", "from": "gate", "value": "inn", "reason": "typo"}'
    assert "Recorded: Ann → inn" in await game.rp(f"state correct {fix}")
    assert json.loads(home.query("SELECT body FROM entries")[-1][0])["commit"]["corrects"] == commit
    assert "not the present value" in await game.rp(f"state correct {fix}")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            'state set {"path":\u3000"/location"}',
            "line 1, column 9: “\u3000” is a full-width space",
        ),
        ("state set {“path”: 1}", "column 2: “ is a full-width or curly quote"),
        ('state set {"path": "/location”}', "” is a full-width or curly quote"),
        ('state set {"a": 1，"b": 2}', "full-width punctuation"),
        ('event add {\n"summary": "a\nb"}', "line 2, column 14: a string holds a real line break"),
        ("state set [1]", "one JSON object"),
        ('state set {"path": "/location", "value": NaN}', "one JSON object"),
        ('state set {"path": "/location", "valeu": 1}', "“valeu” cannot be given"),
        ('state set {"path": "/card/name", "value": 1}', "cannot be written"),
        ('state set {"path": "/location", "value": 1, "subject": "Zed"}', "no persona or player"),
        ('state correct {"path": "/location", "value": 1}', "“reason” is missing"),
        ('memory add {"summary": "x", "eventId": "evt-1"}', "no “evt-1”"),
        ("event add", '/rp event add {"kind"'),
    ],
)
async def test_bad_json_names_the_cause_and_writes_nothing(propose, game, command, expected):
    await propose()
    assert expected in await game.rp(command)
    assert "rev 0 " in await game.rp("inspect audit")


async def test_half_an_emoji_in_json_does_not_lose_the_rest(propose, game):
    await propose()
    assert await game.rp('event add {"summary": "Rain \\ud800"}') == "Recorded: Rain \ufffd"


async def test_a_repair_is_spent_only_by_what_it_writes(propose, game):
    async def repair(*changes, **lists):
        return await game.rp(f"turn repair {json.dumps(proposal(*changes, **lists))}")

    await propose(change("location", "x", evidence=evidence("invented")))
    shown = await game.rp("turn repair")
    assert PROSE in shown and "[user] Lin: Ann" in shown and '"You should never have come"' in shown
    skeleton = shown.splitlines()[-1].removeprefix("/rp ")
    assert "word for word" in await game.rp(skeleton)
    assert "still open" in await repair()
    assert "Nothing is written yet" in await repair(trust())
    assert "waits for review" in await repair(events=[event("x")])
    await game.rp("review reject 1")
    await game.start()
    partly = await repair(change("canon.x", 1), events=[event("She left.")])
    assert "Repaired: 1 event" in partly and "spent" in partly
    assert "No turn is open" in await repair(events=[event("Again.")])


async def test_an_archive_drops_repeats_and_deletes_nothing(propose, game):
    await propose()
    for summary in ("She left.", "she  left.", "She came back."):
        await game.rp(f'event add {{"summary": "{summary}"}}')
    assert "Events: 2, memories: 0, repeats left out: 1" in await game.rp("archive")
    await game.start()
    assert "the newest 2 of 3" in await game.rp("inspect state")


async def test_an_item_without_a_from_holds_only_while_the_value_it_showed_does(propose, game):
    await propose(trust())
    await game.rp('state set {"path": "/relationship/bob/trust", "value": 0.95}')
    assert "the value is now 0.95" in await game.rp("review accept 1")
    await game.rp('review amend 1 {"from": null}')
    assert "toward bob: 0.3" in await game.rp("review accept 1")


async def test_another_preview_does_not_widen_a_confirmation(propose, game):
    await propose(*goals("a", "b"))
    await game.rp("review accept all")
    await propose(trust())
    await game.rp("review reject medium")
    assert "Still waiting: 1" in await game.rp("review accept all --yes")
    assert "trust" not in await game.rp("state show")


async def test_an_older_turn_can_be_repaired_but_not_over_newer_facts(propose, game):
    for _ in range(2):
        await propose(change("canon", "x"))
    await propose(change("location", "castle"))
    late = json.dumps(proposal(change("location", "mill"), events=[event("She left.")]))
    assert "changed since that turn" in await game.rp(f"turn repair 1 {late}")
    assert "(/rp turn repair): 2" in await game.rp("status")
    assert "castle" in await game.rp("state show")


async def test_a_change_that_already_waits_is_not_put_to_review_again(propose, game):
    assert (await propose(trust(), trust())).count("toward bob") == 1
    assert await propose(trust()) == PROSE
    assert "2. ❗ Ann's trust toward bob: none → 0.5" in await propose(trust(), trust(0.5))
    assert "Waiting for a moderator: 2" in await game.rp("review list")
    assert "refused 0" in await game.rp("inspect audit")
    await game.rp("review reject 1")
    assert "3. ❗ Ann's trust toward bob: none → 0.3" in await propose(trust())


async def test_an_item_that_no_longer_applies_does_not_hold_back_a_new_one(propose, game):
    await propose(trust())
    await game.rp('state set {"path": "/relationship/bob/trust", "value": 0.9}')
    assert "2. ❗ Ann's trust toward bob: 0.9 → 0.3" in await propose(trust())
    assert "Accepted" in await game.rp("review accept 2")


async def test_a_second_potion_is_no_repeat(propose, game):
    await propose()
    await game.rp('state set {"path": "/inventory/bag", "value": ["rope"]}')
    for _ in range(2):
        await propose(change("inventory.bag", "potion", op="add", confidence=0.6))
    await game.rp("review accept all --yes")
    assert "rope, potion, potion" in await game.rp("state show")


async def test_a_retry_proposes_afresh_what_its_discarded_reply_had(propose, game, model):
    await propose(trust())
    model.will(finalized(trust()))
    await game.rp("retry")
    assert "Waiting for a moderator: 1" in await game.rp("review list")


async def test_a_neglected_queue_keeps_its_numbers_up_to_a_limit(propose, game, model):
    await propose()
    for turn in range(25):
        model.will(finalized(*goals(*(f"g{turn}x{n}" for n in range(20)))))
        notice = (await game.say("Ann", by=GM))[-1]
    assert "500. Lin's goal: g24x19" in notice
    assert "no more than 500 items" in await propose(trust(), change("location", "mill"))
    assert "goal: g0x19" in await game.rp("review accept 20")
    listed = await game.rp("review list")
    assert "moderator: 499" in listed and "449 newer" in listed and listed.count("[medium]") == 50
    assert (
        "\n1. [medium] Lin's goals g0x0" in listed and "\n21. [medium] Lin's goals g1x0" in listed
    )
    assert "501. ❗" in await propose(trust())
    assert await game.rp("review accept all --yes") == "✅ Accepted by Gwen: 500 items"
    assert (await game.rp("turn show 20")).count("Accepted by Gwen") == 20
    await game.start()
    assert "rev 502 " in await game.rp("inspect audit")
    assert "1. ❗" in await propose(trust(0.9))


async def test_details_keep_what_was_decided(propose, game):
    await propose(
        *goals("a", "b"), change("goals.flee", "zsecret"), change("inventory.x.y", op="remove")
    )
    await game.rp("review amend 1 mended")
    for words in ("accept 1", "reject 2", "accept 3"):
        await game.rp(f"review {words}")
    details = await game.rp("turn show", LIN)
    assert "Accepted by Gwen: Lin's goal: a — mended · \"You should" in details
    assert "Rejected by Gwen: Lin's goal: b" in details and "zsecret" not in details
    details = await game.rp("turn show")
    assert "zsecret" in details and "Not recorded: inventory x y: " in details


async def test_one_of_a_kind_is_told_in_the_singular(propose, game):
    await propose()
    assert await game.rp('memory add {"summary": "Rain."}') == "Recorded: Ann remembers “Rain.”"
    assert "Recorded: 0 events · 0 changes · 1 memory" in await game.rp("status")


async def test_an_id_is_found_however_far_back_it_is(propose, game, monkeypatch):
    monkeypatch.setattr(replay, "_LONG_PAGE", 2)
    await propose()
    for number in range(5):
        await game.rp(f'event add {{"summary": "{number}"}}')
    ids = re.findall(r"evt-\w+", await game.rp("inspect state"))
    assert "Recorded" in await game.rp(f'memory add {{"summary": "x", "eventId": "{ids[0]}"}}')
    assert "Events: 5, memories: 1, repeats left out: 0" in await game.rp("story archive")


async def test_a_persona_who_joined_after_a_checkpoint_has_not_been_edited(propose, game):
    await propose()
    await game.rp("story checkpoint")
    await game.rp("cast add mira")
    assert "edited since" not in await game.rp("inspect audit")
    await game.rp("library edit ann prompt A miller.")
    assert "edited since: persona:ann" in await game.rp("inspect audit")


async def test_inspect_state_pages_through_every_commit(propose, game, model):
    await propose()
    model.will(finalized(trust(), uncertainties=["Is she lying?"]))
    await game.say("Ann, well?")
    assert "sent to a moderator" in await game.rp("inspect state")
    await game.rp("review accept 1")
    await game.rp('state set {"path": "/location", "value": "a cart", "durability": "temporary"}')
    shown = await game.rp("inspect state")
    assert "sent to a moderator" not in shown and "a cart (turns left: 20)" in shown
    for number in range(10):
        await game.rp(f"state set location room {number}")
    first, second, third = [await game.rp(f"inspect state {page}") for page in (1, 2, 3)]
    assert first.count("room") == 10 and first.endswith("/rp inspect state 2")
    assert all(part in second for part in ("a cart", "approved by Gwen", "Is she lying?"))
    assert "room" not in second and "no commits" in third
