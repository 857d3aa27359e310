"""Markdown that is cut for Discord, and Markdown that is turned into text for QQ."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.platforms.qq.markdown import plain
from bot.text.spans import with_spoiler_closed
from bot.text.split import split

WORDS = "The butler did it. " * 127 + "Truly"


@pytest.mark.parametrize(
    ("opener", "closer"),
    [(mark, mark) for mark in ("||", "**", "*", "***", "__", "_", "~~", "`")]
    + [("||**", "**||"), ("> ", ""), (">>> ", ""), ("-# ", ""), ("||```py\n", "\n```||")],
)
def test_markup_that_spans_a_cut_is_closed_and_reopened(opener, closer):
    parts = split(f"{opener}{WORDS}{closer}", 2000)
    assert len(parts) == 2 and all(len(part) <= 2000 for part in parts)
    assert all(part.startswith(opener) and part.endswith(closer) for part in parts)
    assert " ".join(part.removeprefix(opener).removesuffix(closer) for part in parts) == WORDS


@pytest.mark.parametrize("start", ["a || b, 2 * 3, snake_case", r"\|\| `||`", "* item\n"])
def test_marks_that_open_nothing_are_left_alone(start):
    assert " ".join(split(f"{start} {WORDS}", 2000)) == f"{start} {WORDS}"


def test_plain_text_gains_no_marks_and_a_link_is_not_cut():
    assert " ".join(split(f"||{WORDS}||", 2000, markdown=False)) == f"||{WORDS}||"
    assert split("x" * 20 + " [the old map](https://a.example)", 45)[1].startswith("[the old")


def stretch(letter):
    return st.text(f"{letter}{letter} .\n", max_size=120).map(lambda text: f" {text}{letter} ")


@given(st.lists(st.tuples(stretch("o"), stretch("s"), st.sampled_from(["", "**", "~~"]))))
def test_no_cut_shows_a_spoiler_or_hides_anything_else(stretches):
    text = "".join(f"{shown}||{mark}{secret}{mark}||" for shown, secret, mark in stretches)
    parts = split(text, 80)
    seen = "".join(re.sub(r"\|\|.+?\|\|", "", part, flags=re.DOTALL) for part in parts)
    assert "s" not in seen and seen.count("o") == text.count("o")
    assert "".join(parts).count("s") == text.count("s") and all(len(part) <= 80 for part in parts)


def test_a_draft_hides_the_spoiler_that_it_is_in():
    assert with_spoiler_closed("It was ||the but") == "It was ||the but||"
    assert with_spoiler_closed("It was ||him||, `a || b`") == "It was ||him||, `a || b`"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("**注意：**门没锁，**“快走”**她说", "注意：门没锁，“快走”她说"),
        ("*她放下杯子。*你来了。*笑*", "（她放下杯子。）你来了。（笑）"),
        (
            '*sighs* "I *really* mean it." *Never* again.',
            '(sighs) "I *really* mean it." *Never* again.',
        ),
        (
            "## Day 2\n* bread\n  * rye\n\n3. go\n\n---\nEnd",
            "[Day 2]\n• bread\n  • rye\n\n3. go\n\n———\nEnd",
        ),
        (
            "![星图](https://a.example/图.png) [map](b) <https://c.example>",
            "星图 (https://a.example/图.png) map (b) https://c.example",
        ),
        ("Run `a*b*c`:\n```py\n  x = **y\n```", "Run a*b*c:\n  x = **y"),
        ("*（轻笑）*你好*微笑***快**来", "（轻笑）你好*微笑*快来"),
        ("我 ~~喜欢~~ 讨厌你", "我 喜欢（划掉） 讨厌你"),
        (r"\*not\* &amp; <sigh>", "*not* & <sigh>"),
    ],
)
def test_markdown_becomes_text(written, shown):
    assert plain(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        "金币*3，药水*2",
        "你好呀*微笑*今天想吃什么",
        "好的，*她点点头*，走吧",
        "Hello there *smiles warmly* What do you want?",
        '"Hello" *smiles* how are you',
        "害羞(*/ω＼*) 开心(*≧ω≦*) (*^o^*)",
        "*≧ω≦*\n*T_T*\n*(^ω^)*",
        "2*3*4 and f**k, s**t",
        "(*^_^*) 好呀~~来嘛~~ ^_^ -_-",
        ">_< no\n> said she",
        "[Mira]: hello",
        "- 5 HP\n+ 2 gold",
        "snake_case_name #1",
        "#",
        "|a" * 500 + "\n" + "|-" * 500 + "\na" * 500,
        "- " * 30 + "deep\n\nafter",
        "*a " * 500 + "b* " * 499 + "b*",
    ],
)
def test_what_only_looks_like_markdown_stays(text):
    assert plain(text) == text


@given(st.text("ж字*_~`#>-+|[]()!\\ \n", max_size=80))
def test_any_text_is_taken(text):
    assert bool(plain(text).strip()) == bool(text.strip())
