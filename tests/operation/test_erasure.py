"""Erasing a player's text."""

import asyncio
import zlib

import pytest

from bot.chat import Place, Quote
from tests.harness import BOB, CELLAR, GM, LIN, TAVERN, until
from tests.support.proposals import change, evidence, finalized
from tests.support.simulating import company_for, packets

ELSEWHERE = Place("test", "test:other", "test:other")
WORDS = "zebrawood lantern"


def traces(home):
    """In every table; and for SQLite, in the files themselves."""
    text = repr([home.query(f"SELECT * FROM {name}") for name in ("entries", "edits", "outbox")])
    found = text.encode() + b"".join(p.read_bytes() for p in home.folder.glob("data/talekeep.db*"))
    found += b"".join(zlib.decompress(data) for (data,) in home.query("SELECT data FROM snapshots"))
    return found.count(b"zebrawood")


@pytest.fixture
async def played(keeping_state, home, game, model):
    home.configure(model={"context_tokens": 5000})
    await game.rp("use ann")
    await game.rp(f"me describe carries a {WORDS}", LIN)
    backed = {"evidence": evidence(WORDS, "user"), "subject": "Lin", "reason": f"said {WORDS}"}
    misquoted = change("location", "x") | {"evidence": evidence("zebrawood lamp", "user")}
    model.will(
        finalized(change("location", "porch") | backed, change("goals.a", 1) | backed, misquoted)
    )
    await game.say(f"Ann, I bring the {WORDS}", id="first")
    await game.say("what, that?", BOB, quote=Quote("Lin", f"the {WORDS}", False, "first"))
    await game.say("a second thought", id="second")
    await game.stage.revise(TAVERN, "second", "an edited zebrawood")
    await game.rp("whisper ann zebrawood, quietly", LIN)
    await game.rp("recall zebrawood", LIN)
    model.responder = lambda body: (
        "zebrawood, retold" if "running summary" in str(body) else finalized()
    )
    while not home.query("SELECT 1 FROM entries WHERE kind = 'summarised'"):
        await game.say("Ann, " + "word " * 500, BOB)
        await asyncio.sleep(0.02)
    await game.rp("story clone")


@pytest.mark.usefixtures("engine", "played")
async def test_nothing_of_theirs_is_left_and_the_story_goes_on(home, game, model):
    model.responder = lambda body: finalized()
    assert "me forget yes" in await game.rp("me forget", LIN) and traces(home)
    assert "Messages: 6; stories: 2" in await game.rp("me forget yes", LIN)
    assert traces(home) == 0
    since = len(model.requests)
    shown = await game.rp("inspect state") + await game.rp("review list") + await game.rp("tree")
    assert "porch" in shown and "zebrawood" not in shown
    assert "lantern" not in await game.rp("recall zebrawood", LIN)
    await game.rp("review accept 1")
    for command in ("story resume 1", "tree 4"):
        await game.rp(command)
        assert await game.say("Ann, the lantern?", BOB)
    assert "what, that?" in repr(model.requests[since:]) and "zebra" not in repr(
        model.requests[since:]
    )
    code, output = await home.cli("verify")
    assert code == 0, output


async def test_a_moderator_erases_on_their_own_server_alone(home, game, model):
    for place in (TAVERN, CELLAR, ELSEWHERE):
        await game.rp("use mira", at=place)
        await game.say(WORDS, at=place)
    assert "moderator" in await game.rp("story erase Lin yes", BOB)
    assert "Nobody" in await game.rp("story erase mira", GM)
    assert "stories: 2" in await game.rp("story erase 2 yes", GM)
    assert "stories: 0" in await game.rp("story erase test:2 yes", GM)
    await game.say("Mira?", BOB, ELSEWHERE)
    assert WORDS in model.prompt
    assert "stories: 1" in await game.rp("me forget everywhere", LIN, TAVERN) and not traces(home)


async def test_the_button_and_the_operators_command_while_the_bot_runs(
    home, discord, server, model
):
    await server.start()
    await discord.ready()
    channel, (first, second) = discord.channels[1], discord.players[:2]
    await discord.slash(channel, discord.moderator, "rp use", "mira")
    for count, player in enumerate((first, second), 1):
        await discord.say(channel, player, f"Mira, {WORDS}")
        await until(lambda count=count: len(model.requests) == count)
    asked = await discord.slash(channel, first, "rp me forget")
    assert "Messages: 1" in (await discord.click(asked.messages[0], first, "Erase")).text
    assert (await home.cli("erase", f"discord:{second.id}"))[0] == 1
    assert "Messages: 1" in (await home.cli("erase", f"discord:{second.id}", "--yes"))[1]
    await discord.say(channel, discord.moderator, "Mira, and now?")
    await until(lambda: "and now?" in model.prompt)
    assert "zebrawood" not in model.prompt and not traces(home)


async def test_a_simulation_forgets_their_actions_and_goes_on(home, game, model):
    company = company_for(home, model)
    await game.rp("sim start manor")
    await game.rp("sim join", LIN)
    company.plan_tick = {"packets": packets("ann", text=f"Someone says: here is the {WORDS}!")}
    company.rule_tick["ruling"] = f"He shouts here is the {WORDS} twice."
    await game.say(f'I shout, "here is the {WORDS}."')
    await game.rp("whisper ann zebrawood", LIN)
    assert "Messages: 2" in await game.rp("me forget yes", LIN) and not traces(home)
    company.plan_tick = {"packets": packets("ann")}
    company.rule_tick["ruling"] = "So it goes."
    assert (await game.say("I wait."))[-1] == "Prose 2." and "zebra" not in company.asked("act")[-1]
    assert (await home.cli("verify"))[0] == 0


async def test_an_erased_name_is_not_given_as_a_former_one(game, model):
    await game.rp("use mira")
    await game.rp("me name Rook", LIN)
    await game.say("Mira, hello", LIN)
    await game.rp("me forget yes", LIN)
    await game.say("Mira, I am back", LIN)
    assert "I am back" in model.prompt and "earlier called" not in model.prompt
