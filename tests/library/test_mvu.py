"""MVU's blocks, commands and initial values, as cards and careless models write them."""

import pytest

from bot.library.mvu import blocks, commands, initial, rules
from bot.library.mvu import schema as schemas
from bot.play.values.judging import Judge
from tests.support.mvu import op, patched

TREE = {
    "a": {"n": 5, "word": "x", "on": False, "_own": 1},
    "bag": ["r", "s", "t"],
    "day": "2024-01-31",
}
OLD = """{ // A card of the older kind.
  "$meta": {"extensible": false},
  love: [10, "from 0 to 100"], "place": ['inn', "where"],
  "bag": [["$__META_EXTENSIBLE__$", "rope"], "what she has"],
  "fixed": {"a": [1, "one"]},
  "people": {"$meta": {"extensible": true, "template": {"hp": [3, "health"]}}},
}"""


def judged(text, tree=TREE, creates=False):
    judge = Judge("ann", tree, tree, creates)
    judge.take_all(commands.read(text))
    changed = {key: item for key, item in judge.tree.items() if tree.get(key) != item}
    return changed, [issue.code for issue in judge.issues]


def a(**fields):
    return {"a": TREE["a"] | fields}


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        (patched(op("replace", "/a/n", "7"), op("replace", "a.on", "true")), a(n=7, on=True)),
        (patched(op("delta", "/stat_data/a/n", -1.5), op("delta", "/a/n", "+2")), a(n=5.5)),
        (patched(op("insert", "/bag/-", "u"), op("add", "/bag/0", "q")), {"bag": [*"qrstu"]}),
        (patched(op("insert", "/bag", "u"), op("remove", "/bag/1")), {"bag": [*"rtu"]}),
        (patched(op("insert", "/a/new", {"k": None})), a(new={"k": None})),
        (
            patched({"op": "move", "from": "/bag/0", "to": "/a/held"}),
            a(held="r") | {"bag": [*"st"]},
        ),
        (patched(op("delta", "/day", 86_400_000)), {"day": "2024-02-01"}),
        (patched(op("replace", "/a/word", "_.add('a.n', 1);")), a(word="_.add('a.n', 1);")),
        ('<json_patch>```json\n[{op: "delta", path: "/a/n", value: +3,},]```</json_patch>', a(n=8)),
        ('<update>{"op":"replace","path":"/a/word","value":"a "b" c"}</update>', a(word='a "b" c')),
        ("_.set('a.n', 5, (10 + 5) * 2);//why\n_.add(\"a.n\", -1);", a(n=29)),
        (
            "_.set('a[\"word\"]', 'x', 'it's; (so)'); _.set('a.on', true);",
            a(word="it's; (so)", on=True),
        ),
        ("_.set('a.word', 晴 (微风));", a(word="晴 (微风)")),
        ("_.insert('bag', 'u'); _.assign('bag', 1, `v`);", {"bag": [*"rvstu"]}),
        ("_.assign('a', {x: [1, 2]}); _.insert('a', 'y', 2);", a(x=[1, 2], y=2)),
        ("_.remove('bag', 's'); _.delete('bag', 0); _.unset('bag[0]');", {"bag": []}),
        ("_.set('bag', ['z']);", {"bag": ["z"]}),
        ('[{"op": "delta", "path": "/a/n", "value": 1}] is how one is written.', {}),
    ],
)
def test_commands_change_the_tree(text, changed):
    assert judged(text) == (changed, [])


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        ("_.set('a.missing', 1);", "no_variable"),
        ("_.set('a.n', 'high');", "needs_a_number"),
        ("_.set('a.n', 9 ** 9 ** 9);", "needs_a_number"),
        ("_.add('a.n', 1 / 0);", "needs_a_number"),
        ("_.add('a.word', 1);", "holds_no_number"),
        ("_.set('a._own', 2);", "read_only_variable"),
        ("_.set('a.n', 9)", "unreadable_command"),
        ("_.remove('bag', 'nothing');", "no_variable"),
        ("_.insert('a', 'no key');", "needs_a_key"),
        ("_.insert('a.word', 'k', 1);", "no_variable"),
        ("_.set('a.word', " + "[" * 40 + "]" * 40 + ");", "unreadable_command"),
        (f"_.set('a.word', '{'x' * 100_000}');", "values_too_large"),
        (patched(op("test", "/a/n", 5)), "unreadable_command"),
        (patched({"op": "move", "from": "/a", "path": "/a/b"}), "no_variable"),
        (
            '<JSONPatch>[{"op": "replace", "path": "/a/n", "value": 12</JSONPatch>',
            "unreadable_command",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_command_is_skipped_alone(bad, code):
    assert judged(f"_.add('a.n', 1);\n{bad}\n_.add('a.n', 1);") == (a(n=7), [code])


def test_a_schema_lets_a_command_make_a_path_but_never_over_a_value():
    text = patched(op("replace", "/b/c", 1), op("insert", "/l/-", 2), op("replace", "/a/n/x", 3))
    assert judged(text, creates=True) == ({"b": {"c": 1}, "l": [2]}, ["no_variable"])


def test_an_older_card_keeps_its_descriptions_and_its_closed_containers():
    tree = initial.read([OLD], str)
    text = """_.set('love', 10, '12'); _.add('love[0]', 1); _.set('place', 'yard');
        _.insert('bag', 'lamp'); _.remove('bag[0]', 0); _.insert('people', 'Bo', {age: 9});
        _.insert('fixed', 'b', 2); _.assign('', 'more', 1);"""
    assert judged(text, tree) == (
        {
            "love": [13, "from 0 to 100"],
            "place": ["yard", "where"],
            "bag": [["lamp"], "what she has"],
            "people": {"Bo": {"hp": [3, "health"], "age": 9}},
        },
        ["takes_no_members"] * 2,
    )
    assert rules.is_described(tree) and not rules.is_described(initial.read(["l: [a, b]"], str))


def test_initial_values_merge_deeply_and_a_name_stays_a_name():
    texts = ["<initvar>\n```yaml\na: {x: 1, l: [1, 2]}\n<user>: {hp: 3}\n```\n</initvar>"]
    texts.append('{"a": {"l": [3], "owner": "{{user}}"}}')
    tree = initial.for_player(initial.read(texts, str), "x: [#")
    assert tree == {"a": {"x": 1, "l": [3], "owner": "x: [#"}, "x: [#": {"hp": 3}}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff---\r\na:\r\n  n: 1\r\n",
        "```yaml\r\na: {n: 1}\r\n```\r\n",
        '\ufeff```json5\n{\n\t"a": {"n": 1,}, // Why.\n}\n```',
        "/* Why. */ {a: {'n': 1}}",
        '<InitVar>{"a": {"n": 1}}</InitVar>',
    ],
)
def test_initial_values_are_read_as_people_save_them(text):
    assert initial.read([text], str) == {"a": {"n": 1}}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (patched(op("remove", "/a")) + "\n<StatusPlaceHolderImpl/>\nAfter.", "She nods.\n\nAfter."),
        ("Hi.\n```xml\n<updatevariable>x</UpdateVariable>\n```", "Hi."),
        ("Hi.\n<UpdateVariable><Analysis>cut off", "Hi."),
        ("<UpdateVariable><JSONPatch>[]</JSONPatch>\nHi.", "Hi."),
        ("I end with <update> today. <update>_.add('a', 1);</update>", "I end with  today."),
        ("Hi.\n_.set('a', 1, 2);//why\nBye.", "Hi.\nBye."),
        ("```js\n_.set(user, 'a', 1);\n```\n<update></update>", "```js\n_.set(user, 'a', 1);\n```"),
    ],
)
def test_players_are_shown_only_the_prose(text, shown):
    assert blocks.prose_of(text) == shown


def test_no_beginning_of_a_reply_shows_any_of_its_block():
    for text in (patched(op("remove", "/a")), "She nods.\n_.remove('a');<StatusPlaceHolderImpl/>"):
        drafts = {blocks.prose_of(text[:end], is_draft=True).strip() for end in range(9, len(text))}
        assert drafts == {"She nods."}


@pytest.mark.parametrize(
    "code",
    [
        "const S = z.object(" + "(" * 5000,
        "const S = z.object({a: 'never closed",
        "const S = 5; const = ; S.object(",
        "const S = z.object({a: z.number()});" + "const S = z.object({a: S, b: S});" * 300,
    ],
    ids=["deep", "open", "no schema", "doubling"],
)
def test_a_schema_script_of_any_shape_gives_a_small_tree_or_none(code):
    found = schemas.read(f"registerMvuSchema(S); {code}")
    assert found is None or len(list(found.walk())) <= 2000
