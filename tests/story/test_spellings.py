"""The many ways in which a model writes an amount, a payment or a wound."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.story.entries import Said
from bot.story.quantities import amount_of
from bot.story.records import Change
from bot.story.roster import Roster
from bot.story.state import State, segments
from bot.story.validator import Turn, Validator
from tests.support.proposals import PROSE

PEOPLE = {"x:1": "Lin", "x:2": "Bob", "ann": "Ann"}
POLICIES = ("relaxed", "standard", "strict")


class Table:
    """Lin speaks, and Ann answers. What each holds is given as `Lin={"gold": 100}`."""

    def __init__(self, **belongings):
        self.roster, self.state = Roster(), State()
        for subject, name in PEOPLE.items():
            self.roster.meet(subject, name)
            held = belongings.get(name)
            self.state.rehearse(Change(subject=subject, op="add", path="/inventory", value=held))

    def judge(self, *changes, says="I pay", policy="relaxed"):
        asked = (Said(speaker="x:1", name="Lin", text=says, message_id=""),)
        turn, state = Turn("t", 1, "ann", asked, PROSE), self.state
        validator = Validator(turn, self.roster, state, state, policy, "")
        verdict = validator.judge({"stateChanges": list(changes)})
        self.accept(verdict.accepted)
        return verdict

    def accept(self, changes):
        if is_sound := not self.state.first_conflict(changes):
            for change in changes:
                self.state.rehearse(change)
        return is_sound

    @property
    def held(self):
        return {
            f"{PEOPLE[subject]} {segments(path)[-1]}": fact.value
            for subject, facts in self.state.subjects.items()
            for path, fact in facts.items()
        }


def item(op, path, value=None, subject="Lin", /, **fields):
    return {
        "subject": subject,
        "op": op,
        "path": path,
        "value": value,
        "quote": "She cuts",
    } | fields


def pays(value, path="inventory.gold", **fields):
    return item("remove", path, value, **{"to": "Ann"} | fields)


def gets(value, path="inventory.gold", **fields):
    return item("add", path, value, **{"subject": "Ann"} | fields)


@pytest.mark.parametrize(
    ("thing", "amounts"),
    [
        ("gold", {"3 gold": 3, "3 gold coins": 3, "3gp": 3, "3 pieces of gold": 3, "gold x3": 3}),
        ("gold", {"a coin": 1, "Twenty-five": 25, "a hundred and five coins": 105, "1,250": 1250}),
        ("gold", {"two dozen": 24, "三两": 3, "2两": 2, "两两": 2, "二两": 2, "三枚金币": 3}),
        (
            "银两",
            {"十五两银子": 15, "一百零五两": 105, "两千三百两": 2300, "银子三两": 3, "叁拾": 30},
        ),
        ("arrow", {"3 arrows": 3, "an arrow": 1, "三支": 3}),
        ("三叉戟", {"两把三叉戟": 2}),
        ("hp", {"3 points": 3, "3点": 3, "-3 hp": -3}),
    ],
)
def test_a_plain_amount_is_read(thing, amounts):
    assert {words: amount_of(words, thing) for words in amounts} == amounts


@pytest.mark.parametrize(
    "words",
    [
        *("a few", "half", "about 3", "3 or 4", "3-4", "10%", "3k", "two three", "3 silver"),
        *("3 bags of gold", "3 gold and 5 copper", "half a dozen", "a third", "one and a half"),
        *("三四两", "两三枚", "十几两", "三两半", "一些", "一把", "一百五", "三钱", "3文", "3万"),
    ],
)
def test_a_doubtful_amount_waits_and_cannot_be_accepted(words):
    for change in (
        pays(words),
        item("remove", "inventory.gold", words),
        gets(words, subject="Lin"),
    ):
        table = Table(Lin={"gold": 100})
        [review] = table.judge(change).reviews
        assert not table.accept(review.items) and table.held == {"Lin gold": 100}


@pytest.mark.parametrize(
    "changes",
    [
        [pays("3 coins")],
        [pays("三两")],
        [pays("3 gold", "inventory")],
        [pays("three gold coins", "inventory")],
        [pays("三枚金币", "inventory")],
        [pays({"gold": 3}, "inventory")],
        [pays(["3 gold"], "inventory")],
        [pays("3", "inventory.coins")],
        [pays("3", op=None)],
        [pays("3", op="give")],
        [pays("97", op="replace", **{"from": 100})],
        [gets("3", **{"from": "Lin"})],
        [pays("3"), pays("3")],
        [pays("3"), gets("3")],
        [gets("three", "inventory.coins", quote="the cellar"), pays("3")],
        [pays("3"), gets("3", op="replace")],
        [item("replace", "inventory.gold", 97), pays("3")],
        [item("remove", "inventory.gold", "3"), gets("3 coins", "inventory")],
        [item("replace", "inventory.gold", "-3"), gets({"gold": 3}, "inventory")],
    ],
)
@pytest.mark.parametrize("purse", [100, "100 gold"])
def test_a_plain_payment_is_made_once(changes, purse):
    table = Table(Lin={"gold": purse})
    verdict = table.judge(*changes, policy="standard")
    assert table.held == {"Lin gold": 97, "Ann gold": 3} and not verdict.issues


@pytest.mark.parametrize(
    ("changes", "says", "doubt", "accepted"),
    [
        ([pays(None)], "I pay", "whole", (0, 100)),
        ([pays("all")], "I pay", "whole", (0, 100)),
        ([pays("gold", "inventory")], "I pay", "whole", (0, 100)),
        ([pays(None, to=None)], "I pay", "whole", (0, None)),
        ([pays(None, "inventory", to=None)], "I pay", "whole", (None, None)),
        ([pays("3", op="replace")], "I pay", "total", (3, 97)),
        ([pays(None), gets(3)], "I pay", "half", (97, 3)),
        ([pays("a few"), gets(3)], "I pay", "half", (97, 3)),
        ([gets(3)], "I pay", "half", (97, 3)),
        ([gets("3 coins", "inventory")], "（递过去三两银子）", "half", (97, 3)),
        ([gets(3)], "Keep the change.", "unpaid", (100, 3)),
    ],
)
def test_a_doubtful_one_waits_under_any_policy(changes, says, doubt, accepted):
    table = Table(Lin={"gold": 100})
    [review] = table.judge(*changes, says=says).reviews
    assert review.doubt == doubt and table.held == {"Lin gold": 100}
    assert table.accept(review.items)
    assert (table.held.get("Lin gold"), table.held.get("Ann gold")) == accepted


def test_a_payment_told_twice_in_other_words_is_made_once_and_asked_about():
    table = Table(Lin={"chips": 9})
    again = pays(3, "inventory.chips", quote="the cellar")
    verdict = table.judge(pays(3, "inventory.chips"), again, gets(3, "inventory.tokens"))
    assert [review.doubt for review in verdict.reviews] == ["twice", "twice"]
    assert table.held == {"Lin chips": 6, "Ann chips": 3}


def test_an_invented_loss_does_not_take_the_gain_of_a_real_one():
    table = Table(Lin={"gold": 100})
    verdict = table.judge(pays(3), gets(3), pays(30, to=None, quote="invented"))
    assert len(verdict.refusals) == 1 and not verdict.reviews
    assert table.held == {"Lin gold": 97, "Ann gold": 3}


@pytest.mark.parametrize(
    ("change", "news"),
    [
        (gets("5 gold", "inventory", subject="Lin"), {"Lin gold": 105}),
        (gets({"gold": 5}, "inventory", subject="Lin"), {"Lin gold": 105}),
        (gets(5, subject="the Mayor", to="Ann"), {"Ann gold": 5}),
        (gets("3 arrows", "inventory"), {"Ann arrows": 3}),
        (gets("10 foot pole", "inventory"), {"Ann 10 foot pole": True}),
        (gets("七星剑", "inventory"), {"Ann 七星剑": True}),
        (gets("gold ring", "inventory", subject="Lin"), {"Lin gold ring": True}),
        (gets("ticket 12", "inventory.ticket"), {"Ann ticket": "ticket 12"}),
        (gets(5, "inventory.silver", subject="Lin"), {"Lin silver": 5}),
        (pays(None, "inventory.rope"), {"Lin rope": 0, "Ann rope": 3}),
        (pays("St. Ann's ring", "inventory"), {"Ann St. Ann's ring": True}),
        (pays("1 apple", "inventory.bag"), {"Lin apples": 3, "Ann apples": 1}),
    ],
)
def test_what_is_no_half_payment_is_applied(change, news):
    table = Table(Lin={"gold": 100, "rope": 1, "bag": {"apples": 4}}, Ann={"rope": 2})
    expected = table.held | news
    assert not table.judge(change).issues and table.held == expected


@pytest.mark.parametrize(
    ("path", "value", "cause", "wears_off"),
    [
        ("conditions.左臂", "挨了一刀", None, False),
        ("conditions", "被蛇咬了", None, False),
        ("appearance.脸", "挨了一拳", None, False),
        ("conditions.bras", "cassé", None, False),
        ("conditions.state", "run through, and drunk", None, False),
        ("conditions.arm", "run through", "wound", False),
        ("conditions", "喝醉了", None, True),
        ("conditions.drunk", "three ales in", None, True),
        ("appearance.disguise", "a beggar", None, True),
        ("conditions.état", "ivre", "drink", True),
        ("location", "the cellar", None, True),
    ],
)
def test_only_what_is_known_to_pass_wears_off(path, value, cause, wears_off):
    proposed = item("add", path, value, durability="temporary", wearsOff=cause)
    [change] = Table().judge(proposed).accepted
    assert (change.durability == "temporary") is wears_off


WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@st.composite
def payments(draw):
    def one_of(*choices):
        return draw(st.sampled_from(choices))

    def spelled(with_a_unit=False):
        word, sign = WORDS[amount - 1], "一二三四五六七八九"[amount - 1]
        units = f"{amount} gold", f"{word} coins", f"{sign}枚金币", f"{amount}gp"
        return one_of(*units, *(() if with_a_unit else (amount, word, f"{sign}两", f"{amount}两")))

    def half(op, subject):
        path = one_of("inventory.gold", "inventory.coins", "inventory.金币", "inventory")
        return item(op, path, spelled(path == "inventory"), subject)

    def slip():
        return one_of({}, {}, {"confidence": 0.3}, {"quote": "invented"})

    payer, payee = draw(st.permutations(list(PEOPLE.values())))[:2]
    amount, had = draw(st.integers(1, 9)), draw(st.integers(10, 14))
    loss, gain = half("remove", payer), half("add", payee) | slip()
    total = item("replace", "inventory.gold", had - amount, payer, **{"from": had})
    vague = item("remove", "inventory.gold", one_of(None, "a few", "all"), payer)
    loss = one_of(loss, loss, item("add", "inventory.gold", -amount, payer), total, vague) | slip()
    named = loss | {"to": payee}
    shapes = [[named], [named, gain], [loss, gain], *([[gain]] if payer == "Lin" else [])]
    return draw(st.permutations(one_of(*shapes))), "I pay" if payer == "Lin" else "Well?"


@settings(max_examples=200)
@given(st.lists(st.tuples(payments(), st.booleans()), max_size=6), st.sampled_from(POLICIES))
def test_payments_conserve_money(turns, policy):
    table, waiting = Table(**{name: {"gold": 12} for name in PEOPLE.values()}), []
    for (changes, says), accepts in turns:
        waiting += table.judge(*changes, says=says, policy=policy).reviews
        assert sum(table.held.values()) == 36
        if waiting and accepts:
            table.accept(waiting.pop(0).items)
        assert sum(table.held.values()) == 36 and min(table.held.values()) >= 0
        assert list(table.held) == ["Lin gold", "Bob gold", "Ann gold"]
