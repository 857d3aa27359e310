"""`state set` and `memory add`, as they are typed on a phone."""

import pytest

from bot.chat import Person
from tests.harness import LIN, TAVERN

QING, FINCH = Person("test:71", "阿青"), Person("test:72", "Brother Finch")


@pytest.fixture
async def table(game):
    await game.rp("use mira")
    for person in (LIN, QING, FINCH):
        await game.say("Good evening.", person)
    await game.say("Mira?")
    return game.stage.table(TAVERN)


def facts(table):
    subjects = table.current.view.books.state.subjects
    return {(who, path): fact.value for who in subjects for path, fact in subjects[who].items()}


async def test_words_become_facts(game, table):
    for line, who, path, value in (
        ("阿青 金币 12", QING.id, "/inventory/金币", 12),
        ("阿青　金币－３", QING.id, "/inventory/金币", 9),
        ("阿青 gold +1", QING.id, "/inventory/金币", 10),
        ("阿青 位置 城南 客栈", QING.id, "/location", "城南 客栈"),
        ("阿青 外貌 头发：又短又红", QING.id, "/appearance/头发", "又短又红"),
        ("金币 12", "mira", "/inventory/金币", 12),
        ("location Pier 9", "mira", "/location", "Pier 9"),
        ("Brother Finch gold 2.5", FINCH.id, "/inventory/gold", 2.5),
        ("finch gold bars 3", FINCH.id, "/inventory/gold bars", 3),
        ("Lin's HP 7", LIN.id, "/conditions/HP", 7),
        ("lin hp -2", LIN.id, "/conditions/HP", 5),
        ("lin hp = -2", LIN.id, "/conditions/HP", -2),
        ("Lin inventory brass key", LIN.id, "/inventory/brass key", True),
        ("Lin brass key -", LIN.id, "/inventory/brass key", None),
        ("Lin appearance hair short and red", LIN.id, "/appearance/hair", "short and red"),
        ("Lin hair grey", LIN.id, "/appearance/hair", "grey"),
        ("Lin progress found the ferry", LIN.id, "/questFlags/found the ferry", True),
        ("Mira relationship Lin trust 3", "mira", f"/relationship/{LIN.id}/trust", 3),
        ('{"path": "/inventory/rope", "value": 2, "subject": "Lin"}', LIN.id, "/inventory/rope", 2),
    ):
        before = facts(table)
        said = await game.rp(f"state set {line}")
        expected = {k: v for k, v in (before | {(who, path): value}).items() if v is not None}
        assert facts(table) == expected, (line, said)


async def test_what_is_unclear_writes_nothing_and_says_what_to_add(game, table):
    await game.rp("state set Lin gold 5")
    await game.rp("state set Lin silver 5")
    before = facts(table)
    for line, advice in (
        ("阿清 金币 12", "nobody in this story is called “阿清”"),
        ("Lin", "whose it is, what"),
        ("Lin inventory", "whose it is, what"),
        ("Lin 12", "putting one of these before it"),
        ("Lin mood grim", "putting one of these before it"),
        ("Lin coins 3", "inventory gold, inventory silver"),
        ("me gold 3", "not in this story yet"),
        ("Lin location", "Nothing was written"),
        ("Lin gold " + "9" * 2000, "longer than"),
        ("{'path': 1}", "single quotes"),
    ):
        assert advice in await game.rp(f"state set {line}"), line
    assert facts(table) == before


async def test_a_memory_is_the_leads_unless_a_persona_is_named(game, table):
    await game.rp("cast add pip")
    for line in ("阿青怕黑", "Pip: Lin has a ring", "Lin: a liar"):
        await game.rp(f"记忆 添加 {line}")
    assert [(each.topic, each.summary) for each in table.current.view.books.memories] == [
        ("mira", "阿青怕黑"),
        ("pip", "Lin has a ring"),
        ("mira", "Lin: a liar"),
    ]
