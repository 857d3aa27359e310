"""Several models, presets, the fallback, and the queue before a provider."""

import asyncio

import pytest

from bot.i18n import UserError
from bot.llm.model import Message, ModelError
from bot.metering.account import Account
from bot.metering.gate import Gate
from bot.settings.configuration import configure
from bot.text.yaml_tree import parse_mapping
from tests.harness import ScriptedModel, until
from tests.rig.model import HttpError, Stream
from tests.rig.patience import PATIENCE

HELLO = [Message("user", "Hello")]
MODEL = "model: {base_url: 'http://127.0.0.1:1/v1', name: one, api_key_env: KEY}\n"


@pytest.fixture
async def spare(home):
    async with ScriptedModel() as server:
        small = {"base_url": server.url, "name": "small", "context_tokens": 1000}
        # The finalize tool alone would fill so small a context.
        usual = {"fallback": "spare", "retries": 0, "state": "off"}
        home.configure(model=usual, models={"spare": small})
        yield server


def test_nested_settings_come_from_variables_too():
    settings, warnings = configure(
        parse_mapping(MODEL + "models:\n  Big-One:\n    name: two\n    prize: {}\n"),
        {
            "TALEKEEP_MODELS__BIG_ONE__PRICE__INPUT": "2",
            "TALEKEEP_LIMITS__DAILY__PLAYER__TURNS": "5",
            "TALEKEEP_LIMITS__DAILY__PLAYR__TURNS": "6",
            "TALEKEEP_LIMITS__ALLOWED_SERVERS": "1,2",
        },
    )
    big = settings.all_models["Big-One"]
    assert (big.price.input, big.api_key_env, big.base_url) == (2, "KEY", settings.model.base_url)
    assert (settings.limits.daily.player.turns, settings.limits.allowed_servers) == (5, ("1", "2"))
    first, second = (warning.render("en") for warning in warnings)
    assert "talekeep.yaml:5" in first and "“price”" in first and "“player”" in second


def test_a_key_is_never_lent_to_another_address():
    other = "models: {far: {base_url: 'http://127.0.0.1:2/v1', name: two}}"
    assert configure(parse_mapping(MODEL + other), {})[0].all_models["far"].api_key_env is None


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (
            "limits:\n  daily:\n    server:\n      tokens: 1M",
            ":5: limits.daily.server.tokens: Write a whole",
        ),
        ("limits:\n  daily: 5", ":3: limits.daily: Write its settings"),
        ("limits:\n  allowed_servers: {a: b}", ":3: limits.allowed_servers: Write a list"),
        ("limits: {daily: {overall: {money: 5}}}", ":1: model: A cap on money"),
        ("models:\n  a:\n    name: x\n    fallback: defalt", ":5: models.a.fallback: .*“default”"),
        (
            "models:\n  a:\n    name: x\n    price: {output: 1}",
            ":5: models.a.price.input: This setting",
        ),
        ("models:\n  a:", ":3: models.a: Give this model its name"),
        ("models: [a]", ":2: models: Write its settings"),
        ("presets:\n  default: {}", ":3: presets.default: Name it"),
        ("presets:\n  hot: {temperature: 3}", ":3: presets.hot.temperature: Write 2"),
    ],
)
def test_a_nested_mistake_is_located(text, problem):
    with pytest.raises(UserError, match=f"talekeep.yaml{problem}"):
        configure(parse_mapping(MODEL + text), {})


async def test_a_choice_and_a_preset_shape_the_request(home, game, model):
    home.configure(
        models={"big": {"name": "large", "top_p": 0.5, "extra_body": {"a": 1}, "state": "sidecar"}},
        presets={"wild": {"temperature": 1.4, "extra_body": {"b": 2}}},
    )
    await game.start()
    services = game.stage.services
    await services.meter.model(Account(), "big", "wild").complete(HELLO)
    await services.meter.model(Account(), "removed", "removed").complete(HELLO)
    chosen, usual = (request.body for request in model.requests)
    assert chosen.items() >= {"model": "large", "top_p": 0.5, "temperature": 1.4, "a": 1}.items()
    assert chosen["b"] == 2 and usual["model"] == "scripted" and "temperature" not in usual
    assert (services.traits("big").state_mode, services.traits().state_mode) == (
        "sidecar",
        "inline",
    )


async def test_the_fallback_takes_over_a_broken_stream(spare, game, model):
    await game.rp("use mira")
    model.will(Stream(["Half a sen", 0.05], finished=False))
    spare.will("A whole one.")
    assert await game.say("Mira, hello") == ["A whole one."]


async def test_the_fallback_gets_what_fits_and_the_failed_model_a_rest(spare, game, model):
    await game.start()
    history = [Message(role, "word " * 200) for role in ("user", "assistant") * 4]
    messages = [Message("system", "Rules"), *history, *HELLO]
    model.will(HttpError(503))
    chat = game.stage.services.meter.model(Account())
    for _ in range(2):
        await chat.complete(messages)
    assert [m["role"] for m in spare.messages] == ["system", "user", "assistant", "user"]
    assert (len(model.requests), len(spare.requests), chat.answered_by.name) == (1, 2, "small")
    await chat.complete([Message("user", "word " * 2000)])
    assert (len(model.requests), len(spare.requests), chat.answered_by.name) == (2, 2, "scripted")


async def test_when_both_fail_the_chosen_models_error_is_told(spare, game, model):
    await game.start()
    model.will(HttpError(402))
    spare.will(HttpError(401))
    with pytest.raises(ModelError, match="credit"):
        await game.stage.services.meter.model(Account()).complete(HELLO)


async def test_a_quiet_server_does_not_wait_behind_a_busy_one(home, game, model):
    home.configure(model={"concurrency": 2, "queue": 5})
    await game.start()
    meter, held = game.stage.services.meter, asyncio.Event()
    model.will(*[Stream([held, "Hi"])] * 2)

    def ask(server):
        return asyncio.create_task(meter.model(Account(server)).complete([Message("user", server)]))

    calls = [ask("busy") for _ in range(8)] + [ask("quiet")]
    await until(lambda: len(model.requests) == 2 and sum(call.done() for call in calls) == 2)
    held.set()
    results = await asyncio.gather(*calls, return_exceptions=True)
    asked = [request.body["messages"][0]["content"] for request in model.requests]
    assert "quiet" in asked[2:4] and len(asked) == 7
    assert [getattr(result, "kind", None) for result in results[6:]] == ["busy", "busy", None]


async def test_a_cancelled_wait_gives_up_its_place():
    gate, held = Gate(1, 10), asyncio.Event()

    async def pass_through():
        async with gate.passage("a"):
            await held.wait()

    first, waiting, called, last = (asyncio.create_task(pass_through()) for _ in range(4))
    await asyncio.sleep(0)
    waiting.cancel()
    first.add_done_callback(lambda _: called.cancel())
    held.set()
    await asyncio.wait_for(last, PATIENCE)
    assert called.cancelled() and gate.waiting == 0
    await asyncio.wait_for(pass_through(), PATIENCE)
