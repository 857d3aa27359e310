"""Files and settings as people write them are read whole, or the cause is named."""

import json

import pytest

from bot.i18n import render
from bot.library import documents
from bot.library.catalog import Library
from bot.library.validate import validate
from bot.settings.home import load_home
from bot.text.files import UnreadableFile, decode, whole_lines
from tests.support.tavern import add, card

ENGLISH = "She keeps the inn by the harbour, and has never once been seen to sleep.\n" * 40


@pytest.fixture
def library(empty_home):
    return Library(empty_home.folder)


def report(home):
    return render(validate(Library(home.folder), "en", None).lines, "en")


@pytest.mark.parametrize(
    "text", ["", "“{f", "(╯°□°）╯︵ ┻━┻", "a" + "\u0301" * 400, "%PDF-1 is a format", "+AGE-"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_never_a_guess(text, encoding):
    decoded = decode(text.encode(encoding))
    assert (decoded.text, decoded.warnings) == (text, [])


@pytest.mark.parametrize("padding", [b"\x1a", b"\0" * 4096, b"\x1b[0m"])
def test_control_characters_do_not_make_a_file_binary(padding):
    assert decode(b"name: Ann\n" + padding).text == "name: Ann\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f"{ENGLISH}name: 米拉\n", "gb18030"),
        (ENGLISH * 100 + "王都在北边。", "gb18030"),
        ("she’s here and it’s late, I’m told\n", "cp1252"),
        ("name: Zoë\n", "cp1252"),
        ("name: 米拉\n", "utf-16-be"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_guess_is_right_and_is_named(text, encoding):
    decoded = decode(text.encode(encoding))
    assert decoded.text == text and encoding.upper() in render(decoded.warnings, "zh")


def test_what_is_not_text_is_refused():
    with pytest.raises(UnreadableFile, match="save it as UTF-8"):
        decode(bytes(range(256)) * 4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_pipe_is_not_cut_where_a_read_ends(encoding):
    data = "上楼吧\r\n小爱，你好".encode(encoding)
    reads = iter([data[:4], data[4:8], data[8:], b""])
    blocks = whole_lines(lambda _: next(reads))
    assert [decode(block).text for block in blocks] == ["上楼吧\n小爱，你好"]


def test_every_file_of_a_home_names_its_guess(empty_home):
    empty_home.write("talekeep.yaml", "persona: 米拉\n".encode("gbk"))
    empty_home.write(".env", "# 模型的密钥\nKEY=1\n".encode("gbk"))
    empty_home.write("worlds/w/WORLD.md", "Core")
    empty_home.write("worlds/w/entries/e.md", "---\nkeys: [a]\n---\n王都在北边。".encode("gbk"))
    home = load_home(empty_home.folder)
    assert home.settings.persona == "米拉"
    named = [warning.render("en").partition(":")[0] for warning in home.warnings]
    assert named == [".env", "talekeep.yaml"]
    assert "warning: worlds/w/entries/e.md:1: The file is not UTF-8" in report(empty_home)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.json", json.dumps(card("米拉", description="旅店的老板"), ensure_ascii=False)),
        ("m.yaml", "name: 米拉\nprompt: 旅店的老板\n"),
    ],
)
async def test_an_import_names_its_guess(library, name, text):
    outcome = await add(library, text.encode("gbk"), name)
    assert outcome.name == "米拉" and "GB18030" in render(outcome.warnings, "en")


def test_extra_body_keeps_the_types_of_yaml(empty_home):
    body = "{a: False, b: 'false', c: 0.5, d: '7', e: [1, No, ~, 007], f: {g: TRUE}, h: off}"
    empty_home.write("talekeep.yaml", f"presets:\n  p:\n    extra_body: {body}\n")
    sent = json.dumps(load_home(empty_home.folder).settings.presets["p"].extra_body)
    assert sent == (
        '{"a": false, "b": "false", "c": 0.5, "d": "7", "e": [1, false, null, "007"], '
        '"f": {"g": true}, "h": "off"}'
    )


@pytest.mark.parametrize(
    "written",
    ["[123，456]", "【123、456】", "[123 456]", "123；456", "[“123”，“456”]", "[123, 456]"],
)
def test_a_list_is_read_as_meant(empty_home, written):
    empty_home.write("talekeep.yaml", f"limits:\n  allowed_servers: {written}\n")
    assert load_home(empty_home.folder).settings.limits.allowed_servers == ("123", "456")


async def test_an_agnai_card_comes_whole(library):
    lore = {"name": "Oven", "entry": "It is old.", "keywords": ["oven"], "enabled": True}
    written = {
        "name": "Ann",
        "description": "For people",
        "persona": {"kind": "wpp", "attributes": {"job": ["baker"], "mind": ["brisk", "kind"]}},
        "scenario": "Dawn",
        "greeting": "Hello",
        "alternateGreetings": ["Two"],
        "sampleChat": "{{char}}: Bread.",
        "insert": {"prompt": "Floury", "depth": 3},
        "characterBook": {"kind": "memory", "name": "Bakery", "entries": [lore]},
    }
    assert not (await add(library, written)).warnings
    ann = library.persona("ann", "en")
    assert (ann.prompt, ann.notes) == ("job: baker\nmind: brisk, kind", "For people")
    assert (ann.greetings, ann.examples) == (("Hello", "Two"), "{{char}}: Bread.")
    assert (ann.depth_prompt.text, ann.depth_prompt.depth) == ("Floury", 3)
    (entry,) = library.world("ann-lore").entries
    assert (entry.keys, entry.body(), entry.enabled) == (("oven",), "It is old.", True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", f"```json\r\n{json.dumps(card(description='A baker'))}\r\n```\r\n"),
        ("a.md", "```markdown\n---\nname: Ann\n---\nA baker\n```\n"),
    ],
)
async def test_a_card_inside_a_code_fence_is_read(library, name, text):
    persona = library.persona((await add(library, text.encode(), name)).id, "en")
    assert (persona.name, persona.prompt) == ("Ann", "A baker")


async def test_a_fence_that_cannot_be_taken_off_is_named(library, empty_home):
    outcome = await add(library, b"Here is your card:\n```yaml\nname: Ann\n```\n", "a.md")
    assert "code fence" in outcome.error.render("en")
    empty_home.write("personas/a/CHARACTER.md", "```yaml\nname: Ann\n```\nA baker")
    assert "inside a code fence" in report(empty_home)


@pytest.mark.parametrize("marker", ["<!-- greting -->", "<!-- greeting --> Hi", " <!--greeting-->"])
def test_a_marker_that_begins_no_section_is_named(empty_home, marker):
    body = f"A baker\n<!-- TODO: her age -->\n{marker}\nHello\n<!-- notes -->\nMine"
    empty_home.write("personas/a/CHARACTER.md", f"---\nname: Ann\n---\n{body}")
    (line,) = [line for line in report(empty_home).splitlines() if "no section" in line]
    assert "CHARACTER.md:6:" in line and "“greeting”" in line


def test_a_second_start_reads_only_the_files_that_changed(empty_home, monkeypatch):
    for number in range(60):
        empty_home.write(f"personas/{number}.yaml", f'{{"ID": "card-{number}", name: A}}')
    Library(empty_home.folder)
    changed = empty_home.write("personas/7.yaml", "id: >-\n  other\nname: B\ndefault: yes")
    read, read_fields = [], documents.read_fields
    monkeypatch.setattr(documents, "read_fields", lambda p: read.append(p) or read_fields(p))
    library = Library(empty_home.folder)
    assert [path for path in read if path.is_relative_to(empty_home.folder)] == [changed]
    assert library.preferred("en").id == "other" and library.persona("card-8", "en")
    empty_home.write("data/library-labels.json", '{"cut": [')
    assert Library(empty_home.folder).persona("card-9", "en")


async def test_a_comment_in_json_is_named(library):
    outcome = await add(library, b"// By a friend\n" + json.dumps(card()).encode())
    assert "line 1" in (said := outcome.error.render("en")) and "no comments" in said


async def test_a_chinese_card_is_imported_under_an_ascii_locale(empty_home):
    empty_home.write("in/米拉.yaml", "name: 米拉\nprompt: 旅店的老板\n")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    code, output = await empty_home.cli("import", "in/米拉.yaml", env=ascii_only)
    assert code == 0, output
    assert Library(empty_home.folder).persona("米拉", "zh").prompt == "旅店的老板"
