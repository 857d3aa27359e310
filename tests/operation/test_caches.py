"""What is remembered stays within its bound, however long the texts that others send."""

import gc
import re
import tracemalloc
import weakref
from pathlib import Path

import pytest

import bot
from bot import web
from bot.caching import cached, flat_size
from bot.chat import Place
from bot.library import key_index, macro_syntax
from bot.library.catalog import Library
from bot.recall import terms
from bot.text import patterns, words

MIB = 2**20


def kept_by(work):
    tracemalloc.start()
    try:
        work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_a_result_is_remembered_until_the_cache_is_full():
    asked = []

    @cached(1, flat_size)
    def doubled(text):
        asked.append(text[0])
        return text * 2

    for letter in "abab":
        assert doubled(letter * 100_000) == letter * 200_000
    assert asked == ["a", "b"]
    for letter in "cdda":
        doubled(letter * 100_000)
    assert asked == ["a", "b", "c", "d", "a"]


@pytest.mark.parametrize(
    ("remember", "most_mib"),
    [
        (lambda n: macro_syntax.parse(f"{n}" + "{{if::" * 15 + "x" * 100_000 + "}}" * 15), 16),
        (lambda n: patterns.compiled(f"(a|bc){{400}}{n}", ""), 16),
        (lambda n: words.fold_key(f"{n}" + "k" * 50_000), 1),
        (lambda n: terms.of_text(f"w{n}" + "o" * 100_000), 5),
    ],
    ids=["macros", "patterns", "keys", "words"],
)
def test_long_texts_do_not_pile_up(remember, most_mib):
    assert kept_by(lambda: [remember(n) and None for n in range(80)]) < (most_mib + 1) * MIB


def test_a_worlds_patterns_are_bounded_together(home, monkeypatch):
    monkeypatch.setattr(key_index, "_MOST_PATTERN_BYTES", MIB)
    keys = ["/tar+/", *(f"/(a|bc){{900}}{n}/" for n in range(50))]
    home.write("worlds/atlas/WORLD.md", "---\nname: Atlas\n---\n")
    home.write("worlds/atlas/entries/tar.md", f"---\nkeys: {keys}\n---\nTar.")
    compiled = Library(home.folder).world("atlas").index.patterns
    assert compiled["/tar+/"].search("tarr") and flat_size(*compiled.values()) < 2 * MIB


async def test_a_servers_own_cards_count_toward_the_story_cache(home, game):
    home.configure(story_cache_mib=2)
    await game.start()
    libraries = weakref.WeakSet()
    for number in range(8):
        place = Place("test", f"test:{number}", f"test:{number}")
        library = game.stage.table(place).library
        card = b"name: Ann\nnotes: " + b"word" * 200_000
        await library.store.save({"characters/ann/CHARACTER.md": b"---\n%s\n---\nA baker." % card})
        library.reload()
        await game.rp("use ann", at=place)
        libraries.add(library)
    gc.collect()
    assert len(libraries) <= 3
    assert await game.say("Ann", at=Place("test", "test:0", "test:0")) == ["Reply 1."]


async def test_a_table_that_leaves_the_cache_is_freed_without_the_collector(home, game):
    home.configure(story_cache_mib=1, limits={"player_turns_per_minute": 0})
    await game.start()
    stories = weakref.WeakValueDictionary()
    try:
        for number in range(30):
            place = Place("test", f"test:{number}", f"test:{number}")
            await game.rp("use mira", at=place)
            await game.say("Mira?", at=place)
            stories[number] = game.stage.table(place).story
            await game.stage.settled(place)
            gc.collect()
            gc.freeze()  # What has lived a while is collected only after thousands of turns.
        assert len(stories) <= 8
    finally:
        gc.unfreeze()


async def test_a_request_is_freed_without_the_collector(model):
    async with web.client() as http:
        gc.disable()
        try:
            async with web.posted(http, f"{model.url}/chat/completions", b"[]") as response:
                await response.aread()
            request = weakref.ref(response.request)
            del response
            assert request() is None
        finally:
            gc.enable()


def test_no_function_of_others_text_is_cached_by_count():
    """These few take the operator's settings, or hold a handle."""
    root = Path(bot.__file__).parent
    by_count = {
        path.relative_to(root).as_posix()
        for path in root.rglob("*.py")
        if re.search(r"\blru_cache\b", path.read_text("utf-8"))
    }
    assert by_count <= {"web_proxy.py", "commands/registry.py", "transfer/unpacking.py"}
