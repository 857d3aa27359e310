"""Splitting and measuring."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.text import patterns, tokens
from bot.text.split import split

PROSE = st.text("字a。 \n😀", max_size=150)


@given(st.lists(st.tuples(PROSE, PROSE, st.sampled_from(["", "py"])), max_size=4))
def test_splitting_loses_nothing_and_balances_fences(blocks):
    text = "".join(f"{prose}\n```{tag}\n{code}\n```\n" for prose, code, tag in blocks)
    parts = split(text, 80)

    def content(text):
        return [character for character in text if character in "字a。😀"]

    assert content("".join(parts)) == content(text)
    for part in parts:
        assert 0 < len(part.encode("utf-16-le")) <= 160 and part.count("```") % 2 == 0


def test_cuts_fall_between_paragraphs_then_sentences():
    assert split("One two three.\n\nFour five. Six seven eight nine.", 24) == [
        "One two three.",
        "Four five. Six",
        "seven eight nine.",
    ]


def test_a_split_code_block_keeps_its_indentation():
    parts = split("```py\n" + "    x = 1\n" * 8 + "```", 50)
    assert len(parts) > 1 and all(part.startswith("```py\n    x = 1") for part in parts)


def test_chinese_is_not_undercounted():
    assert (tokens.estimate("字" * 100), tokens.estimate("word" * 100)) == (100, 100)


@given(PROSE, st.integers(-5, 80))
def test_a_clipped_text_fits(text, budget):
    clipped = tokens.clip(text, budget)
    assert tokens.estimate(clipped) <= max(budget, 0) and text.startswith(clipped.rstrip("…"))


_ATOMS = st.sampled_from([*"abc.|", "ab", "(", "(?:", "(?!", ")", *"?*+", "{0,2}", "[ab]", r"\b"])


@settings(max_examples=1500)
@given(st.lists(_ATOMS, min_size=1, max_size=8).map("".join), st.text("abc ", max_size=5))
def test_every_match_of_a_pattern_holds_one_of_its_clues(source, text):
    pattern = patterns.from_literal(f"/{source}/")
    if pattern and pattern.search(text) and (clues := patterns.clues(f"/{source}/")):
        assert any(clue in text for clue in clues)


@pytest.mark.parametrize(
    "source",
    [
        "(?:" * 22 + "ab" + ")+" * 22,
        "(?:" * 22 + "ab" + "(?#())+" * 22,
        "(?:" * 22 + "ab" + "[(])+" * 22,
        "[ab]{9999}" * 100,
        "(?:" + "[ab]" * 200 + "){9999}",
    ],
    ids=["nested", "behind comments", "behind sets", "many counts", "a long group"],
)
def test_a_pattern_that_would_unroll_to_millions_is_not_compiled(source):
    assert patterns.from_literal(f"/{source}/") is None


@pytest.mark.parametrize(
    "source", ["a{9999}", "(a{99}){99}", "((a+b)+c)+.{0,99999}", "(a){5}" * 20]
)
def test_ordinary_repeats_are_compiled(source):
    assert patterns.from_literal(f"/{source}/")


def test_clues_are_the_telling_words():
    assert patterns.clues(r"/\b(?:red|dragons?) wing\b/i") == ["wing"]
    assert patterns.clues(r"/\b(?:red|dragons?)\b|王都/i") == ["red", "dragon", "王都"]
