"""Plays other people's cards. Set SAMPLES to a folder with `aalis`, `pi-roleplay` and `tavern`."""

import json
import os
import shutil
from pathlib import Path

import pytest

from bot.library.catalog import Library
from bot.transfer.assets import export_asset
from tests.support.tavern import add

SAMPLES = Path(os.environ.get("SAMPLES", ""))
pytestmark = pytest.mark.skipif("SAMPLES" not in os.environ, reason="SAMPLES is not set")


def copy(source, target):
    shutil.copytree(SAMPLES / source, target, dirs_exist_ok=True, copy_function=shutil.copyfile)


async def test_aalis_cards(home, model):
    copy("aalis", home.folder / "personas")
    state = {"mood": "平静", "state": "闲着", "desire": "65", "current_action": "看群"}
    model.will(json.dumps(state | {"message": "在呢"}))
    assert (await home.cli("chat", "aalis", stdin="阿莉丝在吗\n"))[1] == "Aalis: 在呢\n\n"
    assert "{{" in model.prompt and '"desire": 0' in model.prompt
    _, output = await home.cli("chat", "default", stdin="你好\n")
    assert output.startswith("Aalis: 你好") and output.endswith("Reply 2.\n\n")


async def test_pi_roleplay_cards_and_worlds_in_both_dialects(home, model):
    copy("pi-roleplay/doc-examples", home.folder)
    copy("pi-roleplay/other-dialect", home.folder)
    home.write("personas/guide.yaml", "name: 向导\nworlds: wugang")
    assert (await home.cli("validate"))[0] == 0
    await home.cli("chat", stdin="我们去首都\n")
    assert "只有命中时读取" in model.messages[-1]["content"] and "世界核心" in model.prompt
    await home.cli("chat", "guide", stdin="去东码头看看\n")
    assert (
        "三区地理" in model.messages[-1]["content"] and "叙事基调" in model.messages[0]["content"]
    )


async def test_every_tavern_sample_matches_its_manifest_and_leaves_whole(home, tmp_path):
    manifest = json.loads((SAMPLES / "tavern/manifest.json").read_text("utf-8"))
    for sample in manifest:
        path = SAMPLES / "tavern" / sample["file"]
        (found,) = json.loads((await home.cli("import", "--json", str(path)))[1])
        expected = {key: value for key, value in sample["expected"].items() if value is not None}
        assert {key: found[key] for key in expected} == expected and not found["error"]
        if found["kind"] != "chat":
            library = Library(home.folder)
            name, exported = export_asset(library, found["id"], "png")
            assert (await add(library, exported, name)).unchanged, sample["file"]
    assert (await home.cli("validate"))[0] == 0


async def test_a_chinese_tavern_card_plays(home, model):
    await home.cli("import", str(SAMPLES / "tavern/zh_xiaoyu_v2.json"))
    _, output = await home.cli("chat", "小雨", stdin="老板生气了\n")
    entries = Library(home.folder).world("小雨-lore").entries
    wanted = [entry for entry in entries if entry.constant or "老板" in "".join(entry.keys)]
    assert "{{" not in output + model.prompt and len(wanted) == 3
    assert all(entry.body().split("{{")[0] in model.prompt for entry in wanted)
