"""Setting up each bot on fresh storage, with its rate limit and send gap off."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

PEERS = Path(__file__).with_name("peers")
BOT_PORT, MODEL_PORT, TOKEN = 16199, 18080, "rig-token"  # The peers' files name them too.


@dataclass(frozen=True)
class Contender:
    command: tuple[str, ...]  # To be run in its folder.
    path: str = "/onebot/v11/ws"
    setup: tuple[str, ...] = ()

    @property
    def address(self) -> str:
        return f"ws://127.0.0.1:{BOT_PORT}{self.path}"


def talekeep(folder: Path, **more: object) -> Contender:
    """Everything else is at its default, and the persona is the bundled one, with her world."""
    settings = {
        "model": {"base_url": f"http://127.0.0.1:{MODEL_PORT}/v1", "name": "rig-model"},
        "limits": {"player_turns_per_minute": 0},
    }
    if "discord" not in more:
        settings["onebot"] = {"port": BOT_PORT, "send_gap_seconds": 0}
    (folder / "talekeep.yaml").write_text(yaml.safe_dump(settings | more))
    (folder / ".env").write_text(f"ONEBOT_TOKEN={TOKEN}\nDISCORD_TOKEN={TOKEN}\n")
    return Contender((sys.executable, "-m", "bot", "run"), setup=("/rp use mira",))


def checkout(folder: Path, source: Path, **more: object) -> Contender:
    """Talekeep as it is in another folder, such as a release, on this interpreter's packages."""
    ours = talekeep(folder, **more)
    return replace(ours, command=("env", f"PYTHONPATH={source}", *ours.command))


def relay() -> Contender:
    return Contender((sys.executable, str(PEERS / "relay.py")))


def astrbot(folder: Path, python: str) -> Contender:
    os.environ.update(ASTRBOT_ROOT=str(folder), ASTRBOT_DISABLE_METRICS="1")
    for name in ("config", "plugins", "temp"):
        (folder / "data" / name).mkdir(parents=True)
    (folder / ".astrbot").touch()
    shutil.copyfile(PEERS / "astrbot_config.json", folder / "data/cmd_config.json")
    subprocess.run([python, PEERS / "astrbot_seed.py"], cwd=folder, check=True, capture_output=True)
    return Contender((python, str(PEERS / "astrbot_run.py")), "/ws")
