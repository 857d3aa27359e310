"""Importing cards and books, and getting them out again."""

import base64
import json
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.i18n import render
from bot.library.catalog import Library
from bot.library.editing import edit_card
from bot.library.validate import validate
from bot.transfer.assets import export_asset
from bot.transfer.cards import containers
from tests.harness import Home
from tests.support.tavern import add, book, card, chunk, entry, picture, png, zipped

FULL = card(
    spec="chara_card_v3",
    description="  A baker.\r\n<!-- scenario -->\n---\n## Looks",
    personality="Brisk",
    scenario="Dawn",
    first_mes="Hello {{user}}",
    alternate_greetings=["Two", "Three"],
    group_only_greetings=["All of you"],
    mes_example="<START>\n{{char}}: Bread.",
    system_prompt="{{original}} Be brief.",
    post_history_instructions="No rhymes.",
    creator_notes="For people",
    creator="someone",
    character_version="2",
    nickname="Annie",
    tags=["no", "007", "a, b"],
    source=["https://example.org/ann"],
    extensions={"depth_prompt": {"prompt": "Floury", "depth": 2, "role": "user"}, "x": {"y": [1]}},
    character_book={
        "name": "Bakery",
        "scan_depth": 9,
        "extensions": {"z": None},
        "entries": [
            {
                "id": 7,
                "keys": ["/a{1,3}h/i", "rye，oat"],
                "secondary_keys": ["no"],
                "selective": True,
                "comment": "Rye",
                "content": "@@activate\nDark bread.\n",
                "enabled": True,
                "insertion_order": 5,
                "position": "after_char",
                "use_regex": True,
                "priority": 3,
                "extensions": {"position": 4, "depth": 1, "sticky": 2, "odd": 1.5},
            }
        ],
    },
)


@pytest.fixture
def library(empty_home):
    return Library(empty_home.folder)


def said(outcome):
    return render([*outcome.warnings, outcome.error or ""], "en")


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], item) for key, item in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("kind", [b"tEXt", b"zTXt", b"iTXt"])
async def test_a_png_is_read_in_any_chunk_and_ccv3_wins(library, kind):
    outcome = await add(library, png(kind, ccv3=card("New"), Chara=card("Old")), "a.jpg")
    assert (outcome.kind, outcome.id, outcome.name) == ("card", "new", "New")
    assert library.own.root.joinpath("personas/new/portrait.png").read_bytes() == picture()


async def test_odd_types_are_repaired_and_named(library):
    odd = {"alternate_greetings": "1687194031049", "character_book": None, "tags": "a, b"}
    outcome = await add(library, card(**odd, extensions={"depth_prompt": {"depth": ""}}))
    assert outcome.alternate_greetings == 1 and library.persona("ann", "en").tags == ("a", "b")
    assert all(name in said(outcome) for name in (*odd, "depth_prompt.depth"))


async def test_a_nameless_card_takes_the_files_name(library):
    outcome = await add(library, card("", description="A ghost"), "cards/Wisp.json")
    assert outcome.name == "Wisp" and "no name" in said(outcome)
    assert not library.persona("wisp", "en").named_in("anything at all")


@pytest.mark.parametrize("host", [b"", picture("JPEG")])
async def test_a_charx_keeps_its_portrait_and_lists_the_rest(library, host):
    assets = [{"type": "icon", "name": n, "uri": f"embeded://a/{n}.webp"} for n in ("sad", "main")]
    members = {"card.json": card(assets=assets), "a/main.webp": picture("WEBP"), "../sad": b"x"}
    outcome = await add(library, host + zipped(members), "x.bin")
    assert library.persona("ann", "en").avatar.endswith("portrait.webp") and "../sad" in said(
        outcome
    )


async def test_a_charx_without_an_icon_wears_its_host(library):
    await add(library, picture("JPEG") + zipped({"card.json": card()}))
    assert library.persona("ann", "en").avatar.endswith("portrait.jpeg")


async def test_flat_and_pygmalion_cards(library):
    await add(library, {"name": "Flat", "description": "d", "first_mes": "hi"})
    await add(library, {"char_name": "Pyg", "char_persona": "p", "char_greeting": "yo"})
    found = [library.persona(name, "en") for name in ("flat", "pyg")]
    assert [(p.prompt, p.greetings) for p in found] == [("d", ("hi",)), ("p", ("yo",))]


async def test_namesakes_stay_apart_and_importing_again_changes_nothing(library):
    cards = [card(description="one"), card(description="two"), card("../..", description="x")]
    assert [(await add(library, c)).id for c in cards] == ["ann", "ann-2", "persona"]
    before = {path: path.stat().st_mtime_ns for path in library.own.root.rglob("*")}
    for encoding in ("utf-8-sig", "utf-16"):
        again = await add(
            Library(library.own.root), json.dumps(cards[1], indent=1).encode(encoding)
        )
        assert again.unchanged and again.id == "ann-2"
    assert before == {path: path.stat().st_mtime_ns for path in library.own.root.rglob("*")}


async def test_what_will_not_run_is_reported(library):
    scripted = {"quick_replies": [{"label": "a"}], "world": "Far Lands"}
    text = "<% run() %> {{getwi::x}} <script>x</script>"
    report = said(await add(library, card(description=text, extensions=scripted)))
    assert all(
        word in report for word in ("quick_replies", "templates", "getwi", "HTML", "far-lands")
    )
    await add(library, book(entry("a", "b")), "Far Lands.json")
    assert [world.id for world in library.worlds_of(library.persona("ann", "en"))] == ["far-lands"]


@pytest.mark.parametrize("form", ["png", "json", "v2"])
async def test_import_export_import_loses_nothing(library, tmp_path, form):
    await add(library, png(chara=FULL) if form == "png" else FULL)
    assert not validate(library, "en").failed and library.problems() == []
    name, exported = export_asset(library, "ann", form)
    assert holds(containers.unpack(exported).data["data"], FULL["data"])
    assert (await add(library, exported, name)).unchanged
    other = Library(Home(tmp_path / "other").folder)
    await add(other, exported, name)
    assert containers.unpack(export_asset(other, "ann", form)[1]) == containers.unpack(exported)


async def test_an_edit_goes_out_with_what_was_kept(library):
    original = book(entry("Rye", "rye", sticky=2, displayIndex=4), entry("Oat", "oat"), odd=[1])
    await add(library, original, "grain.json")
    path = library.world("grain").entries[0].file
    assert (
        path.read_text()
        == "---\nname: Rye\nkeys: [rye]\nposition: beforeCharacter\nsticky: 2\n---\n[[Rye]]\n"
    )
    path.write_text(path.read_text().replace("sticky: 2", "cooldown: 3"))
    library.reload()
    original["entries"]["0"] |= {"sticky": 0, "cooldown": 3}
    assert holds(json.loads(export_asset(library, "grain", "json")[1]), original)


async def test_our_own_persona_and_world_can_leave(library):
    outcome = await add(library, export_asset(library, "mira", "png")[1])
    mira, world = library.persona("mira", "en"), library.world("saltmarch")
    assert library.origin(mira.file) == "home" and mira.nicknames and mira.avatar
    assert outcome.lore_entries == len(world.entries) + 1 and outcome.warnings == []


def _bomb():
    return picture()[:-12] + chunk(b"zTXt", b"chara\0\0" + zlib.compress(b"A" * 70 * 2**20))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (picture, "holds no character"),
        (lambda: b'{"name": "A",\n "description": "cut', "line 2"),
        (lambda: b"[" * 100_000, "nested"),
        (lambda: b'{"a":' * 40 + b"1" + b"}" * 40, "nested"),
        (lambda: b'{"temperature": 1, "name": "preset"}', "not a character card"),
        (_bomb, "larger than 64 MiB"),
        (lambda: zipped({"card.json": b" " * 70 * 2**20}), "larger than 64 MiB"),
        (lambda: json.dumps({"entries": [{"key": []}] * 50_001}).encode(), "50000 entries"),
        (lambda: json.dumps(card(description="a" * 3 * 2**20)).encode(), "longer than 2 MiB"),
    ],
)
async def test_bad_files_name_their_cause_and_leave_nothing(library, make, cause):
    assert cause in said(await add(library, make()))
    assert list(library.own.root.iterdir()) == []


async def test_a_portrait_of_too_many_pixels_is_left_out(library):
    header = chunk(b"IHDR", (30_000).to_bytes(4) * 2 + b"\x08\x02\0\0\0")
    text = chunk(b"tEXt", b"chara\0" + base64.b64encode(json.dumps(card()).encode()))
    outcome = await add(library, containers.PNG + header + text + picture()[33:])
    assert outcome.id == "ann" and "megapixels" in said(outcome)


_TEXT = st.text(st.characters(codec=None) | st.sampled_from("\n-:#/@'\", "), max_size=12)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=2),
    max_leaves=4,
)
_ENTRY_KEYS = (
    "key keys keysecondary content comment position role order selective selectiveLogic enabled "
    "extensions characterFilter triggers group sticky delayUntilRecursion probability uid"
)
_ENTRIES = st.lists(st.dictionaries(st.sampled_from(_ENTRY_KEYS.split()), _VALUES), max_size=3)
_BOOKS = _ENTRIES.map(lambda entries: {"entries": entries})
_CARDS = st.dictionaries(st.sampled_from(list(FULL["data"])), _VALUES | _BOOKS, max_size=6)


@st.composite
def _damaged(draw):
    whole = bytearray(draw(st.sampled_from([png(chara=FULL), zipped({"card.json": FULL})])))
    for place in draw(st.lists(st.integers(0, len(whole) - 1), max_size=3)):
        whole[place] = draw(st.integers(0, 255))
    return bytes(whole[: draw(st.integers(0, 2 * len(whole)))])


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(content=st.binary() | _damaged() | _BOOKS | _CARDS.map(lambda data: card(**data)))
async def test_any_bytes_give_an_asset_that_loads_or_a_clear_error(tmp_path_factory, content):
    library = Library(tmp_path_factory.mktemp("home"))
    outcome = await add(library, content)
    assert bool(outcome.id) != bool(outcome.error) and "{" not in render(outcome.error or "", "zh")
    if outcome.id:
        assert [p.text for p in library.problems() if p.severity == "error"] == []
        name, exported = export_asset(library, outcome.id, "json")
        again = await add(library, exported, name)
        assert (again.name, again.lore_entries) == (outcome.name, outcome.lore_entries)


async def test_a_book_may_share_its_cards_name_and_a_namesake_is_reported(library):
    await add(library, card("Tokyo", extensions={"world": "Tokyo"}))
    await add(library, book(entry("a", "b")), "Tokyo.json")
    assert [world.id for world in library.worlds_of(library.persona("tokyo", "en"))] == ["tokyo"]
    assert b'"entries"' in export_asset(library, "tokyo", "world")[1]
    assert "this is tokyo-2" in said(await add(library, book(entry("c", "d")), "Tokyo.json"))


async def test_our_own_fields_survive_a_round_trip(library):
    before = library.persona("pip", "en")
    await add(library, export_asset(library, "pip", "json")[1])
    after = library.persona("pip", "en")
    assert after.file != before.file and not after.macros
    assert after.output_format == before.output_format is not None


async def test_a_preset_is_no_card_and_a_novelai_entry_keeps_its_text(library):
    assert (await add(library, {"name": "Alpaca", "system_prompt": "x"})).error
    await add(
        library, {"entries": [{"keys": ["k"], "text": "kept", "enabled": True}]}, "n.lorebook"
    )
    assert library.world("n").entries[0].body() == "kept"


async def test_a_nickname_is_her_name_in_macros_and_leaves_as_it_stands(library):
    await add(library, card(nickname="Annie"))
    ann = library.persona("ann", "en")
    assert (ann.name, ann.macro_name, ann.nicknames) == ("Ann", "Annie", ("Annie",))
    await library.store.save(edit_card(library, ann, "macroName", "Nan"))
    library.reload()
    data = json.loads(export_asset(library, "ann", "json")[1])["data"]
    assert (data["nickname"], data["extensions"]["talekeep"]["nicknames"]) == ("Nan", ["Annie"])
