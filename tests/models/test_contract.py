"""What must hold at every provider, whether it is known by its address or is behind a relay."""

import contextlib
import itertools
import json

import pytest
from pydantic import TypeAdapter

from bot import backoff
from bot.llm import providers
from bot.llm.model import Message, ModelError
from bot.llm.runner import ModelRunner
from bot.play.simulation.answers import Tools
from bot.settings.models import ModelSettings
from bot.story.proposal import TOOL_NAME
from tests.rig import anthropic_wire, openai_wire, sdk_types
from tests.rig.provider_server import ProviderServer
from tests.rig.providers import PROFILES
from tests.rig.responders import Reply, Tokens, ToolCall, prompt_text
from tests.support.presets import preset, prompt
from tests.support.proposals import PROSE, change, proposal
from tests.support.tavern import add

PRICE = {"input": 1000, "cached_input": 100, "output": 0}
MARKED = [name for name, profile in PROFILES.items() if profile.cache != "prefix"]
PASSING = ("rate_limited", "unavailable", "cut_off")


class Actor:
    """A capable model. Each turn it moves Ann to a new room, in the way that it is asked to."""

    def __init__(self):
        self.turn = 0

    def __call__(self, body):
        parts = [
            change("location", f"room {self.turn}"),
            change("appearance.hat", f"hat {self.turn}"),
        ]
        has_schema = "response_format" in body or "output_config" in body
        if has_schema or "JSON Schema" in prompt_text(body):
            return json.dumps(proposal(*parts))
        is_offered = any(tool["function"]["name"] == TOOL_NAME for tool in body.get("tools", ()))
        calls = [ToolCall(TOOL_NAME, proposal(part)) for part in parts] if is_offered else []
        return Reply("" if "tool_choice" in body else PROSE, calls)


@pytest.fixture
async def acting_as(keeping_state, home, monkeypatch):
    async def acting_as(name, is_known=True, **settings):
        profile = PROFILES[name]
        server = await stack.enter_async_context(ProviderServer(profile, Actor()))
        if is_known:
            known = providers.provider_at(profile.address)
            monkeypatch.setattr(providers, "provider_at", lambda _: known)
        else:
            settings["api"] = profile.api
        address = {"base_url": server.url, "name": profile.model, "context_tokens": 16000}
        home.configure(model=address | settings)
        return server

    async with contextlib.AsyncExitStack() as stack:
        yield acting_as


async def play(game, server, turns):
    """Gives the requests that were refused in the last turn."""
    await game.rp("use ann")
    for _ in range(turns):
        server.responder.turn += 1
        refused = len(server.requests) - len(server.accepted)
        said = await game.say(f"Ann, go on to room {server.responder.turn}")
        assert said[0] == PROSE and "not recorded" not in str(said)
        state = await game.rp("state show")
        assert f"room {server.responder.turn}" in state and f"hat {server.responder.turn}" in state
    assert "private thought" not in str([game.shown, game.drafts])
    return len(server.requests) - len(server.accepted) - refused


@pytest.mark.parametrize("name", PROFILES)
@pytest.mark.parametrize("state", ["inline", "sidecar"])
async def test_a_known_provider_plays_without_thinking(acting_as, game, name, state):
    server = await acting_as(name, state=state, thinking=False, temperature=1.3, top_p=0.95)
    assert await play(game, server, 3) == 0
    assert server.type_faults() == []
    for body in (request.body for request in server.accepted):
        assert 0 < body.get("max_tokens", body.get("max_completion_tokens")) <= 8000
        assert not (server.profile.can_stop_thinking and server.profile.thinks(body))


@pytest.mark.parametrize("name", PROFILES)
@pytest.mark.parametrize("is_known", [True, False])
async def test_any_provider_plays_on_the_defaults(acting_as, game, name, is_known):
    server = await acting_as(name, is_known)
    assert await play(game, server, 3) == 0
    assert server.type_faults() == []
    takes_tools = name not in ("OpenAI, always reasoning", "Ollama")
    assert any("tools" in request.body for request in server.accepted[-2:]) == takes_tools


@pytest.mark.parametrize("name", PROFILES)
async def test_any_provider_plays_under_a_preset(acting_as, home, game, name):
    server = await acting_as(name)
    prompts = [prompt("agreed", role="assistant"), "chatHistory", prompt("near", depth=1)]
    samplers = {"temperature": 1.5, "top_p": 0.9, "top_k": 40, "presence_penalty": 0.2, "seed": 1}
    written = preset(*prompts, "jailbreak", prompt("begun", role="assistant"), **samplers)
    await add(home, written | {"reasoning_effort": "high"}, "p.json")
    await game.rp("settings set preset p")
    assert await play(game, server, 2) == 0
    takes_more = name in ("OpenRouter", "llama-server", "LM Studio")  # Than OpenAI's own SDK knows.
    assert set(server.type_faults()) == ({"body.top_k?"} if takes_more else set())


@pytest.mark.parametrize("name", [name for name in PROFILES if PROFILES[name].failures])
async def test_each_failure_is_known_for_what_it_is(name, monkeypatch):
    monkeypatch.setattr(backoff, "pauses", lambda *_: itertools.repeat(0))
    profile = PROFILES[name]
    async with ProviderServer(profile, lambda _: answer) as server:
        settings = ModelSettings(base_url=server.url, name="model", retries=1)
        runner = ModelRunner(settings, provider=providers.provider_at(profile.address))
        for kind, answers in profile.failures.items():
            for answer in answers:  # noqa: B007
                server.accepted.clear()
                with pytest.raises(ModelError) as failure:
                    await runner.complete([Message("user", "Hello")])
                assert (failure.value.kind, len(server.accepted)) == (kind, 1 + (kind in PASSING))
        await runner.aclose()


@pytest.mark.parametrize("name", [n for n in MARKED if "," not in n])
@pytest.mark.parametrize("card", ["", "depthPrompt: Be brief.\ndepthPromptDepth: 2"])
async def test_each_turn_reads_what_the_last_one_cached(acting_as, home, game, name, card):
    home.write("personas/ann.yaml", f"name: Ann\nprompt: {'A tall baker. ' * 400}\n{card}")
    server = await acting_as(name, price=PRICE)
    await play(game, server, 6)
    counts = server.counts
    for last, this in itertools.pairwise(counts):
        assert this.cached == last.cached + last.written
    assert counts[-1].cached > counts[-2].cached > counts[0].written > 1400
    await game.stop()
    fresh, read, written = (
        sum(getattr(count, part) for count in counts) for part in ("input", "cached", "written")
    )
    cost = ((fresh - read - written) * 1000 + read * 100 + written * 1250) / 1e6
    assert home.query("SELECT sum(money) FROM usage") == [(pytest.approx(cost),)]


@pytest.mark.parametrize("name", ["OpenAI", "Claude"])
async def test_the_cache_can_be_turned_off(acting_as, home, game, name):
    home.write("personas/ann.yaml", f"name: Ann\nprompt: {'A tall baker. ' * 400}")
    server = await acting_as(name, cache="off")
    await play(game, server, 1)
    assert server.counts[0].written == 0


@pytest.mark.parametrize(("price", "each"), [({}, 2000), ({"cache_write": 1500}, 1500)])
async def test_a_long_cache_costs_more_to_write(acting_as, home, game, price, each):
    home.write("personas/ann.yaml", f"name: Ann\nprompt: {'A tall baker. ' * 400}")
    server = await acting_as("Claude", cache="long", price=PRICE | price)
    await play(game, server, 1)
    await game.stop()
    assert server.accepted[0].body["system"][0]["cache_control"]["ttl"] == "1h"
    (count,) = server.counts
    cost = ((count.input - count.written) * 1000 + count.written * each) / 1e6
    assert home.query("SELECT sum(money) FROM usage") == [(pytest.approx(cost),)]


@pytest.mark.parametrize("name", ["Gemini", "Claude, never forced"])
async def test_a_simulations_schemas_are_taken_where_schemas_are_checked(name):
    profile, tools = PROFILES[name], Tools(small=False)
    async with ProviderServer(profile, lambda _: "{}") as server:
        settings = ModelSettings(base_url=server.url, name=profile.model)
        runner = ModelRunner(settings, provider=providers.provider_at(profile.address))
        for tool in (tools.plan(["ann"]), tools.act(), tools.ruling(["ann"], True), tools.sketch()):
            assert (await runner.extract([Message("user", "Go")], tool)).route != "prompt"
        await runner.aclose()
    assert server.type_faults() == []


@pytest.mark.parametrize("is_messages", [True, False])
@pytest.mark.parametrize(
    "slip",
    [
        {"max_token": 5},
        {"max_tokens": "5"},
        {"messages": [{"role": "user"}]},
        {"messages": [{"role": "user", "content": [{"type": "text", "text": "Hi", "cache": 1}]}]},
    ],
)
def test_the_check_of_types_finds_a_slip(slip, is_messages):
    body = {"model": "m", "max_tokens": 5, "stream": True, "messages": []}
    assert not sdk_types.faults_in(body, is_messages)
    assert sdk_types.faults_in(body | slip, is_messages)


def test_the_stand_ins_streams_are_what_the_sdks_read():
    from anthropic.types import RawMessageStreamEvent
    from openai.types.chat import ChatCompletionChunk

    body = {"model": "m", "stream_options": {"include_usage": True}}
    answer = body, Reply("Hi", [ToolCall("roll", {"sides": 6})], "Hmm"), Tokens(9, 3, 2, 1)
    events = [event for event in anthropic_wire.events(*answer) if event["type"] != "ping"]
    assert TypeAdapter(list[RawMessageStreamEvent]).validate_python(events)
    assert TypeAdapter(list[ChatCompletionChunk]).validate_python(openai_wire.chunks(*answer))
