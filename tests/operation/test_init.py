"""`talekeep init`, through a pipe and at a terminal."""

import asyncio
import contextlib
import io
import sys

import pytest

from bot.cli.wizard import Wizard
from bot.llm.listing import price_in
from bot.llm.providers import provider_for
from bot.settings.home import load_home
from tests.harness import LIN, TAVERN, Game
from tests.rig.listing import DescribedServer
from tests.rig.patience import PATIENCE
from tests.rig.proxy import Proxy, far
from tests.support.simulating import Company, packets


@pytest.fixture
async def provider():
    async with DescribedServer() as server:
        yield server


@pytest.fixture
def init(empty_home, monkeypatch, capsys):
    """Pipes answers in, and gives the settings that were written and what was printed."""

    async def init(*answers):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in answers)))
        await asyncio.to_thread(Wizard(empty_home.folder).run)
        home = load_home(empty_home.folder)
        assert home.warnings == []
        return home.settings, capsys.readouterr().out

    return init


@pytest.mark.parametrize(
    ("answers", "address", "platforms"),
    [
        (["", "", "", "", "", "", ""], "api.deepseek.com", ["discord"]),
        (["en", "2", "m", "k", "2"], "api.openai.com", ["onebot"]),
        (["zh", "openrouter", "m", "k", "两个都要", "t", ""], "openrouter", ["discord", "onebot"]),
        (["1", "4", "", "k", "terminal only", "", "123456789012345678"], "googleapis", []),
        (["2", "7", "qq"], "", ["onebot"]),
        (["1", "demo", "4"], "", []),
    ],
)
async def test_a_script_that_ends_after_the_platforms_works(init, answers, address, platforms):
    settings, _ = await init(*answers)
    assert address in (settings.model.base_url or "") and bool(address) == bool(settings.model.name)
    assert [name for name in ("discord", "onebot") if getattr(settings, name)] == platforms
    assert settings.model.context_tokens == (64_000 if address else None)
    assert settings.limits == type(settings.limits)()


@pytest.mark.parametrize("word", ["Anthropic", "DashScope", "SiliconFlow", "GLM", "Kimi"])
async def test_each_further_provider_is_one_that_the_client_knows(init, word):
    settings, _ = await init("zh", word, "some-model", "a-key", "4")
    assert provider_for(settings.model).label == word


@pytest.mark.parametrize("kind", ["llama_cpp", "lm_studio", "ollama"])
async def test_a_local_server_is_asked_for_the_context_that_it_runs_with(init, provider, kind):
    getattr(provider, f"is_{kind}")("small", 8192)
    settings, output = await init(1, 6, provider.url, "small", "", 4)
    fix = {"llama_cpp": "--ctx-size", "lm_studio": "In LM Studio", "ollama": "OLLAMA_CONTEXT"}
    assert settings.model.context_tokens == 8192 and fix[kind] in output


@pytest.mark.parametrize(
    ("entry", "answers", "expected"),
    [
        ({"context_length": 131072}, [], 131_072),
        ({"max_model_len": 24000}, [], 24_000),
        ({"meta": {"n_ctx": 20480, "n_ctx_train": 131072}}, [], 20_480),
        ({"context_length": 1_000_000}, [], 131_072),
        ({"context_length": 200_000}, ["1m", "２００ｋ"], 200_000),
        ({"context_length": "long", "created": None}, ["lots", "48,000"], 48_000),
        ({}, [], 32_000),
    ],
)
async def test_the_context_is_the_providers_or_is_asked_for(
    init, provider, entry, answers, expected
):
    provider.key = "a-key"
    provider.lists({"id": "other", "context_length": 9000}, {"id": "mine"} | entry)
    settings, _ = await init(1, 6, provider.url, "mine", "a-key", 4, *answers)
    assert settings.model.context_tokens == expected


async def test_claudes_list_is_read_with_claudes_headers(init, provider):
    provider.pages["/v1/models"] = {"data": [{"id": "claude", "max_input_tokens": 100_000}]}
    provider.key = "a-key"
    settings, _ = await init(1, 6, f"{provider.url}/messages", "claude", "a-key", 4)
    asked = [each for each in provider.fetched if each.path == "/v1/models"][-1]
    assert settings.model.context_tokens == 100_000
    assert asked.headers["x-api-key"] == "a-key" and asked.headers["anthropic-version"]


@pytest.mark.parametrize(
    ("last", "api"),
    [([], None), (["", "", "openai"], None), (["", "", "2", "Anthropic"], "anthropic")],
)
async def test_a_pipe_is_asked_last_for_the_api_of_a_relays_claude(init, provider, last, api):
    settings, output = await init(1, 6, provider.url, "claude-haiku-5-5", "a-key", 4, *last)
    assert settings.model.api == api and ("add `api: anthropic`" in output) == (api is None)


async def test_a_terminal_is_offered_claudes_own_api_at_once(empty_home, provider, monkeypatch):
    typed = io.StringIO(f"1\n6\n{provider.url}\nclaude-haiku-5-5\n\n4\n\n\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    empty_home.write(".env", "MODEL_API_KEY=a-key\n")
    await asyncio.to_thread(Wizard(empty_home.folder).run)
    assert load_home(empty_home.folder).settings.model.api == "anthropic"


@pytest.mark.parametrize("page", [None, "text", {"data": {"id": 1}}, [3, {"id": "\x1b[2J"}]])
async def test_a_list_that_makes_no_sense_is_passed_over(init, provider, page):
    provider.pages = dict.fromkeys(("/v1/models", "/props", "/api/v0/models"), page)
    settings, output = await init(1, 6, provider.url, "mine", "", 4)
    assert settings.model.name == "mine" and "\x1b" not in output


def test_a_stated_price_is_read_for_a_million_tokens():
    stated = {"prompt": "0.00000025", "completion": "0.000002", "input_cache_read": "0.000000025"}
    price = price_in({"pricing": stated})
    assert (price.input, price.output, price.cached_input) == (0.25, 2, 0.025)
    assert price_in({"pricing": {"prompt": "-1", "completion": "-1"}}) is price_in({}) is None


async def test_official_qq_a_cap_and_an_allow_list(init, empty_home):
    platform = ["official", "my bot", "１０２０", "a-secret"]
    limits = ["plenty", "2,000", "friends", "700，８００ 9A0F", "all"]
    settings, _ = await init(1, 1, "", "a-key", *platform, "", "", *limits)
    assert settings.official_qq.app_id == "1020" and not settings.onebot
    assert load_home(empty_home.folder).secret("QQ_APP_SECRET") == "a-secret"
    assert settings.limits.daily.overall.calls == 2000
    assert settings.limits.allowed_servers == ("700", "800", "9A0F")
    assert settings.limits.allowed_private_chats == ("all",)


@pytest.mark.parametrize("recall", [[], ["3", "", "vectors"]])
async def test_the_readmes_simulation_runs_straight_after(init, empty_home, model, recall):
    await init(1, 6, model.url, "scripted", "", 4, "", *recall)
    company, game = Company(model), Game(empty_home)
    try:
        await game.rp("sim start cold-pass")
        await game.rp("sim join", LIN)
        subjects = game.stage.table(TAVERN).current.view.simulation.subjects
        company.plan_tick["packets"] = packets(*subjects)
        assert "Prose 1." in "\n".join(await game.say("I knock.", mentions_bot=True))
    finally:
        await game.stop()
    assert company.asked("act") and bool(model.embedding_requests) == bool(recall)


@pytest.fixture
def at_terminal(empty_home):
    """Waits for each question, types its answer, and gives the settings and the screen."""
    pexpect = pytest.importorskip("pexpect")

    def converse(*exchanges):
        env = {k: v for k, v in empty_home.environment().items() if "_proxy" not in k.lower()}
        arguments = ["-m", "bot", "init"]
        child = pexpect.spawn(
            sys.executable, arguments, cwd=empty_home.folder, env=env, timeout=PATIENCE
        )
        with contextlib.closing(child):
            child.logfile_read = screen = io.BytesIO()
            for question, answer in exchanges:
                child.expect_exact(question)
                child.expect_exact(": ")
                child.sendline(answer)
            child.expect(pexpect.EOF)
        assert child.exitstatus == 0
        return load_home(empty_home.folder).settings, screen.getvalue().decode()

    return lambda *exchanges: asyncio.to_thread(converse, *exchanges)


async def test_a_terminal_gets_a_proxy_a_good_key_and_a_list_to_search(
    at_terminal, provider, empty_home
):
    provider.key = "the-right-key"
    big = {"id": "maker/teller-large", "created": 1, "context_length": 100_000}
    provider.lists(big, "text-embedding-3", *({"id": f"m{n}", "created": n} for n in range(2, 32)))
    async with Proxy("socks5") as proxy, Proxy("socks5", "other", "password") as refusing:
        # The first proxy keeps the made-up name from being looked up.
        empty_home.write(".env", f"ALL_PROXY=socks5://127.0.0.1:{refusing.port}\n")
        settings, screen = await at_terminal(
            ("Number", "1"),
            ("Number", "6"),
            ("Address", far(provider.url)),
            ("API key (not", "a-wrong-key"),
            ("Proxy, such as", proxy.url),
            ("API key (not", provider.key),
            ("Model (a number", "teller"),
            ("Model (a number", "1"),
            ("Number", "4"),
            ("Number", ""),
        )
    assert (settings.model.name, settings.model.context_tokens) == (big["id"], 100_000)
    assert settings.proxy == proxy.url and f"MODEL_API_KEY={provider.key}" in screen
    assert "1. m31" in screen and "and 11 more" in screen and "text-embedding" not in screen
    assert "a-wrong-key" not in screen
