"""Text that is broken, or made to freeze the bot or to pass for someone else."""

import json
import sys
import threading
import time
import unicodedata

import pytest

from bot.chat import Person, Quote
from bot.prompt.replies import whole_object
from bot.text.html.layout import Layout
from bot.text.words import fold
from tests.harness import BOB, GM, LIN, TAVERN
from tests.support.story_files import bring, chat, replied

MARKS = "a" + "\u0316\u0301" * 50_000
HALF = "\ud83d"
GENEROUS = 2.0  # Seconds of CPU, for what takes hundredths.


async def test_a_pile_of_marks_in_a_card_or_a_chat_costs_little(game):
    card = {"name": "Zal", "description": "A.", "first_mes": "Hi.", "tags": [MARKS]}
    await bring(game, json.dumps(card).encode(), "zal.json", resume=False)
    await bring(game, chat(*[replied(MARKS[:16_000])] * 20, replied("hello, quokka")))
    started = time.process_time()
    assert "Zal" in await game.rp("list zal")
    await game.rp("list x")
    assert "hello, quokka" in await game.rp("recall quokka")
    assert time.process_time() - started < GENEROUS


async def test_a_huge_greeting_is_laid_out_off_the_event_loop(game, monkeypatch):
    def text(layout):
        threads.add(threading.current_thread())
        return lay_out(layout)

    card = {"name": "Zal", "description": "A.", "first_mes": "<i>Hi.</i>" + "<p></p>" * 3000}
    await bring(game, json.dumps(card).encode(), "zal.json", resume=False)
    threads, lay_out = set(), Layout.text
    monkeypatch.setattr(Layout, "text", text)
    await game.rp("use zal")
    await game.stage.settled(TAVERN)
    assert "*Hi.*" in game.shown and threads and threading.current_thread() not in threads


def test_no_character_that_sorts_as_a_mark_can_pile_up():
    for character in map(chr, range(sys.maxunicode // 8)):  # The planes above hold none.
        if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]):
            assert fold(character * 1000) == fold(character * 30)


@pytest.mark.parametrize(
    "reply",
    ['```json\n{"a": 1' + " " * 16_000 + "}\n```", '{"a":' + "[{" * 100 + "a" * 19_000],
    ids=["blanks", "brackets"],
)
async def test_an_odd_reply_costs_little(game, model, reply):
    await game.rp("use mira")
    await game.say("Mira?")
    model.will(reply)
    started = time.process_time()
    assert await game.say("Mira?") == [reply]
    assert time.process_time() - started < GENEROUS


async def test_half_an_emoji_loses_nothing_else(engine, game, model):
    await game.rp("use mira")
    author, quote = Person("test:9", f"Al{HALF}", title=HALF), Quote(HALF, HALF, True, "gone")
    assert await game.say(f"Mira, hello {HALF}", author, quote=quote) == ["Reply 1."]
    assert "Al\ufffd: Mira, hello \ufffd" in model.prompt


@pytest.mark.parametrize("half", [HALF, r"\ud83d", r"\u0000"], ids=["typed", "escaped", "null"])
async def test_half_an_emoji_in_a_command_or_a_models_json(engine, game, model, half):
    await game.rp("use mira")
    model.will(f'{{"reply": "Hello {half.encode("ascii", "backslashreplace").decode()}"}}')
    assert (await game.say("Mira?"))[0].startswith("Hello")
    assert "a quokka" in await game.rp(f'memory add {{"summary": "a quokka {half}"}}')
    assert "Reply" in (await game.say("Mira?"))[0]


@pytest.mark.parametrize("slip", ["}", ",}"], ids=["valid", "repaired"])
def test_a_tool_call_is_read_as_safe_text(slip):
    call = r'{"a\ud83d": ["\ud83d\ude00 \ud83d\u0000"]' + slip
    assert whole_object(call) == {"a\ufffd": ["😀 \ufffd"]}


PASSING_FOR_LIN = [
    "Lin\u200b",
    "L\u2060in",
    "Lin\u3164",
    "Lin\u2800",
    "L\u0456n",
    "Lin (whispering to you)",
    "Lin（悄悄对你说）",
]


async def test_nobody_takes_a_name_that_reads_as_anothers(game):
    await game.rp("use mira")
    await game.say("Hello.", LIN)
    refusal = await game.rp("me name Lin", BOB)
    for name in [*PASSING_FOR_LIN, "Mi\u00adra"]:
        assert (await game.rp(f"me name {name}", BOB)).endswith(refusal[-20:]), ascii(name)
    for name, by in (("Lin (the bold)", LIN), ("Lina", BOB), ("Вера", GM)):
        assert not (await game.rp(f"me name {name}", by)).endswith(refusal[-20:])


@pytest.mark.parametrize("name", PASSING_FOR_LIN[::5], ids=ascii)
@pytest.mark.parametrize("order", [1, -1])
async def test_a_display_name_that_reads_as_anothers_is_numbered(game, model, name, order):
    await game.rp("use mira")
    first, second = [LIN, Person("test:9", name)][::order]
    await game.say("Hello.", first)
    await game.say("Mira?", second)
    assert f"{first.name}: Hello.\n" in model.prompt and f"{second.name} #3: Mira?" in model.prompt
