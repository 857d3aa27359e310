"""Claude, through its own Messages API."""

import json

import pytest

from bot.llm.model import Message, Picture, ToolCall, ToolResult
from bot.llm.providers import provider_for
from bot.llm.runner import ModelRunner
from bot.llm.wires.anthropic import AnthropicWire
from bot.settings.models import ModelSettings
from tests.harness import API_KEY
from tests.rig.model import Reply, Stream
from tests.support.proposals import PROSE, change, finalized


def event(type, **fields):
    return f"event: {type}\ndata: {json.dumps({'type': type, **fields})}\n\n".encode()


@pytest.fixture
def ask(home, game, model):
    async def ask(*outcomes):
        home.configure(model={"api": "anthropic", "state": "off"})
        await game.rp("use mira")
        model.will(*outcomes)
        return await game.say("Mira, hello")

    return ask


@pytest.mark.parametrize(
    ("address", "api", "url"),
    [
        ("https://api.anthropic.com", None, "https://api.anthropic.com/v1/messages"),
        ("https://api.anthropic.com/v1", None, "https://api.anthropic.com/v1/messages"),
        ("https://relay.test/v1/messages", None, "https://relay.test/v1/messages"),
        ("https://relay.test/anthropic", None, "https://relay.test/anthropic/v1/messages"),
        ("https://relay.test/v1", "Anthropic", "https://relay.test/v1/messages"),
        ("https://relay.test/v1", None, None),
        ("https://api.anthropic.com/v1", "openai", None),
        ("https://api.anthropic.com/v1/chat/completions", None, None),
    ],
)
def test_the_address_decides_the_api_unless_it_is_set(address, api, url):
    settings = ModelSettings(base_url=address, name="claude", api=api)
    provider = provider_for(settings)
    assert provider.api == ("anthropic" if url else "openai")
    assert not url or AnthropicWire(settings, provider, "").url == url


async def test_a_real_process_plays_and_records_facts(keeping_state, home, model):
    home.configure(model={"api": "anthropic"})
    calls = finalized(change("location", "cellar")).tool_calls
    model.will(Reply(PROSE, calls, reasoning="A secret plan."))
    code, output = await home.cli("chat", "ann", stdin="Go down, Ann.\n")
    assert code == 0 and PROSE in output and "→ cellar" in output and "secret" not in output
    (request,) = model.requests
    assert request.path == "/v1/messages" and request.headers["x-api-key"] == API_KEY
    assert "A baker" in request.body["system"][0]["text"]


async def test_an_overload_inside_a_stream_is_retried(ask):
    begun = event("content_block_start", index=0, content_block={"type": "text", "text": "Ha"})
    overloaded = event("error", error={"type": "overloaded_error", "message": "Overloaded"})
    assert await ask(Stream([begun, overloaded], finished=False), "Whole.") == ["Whole."]


async def test_unknown_events_are_skipped_and_a_relay_may_not_stream(ask, game, model):
    block = {"type": "text", "text": "Hello"}
    events = [event("novelty"), event("content_block_start", index=0, content_block=block)]
    assert await ask(Stream([*events, event("message_stop")])) == ["Hello"]
    whole = {"type": "message", "content": [block], "stop_reason": "max_tokens"}
    model.will(Stream([json.dumps(whole).encode()], finished=False))
    assert await game.say("Mira?") == ["Hello…"]


async def test_pictures_calls_and_results_are_blocks(model):
    runner = ModelRunner(ModelSettings(base_url=model.url, name="claude", api="anthropic"))
    await runner.complete(
        [
            Message("user", "Look", (Picture("image/png", b"png"),)),
            Message("assistant", " ", (ToolCall("roll", '{"sides": 6}', "toolu_1"),)),
            Message("user", "And?", (ToolResult("toolu_1", "4"),)),
        ]
    )
    await runner.aclose()
    kinds = [[block["type"] for block in message["content"]] for message in model.messages]
    assert kinds == [["text", "image"], ["tool_use"], ["tool_result", "text"]]
    assert model.messages[1]["content"][0]["input"] == {"sides": 6}
