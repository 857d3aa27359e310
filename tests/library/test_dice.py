"""The dice notation, with the `d20` package as an oracle for the formulas that both read."""

import random
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.library import dice
from bot.library.dice_notation import BadFormula, read

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    import d20


def thrown(formula, *draws):
    left = iter(draws)
    results = dice.throw(read(formula), lambda: next(left))
    assert next(left, None) is None
    return " | ".join(result.text for result in results)


def on(sides, *faces):
    return [(face - 0.5) / sides for face in faces]


@pytest.mark.parametrize(
    ("formula", "draws", "text"),
    [
        ("1D20 + 5", on(20, 12), "1d20 + 5 → [12]+5 = 17"),
        ("１Ｄ２０＋５", on(20, 12), "1d20+5 → [12]+5 = 17"),
        ("4d6kh3", on(6, 3, 1, 6, 3), "4d6kh3 → [3, (1), 6, 3] = 12"),
        ("4d6dl1", on(6, 3, 1, 6, 3), "4d6dl1 → [3, (1), 6, 3] = 12"),
        ("3d6k=3", on(6, 3, 6, 3), "3d6k=3 → [3, (6), 3] = 6"),
        ("2d20q1", on(20, 9, 4), "2d20q1 → [(9), 4] = 4"),
        ("d20kh", on(20, 9, 4), "d20kh → [9, (4)] = 9"),
        ("d20优势+1", on(20, 9, 4), "d20优势+1 → [9, (4)]+1 = 10"),
        ("1d20+1 dis", on(20, 9, 4), "1d20+1 dis → [(9), 4]+1 = 5"),
        ("1d20 sneak adv", on(20, 4, 9), "1d20 adv → [(4), 9] = 9"),
        ("2d6ro<3", on(6, 1, 5, 2), "2d6ro<3 → [(1), 5, 2] = 7"),
        ("2d6!", on(6, 6, 2, 6, 1), "2d6! → [6!, 2, 6!, 1] = 15"),
        ("2d6mi2[fire]", on(6, 1, 4), "2d6mi2[fire] → [1→2, 4] = 6"),
        ("4dF+1", on(3, 1, 2, 3, 3), "4df+1 → [−, 0, +, +]+1 = 2"),
        ("f", on(3, 1, 1, 1, 2), "f → [−, −, −, 0] = -3"),
        ("d", on(100, 69), "d → [69] = 69"),
        ("b", on(10, 3, 8, 5), "b → [(72), 42] = 42"),
        ("p2<=60", on(10, 1, 1, 3, 5), "p2<=60 → [100, (20), (40)] = 100 ≤ 60 ✗"),
        ("（1d6＋2）×5", on(6, 1), "(1d6+2)×5 → ([1]+2)×5 = 15"),
        ("1d6x5", on(6, 2), "1d6x5 → [2]×5 = 10"),
        ("1d20+2 DC 15", on(20, 13), "1d20+2 dc 15 → [13]+2 = 15 ≥ 15 ✓"),
        ("1d20/2>3", on(20, 7), "1d20/2>3 → [7]/2 = 3.5 > 3 ✓"),
        ("2#d10", on(10, 7, 8), "d10 → [7] = 7 | d10 → [8] = 8"),
    ],
)
def test_what_players_type(formula, draws, text):
    assert thrown(formula, *draws) == text


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("1d20 + 5 To Hit", "To Hit"),
        ("d100侦查", "侦查"),
        ("d100，侦查", "侦查"),
        ("1d20 disarm the trap", "disarm the trap"),
        ("1d20 2nd attack", "2nd attack"),
        ("1d20 vs the troll", "vs the troll"),
        ("1d20 (quietly)", "(quietly)"),
    ],
)
def test_the_reason_is_what_follows(typed, reason):
    assert read(typed).reason == reason


@pytest.mark.parametrize(
    ("formula", "why"),
    [
        *((bad, "unreadable") for bad in ("", "1d", "2d+3", "1d20+", "1d20)", "(1d20", "1d20kx")),
        *((bad, "unreadable") for bad in ("4d6 kh3", "1d20 5", "1d20 2d6", "5a6", "1d20**2")),
        *((bad, "unreadable") for bad in ("1d4[20]", "1d4[x = 20]", "1d6rrh1", "1d2²", "1d20.5")),
        ("4d6k3", "which_to_keep"),
        ("20", "no_dice"),
        ("lots", "no_dice"),
        ("1d20+luck", "not_on_sheet"),
        ("2d6 adv", "edge_needs_one"),
        ("1d0", "bad_sides"),
        ("1d1000001", "bad_sides"),
        ("1d6/0", "by_zero"),
        ("11#d6", "too_many_rolls"),
        *((bad, "too_many_dice") for bad in ("1001d6", "1d1!", "1d6rr<7", "2#501d6", "b9999")),
        ("9" * 150 + "d6", "too_many_dice"),
        ("1d6*9999999*9999999", "too_large"),
        pytest.param("(" * 100_000, "too_deep", id="deep"),
        pytest.param("1d6+" * 100_000 + "1", "too_long", id="long"),
        pytest.param("-" * 100_000 + "1d6", "too_long", id="signs"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, why):
    with pytest.raises(BadFormula) as refusal:
        dice.throw(read(formula), random.Random(0).random)
    assert refusal.value.text.key == f"dice.{why}"
    assert refusal.value.text.render("en") != refusal.value.text.render("zh")


def test_a_card_may_write_a_die_as_its_sides():
    formulas = ("6", "6 + 1", " 2 D 6 - 1", "0d6", "4d6kh3", "1d2 0", "2#d6", "lots")
    assert [dice.roll(f, lambda: 0.99) for f in formulas] == [6, 7, 11, 0, 18, None, None, None]


@given(st.text("0123456789dkhlpqrfbe!%#()[]{}+-*/<>=,. x优势", max_size=24))
@settings(max_examples=400)
def test_any_text_is_rolled_or_refused(text):
    try:
        results = dice.throw(read(text), random.Random(0).random)
    except BadFormula as refusal:
        assert str(refusal)
    else:
        assert all(abs(result.total) <= dice.MAX_NUMBER for result in results)


def any_formula(chance, depth=0):
    def some(most, *choices):
        return "".join(f"{chance.choice(choices)}{chance.randint(1, 4)}" for _ in range(most))

    def operand():
        kind = chance.random()
        if kind < 0.15 and depth < 2:
            members = [any_formula(chance, depth + 1) for _ in range(chance.randint(1, 3))]
            return f"({', '.join(members)})" + some(chance.randint(0, 1), "kh", "kl", "ph", "p<")
        if kind < 0.35:
            return chance.choice(("0", "2", "7", "-3", "1.5"))
        rules = "kh kl k> k< p ph pl p< rr rr< ro ro< rol ra ra> e e> mi ma".split()  # noqa: SIM905
        die = f"{chance.choice(('', 1, 2, 4, 8))}d{chance.choice((4, 6, 6, 20, 100, '%'))}"
        return die + some(chance.randint(0, 3), *rules) + chance.choice(("", "", " [cold]"))

    signs = ("+", "+", " - ", "*", "/", "//", " % ", ">=", " < ", "==", "!=")
    return operand() + "".join(
        chance.choice(signs) + operand() for _ in range(chance.randint(0, 2))
    )


class Draws(random.Random):
    """Gives `d20` the faces that the same seed gives us."""

    def randrange(self, *bounds):
        faces = range(*bounds)
        return faces[int(self.random() * len(faces))]


def compare_with_d20(seeds, monkeypatch):
    compared = 0
    for seed in seeds:
        formula = any_formula(random.Random(seed))
        monkeypatch.setattr(d20.expression, "random", Draws(seed))
        try:
            (ours,) = dice.throw(read(formula), random.Random(seed).random)
            theirs = d20.roll(formula).total
        except (BadFormula, d20.RollError):
            continue
        assert (ours.total if ours.made is None else ours.made) == theirs, formula
        compared += 1
    return compared


def test_totals_agree_with_d20(monkeypatch):
    assert compare_with_d20(range(1000), monkeypatch) > 600
