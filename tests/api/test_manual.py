"""The manual's examples, run as a reader would run them."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.rig.model import Reply, ToolCall

ROOT = Path(__file__).parents[2]


def examples(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def importing(*folders):
    return {"PYTHONPATH": os.pathsep.join(map(str, (*folders, ROOT)))}


PRINTED = [
    "Mira: Reply 1.",
    "Mira {'/inventory/gold': 12}\n这里只有管理员",
    "Pip (",
    "study ['messages']",
]


@pytest.mark.parametrize(
    ("program", "expected"),
    list(zip(examples("api.md", "python"), PRINTED, strict=True)),
    ids=["open", "ask", "persona", "subscribe"],
)
async def test_a_program_of_the_manual_runs(home, program, expected):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-X", "utf8", home.write("program.py", program)),
        cwd=home.folder,
        env=home.environment() | importing(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    printed = (await process.communicate())[0].decode().replace("\r\n", "\n")
    assert process.returncode == 0 and printed.startswith(expected), printed


@pytest.fixture
def moon(home, tmp_path):
    """Installs the example plugin and names it in the settings. Is the environment that has it."""
    source, installed = tmp_path / "talekeep-moon", tmp_path / "installed"
    source.mkdir()
    (source / "pyproject.toml").write_text(examples("plugins.md", "toml")[0], "utf-8")
    (source / "talekeep_moon.py").write_text(examples("plugins.md", "python")[0], "utf-8")
    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    pip = (sys.executable, "-m", "pip", "install", "-q", *offline, "--target", installed, source)
    subprocess.run(pip, check=True)
    home.configure(**yaml.safe_load(examples("plugins.md", "yaml")[0]))
    home.write("personas/ann.yaml", "name: Ann\nmacros: true\nprompt: She prays to {{moon_name}}.")
    return importing(installed)


async def test_the_example_plugin_is_played_and_removed(moon, home, model):
    model.will(Reply("", [ToolCall("moon_in", {"weeks": 6})]), "Look up: [moon]")
    lines = "When is the tide?\n/rp story moon\n"
    code, shown = await home.cli("chat", "ann", stdin=lines, env=moon)
    assert code == 0 and "Look up: 🌕" in shown and "The moon is waxing." in shown, shown
    system, *_, looked_up = (message["content"] for message in model.messages)
    assert "She prays to Old Tallow." in system and "The moon rules the tides here." in system
    assert "full" in looked_up

    code, shown = await home.cli("chat", "ann", stdin="And tomorrow?\n")
    assert code == 0 and "Reply 3." in shown
    assert "Look up: [moon]" in model.prompt and "rules the tides" not in model.prompt


async def test_its_command_is_a_slash_command_on_discord(moon, discord, server, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", moon["PYTHONPATH"])
    await server.start()
    await discord.ready()
    await discord.slash(discord.channels[1], discord.moderator, "rp use", "ann")
    answer = await discord.slash(discord.channels[1], discord.players[0], "rp story moon")
    assert answer.text == "The moon is new."
