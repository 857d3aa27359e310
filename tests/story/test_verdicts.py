"""What a moderator types in reply to a notice of items 1 to 3."""

import pytest

from bot.commands import verdicts
from bot.i18n import UserError


def decided(words):
    chosen = verdicts.by_number(verdicts.read(words), (1, 2, 3))
    return "".join({True: "+", False: "-", None: "."}[chosen.get(n)] for n in (1, 2, 3))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("👍🏽", "+++"),
        ("✔️", "+++"),
        ("❌", "---"),
        ("好的，同意！", "+++"),
        ("全部否决", "---"),
        ("不同意 2", ".-."),
        ("同意 1 2", "++."),
        ("同意１、３", "+.+"),
        ("同意第一条和第三条", "+.+"),
        ("同意1，拒绝2", "+-."),
        ("1同意 2不行", "+-."),
        ("同意1-2，其余拒绝", "++-"),
        ("Reject 2, accept the rest", "+-+"),
        ("accepted 1 and 3", "+.+"),
    ],
)
def test_it_decides_the_items_that_it_names(words, expected):
    assert decided(words) == expected


@pytest.mark.parametrize(
    "words",
    [
        "同意1 拒绝1",
        "同意，拒绝",
        "同意 拒绝2",
        "同意 1 4",
        "同意3-1",
        "同意1吗？",
        "同意12",
        "同意0",
    ],
)
def test_a_doubtful_one_is_answered_and_decides_nothing(words):
    with pytest.raises(UserError):
        decided(words)


@pytest.mark.parametrize("words", ["我同意你的看法", "not now", "好人", "12", "okay then", ""])
def test_talk_is_no_verdict(words):
    assert verdicts.read(words) is None
