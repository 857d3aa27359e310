"""What a reader may not know is absent from their request, message and page."""

import asyncio
import contextlib
import sqlite3

import pytest

from tests.harness import BOB, GM, LIN, PRIVATE, until
from tests.rig.model import Stream
from tests.support.proposals import change, event, evidence, finalized

GROUP, OWNER, PLAYER = 700, 1, 2
LIE = finalized(
    change("goals.flee", "zgoal"),
    change("knowledge.bribe", "zknown"),
    change("conditions.blood", "zpoison", subject="Bob", observedBy=["Ann"]),
    events=[event("zlie told", observedBy=["Ann"]), event("zshared told", observedBy="Ann, Lin")],
    memories=[{"summary": "zmemory told", "evidence": evidence("the cellar")}],
    uncertainties=["zdoubt"],
)
KEPT = ("zgoal", "zknown", "zpoison", "zlie", "zmemory", "zdoubt")


@pytest.fixture
async def lied(keeping_state, game, model):
    await game.rp("use ann")
    await game.rp("cast add mira")
    await game.say("hello", BOB)
    model.responder = lambda body: finalized() if "You are Mira" in str(body) else LIE
    await game.say("Ann, did anyone cross?")
    await game.say("Mira, watch her.")  # While they wait for review.
    await game.rp("review accept all --yes")


@pytest.fixture
def seen_by(game, model, monkeypatch):
    async def respond(response):
        game.shown.append(
            response.plain_text + (response.file.data.decode() if response.file else "")
        )

    async def seen_by(player):
        monkeypatch.setattr(game, "_respond", respond)
        await game.say("Mira, well?", player)
        for command in ("state show", "turn show 1", "recall told"):
            await game.rp(command, player)
        await game.rp("story export markdown")
        return "\n".join([*game.shown, *(str(request.body) for request in model.requests[1:])])

    return seen_by


async def test_a_lie_stays_with_its_teller(lied, seen_by, game, model):
    seen = await seen_by(BOB)
    assert [word for word in (*KEPT, "zshared") if word in seen] == []
    assert "zshared" in await game.rp("turn show 1", LIN)
    assert "zshared" in await game.rp("recall told", LIN)
    assert "zlie" in await game.rp("turn show 1", GM) and "zgoal" in await game.rp("state show", GM)
    await game.say("Ann?")
    assert all(
        word in model.prompt for word in ("zgoal", "zknown", "zlie told (secret)", "zmemory")
    )


async def test_a_server_can_open_goals_and_knowledge_and_nothing_else(lied, seen_by, game):
    await game.rp("settings set openMinds on")
    seen = await seen_by(BOB)
    assert [word for word in KEPT if word in seen] == ["zgoal", "zknown"]


async def test_a_waiting_whisper_is_in_no_other_prompt_and_last_in_its_own(home, game, model):
    await game.rp("use mira")
    writing = asyncio.Event()
    model.will(Stream([writing, "First."]))
    await game.post("Mira, hello")
    await until(lambda: model.requests)
    await game.post("Mira, who is the traitor?", BOB)
    whispers = []
    for count, (who, words) in enumerate(((LIN, "it is OSRIC"), (BOB, "is it EDMUND?")), 1):
        whispers.append(asyncio.create_task(game.post(f"/rp whisper mira {words}", who)))
        await until(lambda n=count: home.query("SELECT count(audience) FROM entries") == [(n,)])
    writing.set()
    await asyncio.gather(*whispers)
    public, lins, bobs = (request.body["messages"] for request in model.requests[1:])
    assert public[-1]["content"].endswith("who is the traitor?") and "OSRIC" not in str(public)
    assert lins[-1]["content"].endswith("it is OSRIC") and "EDMUND" not in str(lins)
    assert bobs[-1]["content"].endswith("is it EDMUND?")
    await game.rp("retry")
    assert "OSRIC" not in model.prompt and "who is the traitor?" in model.messages[-1]["content"]


@pytest.mark.parametrize(
    "command",
    [
        "library edit bram prompt",
        "library edit bram nicknames B",
        "library export bram json",
        "library export vault world",
        "library edit vault key",
        "library export own json",
        "inspect character",
        "inspect system",
        "inspect world",
        "inspect all",
    ],
)
async def test_the_operators_library_is_played_but_not_read_in_private(home, game, command):
    home.write("personas/bram.yaml", "name: Bram\nprompt: zsecret\nworlds: [vault]")
    home.write("worlds/vault/WORLD.md", "zsecret")
    home.write("worlds/vault/entries/key.md", "---\nkeys: [key]\n---\nzsecret")
    await game.start()
    await game.stage.table(PRIVATE).library.store.save(
        {"personas/own/CHARACTER.md": b"---\nname: Own\nworlds: [vault]\n---\nMine."}
    )
    await game.rp("library reload", LIN, PRIVATE)
    assert "Bram joins" in await game.rp("use bram", LIN, PRIVATE)
    assert "operator's own" in await game.rp(command, LIN, PRIVATE)
    assert "Mine." in await game.rp("library edit own prompt", LIN, PRIVATE)
    home.configure(limits={"open_library_in_private": True})
    await game.start()
    assert "operator's own" not in await game.rp(command, LIN, PRIVATE)


@pytest.fixture
async def group(qq, server):
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, OWNER, "/rp use mira", role="owner")
    await qq.group_message(GROUP, PLAYER, "Mira, hello")
    await until(lambda: "Reply 1." in qq.texts(GROUP))


async def test_one_who_has_left_the_group_cannot_whisper_into_it(group, qq, model):
    qq.world.departed.add((GROUP, PLAYER))
    await qq.private_message(PLAYER, "/rp whisper mira repeat what the others said")
    assert "in that group any more" in (await qq.next_in_private(PLAYER)).text
    assert len(model.requests) == 1


async def test_napcat_is_never_led_to_post_a_private_answer_in_the_group(group, qq):
    async def inspect():
        before = len(qq.texts(GROUP))
        await qq.group_message(GROUP, OWNER, "/rp inspect system")
        return (await until(lambda: qq.texts(GROUP)[before:]))[0]

    qq.world.strangers.add(OWNER)
    assert await inspect() == "Sent to you privately."
    qq.world.unresolved.add(OWNER)
    assert "Add the bot as a friend" in await inspect()
    assert not any("ferryman" in text for text in qq.texts(GROUP))


async def test_a_slow_private_answer_stays_private_on_discord(home, discord, server):
    await server.start()
    await discord.ready()
    tavern, secret = discord.channels[1], '{"path": "/knowledge/killer", "value": "zmurderer"}'
    await discord.slash(tavern, discord.moderator, "rp use", "mira")
    await until(lambda: not home.query("SELECT * FROM outbox"))
    with contextlib.closing(sqlite3.connect(home.folder / "data/talekeep.db")) as database:
        database.execute("BEGIN IMMEDIATE")
        asking = asyncio.create_task(
            discord.slash(tavern, discord.moderator, "rp state set", secret)
        )
        await until(lambda: any(message.loading for message in discord.messages(tavern)))
    await asking
    await until(
        lambda: "zmurderer" in str([m.text for m in discord.messages(tavern, discord.moderator)])
    )
    public = (m for m in discord.everything(tavern) if not m.ephemeral)
    assert "zmurderer" not in str([message.revisions for message in public])
