"""What is learnt from a provider's answers, and the bounds on it."""

import json
from contextlib import aclosing

import pytest

from bot import clock
from bot.llm import providers
from bot.llm.model import Message, ModelError
from bot.llm.request import CallOptions
from bot.llm.runner import ModelRunner
from bot.prompt.scene import FINALIZE
from bot.settings.models import ModelSettings, Sampling
from tests.rig.model import HttpError, Stream
from tests.support.proposals import PROSE, change, finalized, proposal

HELLO = [Message("user", "Hello")]
EMPTY = json.dumps(proposal())
NO_TEMPERATURE = HttpError(400, "Unsupported value: 'temperature' does not support 1.3")


@pytest.fixture
async def runner(model, request):
    model.forgets_tool = True
    given = dict(getattr(request, "param", {"temperature": 1.3}))
    provider = given.pop("provider", None)
    settings = ModelSettings(base_url=model.url, name="model", **given)
    async with aclosing(ModelRunner(settings, provider=provider)) as runner:
        yield runner


def sent(model, field):
    return [request.body.get(field) for request in model.requests]


def routes(model):
    fields = {"tool_choice": "tool", "response_format": "schema"}
    bodies = [request.body for request in model.requests]
    return [next((fields[f] for f in fields if f in body), "prompt") for body in bodies]


async def test_a_refused_field_is_dropped_for_an_hour_and_logged_once(runner, model, caplog):
    now = clock.now()
    model.will(NO_TEMPERATURE, "One", "Two", NO_TEMPERATURE, "Three")
    for later in (0, 3_500_000, 3_700_000):
        with clock.read_from(lambda later=later: now + later):
            await runner.complete(HELLO)
    assert sent(model, "temperature") == [1.3, None, None, 1.3, None]
    assert caplog.text.count("refuses temperature: 1.3") == 1


async def test_another_value_of_a_refused_field_is_still_sent(runner, model):
    model.will(NO_TEMPERATURE)
    await runner.complete(HELLO)
    await runner.complete(HELLO, terms=CallOptions(Sampling(temperature=0.5)))
    assert sent(model, "temperature") == [1.3, None, 0.5]


async def test_nothing_is_learnt_unless_the_remedy_works(runner, model):
    model.will(NO_TEMPERATURE, NO_TEMPERATURE)
    with pytest.raises(ModelError, match="refused"):
        await runner.complete(HELLO)
    await runner.complete(HELLO)
    assert sent(model, "temperature") == [1.3, None, 1.3]


@pytest.mark.parametrize(
    "quoting",
    [
        {"error": {"message": "Bad generation", "failed_generation": "QUOTE"}},
        {"error": {"message": "Bad input", "metadata": {"flagged_input": "QUOTE"}}},
        {"detail": [{"msg": "Bad input", "loc": ["body", "messages"], "input": "QUOTE"}]},
        {"message": "[{'msg': 'Bad input', 'input': 'QUOTE'}]"},
    ],
)
async def test_words_that_an_error_only_quotes_count_for_nothing(runner, model, quoting):
    said = "the temperature, my balance, an API key and Content Exists Risk"
    model.will(HttpError(400, body=json.loads(json.dumps(quoting).replace("QUOTE", said))))
    with pytest.raises(ModelError) as failure:
        await runner.complete(HELLO)
    assert (failure.value.kind, len(model.requests)) == ("refused", 1)


@pytest.mark.parametrize(
    "runner", [{"extra_body": {"provider": {"data_collection": "deny"}}}], indirect=True
)
async def test_a_field_that_is_not_known_to_be_optional_is_never_dropped(runner, model):
    model.will(HttpError(400, "Invalid value for 'provider'"))
    with pytest.raises(ModelError, match="refused"):
        await runner.complete(HELLO)


@pytest.mark.parametrize(
    ("refusals", "caps"),
    [
        (["Range of max_tokens should be [1, 4096]"], [8000, 4096]),
        (["max_tokens is too large"], [8000, 2000]),
        (["maximum context length is 9000, with 8000 in the completion"], [8000, 2000]),
        (["Range of max_tokens should be [1, 1024]"] * 2, [8000, 1024, None]),
    ],
)
async def test_a_cap_that_is_too_large_is_lowered(runner, model, refusals, caps):
    model.will(*(HttpError(400, refusal) for refusal in refusals))
    await runner.complete(HELLO)
    assert sent(model, "max_tokens") == caps


@pytest.mark.parametrize("runner", [{"provider": providers.OLLAMA}], indirect=True)
async def test_a_local_servers_cap_fits_its_context_and_a_cut_prompt_is_noticed(
    runner, model, caplog
):
    long = [Message("user", "word " * 2000)]
    await runner.complete(long)
    assert sent(model, "max_tokens") == [4096 - long[0].tokens] and not caplog.text
    counted = {"choices": [], "usage": {"prompt_tokens": 512, "completion_tokens": 1}}
    model.will(Stream(["Hi", f"data: {json.dumps(counted)}\n\n".encode()]))
    await runner.complete(long)
    assert "raise the server's own context length" in caplog.text


@pytest.mark.parametrize("runner", [{"api": "anthropic", "thinking": True}], indirect=True)
async def test_an_older_claude_gets_a_budget_for_thinking(runner, model):
    model.will(HttpError(400, "adaptive thinking is not supported on this model"))
    await runner.complete(HELLO)
    first, second = (request.body for request in model.requests)
    assert (first["thinking"]["type"], second["thinking"]["type"]) == ("adaptive", "enabled")
    assert second["max_tokens"] > second["thinking"]["budget_tokens"]


@pytest.mark.parametrize("runner", [{"provider": providers.OPENAI}], indirect=True)
async def test_an_older_openai_model_is_sent_no_cache_marks(runner, model):
    model.will(HttpError(400, "prompt_cache_options is not supported on this model"))
    await runner.complete([Message("system", "Rules"), *HELLO])
    assert ["prompt_cache" in str(request.body) for request in model.requests] == [True, False]


async def test_an_ignored_route_is_passed_over_in_that_server_alone(runner, model):
    model.will("I would rather chat.", EMPTY, EMPTY, EMPTY)
    for server in ("one", "one", "two"):
        extraction = await runner.extract(HELLO, FINALIZE, CallOptions(server=server))
        assert extraction.arguments == EMPTY
    assert routes(model) == ["tool", "schema", "schema", "tool"]


async def test_no_route_is_blamed_when_all_fail(runner, model):
    for _ in range(2):
        await runner.extract(HELLO, FINALIZE)
    assert routes(model) == ["tool", "schema", "prompt"] * 2


async def test_llama_server_is_known_by_its_header_on_any_port(runner, model):
    model.headers["Server"] = "llama.cpp"
    model.will("Hi", EMPTY)
    await runner.complete(HELLO)
    await runner.extract(HELLO, FINALIZE)
    assert routes(model)[1:] == ["schema"] and json.dumps(FINALIZE.schema) in model.prompt
    assert model.requests[1].headers["Connection"] == "close"


async def test_a_model_that_calls_the_tool_without_prose_goes_without_it(
    keeping_state, game, model
):
    def is_offered(body):
        return FINALIZE.name in str(body.get("tools"))

    alone = finalized(change("location", "cellar"), text="")
    model.responder = lambda body: alone if is_offered(body) else PROSE
    await game.rp("use ann")
    for _ in range(6):
        before = len(model.requests)
        assert (await game.say("Ann, hello"))[0] == PROSE
    assert not is_offered(model.requests[before].body)


@pytest.mark.parametrize(
    ("address", "label"),
    [
        ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DashScope"),
        ("https://api.z.ai/api/paas/v4", "GLM"),
        ("http://192.168.1.5:8080/v1", "llama.cpp"),
        ("http://host.docker.internal:1234/v1", "LM Studio"),
        ("https://relay.example.com:8080/v1", "OpenAI-compatible"),
    ],
)
def test_a_port_names_a_server_only_on_a_local_network(address, label):
    assert providers.provider_at(address).label == label
