"""Imported cards and books, in play."""

import re
from datetime import UTC, datetime

import pytest

from bot.library.macros import Macros
from bot.text import patterns
from tests.harness import BOB, GM, LIN
from tests.rig.model import Reply, ToolCall
from tests.support.tavern import add, book, card, entry


@pytest.fixture
def play(home, game, model):
    async def start(*entries, **fields):
        lore = {"character_book": book(*entries)} if entries else {}
        assert (await add(home, card(**fields, **lore))).id == "ann"
        await game.start()
        return await game.rp("use ann")

    return start


@pytest.fixture
def fired(game, model):
    async def say(text, by=LIN):
        await game.say(text, by, mentions_bot=True)
        return " ".join(re.findall(r"\[\[(\w+)\]\]", model.prompt))

    return say


@pytest.mark.parametrize(
    ("key", "text", "fires"),
    [
        ("王都", "我们去王都吧", True),
        ("王都", "王都2", False),
        ("AI", "Maine", False),
        ("AI", "这个AI很强", True),
        ("#hello", "say #hello", True),
        ("/drag(on|ons)/i", "DRAGONS!", True),
        ("/a{1,3}h/", "aah", True),
        ("AC/DC", "ac/dc", True),
        ("C++", "c++ is", True),
        (r"/\bAI\b/", "这个AI很强", True),
        ("/(unclosed/", "a /(unclosed/ one", True),
        ("{{user}}", "hello", True),
        ("/^.{{user}}: go$/m", "go", True),
    ],
)
async def test_keys(play, fired, key, text, fires):
    await play(entry("hit", key, use_regex=True))
    assert await fired(text) == "hit" * fires


async def test_a_runaway_pattern_runs_out_of_time_and_says_so(play, fired, game):
    await play(entry("slow", "/(a|aa)+$/"), entry("quick", "/b!/"))
    assert await fired("a" * 60 + "b!") == "quick"
    assert "ran out of time" in await game.rp("inspect world slow")
    assert patterns.compiled("((a{1000}){1000}){1000}", "") is None


async def test_recursion_fires_each_once_and_withdraws_nothing(play, fired, game):
    await play(
        entry("A", "alpha", content="beta hidden", order=1),
        entry("B", "beta", content="alpha {{hidden_key:delta}}", order=2),
        entry("C", "gamma", keysecondary=["hidden"], selectiveLogic=2, order=3),
        entry("D", "delta", order=4),
        entry("Unused", "omega"),
    )
    assert await fired("alpha gamma") == "A B C D"
    assert "another entry mentions beta; sent" in await game.rp("inspect world")
    assert "none of its keys (omega) is in the last 2" in await game.rp("inspect world unused")
    assert "has an entry" in await game.rp("inspect world nonsense")


async def test_a_sticky_entry_holds_its_group_and_rewinds(play, fired, game, model):
    await play(
        entry("Cloud", "cloud", content="rain", order=1),
        entry("Rain", "rain", sticky=4, delayUntilRecursion=True, group="sky"),
        entry("Sun", "sun", group="sky", groupOverride=True),
    )
    assert [await fired(text) for text in ("cloud", "sun")] == ["Cloud Rain", "Rain"]
    assert "Rain won its group" in await game.rp("inspect world sun")
    assert await fired("sun") == "Sun"
    await game.rp("undo")
    await game.rp("undo")
    assert await fired("sun") == "Rain"
    await game.rp("undo")
    await game.rp("undo")
    assert await fired("sun") == "Sun"


async def test_the_personas_limits_spare_a_book_but_its_budget_stops_it(home, play, fired):
    home.configure(model={"context_tokens": 6000})
    chain = [entry(f"e{n}", f"k{n}", content=f"k{n + 1}", order=n) for n in range(12)]
    large = entry("large", "big", content="word " * 1000, order=50)
    rest = [entry("first", "big", order=60), entry("later", "big", order=40)]
    await play(*chain, large, *rest, entry("free", "big", order=30, ignoreBudget=True))
    assert len((await fired("k0")).split()) == 12
    assert await fired("big") == "free first"


async def test_probability_filters_and_triggers(play, fired, game, model):
    always = {"constant": True}
    await play(
        entry("never", probability=0, **always),
        entry("unused", probability=0, useProbability=False, **always),
        entry("theirs", characterFilter={"names": ["Ann"], "isExclude": True}, **always),
        entry("again", triggers=["swipe"], **always),
        entry("off", "x", content="", **always) | {"content": "@@dont_activate\n[[off]]"},
        entry("half", "coin", probability=50),
    )
    assert await fired("hello") == "unused"
    await game.rp("retry")
    assert "[[again]]" in model.prompt
    assert {"half" in await fired("coin") for _ in range(25)} == {True, False}


async def test_everything_is_where_it_asks_to_be(play, fired, game, model):
    places = ["before", "after", "top", "bottom", "deep", "preEx", "postEx", "outlet"]
    await play(
        *(
            entry(n, constant=True, position=p, depth=1, outletName="o")
            for p, n in enumerate(places)
        ),
        entry("earlier", constant=True, position=0, order=1),
        system_prompt="[[system]] {{original}}",
        description="[[description]] {{char}} owes {{user}} gold",
        personality="[[personality]]",
        scenario="[[scenario]] {{outlet::o}}",
        mes_example="<START>\n[[example]]\n<START>\n" + "long " * 9000,
        post_history_instructions="[[last]] {{original}}",
        creator_notes="[[never]]",
        extensions={"depth_prompt": {"prompt": "[[card]]", "depth": 2, "role": "assistant"}},
    )
    await game.rp("story note depth=3 [[note]] for {{user}}")
    model.will("[[r1]]", "[[r2]]")
    await fired("[[m1]]")
    await fired("[[m2]]")
    assert await fired("[[m3]] {{char}}", BOB) == (
        "system earlier before description personality scenario outlet after preEx example postEx "
        "m1 r1 top note bottom m2 card r2 deep m3 last"
    )
    for text in ("You are Ann.", "Ann owes Bob gold", "for Bob", "[[m3]] {{char}}"):
        assert text in model.prompt
    assert [m["role"] for m in model.messages] == ["system", *["user", "assistant"] * 2, "user"]
    await game.rp("story note off")
    assert "note" not in await fired("so")


async def test_greetings_are_filled_in_and_swiped(play, game, fired, model):
    first = "<style>p{}</style><p><b>Hi</b> {{user}}, I am <BOT> <sigh></p>"
    opening = await play(first_mes=first, alternate_greetings=["Two", "[[three]] {{user}}"])
    assert "3 greetings" in opening and opening.endswith("**Hi** Gwen, I am Ann <sigh>")
    await game.say("[[aside]]", BOB)
    assert "moderator" in await game.rp("swipe 2", LIN)
    assert "[[three]] Gwen" in await game.rp("swipe previous")
    assert "Two" in await game.rp("swipe 2") and "[[three]]" in await game.rp("swipe")
    assert await fired("hello") == "three aside" and "Two" not in model.prompt
    assert "Two" not in await game.rp("swipe greeting next")


async def test_variables_are_kept_and_rewound(play, game, fired):
    await play(first_mes="{{setvar::n::5}}Hi", description="[[n{{incvar::n}}]]")
    assert [await fired("a"), await fired("b")] == ["n6", "n7"]
    await game.rp("undo")
    await game.start()
    assert await fired("c") == "n7"


async def test_a_moderator_attaches_and_removes_worlds(home, play, game, fired):
    await add(home, book(entry("fog", "moor")), "Moor Book.json")
    await play(description="x")
    assert "moderator" in await game.rp("story world moor-book", LIN)
    assert "Did you mean" in await game.rp("story world moor-bok")
    assert "moor-book" in await game.rp("story world Moor Book", GM)
    assert await fired("the moor") == "fog"
    await game.rp("story world remove moor-book")
    assert await fired("the moor") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{CHAR}} <bot> <USER> {{ user }}", "Ann Ann {{char}} {{char}}"),
        ("a\n\n{{trim}}\nb{{newline}}{{noop}}{{// no {{user}} }}{{comment: x}}", "ab\n"),
        (
            "{{random:a\\,b}} {{pick::{{char}}}} {{reverse:abc}} {{roll:2d1+1}} {{roll 1}}",
            "a,b Ann cba 3 1",
        ),
        (
            "{{time}} {{date}} {{weekday}} {{isotime}} {{isodate}}",
            "3:04 PM March 2, 2026 Monday 15:04 2026-03-02",
        ),
        (
            "{{setvar::k::1}}{{addvar::k::2.5}}{{getvar::k}}{{getglobalvar::k}} {{decvar::z}}",
            "3.5 -1",
        ),
        ("{{if char}}a{{if !description}}b{{else}}c{{/if}}{{else}}d{{/if}}{{if .k}}e{{/if}}", "ac"),
        ("{{description}}", "I am Ann"),
        (
            '{{unknown::x}} {"a":{"b":1}} {{{char}}} {{ {{char}}',
            '{{unknown::x}} {"a":{"b":1}} {Ann} {{ Ann',
        ),
    ],
)
def test_macros(text, expected):
    values, fields = (
        {"char": "Ann", "user": "{{char}}"},
        {"description": "I am {{char}}{{description}}"},
    )
    assert Macros(values, fields, datetime(2026, 3, 2, 15, 4, tzinfo=UTC)).expand(text) == expected


def test_pick_is_stable_random_is_not_and_growth_is_bounded():
    def expand(text, seed):
        return Macros({}, {}, datetime.now(UTC), "story", str(seed)).expand(text)

    assert len({expand("{{pick:a,b,c}}", seed) for seed in range(30)}) == 1
    assert {expand("{{random::a::b}}", seed) for seed in range(30)} == {"a", "b"}
    doubling = "{{setvar::a::x}}" + "{{addvar::a::{{getvar::a}}}}{{getvar::a}}" * 500
    assert len(expand(doubling + "{{" * 5000, 0)) < 300_000


@pytest.fixture
def skills(home):
    home.write(
        "skills/d/SKILL.md",
        "---\nname: duel\ndescription: Fights\ntriggers: ['sw[o0]rd']\n---\n[[duel]]",
    )
    home.write("skills/haggle/SKILL.md", "---\ndescription: Prices\n---\n[[haggle]]")
    home.write("skills/haggle/scripts/run.py", "raise SystemExit")

    def persona(line=""):
        home.write("personas/ann.yaml", f"name: Ann\n{line}")

    return persona


async def test_a_skill_loads_by_trigger_or_on_request_and_stays(skills, game, fired, model):
    skills()
    await game.rp("use ann")
    assert [await fired(text) for text in ("hello", "my SW0RD", "then")] == ["", "duel", "duel"]
    asks = [ToolCall("list_skills", {"query": "price"}), ToolCall("load_skill", {"name": "haggle"})]
    model.will(Reply("", asks[:1]), Reply("Let me see.", asks[1:]), "Ten gold.")
    assert await game.say("Ann, how much?") == ["Ten gold."]
    assert "- haggle: Prices" in model.prompt and "[[haggle]]" in model.prompt
    assert await fired("and now") == "haggle duel" and "Prices" not in model.prompt
    await game.rp("undo")
    await game.rp("undo")
    assert await fired("again") == "duel"


async def test_the_cards_list_filters_skills(skills, game, fired, model):
    skills("skills: [haggle]")
    await game.rp("use ann")
    model.will(*[Reply("", [ToolCall("load_skill", {"name": "duel"})])] * 3, "Fine.")
    assert await game.say("Ann, my sword") == ["Fine."] and "[[duel]]" not in model.prompt
    skills("skills: []")
    await game.rp("reload")
    assert await fired("sword") == "" and "load_skill" not in str(model.requests[-1].body)


async def test_ignore_budget_file_names_and_unused_outlets(home, game, fired):
    lore = book(
        entry("vast", constant=True, ignoreBudget=True, content="字" * 6000),
        entry("hers", constant=True, characterFilter={"names": ["main_Ann_v2"]}, order=200),
        entry("nowhere", constant=True, position=7, outletName="o", order=200),
    )
    await add(home, card(character_book=lore), "main_Ann_v2.json")
    await game.rp("use ann")
    assert await fired("hello") == "vast hers"
    assert "nothing in the prompt has {{outlet::o}}" in await game.rp("inspect world")


def test_the_work_of_macros_is_bounded():
    def macros():
        return Macros({}, {}, datetime.now(UTC))

    assert macros().expand("{{noop}}" * 5001) == "{{noop}}"
    rolling = macros()
    rolls = rolling.expand("{{roll:999d1}} " * 30).split()
    assert rolls == ["999"] * 20 + ["{{roll:999d1}}"] * 10 and rolling.expand("{{noop}}")


async def test_a_nickname_stands_for_char(play):
    assert "I am Annie." in await play(nickname="Annie", first_mes="I am {{char}}.")
