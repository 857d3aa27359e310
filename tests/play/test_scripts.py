"""Regex scripts in play: what is stored, shown and prompted, and a moderator's say in it."""

import json

import pytest

from bot.api import Channel
from bot.chat import Capabilities, Quote
from bot.library.catalog import Library
from bot.transfer.assets import export_asset
from tests.harness import BOB, GM, LIN, TAVERN
from tests.rig.model import Reply, Stream
from tests.support.proposals import change, event, evidence, finalized
from tests.support.tavern import add, book, card, entry

pytestmark = pytest.mark.usefixtures("fast_players")

SECRET = r"/<secret>[\s\S]*?<\/secret>/g"


def script(find, replace="", where="display", placement=(2,), **fields):
    flags = {"markdownOnly": "display" in where, "promptOnly": "prompt" in where}
    return {"findRegex": find, "replaceString": replace, "placement": placement, **flags, **fields}


def scripted(*scripts, **fields):
    return card(extensions={"regex_scripts": list(scripts)}, **fields)


@pytest.fixture
def play(home, game):
    async def start(*scripts, **fields):
        assert (await add(home, scripted(*scripts, **fields))).id == "ann"
        await game.start()
        return await game.rp("use ann")

    return start


@pytest.fixture
def answer(game, model):
    async def say(reply, text="Ann, hello", by=LIN):
        model.will(reply)
        return await game.say(text, by)

    return say


def slowly(text):
    return Stream([piece for letter in text for piece in (letter, 0.005)])


def stored(game):
    return [line.body.text for line in game.stage.table(TAVERN).current.view.history]


async def test_a_reply_has_three_texts(play, answer, game, model):
    await play(
        script("/teh/g", "the", "store"),
        script(SECRET),
        script(r"/\[mood (\w+)\]/", "<i>{{char}} is $1 with {{user}}</i>"),
        script(r"/ \[mood \w+\]/", "", "prompt"),
    )
    shown = await answer("Shut teh door.<secret>A thief.</secret> [mood curt]")
    assert shown == ["Shut the door. *Ann is curt with Lin*"]
    assert stored(game)[-1] == "Shut the door.<secret>A thief.</secret> [mood curt]"
    await answer("Yes.")
    assert "Shut the door.<secret>A thief.</secret>" in model.prompt
    assert "[mood" not in model.prompt


async def test_the_model_sees_its_own_html(play, answer, model):
    table = "<table><tr><td>HP</td><td>10</td></tr></table>"
    assert "Hi.\nHP: 10" in await play(first_mes=f"Hi.{table}")
    assert await answer("<content>Rain.</content>") == ["Rain."]
    await answer("Yes.")
    assert table in model.prompt and "<content>Rain.</content>" in model.prompt


async def test_a_greeting_is_shown_and_kept_from_the_model(play, answer, model):
    scripts = script("/.*</intro>/s", "", "prompt"), script("NAME", "{{user}}")
    assert f"Read me, {GM.name}. Hi." in await play(
        *scripts, first_mes="<intro>Read me, NAME.</intro> Hi."
    )
    await answer("Yes.")
    assert "Read me" not in model.prompt and "Hi." in model.prompt


async def test_depths_move_with_the_story_and_back(play, answer, game, model):
    await play(
        script(r"/ \[hp \d\]/", "", "prompt", minDepth=2),
        script("/.+/", "<latest>$0</latest>", "prompt", (1,), maxDepth=0),
    )
    for number in (1, 2, 3):
        await answer(f"Turn {number}. [hp {number}]", f"Ann, go {number}")
    assert "[hp 2]" in model.prompt and "[hp 1]" not in model.prompt
    assert model.prompt.count("<latest>") == 1 and "<latest>Ann, go 3</latest>" in model.prompt
    await game.rp("undo")
    await game.rp("undo")
    await answer("Again.")
    assert "[hp 1]" in model.prompt


async def test_players_messages_and_edits(play, answer, game, model):
    await play(
        script("/gp/g", "gold", "store", (1,), runOnEdit=True),
        script("/^/", "{{user}} says: ", "store", (1,)),
        script("/.+/", "{{user}}: $0", "prompt", (1,)),
        description="Her key is under the mat.",
    )
    model.will("Yes.")
    await game.say("Ann, 3 gp {{description}}", id="first")
    await answer("No.", "Ann, hi", BOB)
    assert stored(game)[0] == "Lin says: Ann, 3 gold {{description}}"
    assert "Lin: Lin: Lin says: Ann, 3 gold {{description}}" in model.prompt
    await game.stage.revise(TAVERN, "first", "Ann, 4 gp")
    await answer("No.")
    assert "Lin: Lin: Ann, 4 gold" in model.prompt


async def test_a_moderators_edit_passes_only_the_scripts_for_edits(play, answer, game):
    await play(script("cat", "dog", "store", runOnEdit=True), script("red", "blue", "store"))
    assert await answer("A red cat.") == ["A blue dog."]
    await game.rp("turn edit My red cat.")
    assert stored(game)[-1] == "My red dog."


async def test_lore_passes_the_scripts_for_lore(play, answer, model):
    lore = book(entry("mill", constant=True, content="It is OLD."))
    await play(script("OLD", "new", "prompt", (5,)), character_book=lore, description="She is OLD.")
    await answer("Yes.")
    assert "It is new." in model.prompt and "She is OLD." in model.prompt


@pytest.mark.parametrize("where", ["store", "display"])
async def test_a_script_sets_a_variable_that_rewinds(play, answer, game, model, where):
    await play(script(r"/ \[\+(\d)\]/", "{{addvar::gold::$1}}", where), description="G={{.gold}};")
    assert await answer("Here. [+3]") == ["Here."]
    await answer("More. [+4]")
    await answer("Yes.")
    assert "G=7;" in model.prompt
    await game.rp("undo")
    await game.rp("undo")
    await answer("Yes.")
    assert "G=3;" in model.prompt


@pytest.mark.parametrize("where", ["store", "display"])
async def test_no_draft_shows_what_a_script_hides(play, answer, game, where):
    await play(script(r"/\[aside:.*?\]/gs", "", where), script(SECRET, "", where))
    text = "Rain falls. [aside: Bo did it] The door opens. <secret>He has it.</secret>Come in now."
    final = "Rain falls.  The door opens. Come in now."
    assert await answer(slowly(text)) == [final]
    assert all(map(final.startswith, game.drafts))
    assert any("door" in draft for draft in game.drafts)


async def test_a_block_that_the_cap_cuts_short_is_still_hidden(play, answer):
    await play(script(SECRET))
    assert await answer(Reply("Rain. <secret>Bo did", stop="length")) == ["Rain."]


async def test_a_status_block_may_list_the_players(play, answer):
    await play()
    reply = "Rain.\n<status>\nLin: soaked\n</status>\nLin: I go in."
    assert await answer(reply) == ["Rain.\n\nLin: soaked"]


async def test_a_page_gives_only_the_replys_own_words(play, answer):
    page = (
        "```html\n<!DOCTYPE html><html><body><h1>Loading</h1><div hidden>$1</div>"
        "<textarea>$<said></textarea><script>draw(`$3`)</script></body></html>\n```"
    )
    await play(script(r"/\[say\|(.*?)\|(?<said>.*?)\|(.*?)\]/g", page))
    assert await answer("Rain. [say|#ffaa00|Come in.|left]") == ["Rain.\nCome in."]


PAGE = "```html\n<body><p>Loading</p><script>draw(`$1`)</script></body>\n```"


@pytest.mark.parametrize("page", [PAGE, "<script>draw($1)</script>", PAGE.replace("Loading", "$1")])
async def test_the_data_that_a_page_would_draw_is_folded(play, answer, game, page):
    await play(script("/<post>(.*?)<\\/post>/s", page, scriptName="Letter"))
    letter = json.dumps(
        {"from": "Bo", "body": "Come <b>now</b>, `alone`. <sigh>", "wax": "#aa0000"}
    )
    assert await answer(slowly(f"Rain.<post>{letter}</post>")) == [
        "Rain.\n▸ Letter (/rp scene unfold)"
    ]
    assert not any("Bo" in draft for draft in game.drafts)
    opened = await game.rp("unfold", LIN)
    assert opened.endswith("**Letter**\nfrom: Bo\nbody: Come now, `alone`. <sigh>")
    assert await answer("Rain.<post>{}</post>") == ["Rain."]


async def test_a_page_does_not_take_the_story_with_it(play, answer, game):
    await play(
        script("/<mood>(.*?)<\\/mood>/", PAGE, scriptName="Mood"),
        script("/<tale>(.*)<\\/tale>/s", PAGE),
        script("【Home】", PAGE),
    )
    reply = "【Home】<tale>The rain has not stopped for a week.</tale><mood>Glum.</mood>"
    assert await answer(reply) == [
        "The rain has not stopped for a week.\n▸ Mood (/rp scene unfold)"
    ]
    assert (await game.rp("unfold", LIN)).endswith("Glum.")


@pytest.mark.parametrize(
    ("greeting", "told"),
    [
        ("Who are you? <form_here>{}</form_here>", "needs a browser"),
        (PAGE, "needs a browser"),
        ("<other_form>{}</other_form>", "regex files"),
        ('Hello. <form_here>{"hp": 1}</form_here><StatusPlaceHolderImpl/>', None),
    ],
)
async def test_a_greeting_that_cannot_be_shown_is_explained(play, greeting, told):
    form = script("/<form_here>(.*?)<\\/form_here>/", PAGE.replace("<p>Loading", "<p hidden>$1"))
    said = await play(form, script("<StatusPlaceHolderImpl/>", PAGE), first_mes=greeting)
    assert told in said if told else "greeting" not in said


async def test_a_script_keeps_a_variable_from_a_players_message(play, answer, game, model):
    naming = script(r"/#oath (.*)/", "{{setvar::oath::$1}}", "store", placement=[1])
    await play(naming, description="Sworn: [{{getvar::oath}}]")
    await answer("Good.", "Ann, listen #oath never {{char}}")
    assert "Sworn: [never {{char}}]" in model.prompt and "#oath" not in model.prompt
    await game.start()
    await answer("Well.")
    assert "Sworn: [never {{char}}]" in model.prompt
    await game.rp("undo")
    await game.rp("undo")
    await answer("Well.")
    assert "Sworn: []" in model.prompt


async def test_details_are_a_spoiler_or_stay_folded_until_asked(play, answer, game):
    await play()
    assert "Nothing is folded" in await game.rp("unfold", LIN)
    reply = "Rain.<details><summary>Clue</summary>Bo did it.</details>"
    assert await answer(slowly(reply)) == ["Rain.\n▸ Clue (/rp scene unfold)"]
    assert not any("Bo" in draft for draft in game.drafts)
    assert (await game.rp("展开", LIN)).endswith("**Clue**\nBo did it.")
    game.capabilities = Capabilities(spoilers=True)
    assert await answer(reply) == ["Rain.\n**Clue**\n||Bo did it.||"]


async def test_a_status_bar_shows_the_values_after_its_own_reply(play, answer, game, model):
    def paying(gold):
        return f"Paid.<UpdateVariable>_.add('gold', -{gold});</UpdateVariable>"

    bar = "<table><tr><td>Gold<td>{{get_message_variable::stat_data.gold}}</table>"
    lore = book({"comment": "[initvar]", "content": "gold: 10", "disable": True})
    greeted = await play(
        script("<StatusPlaceHolderImpl/>", bar), character_book=lore, first_mes="Hi."
    )
    assert "Hi.\nGold: 10" in greeted
    assert (await answer(paying(3)))[0] == "Paid.\nGold: 7"
    model.will(paying(4))
    assert "Paid.\nGold: 6" in await game.rp("retry")
    assert "Paid.\nGold: 7" in await game.rp("swipe previous")
    assert (await answer("Bye."))[0] == "Bye.\nGold: 7"
    assert "Gold" not in await game.rp("recall paid")


async def test_a_template_in_a_script_prints_values_and_no_code(play, answer, model):
    bar = (
        "<%= getvar('stat_data.bag[0][0]') %>, <%- getvar(`stat_data`, {defaults: 0})?.hp[0] -%>, "
        "<%= variables.stat_data.hp[0] %>, {{get_message_variable::display_data.hp[0]}}, "
        "<%= roll() %><% if (low) { %> Hurt<% } else { %> Well<% } %>."
    )
    values = '{"hp": [9, "Health"], "bag": [["rope"], "Things"]}'
    lore = book({"comment": "[initvar]", "content": values, "disable": True})
    sent = script("Ouch", "<% go() %>Ow", "prompt")
    await play(script("<StatusPlaceHolderImpl/>", bar), sent, character_book=lore)
    shown, notice = await answer("Ouch. _.add('hp', -2); _.insert('bag[0]', 'key');")
    assert shown.endswith("\nrope, 7, 7, 7, ?.") and "bag: + key" in notice
    await answer("Hm.")
    assert "Ow." in model.prompt and "<%" not in model.prompt


async def test_a_script_cannot_show_the_channel_a_whisper(play, answer, game, model):
    await play(script("/$/", " ({{lastCharMessage}})"))
    model.will("Bo did it.")
    await game.rp("whisper ann Who did it?", LIN)
    assert "did it" not in (await answer("Rain."))[0]


async def test_a_runaway_script_is_skipped_and_named(play, answer, game):
    await play(script("/(a|aa)+$/", scriptName="Slow"), script("!", "?"), script("/(/"))
    assert await answer("a" * 60 + "!") == ["a" * 60 + "?"]
    first, second, third = (await game.rp("scripts")).split("\n")[1:4]
    assert "Slow" in first and "too long" in first
    assert second == "2. [on] 2 (changes what is shown)" and "invalid" in third


async def test_a_moderator_switches_scripts_in_one_channel(play, answer, game):
    await play(script("cat", "dog", scriptName="Big Dogs"), script("red", "blue", disabled=True))
    assert "moderator" in await game.rp("scripts off 1", LIN)
    assert "Big Dogs" in await game.rp("scripts off big dogs")
    await game.rp("正则 开启2")
    await game.start()
    assert await answer("A red cat.") == ["A blue cat."]
    assert "1. [off] Big Dogs" in await game.rp("story scripts")
    assert "No script here" in await game.rp("scripts on 1 9")
    assert "write on <number>" in await game.rp("scripts paint 1")
    await game.rp("scripts on ann")
    assert await answer("A red cat.") == ["A blue dog."]


async def test_files_presets_and_cards_run_in_that_order(home, play, answer, game):
    outcome = await add(home, script("one", "two", scriptName="First"), "My Rules.json")
    assert (outcome.kind, outcome.id, outcome.name) == ("regex", "my-rules", "First")
    order = [{"character_id": 100001, "order": [{"identifier": "chatHistory", "enabled": True}]}]
    preset = {"prompts": [{"identifier": "chatHistory", "marker": True}], "prompt_order": order}
    await add(home, preset | {"extensions": {"regex_scripts": [script("two", "three")]}}, "p.json")
    await play(script("three", "four"))
    assert await answer("one") == ["one"]
    assert "my-rules" in await game.rp("scripts attach my-rule")
    assert "attached here: my-rules" in await game.rp("scripts attach my*")
    assert await answer("one") == ["two"]
    await game.rp("settings set preset p")
    assert await answer("one") == ["four"]
    await game.rp("scripts detach My Rules")
    assert await answer("one") == ["one"]
    assert "not attached" in await game.rp("scripts detach my-rules")


async def test_each_of_a_cast_has_its_own_scripts(home, play, answer, game, model):
    await add(home, scripted(script("/ ~.*/", "", "display prompt"), name="Cy"), "cy.json")
    await play(script("Rain", "Snow"))
    await game.rp("cast add cy")
    assert await answer("Rain. ~hidden", "Cy, hello") == ["Rain."]
    assert await answer("Rain. ~seen") == ["Snow. ~seen"]
    assert "Cy: Rain." in model.prompt and "~hidden" not in model.prompt


async def test_a_reply_is_quoted_as_it_was_shown(home, play, answer, game, model):
    await add(home, card(name="Cy"), "cy.json")
    await play(script(r"/\[say\|(\w+)\|(.*?)\]/", "<b>$2</b>, says $1."), script(SECRET))
    await game.rp("cast add cy")
    (shown,) = await answer("[say|Ann|The mill has burned down]<secret>Bo did it.</secret>")
    position = game.stage.table(TAVERN).current.view.history[-1].entry.seq
    moved = await game.rp(f"tree {position}")
    assert "The mill" in moved and "did it" not in moved
    await answer("Hello.", "Cy, hello")
    model.will("Last night.")
    await game.say("When?", quote=Quote("Bot", shown, ours=True))
    assert game.stage.table(TAVERN).current.view.history[-1].body.persona == "ann"
    assert "(> Ann: **The mill has burned down**, says Ann.)" in model.prompt


async def test_recall_and_readable_exports_keep_hidden_what_is_hidden(play, answer, game):
    await play(script(SECRET))
    await answer("The <u>lantern</u> gutters.<secret>Bo did it.</secret>")
    found = await game.rp("recall lantern", LIN)
    assert "The lantern gutters." in found and "did it" not in found
    story = Channel(game.stage, TAVERN, GM).story
    assert b"did it" not in (await story.export("markdown")).file.data
    assert b"did it" in (await story.export("jsonl")).file.data


async def test_what_is_kept_from_the_model_is_not_recalled_to_it(home, play, answer, model):
    home.configure(model={"context_tokens": 4000})
    await play(script(SECRET, "", "prompt"))
    await answer("The lantern is in the cellar.<secret>The lantern is cursed.</secret>")
    for _ in range(6):
        await answer("Rain falls and falls. " * 120)
    await answer("Yes.", "Ann, where is the lantern?")
    assert "in the cellar" in model.prompt and "cursed" not in model.prompt


async def test_a_card_takes_a_file_of_scripts_along(home, play, answer, game):
    own, extra = script("a cat", "a dog", id="x"), [script("dog", "fox"), script("red", "blue")]
    await add(home, extra, "extra.json")
    await play(own)
    assert "no regex file" in await game.rp("library edit ann scripts nope")
    await game.rp("library edit ann scripts extra")
    assert await answer("a cat") == ["a fox"]
    library = Channel(game.stage, TAVERN, GM).library
    exported = json.loads((await library.export("ann", "json")).data)
    assert exported["data"]["extensions"]["regex_scripts"] == json.loads(json.dumps([own, *extra]))
    assert json.loads((await library.export("extra")).data) == json.loads(json.dumps(extra))


async def test_importing_names_what_will_not_run(home):
    page = script("x", "<script>go()</script>", scriptName="Panel")
    outcome = await add(home, scripted(script("/(/", scriptName="Broken"), page, script("a")))
    invalid, pages = (warning.render("en") for warning in outcome.warnings)
    assert "invalid" in invalid and "Broken" in invalid and "browser" in pages and "Panel" in pages
    (unplaced,) = (await add(home, script("a", placement=(3, 6)))).warnings
    assert "placement" in unplaced.render("en")
    assert "at most 200" in (await add(home, [script("a")] * 201)).error.render("en")


async def test_only_the_same_scripts_count_as_imported_before(home):
    assert (await add(home, scripted(script("a")))).warnings == []
    assert (await add(home, scripted(script("a")))).unchanged
    assert (await add(home, scripted(script("b")))).id == "ann-2"
    assert not (await add(home, script("a"), "a.json")).unchanged
    assert (await add(home, script("a"), "again.json")).id == "a"
    name, content = export_asset(Library(home.folder), "a", "json")
    assert name == "a.json" and (await add(home, content)).unchanged


@pytest.mark.parametrize(
    "hiding", [script(SECRET), script(r"/(.*)<secret>.*<\/secret>/s", "<i>$1</i>")]
)
async def test_what_a_script_hides_is_not_given_away_as_a_fact(play, answer, game, model, hiding):
    await play(hiding)
    hidden, seen = evidence("She has the poison"), evidence("She walks to the cellar")
    reply = finalized(
        change("inventory.poison", 1, evidence=hidden),
        change("location", "cellar", evidence=[*hidden, *seen]),
        events=[event("Ann took poison.", evidence=hidden)],
        text="She walks to the cellar. <secret>She has the poison.</secret>",
    )
    told = [*await answer(reply), await game.rp("turn show", LIN), await game.rp("state", LIN)]
    assert "cellar" in told[1] and "poison" not in "".join(told)
    assert "poison" in await game.rp("turn show")
