"""Faults that are easily taken for others: a proxy's, a region's, a relay's and an odd stop."""

import json
from contextlib import aclosing

import pytest

from bot.app.doctor import examine
from bot.llm.failures import status_error
from bot.llm.model import Message, ModelError
from bot.llm.runner import ModelRunner
from bot.prompt.scene import FINALIZE
from bot.settings.home import load_home
from bot.settings.models import ModelSettings
from tests.harness import free_port
from tests.rig.listing import DescribedServer
from tests.rig.model import HttpError, Reply, Stream
from tests.rig.proxy import Proxy, far
from tests.support.proposals import proposal

HELLO = [Message("user", "Hello")]
APIS = ["openai", "anthropic"]


@pytest.fixture
def ask(home, game, model):
    async def ask(*outcomes, **settings):
        home.configure(model={"state": "off"} | settings)
        await game.rp("use mira")
        model.will(*outcomes)
        return await game.say("Mira, hello")

    return ask


def runner(model, **settings):
    return aclosing(ModelRunner(ModelSettings(base_url=model.url, name="model", **settings)))


def from_ollama(text):
    choice = {"delta": {"content": text}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 100, "completion_tokens": 2}
    chunk = {"system_fingerprint": "fp_ollama", "choices": [choice], "usage": usage}
    return Stream([f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode()], finished=False)


@pytest.mark.parametrize(
    ("status", "error", "kind"),
    [
        (503, {"message": "no available channel; load balance failed"}, "unavailable"),
        (429, {"message": "load balance: every channel is busy"}, "rate_limited"),
        (500, {"message": "Insufficient Balance"}, "credit"),
        (403, {"code": "unsupported_country_region_territory"}, "region"),
        (400, {"message": "User location is not supported for the API use."}, "region"),
        (403, {"message": "This model is not available in your region."}, "region"),
        (403, {"type": "forbidden", "message": "Request not allowed"}, "region"),
        (403, {"message": "Key limit exceeded (total limit)."}, "credit"),
        (400, {"message": "You have reached your specified API usage limits."}, "credit"),
        (403, {"code": "AllocationQuota.FreeTierOnly"}, "credit"),
        (429, {"message": "API key rate limit exceeded"}, "rate_limited"),
        (500, {"message": "Unsupported parameter: 'temperature'"}, "refused"),
    ],
)
def test_a_failure_is_classed_by_its_words(status, error, kind):
    failure = status_error(status, json.dumps({"error": error}))
    assert (failure.kind, failure.retry) == (kind, kind in ("unavailable", "rate_limited"))


async def test_a_region_block_suggests_a_proxy(ask, game):
    await ask(HttpError(400, "User location is not supported for the API use."))
    assert "model.proxy" in await game.rp("inspect model")


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ({"code": 1301, "msg": "不安全", "success": False}, "filtered"),
        ({"code": 401, "msg": "expired"}, "key"),
        ({"base_resp": {"status_code": 1008, "status_msg": "insufficient balance"}}, "credit"),
    ],
)
async def test_an_error_without_an_envelope_is_read_from_a_200(model, api, body, kind):
    model.will(HttpError(200, body=body))
    async with runner(model, api=api) as asked:
        with pytest.raises(ModelError) as raised:
            await asked.complete(HELLO)
    assert raised.value.kind == kind and len(model.requests) == 1


async def test_a_refusal_that_a_relay_calls_its_own_fault_teaches(ask, game):
    refusal = HttpError(500, "Unsupported parameter: 'temperature' is not supported.")
    assert await ask(refusal, "Hello.", temperature=1.3, retries=0) == ["Hello."]
    assert "refuses temperature: 1.3" in await game.rp("inspect model")


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    "words",
    [
        "Range of max_tokens should be [1, 1024]",
        "max_tokens: 8000 > 1024, which is the maximum allowed number of output tokens",
        "max_tokens is too large: 8000. This model supports at most 1,024 completion tokens",
        "`max_tokens` must be less than or equal to `1024`",
    ],
)
async def test_a_stated_limit_on_length_is_used(model, api, words):
    model.will(HttpError(400, words), "One.", "Two.")
    async with runner(model, api=api) as asked:
        await asked.complete(HELLO)
        await asked.complete(HELLO)
    assert [request.body["max_tokens"] for request in model.requests] == [8000, 1024, 1024]


async def test_a_cap_that_cannot_be_met_names_the_setting(ask, game):
    await ask(*[HttpError(400, "max_tokens is out of range")] * 2, api="anthropic")
    assert "set model.reply_tokens" in await game.rp("inspect model")


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (Reply("She draws the kni", stop="OTHER"), "Again."),
        (Reply("She draws the kni", stop="unheard_of"), "She draws the kni…"),
        (Reply("She draws the knife.", stop="unheard_of"), "She draws the knife."),
        (Reply("She draws the knife", stop="eos_token"), "She draws the knife"),
    ],
)
async def test_half_a_sentence_does_not_pass_for_a_whole_reply(ask, reply, shown):
    assert await ask(reply, "Again.") == [shown]


@pytest.mark.parametrize(
    ("kind", "written", "reason"),
    [
        ("socks5", "socks5://gwen:mistaken@127.0.0.1:{port}", "password authentication"),
        ("http", "http://gwen:mistaken@127.0.0.1:{port}", "407"),
        ("socks5", "http://127.0.0.1:{port}", ""),
        ("socks5", "socks5://127.0.0.1:{stopped}", "does not answer"),
        ("http", "http://127.0.0.1:{stopped}", "does not answer"),
    ],
)
async def test_a_proxys_fault_is_called_the_proxys(ask, home, game, model, kind, written, reason):
    async with Proxy(kind, "gwen", "hunter22") as proxy:
        address = written.format(port=proxy.port, stopped=free_port())
        await ask(base_url=far(model.url), proxy=address, retries=0)
        findings = [each async for each in examine(load_home(home.folder))]
    report = await game.rp("inspect model")
    assert "through the proxy failed" in report and reason in report, report
    problems = {each.part: each.text.render("en") for each in findings if each.level == "problem"}
    assert "proxy" in problems and "through the proxy failed" in problems["model"]
    assert not any(word in f"{report}{problems}" for word in ("mistaken", "base_url"))


async def test_ollama_is_known_by_its_answers_on_any_port(model):
    model.will(from_ollama("Hello."), from_ollama(json.dumps(proposal())))
    async with runner(model, thinking=False) as asked:
        await asked.complete([Message("user", "word " * 2000)])
        assert [each.kind for each in asked.lessons.known_in("")] == ["cut_prompt"]
        assert (await asked.extract(HELLO, FINALIZE)).route == "schema"
    assert model.requests[-1].body["reasoning_effort"] == "none"


async def test_doctor_asks_a_distant_ollama_for_its_context(empty_home):
    async with DescribedServer(lambda _: from_ollama("ready")) as server, Proxy("http") as proxy:
        server.is_ollama("small", 4096)
        empty_home.configure(
            model={"base_url": far(server.url), "name": "small", "proxy": proxy.url}
        )
        found = [each.text.render("en") async for each in examine(load_home(empty_home.folder))]
    assert "It silently cuts" in "\n".join(found)
