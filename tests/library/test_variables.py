"""Variables, their shorthands and conditions, as a card's or a preset's text uses them."""

from datetime import UTC, datetime

import pytest
import yaml

from bot.library import variables
from bot.library.macros import Macros, unknown_macros

TREE = {
    "世界": {"时间": "08:00", "$meta": {"extensible": True}},
    "bag": ["rope", {"name": "key: brass", "uses": 2}],
    "notes": {"empty": {}, "two lines": "a\nb", "code": "007", "word": "true", "dash": "- x"},
}


def macros(stored=None, tree=None):
    made = Macros({"char": "Ann", "lastmessage": ".z"}, {}, datetime.now(UTC), "", "", stored or {})
    made.store.tree = tree or {}
    return made


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{.hp = 7}}{{.hp}} {{.hp++}} {{.hp--}} {{.hp -= 2}}{{.hp += 0.5}}{{ .hp }}", "7 8 7 5.5"),
        ("{{$hp = 1}}{{.hp = 2}}{{getglobalvar::hp}}{{getvar::hp}}{{$hp}}", "121"),
        ("{{.a ?? x}}{{.a}} {{.a ??= y}}{{.a ??= z}} {{.b = 0}}{{.b ?? 1}}{{.b || 2}}", "x yy 02"),
        ("{{.b = off}}{{.b ||= {{char}}}}{{.b || {{incvar::n}}}}{{.n}}", "AnnAnn"),
        ("{{.n = 10}}{{.n > 9}} {{.n <= 9}} {{.n == 10.0}} {{.n != a}}", "true false true true"),
        ("{{.my-var = a}}{{.my-var += b}}{{.my-var -= 1}}{{.my-var}}", "ab"),
        ("{{setvar::金币::3}}{{.金币 += 1}}{{GETVAR::金币}}", "4"),
        ("{{hasvar::a}} {{setvar::a::}}{{varexists::a}} {{flushvar::a}}{{hasvar::a}}",
         "false true false"),
        ("{{$a=1}}{{globalvarexists::a}} {{deleteglobalvar::a}}{{hasglobalvar::a}}", "true false"),
        ("{{setvar::l::[1]}}{{addvar::l::x}}{{.l}} {{getvarindex::l::1}}", '[1,"x"] x'),
        ("{{setvarkey::o::k::v}}{{setvarkey::o::j::w}}{{.o}}{{getvarkey::o::k}}",
         '{"k":"v","j":"w"}v'),
        ("{{.a = 0.1}}{{.a += 0.2}}{{.a}} {{.b = 1e99}}{{.b += nan}}{{.b}}", "0.3 1e99nan"),
        ("{{$1}} {{.}} {{.5}} {{...}} {{.a b}}", "{{$1}} {{.}} {{.5}} {{...}} {{.a b}}"),
        ("[{{if 1}}\n a {{noop}} \n{{/if}}|{{if 0}}b{{else}} c {{/if}}]", "[a|c]"),
        ("[{{#if 1}} a {{/if}}{{#if 0}}b{{:else}} c {{/if}}]", "[ a  c ]"),
        ("{{if 0}}{{.a = 1}}{{else}}{{.b = 2}}{{/if}}{{.a}}{{.b}}", "2"),
    ],
)  # fmt: skip
def test_what_variables_and_shorthands_give(text, expected):
    assert macros().expand(text) == expected


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        *[(c, True) for c in ("{{.z == 1}}", ".z", "!.y", ".z >= 1", "{{hasvar::z}}", "words")],
        *[(c, True) for c in ("{{getvar::z}} < 2", '{{char}} === "Ann"', "!{{hasvar::y}}")],
        *[(c, False) for c in ("{{.z == 2}}", "{{hasvar::nope}}", "$z", "OFF", "!char", ".")],
        *[(c, False) for c in ("{{nobody}}", "!{{nobody}}", "{{.z != {{nobody}}}}", "wiBefore")],
        *[(c, False) for c in ("hp > 3", "{{.z}} > 0 && {{.z}} < 0", "{{getvar::z}} == 2")],
        ("!{{lastMessage}}", False),
    ],
)
def test_a_condition_holds_only_if_it_can_be_worked_out(condition, holds):
    text = "{{setvar::z::1}}{{if " + condition + "}}yes{{else}}no{{/if}}"
    assert macros().expand(text) == ("yes" if holds else "no")


def test_import_names_the_conditions_that_cannot_be_worked_out():
    text = "{{if hp > 3}}{{if wiBefore}}{{if .hp > 3}}{{if {{nobody}}}}{{if char}}{{.hp = 1}}"
    assert unknown_macros(text) == {"if hp > 3", "if wiBefore", "nobody"}


def test_only_what_differs_from_the_branch_is_written_back():
    made = macros({"style": "terse", "old": "1"})
    made.expand("{{setvar::style::}}{{setvar::style::terse}}{{deletevar::old}}{{.new = 1}}")
    made.expand("{{.passing = 1}}{{deletevar::passing}}")
    assert made.changed == {"old": None, "new": "1"}


def test_the_tree_is_printed_without_its_marks_and_reads_back_as_yaml():
    made = macros(tree=TREE)
    printed = made.expand("now:\n  {{format_message_variable::stat_data}}")
    assert yaml.load(printed, yaml.BaseLoader)["now"]["世界"] == {"时间": "08:00"}
    assert yaml.safe_load(printed)["now"]["notes"] == TREE["notes"]
    assert yaml.safe_load(printed)["now"]["bag"] == ["rope", TREE["bag"][1]]
    one = "{{get_message_variable::stat_data.世界}} {{get_chat_variable::stat_data.bag[0]}}"
    assert made.expand(one) == '{"时间":"08:00"} rope'
    assert made.expand("{{get_message_variable::stat_data.x}} {{getvar::stat_data.bag.0}}") == (
        "null rope"
    )


def test_variables_are_read_and_written_by_path():
    store = macros({"hp": "3", "global hp": "9", "global day": "007"}, {"a": {"n": 1}}).store
    store.write(("bag", "rope"), 2)
    store.write(("stat_data", "a", "n"), 2)
    wanted = {"hp": 3, "day": "007", "bag": {"rope": 2}, "stat_data": {"a": {"n": 2}}}
    assert store.as_json() == wanted
    assert (store.changed, store.assigned) == ({"bag": '{"rope":2}'}, [(("a", "n"), 2)])
    assert store.read(("hp",), is_global=True) == 9


def test_variables_stay_within_their_limits():
    made = macros()
    made.expand("".join(f"{{{{.v{n} = 1}}}}" for n in range(variables.MAX_VARIABLES + 5)))
    assert len(made.changed) == variables.MAX_VARIABLES
    for n in range(20):
        made.store.put(f"v{n}", "x" * 50_000)
    assert sum(map(len, made.changed.values())) <= variables.MAX_TEXT
