"""Editing a library through forms, and trying what is in it."""

import asyncio
import json

import pytest

from bot.api import Address, Gone, NotAllowed, NotSaved, UserError, open_home
from bot.library.catalog import Library
from bot.sandbox.process import engine_folder
from tests.harness import GM, LIN, PRIVATE, TAVERN
from tests.rig.model import HttpError
from tests.support.editing import stock, upload
from tests.support.tavern import picture

ANN, FEN, NIGHT = Address("persona", "ann"), Address("world", "fen"), Address("preset", "night")
ENTRIES, PROMPTS = FEN._replace(part="entry"), NIGHT._replace(part="prompt")
HUD = Address("regex", "hud", "script")
TOM = """\
# Written for the winter game.
name: Tom
prompt: |
  A ferryman.
homebrew: {a: 1}  # Not ours.
"""


@pytest.fixture
async def talekeep(home):
    home.write("personas/tom.yaml", TOM)
    await stock(Library(home.folder))
    async with open_home(home.folder) as opened:
        yield opened


@pytest.fixture
def gm(talekeep):
    return talekeep.channel(TAVERN, GM)


def texts(form):
    return {name: box.text for name, box in form.boxes.items()}


async def submit(editor, form, **changes):
    """Sends the whole form back, as a browser does."""
    typed = {name: text.replace("\n", "\r\n") for name, text in (texts(form) | changes).items()}
    return await editor.save(form.address, typed, {n: box.seen for n, box in form.boxes.items()})


async def part(editor, address, name):
    (row,) = [row for row in (await editor.rows(address)).items if row.name == name]
    return address._replace(key=row.key)


async def names(editor, address, **filters):
    return [row.name for row in (await editor.rows(address, **filters)).items]


async def exported(channel, asset_id, form):
    return json.loads((await channel.library.export(asset_id, form)).data)


def another(box):
    asked = box.input
    match asked.shape:
        case "flag":
            return "" if box.text else "yes"
        case "number":
            return "1" if box.text == "3" or asked.most < 3 else "3"
        case "decimal":
            return "0.5"
        case "choice" | "choices":
            return next(each for each in reversed(asked.choices) if each != box.text)
        case "words":
            return "null, 磨坊, /a,b/i"
        case "line":
            return "No: #1"
    return "One: #1\n---\n<!-- scenario -->\n二" if asked.name != "findRegex" else "/a/g"


@pytest.mark.parametrize(
    ("address", "name", "is_shared"),
    [
        (ANN, "", False),
        (Address("persona", "tom"), "", True),
        (Address("persona", "default"), "", False),
        (FEN, "", False),
        (ENTRIES, "Bell", False),
        (NIGHT, "", False),
        (PROMPTS, "main", False),
        (HUD, "Second", True),
        (NIGHT._replace(part="script"), "Hide", False),
        (ANN._replace(part="script"), "Hide", False),
    ],
)
async def test_each_box_saves_its_own_text_and_no_other(talekeep, gm, address, name, is_shared):
    editor = (talekeep.shared_library() if is_shared else gm).editor
    address = await part(editor, address, name) if name else address
    for box_name in list((await editor.form(address)).boxes):
        before = await editor.form(address)
        wanted = texts(before) | {box_name: another(before.boxes[box_name])}
        assert await submit(editor, before, **wanted) == address
        after = texts(await editor.form(address))
        # A card's language is told from its text until it is set, and a new greeting adds a box.
        free = {"language"} - {box_name}
        assert {n: after[n] for n in wanted.keys() - free} == {
            n: wanted[n] for n in wanted.keys() - free
        }, box_name


async def test_an_edit_keeps_every_imported_field_that_no_form_shows(gm):
    editor, kinds = gm.editor, {"ann": "json", "fen": "world", "night": "preset", "hud": "regex"}
    expected = {key: await exported(gm, key, form) for key, form in kinds.items()}
    await submit(editor, await editor.form(ANN), greeting2="Late.")
    await submit(editor, await editor.form(await part(editor, ENTRIES, "Mill")), keys="millstone")
    await submit(editor, await editor.form(NIGHT), temperature="1.1")
    await submit(editor, await editor.form(await part(editor, PROMPTS, "main")), content=" Hi\n")
    await submit(editor, await editor.form(await part(editor, HUD, "Hide")), sources="player")

    now = {key: await exported(gm, key, form) for key, form in kinds.items()}
    expected["ann"]["data"]["alternate_greetings"][0] = "Late."
    expected["fen"]["entries"]["0"]["key"] = ["millstone"]
    expected["night"]["temperature"] = 1.1
    expected["night"]["prompts"][-1]["content"] = " Hi\n"
    expected["hud"][0]["placement"] = [1, 6]
    assert all(script.pop("id") for script in now["hud"])
    assert now == expected


async def test_two_people_can_save_different_fields_and_not_the_same_one(gm, engine):
    form = await gm.editor.form(ANN)
    results = await asyncio.gather(
        submit(gm.editor, form, prompt="A miller."),
        submit(gm.editor, form, scenario="Dusk."),
        submit(gm.editor, form, prompt="A smith.", notes="Mine."),
        return_exceptions=True,
    )
    assert results[:2] == [ANN, ANN] and isinstance(results[2], NotSaved)
    card, refused = await gm.library.card("ann"), results[2].form
    assert (card.prompt, card.scenario, card.notes) == ("A miller.", "Dusk.", "")
    assert (refused.boxes["prompt"].text, refused.boxes["prompt"].theirs) == (
        "A smith.",
        "A miller.",
    )

    await submit(gm.editor, refused)
    card = await gm.library.card("ann")
    assert (card.prompt, card.scenario, card.notes) == ("A smith.", "Dusk.", "Mine.")


async def test_the_operators_file_keeps_its_comments_and_an_edit_made_by_hand(talekeep, home):
    shared, file = talekeep.shared_library(), home.folder / "personas/tom.yaml"
    form = await shared.editor.form(Address("persona", "tom"))
    file.write_text(TOM.replace("name: Tom", "name: Old Tom"))
    await submit(shared.editor, form, prompt="A ferryman.\nHe takes no coin.")
    written = TOM.replace("Tom", "Old Tom").replace("|", "|-")
    assert file.read_text() == written.replace("man.\n", "man.\n  He takes no coin.\n")

    await shared.editor.set_portrait("tom", upload(picture()))
    assert (await talekeep.channel(TAVERN, LIN).shelves.portrait("tom"))[8:12] == b"WEBP"
    await shared.editor.remove("persona", ["tom"])
    assert not file.exists() and (home.folder / "personas/ann/CHARACTER.md").exists()


async def test_a_script_is_still_the_same_one_after_others_have_moved(gm):
    form = await gm.editor.form(await part(gm.editor, HUD, "Second"))
    first = await gm.editor.form(await part(gm.editor, HUD, "Hide"))
    await submit(gm.editor, form, name="Renamed")
    await gm.editor.change_rows(HUD, [first.address.key], "remove")
    await submit(gm.editor, form, replaceString="…")
    (script,) = await exported(gm, "hud", "regex")
    assert (script["scriptName"], script["replaceString"]) == ("Renamed", "…")
    with pytest.raises(Gone):
        await submit(gm.editor, first, replaceString="lost?")
    with pytest.raises(UserError, match="without a script"):
        await gm.editor.change_rows(HUD, [form.address.key], "remove")


@pytest.mark.parametrize(
    ("address", "name", "field", "text", "said"),
    [
        (ANN, "", "name", " ", "cannot be empty"),
        (ANN, "", "name", "n" * 81, "may have 80"),
        (ANN, "", "worlds", "nowhere", "not among the choices"),
        (ENTRIES, "Mill", "probability", "101", "from 0 to 100"),
        (ENTRIES, "Mill", "order", "9" * 5000, "whole number"),
        (NIGHT, "", "temperature", "nan", "from 0 to 2"),
        (HUD, "Hide", "findRegex", "/(a/g", "unclosed bracket"),
    ],
    ids=range(7),
)
async def test_a_mistake_is_named_at_its_box(gm, address, name, field, text, said):
    form = await gm.editor.form(await part(gm.editor, address, name) if name else address)
    with pytest.raises(NotSaved) as refusal:
        await submit(gm.editor, form, **{field: text})
    assert said in refusal.value.form.boxes[field].error.render("en")
    assert not (await gm.shelves.asset(address.kind, address.id)).is_own


async def test_texts_that_would_not_load_again_are_refused(gm):
    with pytest.raises(UserError, match="2 MiB"):
        await gm.editor.save(ANN, {"prompt": "字" * 400_000, "scenario": "字" * 400_000})
    assert (await gm.library.card("ann")).prompt == "A baker."


async def test_entries_change_many_at_once_in_the_servers_own_copy(talekeep, gm, engine):
    editor = gm.editor
    assert await names(editor, ENTRIES, search="FERRY") == ["Ferry", "Mill"]
    await editor.change_rows(ENTRIES, await editor.keys(ENTRIES, "bell"), "remove")
    found = await editor.keys(ENTRIES, "ferry")
    for action, value in [("off", ""), ("order", "-5"), ("addKeys", "river, mill")]:
        assert await editor.change_rows(ENTRIES, [*found, "unknown"], action, value) == 2
    await editor.change_rows(ENTRIES, await editor.keys(ENTRIES, only="constant"), "remove")
    assert [(e.keys, e.enabled, e.priority) for e in (await gm.library.world("fen")).entries] == [
        (("mill", "river"), False, -5),
        (("ferry", "river", "mill"), False, -5),
    ]
    assert len(await names(talekeep.channel("study").editor, ENTRIES)) == 4


async def test_edits_of_the_same_files_do_not_fill_a_library(gm, monkeypatch):
    monkeypatch.setattr("bot.play.uploads.MAX_FILES", 10)
    keys = await gm.editor.keys(ENTRIES)
    for order in "123":
        assert await gm.editor.change_rows(ENTRIES, keys, "order", order) == 4


async def test_a_removed_entry_stays_gone_when_the_copy_on_disk_is_made_again(home, engine):
    await stock(Library(home.folder))
    async with open_home(home.folder) as talekeep:
        editor = talekeep.channel(TAVERN, GM).editor
        for name in ("Mill", "Bell"):
            await editor.change_rows(ENTRIES, [(await part(editor, ENTRIES, name)).key], "remove")
    next(home.folder.glob("data/cache/libraries/*/.version")).unlink()
    async with open_home(home.folder) as talekeep:
        assert await names(talekeep.channel(TAVERN, GM).editor, ENTRIES) == ["Ferry", "Tide"]


async def test_what_is_made_from_nothing_reaches_the_model(gm, model):
    save = gm.editor.save
    world = await save(Address("world"), {"name": "Marsh", "core": "It is wet."})
    await save(world._replace(part="entry"), {"keys": "heron", "text": "The heron lies."})
    card = await save(Address("persona"), {"name": "Wren", "prompt": "A guide."})
    assert await gm.editor.change_cards([card.id], "link", "Marsh") == 1
    scripts = await save(
        Address("regex"), {"name": "Loud", "findRegex": "/quiet/", "replaceString": "LOUD"}
    )
    await save(card, {"scripts": scripts.id})
    preset = await save(Address("preset"), {"name": "Default", "content": "Write tersely."})
    rhyme = await save(preset._replace(part="prompt"), {"name": "Rhyme", "content": "Rhyme it."})
    await gm.editor.change_rows(rhyme, [rhyme.key], "move", "1")

    chat = await gm.trials.chat(card.id, preset=preset.id)
    model.will("All is quiet.")
    await chat.say("Is that a heron?")
    assert preset.id != "default" and chat.lines[-1].text == "All is LOUD."
    places = [model.prompt.index(text) for text in ("Rhyme it", "tersely", "is wet", "heron lies")]
    assert places == sorted(places)


@pytest.mark.skipif(not engine_folder(), reason="no JavaScript engine is installed")
async def test_a_servers_copy_of_a_preset_keeps_the_templates_that_it_has_not_edited(
    talekeep, gm, model
):
    for channel, name, total in ((talekeep.shared_library(), "main", 20), (gm, "style", 30)):
        address = await part(channel.editor, PROMPTS, name)
        await channel.editor.save(address, {"content": f"Sum <%= {total} + 1 %>."})
    await (await gm.trials.chat("ann", preset="night")).say("Hello.")
    assert "Sum 21." in model.prompt and "Sum 31" not in model.prompt


async def test_the_tester_says_what_fired_and_why_not(gm, model):
    bell = await part(gm.editor, ENTRIES, "Bell")
    report = await gm.trials.lore("The mill and the bell.", "fen", entry=bell.key)
    assert [(v.name, v.is_sent, v.cause.render("en")) for v in report.verdicts] == [
        ("Mill", True, "the talk mentions mill"),
        ("Ferry", True, "another entry mentions ferry"),
        ("Bell", False, "the talk mentions bell"),
        ("Tide", True, "constant"),
    ]
    assert "secondary keys (night)" in report.asked_about.outcome.render("en")
    assert model.requests == []


async def test_a_trial_is_metered_and_capped_and_leaves_the_story_alone(home, model):
    home.configure(limits={"daily": {"server": {"calls": 3}}})
    await stock(Library(home.folder))
    async with open_home(home.folder) as talekeep:
        gm, heard = talekeep.channel(TAVERN, GM), []
        await gm.story.use("mira")
        stored = [home.query(f"select * from {name}") for name in ("stories", "entries", "outbox")]
        talekeep.subscribe(heard.append)
        chat = await gm.trials.chat("ann")
        model.will("Rye.", HttpError(401, "Incorrect API key"), "Barley.")
        await chat.say("What bread?")
        with pytest.raises(UserError, match="no reply"):
            await chat.retry()
        assert [line.text for line in chat.lines] == ["Hello, Gwen.", "What bread?", "Rye."]
        await chat.retry()
        assert chat.lines[-1].text == "Barley." and "Rye." not in model.prompt
        with pytest.raises(UserError, match="today"):
            await chat.say("More?")
        assert len(model.requests) == len(chat.lines) == 3 and heard == []
    assert stored == [home.query(f"select * from {n}") for n in ("stories", "entries", "outbox")]
    assert home.query("select distinct server, purpose from usage") == [(TAVERN.server, "trial")]


async def test_a_private_chat_cannot_read_the_operators_library(talekeep):
    stranger = talekeep.channel(PRIVATE, LIN)
    assert "baker" not in repr(await stranger.shelves.browse("persona"))
    assert (await stranger.shelves.browse("persona", "baker")).total == 0
    for attempt in (
        stranger.editor.form(ANN),
        stranger.editor.rows(ENTRIES),
        stranger.editor.save(NIGHT, {"name": "Mine"}),
        stranger.editor.change_cards(["ann"], "tag", "mine"),
        stranger.editor.set_portrait("ann", None),
        stranger.trials.lore("mill", "fen"),
    ):
        with pytest.raises(NotAllowed):
            await attempt
    chat = await stranger.trials.chat("mira")
    await chat.say("The tide road?")
    assert chat.lines[-1].lore is None
