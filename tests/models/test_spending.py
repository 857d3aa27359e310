"""Counting calls, and keeping them within limits."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from bot.clock import read_from
from bot.llm.model import Message, ModelError, Usage
from bot.metering.account import Account, Bill
from bot.metering.refusal import LimitReached
from tests.harness import BOB, CELLAR, LIN, PRIVATE, TAVERN, Game, until
from tests.rig.model import HttpError, Stream

HELLO = [Message("user", "Hello")]
LINS = Account(TAVERN.server, TAVERN.channel, (LIN.id,), "reply")
BOBS = Account(TAVERN.server, CELLAR.channel, (BOB.id,), "reply")
ELSEWHERE = Account("test:other", "test:hall", ("test:9",), "summary")
PRICE = {"input": 1000, "cached_input": 100, "output": 2000}


def reporting(usage=None, **chunk):
    last = {"choices": [], **({"usage": usage} if usage else chunk)}
    return Stream(["Hi", f"data: {json.dumps(last)}\n\n".encode()])


def costing(read, written=0):
    return reporting({"prompt_tokens": read, "completion_tokens": written})


@pytest.fixture
def start(home, game):
    async def start(**settings):
        home.configure(**settings)
        await game.start()
        return game.stage.services.meter

    return start


@pytest.fixture
def clock():
    class Clock:
        now = round(datetime(2030, 5, 1, 15, tzinfo=UTC).timestamp() * 1000)

    with read_from(lambda: Clock.now):
        yield Clock


async def refusal(work):
    with pytest.raises(LimitReached) as caught:
        await work
    return caught.value


async def billed(meter):
    bill = Bill()
    await meter.model(Account(bill=bill)).complete(HELLO)
    return bill


OPENAI = {"prompt_tokens": 100, "completion_tokens": 7}


@pytest.mark.parametrize(
    "outcome",
    [
        reporting(OPENAI | {"prompt_tokens_details": {"cached_tokens": 60}}),
        reporting(OPENAI | {"prompt_cache_hit_tokens": 60, "prompt_tokens_details": None}),
        reporting(choices=[{"delta": {}, "usage": OPENAI | {"cached_tokens": 60}}]),
        reporting(x_groq={"usage": OPENAI | {"cached_tokens": 60}}),
        reporting(OPENAI | {"completion_tokens": 2, "total_tokens": 107, "cached_tokens": 60}),
        reporting(timings={"prompt_n": 40, "cache_n": 60, "predicted_n": 7}),
        reporting({"input_tokens": 40, "output_tokens": 7, "cache_read_input_tokens": 60}),
    ],
)
async def test_usage_is_read_in_each_providers_spelling(start, model, outcome):
    meter = await start(model={"price": PRICE})
    model.will(outcome)
    assert await billed(meter) == Bill(1, 0, 0, 100, 60, 7, pytest.approx(0.06))


@pytest.mark.parametrize(
    "usage", [None, {"prompt_tokens": 0}, {"prompt_tokens": "many"}, {"prompt_tokens": -5}, "?"]
)
async def test_missing_or_senseless_usage_is_estimated_and_marked(start, model, usage):
    model.will(reporting(usage))
    assert await billed(await start()) == Bill(calls=1, estimated=1, input=6, output=1)


async def test_a_provider_that_refuses_to_report_usage_is_not_asked_again(start, model):
    meter = await start()
    model.will(HttpError(400, "Unknown field: stream_options"))
    await billed(meter)
    assert (await billed(meter)).estimated
    assert ["stream_options" in r.body for r in model.requests] == [True, False, False]


async def test_retries_and_cancelled_calls_are_counted(start, model):
    meter, bill, shown = await start(), Bill(), []
    model.will(HttpError(503, headers={"Retry-After": "0"}), Stream(["word " * 8, asyncio.Event()]))
    call = asyncio.create_task(meter.model(Account(bill=bill)).complete(HELLO, shown.append))
    await until(lambda: shown)
    call.cancel()
    await asyncio.wait([call])
    assert bill == Bill(calls=2, failed=2, estimated=1, input=6, output=10)


@pytest.mark.usefixtures("engine")
async def test_the_command_line_shows_usage_by_any_dimension(start, home, game, model):
    assert "No model has been called" in (await home.cli("usage"))[1]
    meter = await start(model={"price": PRICE}, currency="¥")
    model.will(costing(100, 10), costing(1000, 20))
    both = Account(TAVERN.server, TAVERN.channel, (LIN.id, BOB.id), "reply")
    await meter.model(both).complete(HELLO)
    await meter.model(ELSEWHERE).complete(HELLO)
    async with meter.call(Account(TAVERN.server, purpose="embedding"), "[bold]vectors", 30):
        pass
    await game.stop()

    _, output = await home.cli("usage", "--json", "--by", "player,purpose", "--server", "server")
    rows = [(r["player"], r["purpose"], r["calls"], r["input"]) for r in json.loads(output)]
    assert rows == [
        ("", "embedding", 1, 30),
        (LIN.id, "reply", 0.5, 50),
        (BOB.id, "reply", 0.5, 50),
    ]
    _, table = await home.cli("usage", "--by", "model")
    lines = [" ".join(line.split()) for line in table.splitlines()]
    assert "[bold]vectors 1 0 30 0 0 ¥0.0000 ≈" in lines and "total 3 0 1,130 0 30 ¥1.16 ≈" in lines
    code, output = await home.cli("usage", "--by", "chanel")
    assert code == 1 and "“channel”" in output


async def test_a_cap_outlives_a_real_process(home, model):
    home.configure(limits={"daily": {"overall": {"calls": 1}}})
    for _ in range(2):
        await home.cli("chat", "mira", stdin="Hello\n")
    [day] = json.loads((await home.cli("usage", "--json"))[1])
    assert (len(model.requests), day["calls"], day["estimated"]) == (1, 1, 0) and day["input"] > 100


async def test_status_shows_a_server_its_own_use_only(start, model):
    caps = {"server": {"tokens": 50_000}, "player": {"turns": 9}, "overall": {"calls": 777}}
    meter = await start(limits={"daily": caps})
    model.will(costing(100), costing(200), costing(4000))
    await meter.admit(TAVERN, LIN.id)
    for account in (LINS, BOBS, ELSEWHERE):
        await meter.model(account).complete(HELLO)
    assert [line.render("en") for line in await meter.status(TAVERN, LIN.id)] == [
        "Used today: calls 2 · tokens 300 (0 cached)",
        "In this channel: calls 1 · tokens 100 (0 cached)",
        "By you: calls 1 · tokens 100 (0 cached)",
        "Daily limit here: 300 of 50,000 tokens",
        "Your daily limit: 1 of 9 turns",
    ]


async def test_a_rate_limit_slides_survives_a_restart_and_is_announced_once(start, clock):
    meter = await start(limits={"player_turns_per_minute": 2})
    await meter.admit(TAVERN, LIN.id)
    clock.now += 20_000
    await meter.admit(CELLAR, LIN.id)
    first = await refusal(meter.admit(TAVERN, LIN.id))
    assert "40 s" in first.advice.render("en") and await first.is_news()
    await meter.admit(TAVERN, BOB.id)
    meter = await start()
    assert not await (await refusal(meter.admit(CELLAR, LIN.id))).is_news()
    clock.now += 40_000
    await meter.admit(TAVERN, LIN.id)
    assert not await (await refusal(meter.admit(TAVERN, LIN.id))).is_news()


async def test_a_turn_that_is_refused_uses_up_nothing(start):
    limits = {"player_turns_per_minute": 1, "server_turns_per_minute": 2}
    meter = await start(limits=limits | {"daily": {"server": {"turns": 3}}})
    await meter.admit(TAVERN, LIN.id)
    for _ in range(4):
        assert (await refusal(meter.admit(TAVERN, LIN.id))).breach.level == "player"
    await meter.admit(TAVERN, BOB.id)
    breach = (await refusal(meter.admit(TAVERN, "test:9"))).breach
    assert (breach.level, breach.measure) == ("server", "pace")


async def test_a_daily_cap_ends_at_the_operators_midnight(start, clock):
    meter = await start(time_zone="Asia/Shanghai", limits={"daily": {"server": {"calls": 1}}})
    await meter.model(LINS).complete(HELLO)
    first = await refusal(meter.model(LINS).complete(HELLO))
    assert "1 h 0 min" in first.advice.render("en") and await first.is_news()
    await meter.model(ELSEWHERE).complete(HELLO)
    meter = await start()
    assert not await (await refusal(meter.admit(TAVERN, BOB.id))).is_news()
    assert await (await refusal(meter.admit(CELLAR, BOB.id))).is_news()
    clock.now += 3600_000
    await meter.model(LINS).complete(HELLO)
    assert await (await refusal(meter.admit(TAVERN, BOB.id))).is_news()


async def test_a_cap_that_is_set_at_noon_counts_the_morning(start):
    await (await start()).model(LINS).complete(HELLO)
    meter = await start(limits={"servers": {"server": {"calls": 1}}})
    await refusal(meter.model(BOBS).complete(HELLO))
    for _ in range(2):
        await meter.model(ELSEWHERE).complete(HELLO)


@pytest.mark.parametrize("cap", [{"calls": 7}, {"tokens": 760}, {"money": 0.85}])
async def test_a_cap_holds_when_everyone_calls_at_once(start, model, cap):
    """The reservations alone would stop at fewer: those behind wait for them to be settled."""
    meter = await start(
        model={"price": PRICE, "reply_tokens": 120}, limits={"daily": {"overall": cap}}
    )
    model.delay = 0.02
    model.will(*[costing(90, 10)] * 30)
    calls = (meter.model(account).complete(HELLO) for account in (LINS, BOBS, ELSEWHERE) * 10)
    results = await asyncio.gather(*calls, return_exceptions=True)
    refused = [result for result in results if isinstance(result, LimitReached)]
    assert len(refused) == 30 - len(model.requests)
    assert len(model.requests) == (6 if "money" in cap else 7)


@pytest.mark.usefixtures("engine")
async def test_two_bots_on_one_database_share_limits_and_announcements(start, home, model):
    limits = {"player_turns_per_minute": 5, "daily": {"overall": {"calls": 7}}}
    other = Game(home)
    meters = [await start(limits=limits)]
    await other.start()
    meters.append(other.stage.services.meter)
    turns = await asyncio.gather(
        *(meter.admit(TAVERN, LIN.id) for meter in meters * 10), return_exceptions=True
    )
    calls = await asyncio.gather(
        *(meter.model(LINS).complete(HELLO) for meter in meters * 10), return_exceptions=True
    )
    refused = [result for result in turns + calls if isinstance(result, LimitReached)]
    news = await asyncio.gather(*(result.is_news() for result in refused))
    await other.stop()
    assert (turns.count(None), len(model.requests), sum(news)) == (5, 7, 2)


async def test_a_call_cancelled_at_any_moment_leaves_nothing_reserved(start, model):
    meter = await start(limits={"daily": {"server": {"calls": 1000}}})
    bill = Bill()
    for steps in range(40):
        call = asyncio.create_task(meter.model(Account("s:1", bill=bill)).complete(HELLO))
        for _ in range(steps):
            await asyncio.sleep(0)
        call.cancel()
        await asyncio.wait([call])
    place = type(TAVERN)("test", "s:1", "s:1")
    standing = (await (await start()).status(place, LIN.id))[-1].render("en")
    assert standing.endswith(f": {bill.calls} of 1,000 calls")


async def test_one_players_cap_does_not_silence_a_shared_turn(start):
    meter = await start(limits={"daily": {"player": {"calls": 1}}})
    await meter.model(LINS).complete(HELLO)
    await refusal(meter.admit(TAVERN, LIN.id))
    shared = meter.model(Account(TAVERN.server, TAVERN.channel, (LIN.id, BOB.id)))
    for _ in range(2):
        await shared.complete(HELLO)
    await refusal(shared.complete(HELLO))


async def test_counts_outlast_a_database_that_refuses_them(start, home, game, caplog):
    meter = await start()
    home.query("ALTER TABLE tallies RENAME TO away")
    await meter.model(LINS).complete(HELLO)
    await until(lambda: "not recorded yet" in caplog.text)
    home.query("ALTER TABLE away RENAME TO tallies")
    await game.stop()
    assert home.query("SELECT sum(calls) FROM usage") == [(1,)]


async def test_other_kinds_of_call_are_capped_and_counted(start):
    meter, bill = await start(limits={"daily": {"overall": {"tokens": 100}}}), Bill()
    async with meter.call(Account(bill=bill), "vectors", 90) as receipt:
        receipt.usage = Usage(60)
    with pytest.raises(ModelError, match="unreachable"):
        async with meter.call(Account(bill=bill), "vectors", 40):
            raise ModelError("unreachable")
    await refusal(meter.call(Account(bill=bill), "vectors", 41).__aenter__())
    assert bill == Bill(calls=2, failed=1, input=60)


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({}, (True, True)),
        ({"allowed_servers": ["test:server"]}, (True, False)),
        ({"allowed_servers": "7, server", "allowed_private_chats": [2]}, (True, True)),
        ({"allowed_servers": [], "allowed_private_chats": "all"}, (False, True)),
        ({"allowed_servers": ["erver"], "allowed_private_chats": ["dm"]}, (False, True)),
        ({"allowed_private_chats": ["test:3"]}, (True, False)),
    ],
)
async def test_allow_lists(start, limits, expected):
    meter = await start(limits=limits)
    assert (meter.allows(TAVERN, LIN.id), meter.allows(PRIVATE, LIN.id)) == expected
