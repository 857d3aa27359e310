"""Asides, speaking for others, other bots, failures, pauses, and speaking unasked."""

import asyncio
import dataclasses
import json
from datetime import UTC, datetime

import pytest

from bot.chat import Person
from bot.clock import read_from
from bot.play.intake.bot_loops import MOST_IN_A_ROW
from bot.play.turns.scheduler import Lane
from bot.text.asides import in_character
from tests.harness import API_KEY, BOB, CELLAR, LIN, TAVERN, Game, until
from tests.rig.model import HttpError, Stream

DICE = Person("test:9", "Dice", bot=True)
GROUP = 700


@pytest.fixture
async def ann(home, game):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    home.write("personas/cole.yaml", "name: Cole\nprompt: A smith.\n")
    home.configure(time_zone="UTC")
    await game.rp("use ann")


@pytest.fixture
def clock():
    class Clock:
        now = round(datetime(2030, 5, 1, 12, tzinfo=UTC).timestamp() * 1000)

        def skip(minutes):
            Clock.now += round(minutes * 60_000)

    with read_from(lambda: Clock.now):
        yield Clock


async def purposes(home, game):
    await game.start()
    return dict(home.query("select purpose, sum(calls) from usage group by purpose"))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("((brb))", ""),
        ("（（去吃饭））", ""),
        ("// brb\nreally", ""),
        ("I draw ((is that (even) allowed?)) my sword", "I draw my sword"),
        ("我拔剑（（可以吗（笑）））。", "我拔剑。"),
        ("I run // sorry, late\nand hide", "I run\nand hide"),
        ("I run\n((never closed\nat all", "I run"),
        ("oh no :(( help", "oh no :(( help"),
        ("see https://example.com/a (or not)", "see https://example.com/a (or not)"),
    ],
)
def test_what_is_out_of_character(text, left):
    assert in_character(text) == left


async def test_asides_are_neither_answered_nor_remembered(ann, home, game, model):
    assert await game.say("((Ann is SECRET))", mentions_bot=True) == []
    assert await game.say("I sit ((Ann, SECRET))", id="a") == []
    await game.say("I stand", id="b")
    await game.stage.revise(TAVERN, "a", "I kneel // SECRET")
    await game.stage.revise(TAVERN, "b", "((SECRET))")
    await game.say("Ann, hello （（SECRET））")
    assert "Lin: I kneel\n" in model.prompt and "I stand" not in model.prompt
    stored = home.query("select body from entries") + home.query("select text from edits")
    assert "SECRET" not in model.prompt + str(stored)


@pytest.mark.parametrize(
    "rest",
    ["Lin: Thanks!", "**Lin:** Thanks!", "*Bob*： 好", "Cole (grinning): Aye.\nAnn: Hush."],
)
async def test_a_reply_is_cut_where_it_speaks_for_another(ann, game, model, rest):
    await game.rp("cast add cole")
    await game.say("hello", BOB)
    model.will(Stream([step for letter in f"Here.\n\n{rest}" for step in (letter, 0.012)]))
    assert await game.say("Ann, bread") == ["Here."]
    assert all("Here.".startswith(draft) for draft in game.drafts)
    await game.say("Ann?")
    assert model.messages[2] == {"role": "assistant", "content": "Here."}


@pytest.mark.parametrize(
    "text",
    [
        "Here.\nNote: it is hot.\nGuard: Halt!",
        "Lin: you are late.\nSit down.",
        "Here.\nLin takes it: a loaf.\nI told Lin: no.",
        "Wounds:\nLin: 12/20\n```\nLin: poisoned\n```",
    ],
)
async def test_innocent_lines_stay(ann, game, model, text):
    model.will(text)
    assert await game.say("Ann, bread") == [text]


async def test_a_formatted_reply_is_cut_too(home, game, model):
    fields = "outputFormat:\n  message: {description: Her words, reply: true}\n"
    home.write("personas/ann.yaml", f"name: Ann\nprompt: A baker.\n{fields}")
    await game.rp("use ann")
    model.will(json.dumps({"message": "Here.\nLin: Thanks!"}))
    assert await game.say("Ann") == ["Here."]
    await game.say("Ann")
    assert "Thanks" not in model.prompt


async def test_five_failures_make_one_short_notice_without_the_key(ann, home, game, model, caplog):
    home.configure(model={"retries": 0})
    await game.start()
    model.will(*[HttpError(429, f"Too many requests for key {API_KEY}")] * 5)
    (notice,) = [line for n in range(5) for line in await game.say(f"Ann {n}")]
    assert len(notice) < 200 and "429" not in notice
    details = await game.rp("inspect model")
    assert "Too many requests" in details and API_KEY not in details + caplog.text
    assert await game.say("Ann?") == ["Reply 6."]
    assert "Too many" not in model.prompt and "cannot answer" not in model.prompt


async def test_a_marked_bot_is_context_and_never_a_trigger(ann, game, model):
    await game.rp("settings set answerAll true")
    assert await game.say("Ann rolled 17", DICE, mentions_bot=True) == []
    assert await game.say("pk;switch Ann") == await game.say(".r d20") == []
    await game.say("Well?")
    assert "Dice: Ann rolled 17" in model.prompt and "switch" not in model.prompt


@pytest.mark.parametrize("text", ["Ann, how interesting", "/rp nonsense"])
async def test_an_unmarked_bot_too_slow_for_the_rate_limit_is_stopped(clock, ann, home, game, text):
    home.configure(limits={"player_turns_per_minute": 10})
    await game.start()
    parrot, heard = dataclasses.replace(BOB, may_be_bot=True), []
    while (answers := await game.say(text, parrot)) and len(heard) < 100:
        heard += answers
        clock.skip(0.2)
    assert len(heard) == MOST_IN_A_ROW + 1 and "another bot" in heard[-1]
    assert await game.say("Ann, and me?")
    clock.skip(1)
    assert await game.say(text, parrot)


async def test_a_person_who_sometimes_takes_a_while_is_not_stopped(clock, ann, home, game):
    home.configure(limits={"player_turns_per_minute": 10})
    await game.start()
    for n in range(1, 2 * MOST_IN_A_ROW):
        assert await game.say("Ann", dataclasses.replace(LIN, may_be_bot=True)) == [f"Reply {n}."]
        clock.skip(0.2 if n % 10 else 0.6)


async def test_loops_and_notices_on_qq(home, qq, server, model):
    home.write("personas/yu.yaml", "name: 小雨\nprompt: 一位店员。\n")
    home.configure(limits={"player_turns_per_minute": 3})
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, 1, "/rp use yu", role="owner")
    notice = await qq.next_in_group(GROUP)
    await qq.group_message(GROUP, 2, "好的", reply_to=notice.message_id)
    await qq.group_message(GROUP, qq.self_id, "小雨在这里")
    await qq.group_message(GROUP, 2, "小雨你好")
    last = await qq.next_in_group(GROUP)
    assert last.text == "Reply 1." and "在这里" not in model.prompt
    for _ in range(4):  # A bot that answers everything.
        await qq.group_message(GROUP, 3, "真有趣", reply_to=last.message_id, at_bot=True)
        last = await qq.next_in_group(GROUP)
    assert "Reply" not in last.text
    await qq.group_message(GROUP, 3, "真有趣", reply_to=last.message_id, at_bot=True)
    await qq.group_message(GROUP, 1, "/rp 暂停 1小时")
    assert "60" in (await qq.next_in_group(GROUP)).text and len(model.requests) == 4


async def test_a_pause_drops_the_reply_under_way_and_outlives_a_restart(clock, ann, game, model):
    await game.rp("use ann", at=CELLAR)
    await game.say("Ann")
    model.will(Stream(["Wait", asyncio.Event()]))
    await game.post("Ann, first")
    await until(lambda: game.drafts)
    assert "30 more min" in await game.rp("story pause 30m")
    await game.start()
    assert await game.say("Ann, second") == []
    for command in ("status", "retry", "whisper ann psst"):
        assert "paused" in await game.rp(command, LIN)
    assert len(model.requests) == 2 and await game.say("Ann", at=CELLAR)
    clock.skip(31)
    assert await game.say("Ann, third") and "second" in model.prompt
    assert "30m" in await game.rp("story pause soon") and await game.say("Ann")


async def test_a_pause_stops_a_sidecar_which_goes_on_afterwards(ann, home, game, model):
    home.configure(model={"state": "sidecar"})
    await game.start()
    model.will("Here.", Stream([asyncio.Event()]))
    await game.post("Ann")
    await until(lambda: len(model.requests) == 2)
    await game.rp("story pause")
    assert len(model.requests) == 2
    await game.rp("story pause off")
    assert len(model.requests) > 2


async def test_a_pause_stops_a_summary(fast_players, ann, home, game, model):
    home.configure(model={"context_tokens": 2048, "state": "off"})
    await game.start()
    summarising, done = [], asyncio.Event()

    def respond(body):
        if "running summary" not in body["messages"][0]["content"]:
            return "Yes."
        summarising.append(body)
        return Stream([done, "A summary."])

    model.responder = respond
    while not summarising:
        await game.say("Ann, " + "and so on " * 40)
    await game.rp("story pause")
    done.set()
    await asyncio.sleep(0.1)
    assert not game.stage.table(TAVERN).current.view.summaries


async def chatter(game, clock, count):
    """The places of the messages that she answered."""
    answered = []
    for n in range(1, count + 1):
        clock.skip(1.1)
        answered += [n] * len(await game.say(f"chat {n}"))
    return answered


async def test_she_joins_in_and_backs_off_while_ignored(clock, ann, home, game, model):
    assert await chatter(game, clock, 5) == []
    await game.say("Ann")
    await game.rp("settings set joinIn 2")
    assert await chatter(game, clock, 6) == [2, 6]
    assert "Nobody has called" in model.prompt and "Addressing you" not in model.prompt
    await game.start()
    assert await chatter(game, clock, 8) == [8]
    assert await game.say("Ann, no cooldown holds for this")
    assert await game.say("a") == await game.say("b") == await game.say("c") == []
    assert await chatter(game, clock, 1) == [1]
    assert await purposes(home, game) == {"reply": 2, "joining": 4}


async def test_joining_in_keeps_quiet_hours_and_fails_silently(clock, ann, home, game, model):
    home.configure(limits={"daily": {"server": {"calls": 2}}}, model={"retries": 0})
    await game.start()
    await game.rp("settings set joinIn 1")
    assert "11:00-13:00" in await game.rp("settings set quietHours 11-13")
    assert await chatter(game, clock, 3) == []
    assert "22:30-08:00" in await game.rp("settings set quietHours 22:30 ~ 8")
    model.will(HttpError(500, "down"))
    assert await chatter(game, clock, 20) == [2] and len(model.requests) == 2
    assert len(await game.say("Ann?")) == 1  # The cap's one announcement is kept for a call.


@pytest.fixture
async def quick_silences(ann, game, monkeypatch):
    monkeypatch.setattr("bot.options._SHORTEST_SILENCE_MINUTES", 0)
    await game.say("Ann")
    game.shown.clear()


async def test_she_breaks_a_silence_three_times_at_most(quick_silences, home, game, model):
    await game.rp("settings set speakAfter 0.05s")
    await until(lambda: "Reply 4." in game.shown)
    assert "Nobody has spoken" in model.prompt
    await game.start()
    await game.say("17", DICE)
    await asyncio.sleep(0.6)
    assert len(model.requests) == 4
    await game.say("I am back")
    await until(lambda: "Reply 7." in game.shown)
    assert await purposes(home, game) == {"reply": 1, "silence": 6}


async def test_a_silence_is_broken_once_after_a_restart(quick_silences, home, game, model):
    await game.rp("settings set speakAfter 1s")
    other = Game(home)
    await asyncio.gather(game.start(), other.start())
    await until(lambda: "Reply 2." in game.shown + other.shown)
    await asyncio.sleep(0.2)
    await other.stop()
    assert len(model.requests) == 2


async def test_a_message_or_a_pause_makes_her_drop_her_words(quick_silences, game, model):
    model.will(*[Stream([asyncio.Event()])] * 2)
    await game.rp("settings set speakAfter 0.1s")
    await until(lambda: len(model.requests) == 2)
    await game.say("I am here")
    await until(lambda: len(model.requests) == 3)
    await game.rp("story pause")
    await asyncio.sleep(0.4)
    assert len(model.requests) == 3 and not game.stage.table(TAVERN).turns.is_running(
        Lane.IDLE_SPEECH
    )


async def test_she_keeps_silent_behind_an_unsent_message(quick_silences, game, model):
    sendable, deliver = asyncio.Event(), game.deliver

    async def when_sendable(message, progress):
        await sendable.wait()
        await deliver(message, progress)

    game.deliver = when_sendable
    await game.rp("settings set speakAfter 0.05s")
    await until(lambda: len(model.requests) == 2)
    await asyncio.sleep(0.4)
    assert len(model.requests) == 2
    sendable.set()


@pytest.mark.parametrize(
    ("setting", "advice"),
    [("speakAfter 1m", "5m"), ("speakAfter x", "2h"), ("quietHours 25-3", "23:00-08:00")],
)
async def test_a_bad_setting_is_explained(ann, game, setting, advice):
    assert advice in await game.rp(f"settings set {setting}")


async def test_nothing_is_said_unasked_in_a_simulation(quick_silences, game, model, monkeypatch):
    monkeypatch.setattr("bot.play.turns.unprompted._COOLDOWN_MS", 0)
    simulation = game.stage.table(TAVERN).current.view.simulation
    monkeypatch.setattr(type(simulation), "running", property(lambda _: True), raising=False)
    await game.rp("settings set joinIn 1")
    await game.rp("settings set speakAfter 0.05s")
    await game.say("chat")
    await asyncio.sleep(0.3)
    assert len(model.requests) == 1
