"""Regex scripts over one text: JavaScript's rules, the limits, and drafts."""

import asyncio
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.library import script_runner
from bot.library.macros import Macros
from bot.library.script_runner import Runner, is_valid
from bot.library.scripts import Script, read_scripts

_LINES = (Path(__file__).parents[1] / "data" / "regex-cases.jsonl").read_text("utf-8").splitlines()
CASES = [case for case in map(json.loads, _LINES) if not case["name"].startswith("quirk")]


def runner(**values):
    return Runner(Macros(values, {}, datetime.now(UTC)).expand)


def replaced(find, replace, text, is_draft=False):
    return Runner().run([Script("", find, replace)], text, "reply", "store", is_draft=is_draft)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_the_recorded_cases(case):
    scripts, how = read_scripts(case["scripts"]), (case["pass"], case["depth"], case["edit"])
    assert runner(**case["macros"]).run(scripts, case["input"], "reply", *how) == case["output"]


@pytest.mark.parametrize(
    ("find", "text", "expected"),
    [
        (r"/(a)?b\1c/", "bc", "X"),
        (r"/<(?<t>\w+)>.*?<\/\k<t>>/", "<a><b></b></a>.", "X."),
        (r"/[\w-.]+/", "a-b.c/", "X/"),
        (r"/[[a]+/", "a[]", "X]"),
        (r"/[^]/g", "a\n", "XX"),
        (r"/\W/gi", "ks-", "ksX"),
        (r"/\s/g", "\ufeff\x1c", "X\x1c"),
        (r"/^b$/gm", "a\rb\u2028c", "a\rX\u2028c"),
        (r"/|a/g", "a", "XaX"),
        (r"/a{,2}}/", "a{,2}}", "X"),
        (r"/\e\cJ\101/", "e\nA", "X"),
        (r"/[\uD800-\uDBFF][\uDC00-\uDFFF]/g", "a😀b", "aXb"),
        (r"/\uD83D\uDE00/", "😁😀", "😁X"),
        (r"/\uD83D\uDE00|\u{1F601}/gu", "😁😀", "XX"),
        (r"/a/g ", "aa", "XX"),
    ],
)
def test_patterns_mean_what_they_do_in_javascript(find, text, expected):
    assert replaced(find, "X", text) == expected


@pytest.mark.parametrize("find", ["(?i)a", "a*+", "(?>a)", "(?P<n>a)", "[a", "a\\", "[z-a]", ""])
def test_what_javascript_refuses_is_not_run(find):
    assert not is_valid(Script("", find)) and replaced(find, "X", "a") == "a"


def test_a_players_words_are_not_expanded_as_macros():
    script = Script("", "/.+/", "{{char}}: $0 {{reverse::$0}}", sources=("player",))
    said = runner(char="Mira").run([script], "{{char}}<bot>", "player", "store")
    assert said == "Mira: {{char}}<bot> >tob<}}rahc{{"


@pytest.mark.parametrize(
    "bad",
    [
        Script("slow", "/(a|aa)+$/"),
        Script("growing", "/a/g", "b" * 2000),
        Script("repeating", "/a+/", "$0" * 5000),
    ],
    ids=lambda script: script.name,
)
async def test_a_script_past_a_limit_is_skipped_alone(bad):
    running, scripts = Runner(), [bad, Script("", "!", "?")]
    text = await asyncio.to_thread(running.run, scripts, "a" * 60 + "!", "reply", "store")
    assert (text, running.stopped) == ("a" * 60 + "?", {bad})
    assert Runner().run(scripts, "a" * 60 + "!", "reply", "store") == text


async def test_what_a_thread_has_found_needs_no_time_on_the_loop(monkeypatch):
    scripts, text = [Script("", "/<s>.*<\\/s>/")], "Rain.<s>Bo did it.</s>"
    assert await asyncio.to_thread(Runner().run, scripts, text, "reply", "store") == "Rain."
    monkeypatch.setattr(script_runner, "SECONDS_ON_THE_LOOP", 0)
    assert Runner().run(scripts, text, "reply", "store") == "Rain."


def test_a_draft_is_empty_while_a_script_is_past_a_limit():
    assert replaced("/(a|aa)+$/", "", "a" * 60 + "!", is_draft=True) == ""


@pytest.mark.parametrize(
    ("find", "draft", "shown"),
    [
        (r"/<s>.*?<\/s>/gs", "a <", "a "),
        (r"/<s>.*?<\/s>/gs", "a <s>x</s> b <s>y</", "a  b "),
        (r"/<s>.*<\/s>/s", "a <s>x</s> b", "a "),
        (r"/<s>.*?<\/s>/s", "a <s>x</s> b <s>y", "a  b <s>y"),
        (r"/.*<\/plan>/s", "first I will", ""),
        (r"/\[.*?\]|x/g", "a [b x c", "a "),
        (r"/key(?=.*END)/s", "a key b", "a "),
        (r"/<(\w+)>.*?<\/\1>/s", "a <mood>x</mo", "a "),
        (r"/^OOC:.*$/gm", "a\nOOC: b\nc\nOO", "a\n\nc\n"),
    ],
)
def test_a_draft_ends_where_a_match_may_have_begun(find, draft, shown):
    assert replaced(find, "", draft, is_draft=True) == shown


_FINDS = [
    *(r"/<.*?>/gs", r"/<.*>/", r"/a+b/g", r"/^a.*$/gm", r"/(a|b)\1/g", r"/a(?=b*>)/g"),
    *(r"/(?<=<)[ab]{2,3}/g", r"/<(?:(?!>).)*$/s", r"/\bab?\b/g", r"/\s*$/", r"/.*>/s"),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(_FINDS), min_size=1, max_size=3), st.text("ab<> \n", max_size=14))
def test_every_draft_is_the_start_of_the_finished_text(finds, text):
    scripts = [Script("", find, "b") for find in finds]
    finished = Runner().run(scripts, text, "reply", "store")
    for end in range(len(text) + 1):
        draft = Runner().run(scripts, text[:end], "reply", "store", is_draft=True)
        assert finished.startswith(draft)
