"""A quote is located whatever its punctuation, and never when a word or a number differs."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.text.passages import Searchable, locate


def located(quotation, *texts):
    return [passage.text for passage in locate(quotation, list(map(Searchable, texts)))]


@pytest.mark.parametrize(
    ("said", "quoted", "passage"),
    [
        ("The boots are a guest’s. Tobin.", "boots are a guest's", "boots are a guest’s"),
        ("back by *tomorrow’s* dusk, then", "BACK BY tomorrow's dusk", "back by *tomorrow’s* dusk"),
        ('*He nods.* "Go — now."', 'He nods. "Go - now"', 'He nods.* "Go — now'),
        ("un*believ*able luck", "unbelievable luck", "un*believ*able luck"),
        ("across Wren's wrist", "across Wren", "across Wren"),
        ("I will not, ever, pay", "I will … pay", "I will not, ever, pay"),
        ("first line\nsecond line", "first line\n  second line", "first line\nsecond line"),
        ("她说：“给你３个金币，拿好！”", "给你3个金币, 拿好", "给你３个金币，拿好"),
        (
            "我发誓，就算天塌了，也把他带回来。",
            "我发誓……把他带回来",
            "我发誓，就算天塌了，也把他带回来",
        ),
    ],
)
def test_the_exact_passage_is_found(said, quoted, passage):
    assert located(quoted, said) == [passage]


@pytest.mark.parametrize(
    ("said", "quoted"),
    [
        ("he paid 30 gold", "he paid 3"),
        ("he paid 1.5 gold", "he paid 15 gold"),
        ("he paid 1,250 gold", "250 gold"),
        ("he paid twenty-five gold", "five gold"),
        ("he paid two hundred", "he paid two"),
        ("给了十三个金币", "三个金币"),
        ("HP -5 now", "HP +5 now"),
        ("it costs $5", "it costs £5"),
        ("I can't go", "I can"),
        ("she left", "he left"),
        ("it is now here", "it is nowhere"),
        ("we'll see", "well see"),
        ("the door, then the key", "the key ... the door"),
        ("anything", "..."),
    ],
)
def test_other_words_or_numbers_are_not(said, quoted):
    assert located(quoted, said) == []


def test_pieces_may_lie_in_two_posts():
    assert located("I pay... takes it", "I pay her.", "She takes it.") == ["I pay", "takes it"]


WORDS = st.sampled_from(
    ["she", "he", "pays", "pay", "not", "gold", "golden", "can", "can't", "金", "币", "不", "给"]
) | st.integers(0, 2000).map(lambda number: f"{number} x")
GAPS = st.sampled_from([" ", ", ", " — ", "\n", "。", " *", "* ", ' "', "” ", "，", "\u3000"])


@st.composite
def spelled(draw, words):
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
    ways = st.sampled_from([str, str.upper, lambda word: word.translate(wide)])
    return "".join(draw(ways)(word) + draw(GAPS) for word in words)


@given(st.lists(WORDS, min_size=3, max_size=12), st.data())
def test_any_spelling_of_the_same_words_gives_an_exact_passage(words, data):
    said = data.draw(spelled(words))
    (passage,) = located(data.draw(spelled(words[1:])), said)
    assert passage in said


@given(st.lists(WORDS, min_size=3, max_size=12), WORDS, st.data())
def test_no_change_of_a_word_or_a_number_is_ever_located(words, other, data):
    place = data.draw(st.integers(0, len(words) - 1))
    assume(other != words[place])
    changed = [*words[:place], other, *words[place + 1 :]]
    assert located(data.draw(spelled(changed)), data.draw(spelled(words))) == []


PIECES = ("can", "'t", "twenty", "five", "1", "5", "十", "三", "-", " ", ".", ",", "。", "\n", "*")


@given(*[st.lists(st.sampled_from(PIECES), max_size=4).map("".join)] * 3)
def test_an_exact_copy_counts_only_where_its_units_stand_whole(before, words, after):
    assume(any(map(str.isalnum, words)))
    text = Searchable(before + words + after)
    assert text.find(words) or not text.has_exactly(words)
