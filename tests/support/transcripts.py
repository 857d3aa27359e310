"""A pytest plugin that writes down each conversation, so that two runs can be compared.

    pytest -p tests.support.transcripts --transcripts before
    pytest -p tests.support.transcripts --transcripts after
    diff -r before after

Only tests that play in this process are run. Chance is seeded, ids are numbered in the order in
which they appear, and times are left out, so a change that keeps behaviour shows no difference.
"""

import json
import random
import re
from pathlib import Path

import pytest

_ID = re.compile(r"(?<![0-9a-f])(?:[0-9a-f]{16}|(?<=[#\[])[0-9a-f]{4,12})(?![0-9a-f])")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d|\b\d\d?:\d\d\b|[\d.]+ m?s\b|127\.0\.0\.1:\d+")
_FOLDER = re.compile(rf"/[^\s\"]*pytest-[^\s\"]*|{re.escape(str(Path(__file__).parents[2]))}")


def pytest_addoption(parser):
    parser.addoption("--transcripts", type=Path, help="the folder to write conversations to")


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if "game" in item.fixturenames]


@pytest.fixture(autouse=True)
def transcript(request, monkeypatch):
    game, model = map(request.getfixturevalue, ("game", "model"))
    seeded, delivered, deliver = random.Random(request.node.name), [], game.deliver
    monkeypatch.setattr("secrets.token_hex", lambda size: seeded.randbytes(size).hex())

    async def noted(message, progress):
        delivered.extend([] if message.draft else [repr(message)])
        await deliver(message, progress)

    monkeypatch.setattr(game, "deliver", noted)
    yield
    parts = {
        "requests": [each.body for each in model.requests],
        "shown": game.shown,
        "delivered": delivered,
    }
    text = json.dumps(parts, ensure_ascii=False, indent=1).replace("\\n", "\n")
    ids = {}
    text = _ID.sub(lambda found: f"<id {ids.setdefault(found[0], len(ids))}>", text)
    folder = request.config.getoption("--transcripts")
    folder.mkdir(exist_ok=True)
    name = re.sub(r"\W+", "_", f"{request.node.path.stem} {request.node.name}")[:200]
    (folder / name).write_text(_FOLDER.sub("<folder>", _TIME.sub("<time>", text)), "utf-8")
