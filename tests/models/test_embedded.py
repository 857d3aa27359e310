"""Real llama.cpp. The first run downloads SmolLM2 360M (724 MB) from Hugging Face."""

import dataclasses
import re

import pytest

from tests.support.proposals import PROSE, change, event, finalized

SMALL = "HuggingFaceTB/SmolLM2-360M-Instruct"


async def test_a_real_conversation(empty_home):
    empty_home.configure(model={"name": SMALL, "threads": 1, "temperature": 0, "reply_tokens": 40})
    lines = "Good evening. Do you have a bed?\nWhat is for supper?\n/rp status\n"
    code, output = await empty_home.cli("chat", "mira", stdin=lines)
    if "cannot be downloaded" in output:
        pytest.skip(f"{SMALL} cannot be downloaded here")
    assert code == 0 and "It is a demo" in output and "turns: 2" in output
    replies = re.findall(r"^Mira: (.+)", output, re.MULTILINE)[1:]
    assert len(replies) == 2 and all(len(re.findall("[a-z]{2,}", reply)) > 2 for reply in replies)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("broken.gguf", "could not load broken.gguf"), ("models/gone.gguf", "neither a GGUF file")],
)
async def test_a_bad_model_file_is_a_sentence(empty_home, name, expected):
    empty_home.write("broken.gguf", "not a model")
    empty_home.configure(model={"name": name})
    code, output = await empty_home.cli("chat")
    assert code == 1 and expected in output and "Traceback" not in output


async def test_without_a_hub_it_tries_the_fallback_and_then_names_the_fixes(empty_home, tmp_path):
    env = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache")}
    code, output = await empty_home.cli("chat", env=env)
    assert code == 1 and "SmolLM2-1.7B-Instruct is used instead" in output
    assert "HF_ENDPOINT" in output and "Traceback" not in output


async def test_nothing_that_the_demo_model_proposes_is_applied_unreviewed(
    keeping_state, home, game, model
):
    home.configure(model={"state": "inline"})  # The demo model keeps no facts unless it is told to.
    await game.rp("use ann")
    chat = game.stage.services.meter.endpoints["default"].client
    chat.info = dataclasses.replace(chat.info, demo=True)
    model.will(PROSE, finalized(change("location", "cellar"), events=[event("She left.")], text=""))
    _, notice = await game.say("Ann")
    assert (
        notice.startswith("Waiting for a moderator\n1. She left.") and "2. Ann → cellar" in notice
    )
    assert "tools" not in model.requests[0].body
    assert "Accepted by" in await game.rp("review accept all --yes")
