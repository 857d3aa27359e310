"""Folders, zips and their limits."""

import json
import os
import stat
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.transfer import unpacking
from bot.transfer.unpacking import Limits, in_memory
from tests.support.story_files import (
    bring_all,
    chat,
    jsonl,
    pi_log,
    pi_message,
    replied,
    said,
    take,
    zipped,
)
from tests.support.tavern import book, card, entry

CHAT = chat(said("Hello"), replied("Evening."))
SMALL = Limits(file_mib=1, unpacked_mib=2, members=5)


def results(outcomes):
    return {o.file: o.error.render("en") if o.error else o.kind for o in outcomes}


def names(data):
    return [found.name for found in unpacking.unpacked(in_memory("z", data), unpacking.UPLOAD)]


async def test_a_folder_with_zips_clutter_and_links(home, game, tmp_path):
    inner = zipped({"log": pi_log(pi_message("a", None, "user", "Hi"))})
    clutter = {"__MACOSX/._a": b"\0", "Thumbs.db": b"\0", ".git/x": b""}
    home.write("in/pack.dat", zipped({"../../a.txt": CHAT, "inner.zip": inner} | clutter))
    home.write("in/.DS_Store", b"\0")
    home.write("in/torn.zip", inner[:-30])
    (tmp_path / "outside").write_bytes(chat(said("Private")))
    if os.name == "posix":
        (home.folder / "in/link").symlink_to(tmp_path / "outside")
        (home.folder / "in/up").symlink_to(tmp_path)
        os.mkfifo(home.folder / "in/pipe")
    found = results(await bring_all(game, unpacking.on_disk(home.folder / "in")))
    found = {name.partition("/in/")[2]: result for name, result in found.items()}
    if os.name == "posix":
        assert "not followed" in found.pop("link") and "pipe or a device" in found.pop("pipe")
    assert "damaged" in found.pop("torn.zip")
    assert found == {"pack.dat/a.txt": "chat", "pack.dat/inner.zip/log": "log"}
    assert not list(tmp_path.rglob("a.txt"))


async def test_cards_go_first_and_their_files_tell_namesakes_apart(home, game):
    def card(description):
        return json.dumps({"name": "Tom", "description": description, "first_mes": "Aye."})

    files = {
        "a/Tom1/solo.jsonl": chat(replied("Fresh bread!", "Tom")),
        "b/group.jsonl": chat(replied("All aboard!", "Tom", original_avatar="Tom.png")),
        "c/Tom.json": card("A ferryman."),
        "c/Tom1.json": card("A baker."),
        "c/Tom2.json": "{oops",
    }
    solo, group, ferryman, baker, broken = await bring_all(game, [in_memory("z", zipped(files))])
    leads = dict(home.query("SELECT id, lead FROM stories"))
    assert leads == {solo.id: baker.id, group.id: ferryman.id} and baker.id != ferryman.id
    assert broken.error and not solo.warnings
    again = await bring_all(game, [in_memory("z", zipped(files))])
    assert [outcome.unchanged for outcome in again] == [True] * 4 + [False]


def test_a_charx_is_one_file():
    charx = zipped({"card.json": b"{}", "assets/a.png": b""})
    assert names(charx) == names(b"\xff\xd8\xff" + charx) == ["z"]
    assert names(zipped({"a.charx": charx, "b/card.json": b"{}"})) == ["z/a.charx", "z/b/card.json"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_member_names_in_an_undeclared_encoding(encoding):
    raw = "角色\\小雨".encode(encoding)
    assert names(zipped({"x" * len(raw): b""}).replace(b"x" * len(raw), raw)) == ["z/角色/小雨"]


def link():
    member = zipfile.ZipInfo("a")
    member.external_attr = stat.S_IFLNK << 16
    return zipped({member: b"elsewhere"})


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b" " * (2**20 + 1), "larger than 1 MiB"),
        (zipped({"a": b" " * (2**20 + 1)}), "larger than 1 MiB"),
        (zipped(dict.fromkeys("abc", b" " * 2**20)), "unpacks to more than 2 MiB"),
        (zipped(dict.fromkeys("ab", zipped(dict.fromkeys("ab", CHAT)))), "more than 5 files"),
        (zipped({"a": zipped({"a": zipped({"a": zipped({"a": CHAT})})})}), "more than 3 deep"),
        (zipped({"a": CHAT}, zipfile.ZIP_BZIP2), "other than Deflate"),
        (zipped({}), "holds no files"),
        (link(), "not followed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_what_is_refused_stops_nothing_else(game, data, expected):
    found = results(await bring_all(game, [in_memory("z", data), in_memory("ok", CHAT)], SMALL))
    assert found.pop("ok") == "chat" and len(found) == 1 and expected in found.popitem()[1]


KEYS = """name mes is_user is_system swipes swipe_id swipe_info send_date extra original_avatar type
id parentId message payload role content text timestamp cwd chat_metadata version uuid data
customType characterId talekeep note_prompt note_depth""".split()  # noqa: SIM905
WORDS = "a b user assistant message text session_meta response_item narrator pi-roleplay-state"
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from([*WORDS.split(), "\ud800", "\0", ""])
    | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)
SEEDS = [
    [{"chat_metadata": {}}, said("Hello"), replied("B", swipes=["A", "B"], swipe_id=1)],
    [
        json.loads(pi_log()),
        pi_message("a", None, "user", "Hi"),
        pi_message("b", "a", "assistant", "Ho"),
    ],
    [{"type": "user", "message": {"content": "Hi"}}] * 3,
    [{"type": "response_item", "payload": {"type": "message", "role": "user", "content": "Hi"}}]
    * 3,
]


@st.composite
def odd_records(draw):
    changes = st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3)
    return "\n".join(
        json.dumps(row | draw(changes)) for row in draw(st.sampled_from(SEEDS))
    ).encode()


@st.composite
def damaged(draw):
    whole = [CHAT, jsonl(*SEEDS[1]), zipped({"a": CHAT, "b": zipped({"c": CHAT})})]
    data = bytearray(draw(st.sampled_from(whole)))
    for _ in range(draw(st.integers(1, 4))):
        data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data)


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(data=st.binary() | odd_records() | damaged())
async def test_any_bytes_give_a_story_or_a_clear_error(game, data):
    for outcome in await bring_all(game, [in_memory("any", data)]):
        assert outcome.id or outcome.error or outcome.warnings
        assert json.dumps(outcome.as_json("zh"), ensure_ascii=False).encode()
        if outcome.id and outcome.kind in ("chat", "log"):
            for form in ("jsonl", "pi", "markdown"):
                assert await take(game, form, True, outcome.id)


async def test_a_linked_book_that_comes_later_in_the_batch_is_not_missed(game):
    cards = {f"{n}.json": card(n, description="A", extensions={"world": f"z{n}"}) for n in "ab"}
    files = cards | {"za.json": book(entry("Inn", "inn", content="Warm."))}
    given = [in_memory(name, json.dumps(data).encode()) for name, data in files.items()]
    first, second, _ = await bring_all(game, given)
    assert not first.warnings and "zb" in second.warnings[0].render("en")
