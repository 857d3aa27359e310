"""What one turn may spend, and a player's cap under whatever that player sets."""

import asyncio

import pytest

from bot.clock import now, read_from
from bot.play.intake import queue
from bot.play.simulation import schedule
from tests.harness import BOB, GM, LIN, PRIVATE, TAVERN, ScriptedModel, until
from tests.rig.model import HttpError, Stream

NAMES = ["Ann", "Bea", "Cole", "Dov", "Eve"]
CAPPED = "reached your limit"


@pytest.fixture
def start(home, game):
    async def start(card="", at=TAVERN, cast=1, **settings):
        for name in NAMES:
            home.write(f"personas/{name.lower()}.yaml", f"name: {name}\nprompt: A baker.\n{card}")
        home.configure(model={"state": "off"}, time_zone="UTC")
        home.configure(**settings)
        await game.rp("use ann", at=at)
        for name in NAMES[1:cast]:
            await game.rp(f"cast add {name}", at=at)
        await game.rp("settings set speakers 10", at=at)

    return start


@pytest.fixture
def wait_a_minute():
    at = [now() // 86_400_000 * 86_400_000 + 86_400_000]
    with read_from(lambda: at[0]):
        yield lambda: at.append(at.pop() + 61_000)


async def test_a_cast_that_never_gets_its_format_right_stops_at_twenty_calls(start, game, model):
    card = "outputFormat: {n: {type: number}, say: {reply: true}}\noutputFormatRetries: 10"
    await start(card, cast=5)
    shown = await game.say(" ".join(NAMES))
    assert len(model.requests) == 20 and "all the tries" in shown[-1]
    assert "limits.calls_per_turn" in await game.rp("inspect model")
    model.responder = lambda _: '{"n": 1, "say": "Here."}'
    assert (await game.say("/rp retry")).count("Here.") == 5


async def test_sidecars_and_a_fallback_are_part_of_the_turn(start, game, model):
    async with ScriptedModel() as spare:
        model.responder = lambda _: HttpError(400, "no")
        spare.responder = lambda body: "{}" if body.get("tools") else "Here."
        await start(
            cast=5,
            model={"state": "sidecar", "fallback": "spare"},
            models={"spare": {"base_url": spare.url, "name": "spare"}},
            limits={"calls_per_turn": 9},
        )
        assert "Here." in await game.say(" ".join(NAMES))
        assert len(model.requests) + len(spare.requests) == 9


async def test_each_message_has_its_own_allowance(start, game, model):
    await start(limits={"calls_per_turn": 1})
    await asyncio.gather(*(game.rp("whisper ann psst", by) for by in (GM, LIN, BOB)))
    assert await game.say("Ann") == ["Reply 4."] and "Reply 5." in await game.say("/rp retry")


async def test_editing_a_message_over_and_over_is_one_turn(start, game, model):
    await start(limits={"calls_per_turn": 3})
    model.responder = lambda _: Stream([asyncio.Event()])
    await game.post("Ann", id="m")
    for count in (1, 2, 3):
        await until(lambda count=count: len(model.requests) == count)
        await game.stage.revise(TAVERN, "m", f"Ann {count}")
    await game.stage.settled(TAVERN)
    assert len(model.requests) == 3 and "all the tries" in game.shown[-1]


@pytest.mark.parametrize("cap", [{"turns": 3}, {"calls": 3}])
@pytest.mark.parametrize(("at", "text"), [(PRIVATE, "Ann"), (TAVERN, "Ann"), (TAVERN, "hm")])
async def test_joining_in_takes_no_moderator_past_their_cap(
    wait_a_minute, start, game, model, cap, at, text
):
    await start(at=at, limits={"daily": {"player": cap}})
    await game.rp("settings set joinIn 1", at=at)
    for _ in range(40):
        wait_a_minute()
        await game.say(text, GM, at)
    assert len(model.requests) == 3


async def test_nobody_joins_in_on_a_call_that_was_refused(wait_a_minute, start, game, model):
    await start(limits={"daily": {"player": {"turns": 1}}})
    await game.rp("settings set joinIn 1")
    for _ in range(4):
        wait_a_minute()
        await game.say("Ann")
    assert len(model.requests) == 1 and CAPPED in game.shown[-1]


async def test_speaking_after_a_silence_is_within_the_cap(start, game, model, monkeypatch):
    monkeypatch.setattr("bot.options._SHORTEST_SILENCE_MINUTES", 0)
    await start(at=PRIVATE, limits={"daily": {"player": {"turns": 2}}})
    await game.say("Ann", at=PRIVATE)
    await game.rp("settings set speakAfter 0.05s", LIN, PRIVATE)
    await until(lambda: game.stage.table(PRIVATE).memo.values.get("silence") == 3)
    assert len(model.requests) == 2


async def test_summaries_in_a_private_chat_are_within_the_cap(start, game, model):
    await start(
        at=PRIVATE,
        model={"state": "off", "context_tokens": 2048},
        limits={"player_turns_per_minute": 0, "daily": {"player": {"calls": 16}}},
    )
    for _ in range(20):
        await game.say("Tell me more. " * 40, at=PRIVATE)
    await game.stop()
    assert len(model.requests) == 16 > sum(text.startswith("Reply") for text in game.shown)


async def test_a_called_or_scheduled_tick_is_its_moderators(home, begun, company, game, model):
    home.configure(limits={"daily": {"player": {"turns": 2}}}, simulation={"unattended_ticks": 9})
    await game.start()
    await game.rp("sim tick")
    await game.rp("sim schedule 5")
    for _ in range(3):
        await schedule.fire(game.stage, TAVERN)
        await game.stage.settled(TAVERN)
    assert game.stage.table(TAVERN).current.view.simulation.number == 2
    await game.stop()
    assert home.query("SELECT DISTINCT player FROM usage") == [(GM.id,)]


async def test_one_persons_slow_commands_are_limited(start, game, model, monkeypatch):
    monkeypatch.setattr(queue, "MOST_SLOW_A_PERSON", 2)
    await start()
    model.will(Stream([go := asyncio.Event(), "Yes."]))
    waiting = asyncio.gather(*(game.post("/rp whisper ann psst") for _ in range(3)))
    await until(lambda: "Too many commands" in game.shown[-1])
    go.set()
    await waiting
    assert "Too many commands" not in await game.rp("whisper ann psst", LIN)


async def test_floods_in_many_channels_are_limited_together(start, game, monkeypatch):
    monkeypatch.setattr(queue, "_MOST_WAITING", 30)
    await start()
    await game.rp("use ann", at=PRIVATE)
    async with game.stage.at(TAVERN):
        flood = asyncio.gather(*(game.post(f"noise {n}") for n in range(50)))
        assert await game.say("Ann?", at=PRIVATE)
    await flood
    assert game.stage.table(TAVERN).current.view.messages in range(queue.FLOOD, 32)
