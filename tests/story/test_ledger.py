"""Checkpoints, replay, and what no proposal can do."""

import dataclasses
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import create_engine

from bot.storage import ledger, replay
from bot.storage.schema import metadata, snapshots
from bot.story import entries
from bot.story.entries import Amended, Decided, Finalized, LeadChosen, Replied, Said
from bot.story.proposal import DOMAINS
from bot.story.records import Attempt, Change, Moderator
from bot.story.validator import Turn, Validator
from tests.harness import TAVERN
from tests.support.proposals import PROSE, change, evidence, proposal

ASKED = "I pay three coins"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | st.floats(0, 1) | st.sampled_from("ab/~"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab/"), inner),
    max_leaves=4,
)
QUOTES = st.sampled_from(["She cuts her hair"] * 6 + [ASKED, "she cuts", "", "come. hair", "three"])
EVIDENCE = st.builds(evidence, QUOTES, st.sampled_from(["assistant"] * 4 + ["user"]))
CHANGES = st.builds(
    lambda domain, field, before, **rest: change(domain + field, **rest, **{"from": before}),
    domain=st.sampled_from([*DOMAINS, "inventory", "Knowledge", "card", "inventory/../knowledge"]),
    field=st.sampled_from(["", ".a", ".a", ".a.b", ".b", "./"]),
    before=st.sampled_from([None, None, None, 1]),
    value=JSON,
    op=st.sampled_from(["add", "replace", "replace", "remove"]),
    subject=st.sampled_from(["", "Lin"]),
    durability=st.sampled_from(["persistent", "temporary"]),
    confidence=st.sampled_from([1, 1, 0.6, 0.1]),
    evidence=EVIDENCE,
)
PROPOSALS = st.lists(CHANGES | JSON, max_size=5).map(lambda changes: proposal(*changes))


def new_story(connection):
    metadata.create_all(connection)
    story = ledger.Story()
    ledger.create(connection, TAVERN, story)
    ledger.append(connection, story, LeadChosen(persona="ann", name="Ann"))
    return story


def play(connection, story, proposed, policy="standard"):
    said = Said(speaker="test:2", name="Lin", text=ASKED, message_id="m", addressed=True)
    asked = ledger.append(connection, story, said).id
    reply = Replied(persona="ann", name="Ann", text=PROSE, answers=(asked,), attempt=Attempt())
    turn_id, view = ledger.append(connection, story, reply).id, story.view
    turn, state = Turn(turn_id, view.turns, "ann", (said,), PROSE), view.books.state
    verdict = Validator(turn, view.roster, state, state, policy, turn_id).judge(proposed)
    result = Finalized(
        turn=turn_id,
        turn_number=view.turns,
        source="inline",
        status="finalized",
        attempt=Attempt(),
        commit=view.books.draft(turn_id, "inline", verdict.accepted) if verdict.accepted else None,
        reviews=tuple(verdict.reviews),
        issues=tuple(verdict.issues),
    )
    ledger.append(connection, story, result)


@given(st.lists(PROPOSALS, max_size=4), st.sampled_from(["relaxed", "standard", "strict"]))
def test_no_proposal_writes_without_a_real_quote_or_to_a_high_risk_path(proposals, policy):
    with create_engine("sqlite://").begin() as connection:
        story = new_story(connection)
        for proposed in proposals:
            play(connection, story, proposed, policy)
    for facts in story.view.books.state.subjects.values():
        for path, fact in facts.items():
            assert path.split("/")[1] in DOMAINS[:6] and policy != "strict" and fact.evidence
            for item in fact.evidence:
                assert item.quote and item.quote in (ASKED if item.source == "user" else PROSE)


STEPS = st.sampled_from(["accept", "reject", "amend", "checkpoint", "checkpoint", "pass time"])


@settings(max_examples=60)
@given(st.lists(PROPOSALS | STEPS, min_size=4, max_size=14))
def test_replay_from_any_checkpoint_equals_replay_from_the_root(steps):
    by = Moderator(id="test:1", name="Gwen")
    with create_engine("sqlite://").begin() as connection:
        story = new_story(connection)
        books = story.view.books
        for step in steps:
            review = next(iter(books.reviews.values()), None)
            if isinstance(step, dict):
                play(connection, story, step)
            elif step == "checkpoint":
                ledger.checkpoint(connection, story, {})
            elif step == "pass time":
                for _ in range(11):
                    play(connection, story, proposal())
            elif review and step == "amend":
                amended = Change(**dict(review.item) | {"value": "amended"})
                ledger.append(
                    connection,
                    story,
                    Amended(review=review.id, turn=review.turn, change=amended, by=by),
                )
            elif review:
                accept = step == "accept" and not books.state.conflict(review.item)
                commit = (
                    books.draft(review.id, "review-accept", [review.item], by) if accept else None
                )
                decision = Decided(
                    review=review.id, turn=review.turn, accepted=accept, by=by, commit=commit
                )
                ledger.append(connection, story, decision)

        kept = connection.scalars(snapshots.select().with_only_columns(snapshots.c.seq)).all()
        for seq in [*sorted(kept, reverse=True), -1]:
            loaded = replay.load(connection, story.id, 10**6)
            assert dataclasses.asdict(loaded) == dataclasses.asdict(story)
            connection.execute(snapshots.delete().where(snapshots.c.seq == seq))


def test_snapshots_grow_with_the_story_and_not_its_square():
    with create_engine("sqlite://").begin() as connection:
        story, sizes = new_story(connection), []
        for turn in range(1, 801):
            play(connection, story, proposal(change(f"goals.g{turn}", ledger.new_id() * 20)))
            if turn % 10 == 0:
                ledger.checkpoint(connection, story, {})
            if turn % 400 == 0:
                sizes.append(sum(len(row.data) for row in connection.execute(snapshots.select())))
    assert sizes[1] < 2.6 * sizes[0]


@pytest.fixture
async def rich(keeping_state, game):
    await game.rp("use ann")
    await game.say("The bridge is down.")
    for gold in range(1, 106):
        await game.rp(f'state set {{"path": "/inventory/gold", "value": {gold}}}')


async def test_replay_starts_at_the_newest_checkpoint(home, game, model, rich):
    saved = [
        json.loads(body)
        for (body,) in home.query("SELECT body FROM entries WHERE kind = 'checkpoint'")
    ]
    assert [c["revision"] for c in saved] == [50, 100] and "persona:ann" in saved[0]["assets"]
    home.query("DELETE FROM entries WHERE seq = 70")  # Before it, so never read.
    home.write("personas/ann.yaml", "name: Ann\nprompt: Edited.")
    await game.start()
    assert "rev 100; edited since: persona:ann" in await game.rp("inspect audit")
    await game.say("Ann")
    assert "gold = 105" in model.requests[0].body["messages"][-1]["content"]
    assert "The bridge is down." in model.requests[0].body["messages"][1]["content"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE snapshots SET data = 'rubbish' WHERE seq > 100",
        "UPDATE snapshots SET data = x'00'",
        "UPDATE entries SET body = '{' WHERE kind = 'checkpoint' AND seq > 100",
    ],
)
async def test_a_damaged_checkpoint_is_skipped_and_reported(home, game, rich, damage):
    home.query(damage)
    await game.start()
    assert "gold: 105" in await game.rp("state show")
    assert "Damaged checkpoints were skipped" in await game.rp("status")


async def test_an_older_entry_is_upgraded_in_memory_and_a_newer_one_refused(
    home, game, monkeypatch
):
    await game.rp("use mira")
    before = home.query("SELECT * FROM entries")
    with monkeypatch.context() as later_release:
        later_release.setattr(entries, "VERSION", 2)
        later_release.setitem(entries.UPGRADES, 1, lambda body: body | {"name": "Upgraded"})
        await game.start()
        assert "Playing" in await game.rp("status")
        assert game.stage.table(TAVERN).story.view.lead.name == "Upgraded"
    assert home.query("SELECT * FROM entries") == before
    home.query("UPDATE entries SET version = 2")
    await game.start()
    assert "damaged" in await game.rp("status")
