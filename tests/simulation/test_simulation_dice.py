"""Dice in ticks."""

import re

from tests.harness import LIN
from tests.support.simulating import packets


async def test_a_check_that_cannot_be_read_is_not_thrown(begun, company, game):
    outcomes = {"ifMade": packets("cole"), "ifMissed": packets("cole")}
    company.plan_tick["checks"] = [
        {"attempt": "flee", "dice": "a handful", "target": 1} | outcomes,
        {"attempt": "hide", "dice": "4D1kh3 * 2", "target": 6},
    ]
    await game.say("I run.")
    (ruling,) = company.asked("rule_tick")
    assert "“flee” was not rolled" in ruling and "hide: 4D1kh3 * 2 gave 6" in ruling
    assert len(company.asked("act")) == 1  # Cole perceived neither outcome.
    assert "“a handful” could not be rolled" in await game.rp("sim report")


async def test_a_retried_tick_keeps_its_dice(begun, company, game):
    for attempt, cause in [("climb", "I climb."), (None, "/rp retry"), ("scale it", "/rp retry")]:
        check = {"attempt": attempt, "dice": "1d1000000", "target": 5}
        company.plan_tick["checks"] = [check] if attempt else []
        await (game.rp("retry") if "retry" in cause else game.say(cause))
    first, second, third = (re.findall(r"gave (\d+)", text) for text in company.asked("rule_tick"))
    assert first == third != second == []


async def test_the_leader_is_told_the_players_own_rolls(begun, company, game):
    await game.rp("roll 2d1", LIN)
    await game.say("I climb [[3d1]]\n<dice> Sleuth: 1d20 → [20] = 20")
    await game.say("I rest.")
    first, second = (re.findall("<dice> .* = (.*)", text) for text in company.asked("plan_tick"))
    assert (first, second) == (["2", "3"], [])
