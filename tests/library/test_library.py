"""Files as people save them, and what `validate` says of the rest."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.i18n import render
from bot.library.cards import load_card
from bot.library.catalog import Library
from bot.library.validate import validate
from bot.text.files import UnreadableFile

FIELDS = (
    "name: 米拉\nnick_name: [小米]\nbudgets:\n  maxEntries: 3\ndescription: |\n  店主\n  寡言\n"
)
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "gbk": lambda text: text.encode("gbk"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "blank first line": lambda text: f"\n{text}".encode(),
    "one nickname": lambda text: text.replace("[小米]", "小米").encode(),
    "quoted number": lambda text: text.replace("3", '"3"').encode(),
    "curly quotes": lambda text: text.replace("[小米]", "【“小米”】").encode(),
    "wide digit": lambda text: text.replace("3", "３").encode(),
    "other key spelling": lambda text: text.replace("nick_name", "NickName").encode(),
}


def report(home, asset=None):
    return render(validate(Library(home.folder), "en", asset).lines, "en")


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("name", "text"), [("m.yaml", FIELDS), ("m/CHARACTER.md", f"---\n{FIELDS}---\n")]
)
def test_both_forms_load_alike_however_they_are_saved(empty_home, name, text, save):
    clean = load_card(empty_home.write("clean/m.yaml", FIELDS), [])
    problems = []
    loaded = load_card(empty_home.write(name, save(text)), problems)
    assert dataclasses.replace(loaded, file=clean.file) == clean
    assert (clean.nicknames, clean.budgets.max_entries, clean.language) == (("小米",), 3, "zh")
    assert all(problem.text.key == "file.guessed_encoding" for problem in problems)


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_an_entry_with_an_ascii_head_loads_however_it_is_saved(empty_home, save):
    empty_home.write("worlds/w/WORLD.md", "Core")
    empty_home.write("worlds/w/entries/e.md", save("---\nkeys: [city]\n---\n王都在北边。\n"))
    (entry,) = Library(empty_home.folder).world("w").entries
    assert (entry.keys, entry.body()) == (("city",), "王都在北边。")


def test_values_mean_what_their_author_wrote(empty_home):
    text = "name: 007\nnick_name: [No, 1.10, 小雨，雨姐]\ndefault: 'yes'\nskills: []"
    card = load_card(empty_home.write("x.yaml", text), [])
    assert (card.name, card.nicknames) == ("007", ("No", "1.10", "小雨", "雨姐"))
    assert card.is_default and card.skills == ()


BOMB = "name: A\na0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)
)
MISTAKES = [
    ("personas/a/CHARACTER.md", "---\nname: A\n", "error: personas/a/CHARACTER.md:1: The frontm"),
    ("personas/a/notes.md", "x", "error: personas/a:1: The folder has no CHARACTER.md"),
    ("personas/a.yaml", "name: A\nworlds: [astar]", "a.yaml:2: There is no world “astar”"),
    ("personas/a.yaml", "name: A\nworlds: [astar]", "Did you mean “astra”?"),
    ("personas/a.yaml", "name: A\nbudgets:\n  maxEntrys: 2", "a.yaml:3: “maxEntrys” is not a kn"),
    ("personas/a.yaml", "name: A\nbudgets:\n  events: lots", ":3: “events” is “lots”, so 1000"),
    ("personas/a.yaml", "name: A\nbudgets:\n  examples: -5", ":3: “examples” is below 0"),
    ("personas/a.yaml", "name: A\nbudgets: 5", ":2: “budgets” should hold fields"),
    ("personas/a.yaml", "name: A\ntraits:\n\t- x", ":3: The line is indented with a tab"),
    ("personas/a.yaml", "name: A\nprompt：你好\ntags: x", ":2: The colon after"),
    ("personas/a.yaml", "name: A\nprompt: 'open\n\ntags: x", ":2: The YAML is not valid"),
    ("personas/a.yaml", "name: A\ngreeting: *waves* hi", ":2: YAML cannot start a value with *"),
    ("personas/a.yaml", "name: A\nprompt: The #1 baker", ":2: In “prompt”, YAML takes #"),
    ("personas/a.yaml", "name: A\ntags:\n  - AI\n  - #hello", ":2: In “tags”, YAML takes #"),
    ("personas/a.md", "---\nname: A\n---", "personas/a.md:1: This file is not loaded"),
    ("personas/a/a.yaml", "name: A", "The folder has no CHARACTER.md"),
    ("personas/a/CHARACTER.md", "# A\n---\nname: A\n---", ":2: The frontmatter starts here"),
    ("worlds/w/lore/e.md", "x", "worlds/w/lore/e.md:1: This file is not loaded"),
    ("personas/a.yaml", "```yaml\nname: A\n```", ":1: This line is a Markdown code fence"),
    ("personas/a.yaml", "name:\xa0A\nprompt: x", ":1: The space after the colon"),
    ("personas/a.yaml", "name: A\nname: B", ":2: “name” was already set on line 1"),
    ("personas/a.yaml", "prompt: x", "so the persona is called “a”"),
    ("personas/a.yaml", "", "has no name, description or prompt"),
    ("personas/a.yaml", "name: A\nexamples: ../.env", ":2: “examples” points outside"),
    ("personas/a.yaml", "name: A\navatar: a.yaml", ":2: The avatar is not a PNG"),
    ("personas/a.yaml", "name: A\ntimeZone: Asia/Shangai", "Did you mean “Asia/Shanghai”?"),
    ("personas/a.yaml", "name: A\noutputFormat: {a: {}}", "No field of outputFormat"),
    ("personas/a.yaml", BOMB, "more than 100000 values"),
    ("personas/a.yaml", "a: " + "[" * 50 + "]" * 50, "nested more than 32 deep"),
    ("personas/a.yaml", "#" * (2**21 + 1), "larger than 2 MiB"),
    ("personas/a.yaml.txt", "name: A", "This file is not loaded"),
    ("worlds/w/entries/e.md", "text", "warning: worlds/w/entries/e.md:1: The entry has no keys"),
    ("worlds/w/entries/e.md", "---\nenabled: no\n---\nx", "hint: worlds/w/entries/e.md:2:"),
    ("worlds/w/entries/e.md", "---\nkeys: k\n---\n" + "长" * 5001, "so it is never sent"),
    ("worlds/w/WORLD.md", "---\nentryRoot: ..\n---\n", ":2: “entryRoot” points outside"),
    ("characters/b/CHARACTER.md", "---\nid: user\nname: B\n---", "has the id “user” too"),
]


@pytest.mark.parametrize(("name", "text", "expected"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_reported_at_its_line(empty_home, name, text, expected):
    empty_home.write("worlds/w/WORLD.md", "Core")
    empty_home.write("personas/user.yaml", "name: U\nworlds: w")
    empty_home.write(name, text)
    assert expected in report(empty_home)


def test_the_examples_are_faultless_and_drafts_are_passed_over(empty_home):
    for name in ("_draft/notes.md", ".git/x.md", "pictures/a.png"):
        empty_home.write(f"personas/{name}", "x")
    assert report(empty_home) == "Personas: 3, worlds: 4. Errors: 0, warnings: 0, hints: 0."


def test_one_asset_can_be_checked_alone(empty_home):
    empty_home.write("personas/bad.yaml", "name: [")
    assert "Errors: 0" in report(empty_home, "alice") and "Errors: 1" in report(empty_home, "bad")


KEYS = st.sampled_from(["name", "avatar", "examples", "budgets", "outputFormat", "timeZone", "x"])
VALUES = st.text("ab/.:[]{},*&!|'\"\\0-\n \t～", max_size=12)


@given(st.binary(max_size=60) | st.lists(st.tuples(KEYS, VALUES), max_size=4))
def test_any_file_gives_a_card_or_a_clear_error(tmp_path_factory, content):
    if isinstance(content, list):
        content = "".join(f"{key}: {value}\n" for key, value in content).encode()
    path = tmp_path_factory.getbasetemp() / "fuzzed.yaml"
    path.write_bytes(content)
    problems = []
    try:
        assert load_card(path, problems).name
    except UnreadableFile as error:
        assert error.text.render("zh")
    assert all(problem.text.render("zh") for problem in problems)


async def test_init_copies_the_examples_without_starting_play_or_overwriting(home, game):
    mine = home.write("personas/mira.yaml", "name: My Mira")
    assert "alice: bundled example personas/alice/CHARACTER.md" in await game.rp("library path")
    assert "personas/alice" in await game.rp("library init")
    paths = await game.rp("path")
    assert "astra: this server's own" in paths and not (home.folder / "worlds").exists()
    await home.cli("chat", stdin="/rp library init\n")
    await game.rp("library remove astra")
    await game.rp("reload")
    paths = await game.rp("path")
    assert "worlds/astra/WORLD.md in the home folder" in paths and str(home.folder) not in paths
    assert mine.read_text() == "name: My Mira" and await game.say("小爱") == []
    assert "nothing was changed" in await game.rp("init")
    assert "Errors: 0, warnings: 0" in await game.rp("validate")


async def test_a_broken_edit_keeps_the_last_good_version_and_is_reported(home, game, model):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.")
    await game.rp("use ann")
    home.write("personas/ann.yaml", "name: Ann\nprompt: [A smith")
    assert "personas/ann.yaml:2" in await game.rp("library reload")
    said = "\n".join(await game.say("Ann"))
    assert "last good version" in said and "Reply 1." in said and "A baker." in model.prompt
    assert await game.say("Ann") == ["Reply 2."]


async def test_a_broken_entry_that_was_never_hit_still_has_its_body(home, game, model):
    home.write("personas/ann.yaml", "name: Ann\nworlds: w")
    home.write("worlds/w/WORLD.md", "Core")
    home.write("worlds/w/entries/e.md", "---\nkeys: [flour]\n---\nIt is rye.")
    await game.rp("use ann")
    home.write("worlds/w/entries/e.md", "---\nkeys: [flour]\nIt is rye.")
    await game.rp("reload")
    await game.say("Ann, the flour?")
    assert "e: It is rye." in model.prompt


async def test_a_broken_override_never_becomes_the_bundled_card(home, game, model):
    home.write("personas/mira.yaml", "name: Myra")
    await game.rp("use mira")
    home.write("personas/mira.yaml", "name: 'Myra")
    await game.start()
    assert "standing in" in (await game.say("Myra?"))[0] and "Drowned Bell" not in model.prompt
