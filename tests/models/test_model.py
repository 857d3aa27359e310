"""Providers as they really behave."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.llm import failures, reasoning
from bot.llm.providers import provider_at
from tests.harness import API_KEY, LIN, free_port
from tests.rig.model import HttpError, Stream

AT_ONCE = {"Retry-After": "0"}


@pytest.fixture
def ask(home, game, model):
    async def ask(*outcomes, **settings):
        home.configure(model=settings)
        await game.rp("use mira")
        model.will(*outcomes)
        return await game.say("Mira, hello")

    return ask


@pytest.mark.parametrize(
    "outcomes",
    [
        [Stream(["<th", 0.02, "ink>secret</th", 0.02, "ink>", "Hello"])],
        [Stream([{"reasoning_content": "secret"}, 0.02, {"reasoning": "secret"}, "Hello"])],
        ["<think>secret", "Hello"],
        [Stream(["[THI", 0.02, "NK]secret[/THINK]◁think▷secret◁/think▷Hello"])],
        [Stream([{"reasoning_content": "secret"}]), "Hello"],
        ["<THINKING>secret <think>secret</think> secret</THINKING>\nHello<think>secret"],
    ],
)
async def test_reasoning_reaches_neither_chat_nor_history(ask, home, game, outcomes):
    assert await ask(*outcomes) == ["Hello"]
    assert "secret" not in str([game.drafts, home.query("SELECT body FROM entries")])


@pytest.mark.parametrize("settings", [{"inline_reasoning": True}, {"name": "qwen3-thinking"}])
async def test_a_model_that_may_reason_unannounced_is_held_back(ask, game, settings):
    assert await ask(Stream(["secret", 0.05, "</thinking>Hello"]), **settings) == ["Hello"]
    assert "secret" not in str(game.drafts)


async def test_any_model_is_held_back_once_it_has_reasoned_unannounced(ask, game, model):
    assert await ask("secret</thinking>Hello") == ["Hello"]
    model.will(Stream(["later secret", 0.05, "</think>Again"]))
    assert await game.say("Mira?") == ["Again"]
    assert "later secret" not in str(game.drafts)


@given(st.lists(st.sampled_from(["a", " < ", "\n", "<think>X</think>", "<Thought>X<</Thought>"])))
def test_no_prefix_of_a_stream_shows_reasoning(pieces):
    text = "".join(pieces)
    for end in range(len(text) + 1):
        shown = reasoning.showable(text[:end])
        assert "X" not in shown and reasoning.without_reasoning(text).startswith(shown)


@pytest.mark.parametrize(
    "fault",
    [
        HttpError(429, headers=AT_ONCE),
        HttpError(503, headers={"retry-after-ms": "1"}),
        Stream(["Half"], finished=False),
        Stream(["Half", b'data: {"error": {"message": "overloaded"}}\n\n']),
        Stream([b"<html>Bad gateway</html>"], finished=False),
        Stream([b": keep-alive\n\n", 0.2] * 100),
    ],
)
async def test_a_passing_fault_is_retried(ask, fault):
    assert await ask(fault, "Whole.", stall_seconds=1) == ["Whole."]


@pytest.mark.parametrize(
    "stream",
    [
        Stream([b": ping\r\n\r\n", "A\u2028B", b'data:{"choices": [], "usage": {}}\r\n\r\n']),
        Stream([b'\n\n{"choices":\n[{"message": {"content": "A\\nB"}}]}'], finished=False),
        Stream([{"content": None}, {"content": [{"type": "text", "text": "A\r\n\x1b[31mB"}]}]),
    ],
)
async def test_odd_but_valid_responses(ask, stream):
    assert await ask(stream) == ["A\nB"]


async def test_an_emoji_split_between_chunks_survives(ask):
    halves = [
        b'data: {"choices":[{"delta":{"content":"\\u%s"}}]}\n\n' % h for h in (b"d83d", b"de00")
    ]
    assert await ask(Stream(halves)) == ["😀"]


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (HttpError(401), "API key"),
        (HttpError(402), "no credit"),
        (HttpError(400, "maximum context length exceeded"), "lower model.context_tokens"),
        (HttpError(429, headers={"Retry-After": "3600"}), "limiting"),
        (Stream(["drip", 0.1] * 100), "too long"),
    ],
)
async def test_a_lasting_fault_is_not_retried(ask, game, model, fault, advice):
    (notice,) = await ask(fault, timeout_seconds=2)
    assert "cannot answer" in notice and len(model.requests) == 1
    assert advice in await game.rp("inspect model")


async def test_five_failures_give_one_notice_and_keep_every_message(ask, home, game, model):
    leak = HttpError(429, f"quota for {API_KEY} and sk-dummy123", AT_ONCE)
    said = await ask(*[leak] * 5, retries=0)
    for number in range(4):
        said += await game.say(f"Mira, try {number}")
    assert len(said) == 1 and "quota" not in said[0] and "429" not in said[0]
    assert "Only a moderator" in await game.rp("inspect model", by=LIN)
    details = await game.rp("inspect model")
    assert "quota for [redacted] and [redacted]" in details

    assert await game.say("Mira, now?") == ["Reply 6."]
    assert model.prompt.count("Lin: Mira") == 6 and "cannot answer" not in model.prompt


async def test_an_endpoint_that_is_down(ask, game):
    await ask(base_url=f"http://127.0.0.1:{free_port()}/v1", retries=0)
    assert "check model.base_url" in await game.rp("inspect model")


async def test_only_what_is_configured_is_sent(ask, model):
    await ask()
    sent = {"model", "messages", "max_tokens", "stream", "stream_options", "tools"}
    assert model.requests[0].body.keys() == sent


async def test_sampling_is_sent_and_a_refused_cap_field_is_swapped(ask, model):
    refusal = HttpError(400, "Unsupported parameter: 'max_tokens'")
    settings = {"reply_tokens": 99, "temperature": 0, "extra_body": {"min_p": 0.1, "stop": ["x"]}}
    assert await ask(refusal, "Hello", **settings) == ["Hello"]
    body = model.requests[1].body
    assert body["max_completion_tokens"] == 99 + 500  # The call of the tool has room of its own.
    assert (body["temperature"], body["min_p"]) == (0, 0.1)
    assert "max_tokens" not in body and body["stop"] == ["x"]


async def test_a_reply_streams_before_it_is_finished(ask, game):
    shown = asyncio.Event()
    deliver = game.deliver
    game.deliver = lambda message, progress: (
        (message.draft and shown.set()) or deliver(message, progress)
    )
    assert await ask(Stream(["Once upon", shown, " a time."])) == ["Once upon a time."]
    assert game.drafts[0] == "Once upon"


def test_providers_are_known_by_address():
    assert provider_at("https://api.openai.com/v1").cap_field == "max_completion_tokens"
    assert provider_at("http://localhost:11434/v1").context_tokens == 4096
    assert provider_at("https://api.deepseek.com").thinking[False]["thinking"]["type"] == "disabled"
    assert not provider_at("http://127.0.0.1:8000/v1").separates_reasoning


def test_retry_after_may_be_a_date_or_rubbish():
    assert failures.retry_after({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}) == 0
    assert failures.retry_after({"retry-after": "soon, maybe"}) is None
