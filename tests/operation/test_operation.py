"""The doctor, failures at start-up, health, metrics and logs."""

import logging
import socket
from pathlib import Path

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.app import logs, reference
from bot.llm.model import ModelError
from bot.settings.home import load_home
from tests.conftest import ONEBOT_TOKEN
from tests.harness import API_KEY, free_port, until
from tests.rig.discord import Discord, Permission
from tests.rig.model import HttpError
from tests.rig.official_qq import SECRET, OfficialQQ


def test_the_settings_reference_is_current():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text("utf-8")
    assert page == reference.page(), "python -m bot.app.reference > docs/settings.md"
    assert "|  |\n" not in page, "a key needs a docstring under its field"


def problems(output):
    return [line for line in output.splitlines() if line.startswith("PROBLEM")]


async def test_the_doctor_finds_a_sound_home_sound(home, engine, discord, qq, model):
    home.configure(embedding={"base_url": model.url, "name": "vectors"})
    code, output = await home.cli("doctor")
    assert "vectors answers" in output
    assert code == 0 and output.endswith("No problems found.\n"), output
    assert all(text in output for text in ("scripted answers", "Signed in as Bot", qq.url))
    assert not discord.shards and not (home.folder / "data/talekeep.db").exists()


async def test_the_doctor_signs_in_to_official_qq(home):
    home.write(".env", f"MODEL_API_KEY={API_KEY}\nQQ_APP_SECRET={SECRET}\n")
    async with OfficialQQ() as official:
        home.configure(official_qq=official.settings)
        code, output = await home.cli("doctor")
    assert code == 0 and "official_qq: Signed in as" in output


async def test_the_doctor_names_every_fault_with_its_fix(home, discord, qq, model):
    home.write("personas/a.yaml", "name: A\nworlds: nowhere")
    home.configure(database=f"postgresql://u:hunter22@127.0.0.1:{free_port()}/db")
    home.configure(models={"spare": {"name": "spare", "api_key_env": "SPARE_KEY"}})
    home.write(".env", f"MODEL_API_KEY={API_KEY}\nDISCORD_TOKEN=rig-token\n")
    model.will(HttpError(401, f"bad key {API_KEY}"))
    discord.guild.content_intent = False
    discord.deny(Permission.MANAGE_WEBHOOKS)
    discord.channels[1].denied = Permission.SEND_MESSAGES
    code, output = await home.cli("doctor")
    expected = (
        "library: ",
        "Check that the server is running",
        "model: ",
        "models.spare: The variable SPARE_KEY is not set",
        "Message Content Intent",
        "does not grant Manage Webhooks",
        "ONEBOT_TOKEN is not set",
    )
    assert code == 1, output
    assert all(text in line for text, line in zip(expected, problems(output), strict=True)), output
    assert "denied Send Messages in #tavern" in output
    assert API_KEY not in output and "hunter22" not in output


async def test_the_doctor_names_what_is_out_of_reach(home):
    nowhere = f"http://127.0.0.1:{free_port()}"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        home.configure(language="zh", model={"base_url": nowhere}, discord={"api_base": nowhere})
        home.configure(onebot={"port": taken.getsockname()[1]})
        remote = {"base_url": nowhere, "name": "n", "api_key_env": "MODEL_API_KEY"}
        home.configure(embedding=remote, recall={"filter": remote | {"context_tokens": 4096}})
        code, output = await home.cli("doctor")
    parts = ("model", "embedding", "filter", "discord", "onebot")
    assert code == 1 and all(f"问题  {part}：" in output for part in parts), output
    assert "Traceback" not in output and "Unclosed" not in output


async def test_a_missing_intent_is_a_sentence(home, discord):
    discord.guild.content_intent = False
    code, output = await home.cli("run")
    assert code == 1 and output.count("Message Content Intent") == 1 and "Traceback" not in output


async def test_discord_is_waited_for_while_it_is_out_of_reach(home, server):
    port = free_port()
    base, gateway = f"http://127.0.0.1:{port}/api/v10", f"ws://127.0.0.1:{port}/gateway"
    home.configure(discord={"api_base": base, "gateway_url": gateway})
    await server.start()
    await until(lambda: "trying again" in server.log)
    async with Discord(port) as discord:
        await discord.ready()
        await discord.slash(discord.channels[1], discord.moderator, "rp use", "mira")
        assert (await discord.next_message(discord.channels[1])).webhook
        assert await server.stop() == 0


async def test_qq_plays_on_without_discord_and_is_watched(home, discord, qq, server, model):
    home.write(".env", f"MODEL_API_KEY={API_KEY}\nONEBOT_TOKEN={ONEBOT_TOKEN}\n")
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    home.configure(health={"port": (port := free_port())})
    await server.start()
    await qq.connect()
    model.will("A loaf.", HttpError(401, f"Cannot read “swordfish” with {API_KEY}"))
    for text in ("/rp use ann", "Ann, hello", "Ann, swordfish"):
        await qq.group_message(700, 1, text, role="owner")
        await qq.next_in_group(700)

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http:
        health = await http.get("/health")
        states = {"database": "connected", "discord": "stopped", "onebot": "connected"}
        assert (health.status, await health.json()) == (503, states)
        assert (await http.get("/")).status == 404
        page = await (await http.get("/metrics")).text()
        await qq.close()
        await until(lambda: "disconnected" in server.log)
        assert (await (await http.get("/health")).json())["onebot"] == "waiting"
    samples = [s for family in text_string_to_metric_families(page) for s in family.samples]

    def total(name, **labels):
        named = (s for s in samples if s.name == f"talekeep_{name}")
        return sum(s.value for s in named if labels.items() <= s.labels.items())

    assert total("work_seconds_count", kind="turn", outcome="done") == 1
    assert total("work_seconds_count", kind="turn", outcome="failed") == 1
    assert total("model_calls_total") == 2 and total("model_input_tokens_total") > 0
    assert (total("up", part="onebot"), total("up", part="discord")) == (1, 0)
    assert "DISCORD_TOKEN is not set" in server.log and "no reply" in server.log
    assert not any(text in server.log for text in (API_KEY, ONEBOT_TOKEN, "A loaf.", "swordfish"))


def test_every_named_variable_and_the_database_password_are_secrets(empty_home):
    empty_home.configure(
        database="postgresql://u:p%40ssword@db/talekeep",
        model={"base_url": "http://127.0.0.1:1", "name": "m"},
        models={"spare": {"name": "s", "api_key_env": "SPARE"}},
        official_qq={"app_id": "1"},
    )
    empty_home.write(".env", "SPARE=spare-key\nQQ_APP_SECRET=app-secret\nOTHER=harmless\n")
    secrets = load_home(empty_home.folder).secrets()
    assert set(secrets) == {"spare-key", "app-secret", "p%40ssword", "p@ssword"}


@pytest.mark.parametrize("allowed", [False, True])
def test_the_log_holds_no_key_and_story_text_only_if_asked(tmp_path, monkeypatch, allowed):
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.start_logging([API_KEY], tmp_path / "log")
    logs.allow_story_text(allowed)
    log, words = logging.getLogger("bot.test"), ["swordfish", "marlin", "herring"]
    try:
        try:
            raise KeyError(words[0])
        except KeyError as cause:
            raise ValueError(words[1]) from cause
    except ValueError as error:
        log.error("failed: %s", error, exc_info=error)
    log.warning("no summary: %s", ModelError("refused", words[2]))
    log.warning("%s http://u:hunter22@host/webhooks/1/hook-token", API_KEY)
    logging.root.handlers[0].close()
    written = (tmp_path / "log").read_text()
    assert [word in written for word in words] == [allowed] * 3
    assert all(text in written for text in ("KeyError", "test_operation.py", "refused"))
    assert not any(secret in written for secret in (API_KEY, "hunter22", "hook-token"))
