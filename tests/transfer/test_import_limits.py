"""Uploads that are past a limit, and ones that would multiply themselves within the limits."""

import json
import tracemalloc

import pytest

from bot.transfer import reading, unpacking
from bot.transfer.cards import containers
from bot.transfer.unpacking import Limits, in_memory
from tests.support import bombs
from tests.support.story_files import bring_all, chat, replied, said, zipped

SMALL = Limits(file_mib=8, unpacked_mib=9, members=20, messages=100, chat_values=10_000)


async def refusal(game, data, limits=SMALL):
    (outcome,) = await bring_all(game, [in_memory("x", data)], limits)
    return outcome.error.render("en") if outcome.error else None


@pytest.mark.parametrize(
    "make",
    [
        bombs.charx,
        lambda mib: b"\xff\xd8\xff" + bombs.charx(mib),
        lambda _: bombs.png(b" " * 2**20),
    ],
    ids=["CHARX", "behind a JPEG", "PNG"],
)
async def test_what_a_card_unpacks_to_counts_against_its_zip(home, game, make):
    assert "unpacks to more than 9 MiB" in await refusal(game, bombs.ten(make(1)))
    assert not (home.folder / "personas/a").exists()


async def test_a_cards_pictures_count_as_no_files(game):
    card = {"card.json": json.dumps({"name": "A", "description": "B", "first_mes": "C"})}
    assert await refusal(game, zipped(card | {f"{n}.png": b"" for n in range(50)})) is None


@pytest.mark.parametrize(
    "name",
    [
        "a card with 12 MiB of []",
        "the same as CHARX",
        "the same as PNG",
        "a chat of 1,000,001 messages",
        "a line with 5,000,000 swipes",
        "a zip that lists 2,000,000 files",
    ],
)
async def test_a_bomb_is_refused_before_it_is_loaded(game, name):
    make, expected = bombs.BOMBS[name]
    data = make()
    await game.start()
    tracemalloc.start()
    try:
        assert expected in await refusal(game, data, unpacking.UPLOAD)
        assert tracemalloc.get_traced_memory()[1] < 60 * bombs.MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (chat(*[said("a")] * 100), None),
        (chat(*[said("a")] * 101), "more than 100 lines"),
        (chat(*[said("a")] * 101).replace(b"\n", b"\r"), "more than 100 lines"),
        (chat(*[said("a")] * 101).decode().encode("utf-16"), "more than 100 lines"),
        (chat(*[replied("a", swipes=["a", "b"])] * 50), None),
        (chat(*[replied("a", swipes=["a", "b"])] * 50, said("c")), "more than 100 messages"),
        (chat(replied("a", extra=[[]] * 5000)), "more than 10,000 values"),
    ],
    ids=range(7),
)
async def test_a_chat_is_taken_up_to_its_limits(game, data, expected):
    found = await refusal(game, data)
    assert expected in found if expected else found is None


def test_a_stored_book_with_many_values_still_opens(monkeypatch):
    monkeypatch.setattr(containers, "MAX_VALUES", 2)
    assert containers.read_json(b'{"entries": [1, 2]}') == {"entries": [1, 2]}


def test_a_large_field_is_not_copied_to_a_thousand_swipes():
    line = replied("0", swipes=[*map(str, range(1000))], notes="n" * 10_000, send_date=10**9)
    shown, *others = reading.read(chat(line), "tavern", None).messages
    assert len(shown.fields["notes"]) == 10_000
    assert all("notes" not in each.fields and each.at == shown.at for each in others)


async def test_nor_are_a_chats_variables(game):
    data = chat(replied("a", swipes=["a"] * 90), variables={"v": "v" * 10**6})
    assert "more than 68 swipes" in await refusal(game, data)
