"""Presets and players' personas, in and out, and the files that are named and not taken."""

import json

import pytest

from bot.library.catalog import Library
from bot.library.presets import MAX_PROMPTS
from bot.transfer.assets import export_asset
from tests.support.presets import personas, preset, prompt
from tests.support.tavern import add, card

CONNECTION = {
    "reverse_proxy": "https://relay.example/SECRET",
    "proxy_password": "SECRET",
    "custom_url": "https://relay.example/SECRET",
    "custom_include_headers": "X-Key: SECRET",
    "custom_include_body": "key: SECRET",
    "azure_base_url": "https://SECRET.example",
}


def exported(home, key, form="json"):
    return json.loads(export_asset(Library(home.folder), key, form)[1])


def said(outcome):
    return " ".join(text.render("en") for text in filter(None, (outcome.error, *outcome.warnings)))


async def test_the_command_line_imports_and_exports_both_kinds(home):
    home.configure(presets={"calm": {"temperature": 0.2}})
    written = preset("main", "chatHistory", temperature=0.7, openai_max_tokens=900)
    home.write("Default.json", json.dumps(written | CONNECTION))
    home.write("Calm.json", json.dumps(preset("chatHistory")))
    home.write("people.json", json.dumps(personas(Mika="A nurse.", 阿青="剑客")))
    code, output = await home.cli("import", "--json", "Default.json", "Calm.json", "people.json")
    assert code == 0
    assert [(row["file"], row["kind"], row["id"]) for row in json.loads(output)] == [
        ("Default.json", "preset", "default-preset"),
        ("Calm.json", "preset", "calm-preset"),
        ("people.json", "player", "mika"),
        ("people.json", "player", "阿青"),
    ]
    assert json.loads((await home.cli("export", "default-preset", "-o", "-"))[1]) == written
    assert exported(home, "mika") == personas(Mika="A nurse.")


async def test_keys_and_addresses_are_stored_nowhere(home):
    nested = {"extensions": {"memory": [{"apiKey": "SECRET", "apiUrl": "SECRET", "depth": 3}]}}
    outcome = await add(home, preset("main", "chatHistory") | CONNECTION | nested, "p.json")
    assert "reverse_proxy" in said(outcome) and "SECRET" not in said(outcome)
    files = [path for path in (home.folder / "presets").rglob("*") if path.is_file()]
    assert files and not any(b"SECRET" in path.read_bytes() for path in files)
    assert exported(home, "p")["extensions"] == {"memory": [{"depth": 3}]}


async def test_a_preset_keeps_its_scripts_and_is_known_when_it_comes_again(home):
    script = {"scriptName": "tidy", "findRegex": "/a/g", "placement": [2]}
    written = preset("main", "chatHistory", extensions={"regex_scripts": [script]})
    await add(home, written, "p.json")
    assert [each.name for each in Library(home.folder).preset("p").scripts] == ["tidy"]
    again = await add(home, json.dumps(exported(home, "p")).encode("utf-16"), "copy.json")
    assert (again.id, again.unchanged) == ("p", True)
    assert (await add(home, preset("nsfw", "chatHistory"), "p.json")).id == "p-2"


async def test_a_preset_with_a_cards_id_is_exported_by_its_kind(home):
    await add(home, card("Ann", description="A baker."))
    await add(home, preset("chatHistory"), "ann.json")
    assert "spec" in exported(home, "ann") and "prompts" in exported(home, "ann", "preset")


async def test_loose_fields_are_read_as_they_were_meant(home):
    odd = prompt("odd", role="model", injection_position="1", injection_depth="2", name=None)
    written = preset(odd, prompt("none", content=7), temperature="0.5", top_p=3, top_k=0, seed=-1)
    written["prompt_order"][0]["order"] += [{"identifier": "gone", "enabled": True}, None]
    written["prompt_order"][0]["character_id"] = 100001.0
    outcome = await add(home, written, "p.json")
    read = Library(home.folder).preset("p")
    assert [(each.name, each.role, each.depth, each.text) for each in read.prompts] == [
        ("odd", "assistant", 2, "[odd]"),
        ("none", "system", None, ""),
        ("chatHistory", "system", None, ""),
    ]
    assert read.samplers == {"temperature": 0.5}
    assert "not sent: top_p." in said(outcome) and "chat history" in said(outcome)


async def test_an_export_of_the_prompts_alone_is_a_preset_too(home):
    whole = preset("b", "a", "chatHistory")
    inner = {"prompts": whole["prompts"], "prompt_order": whole["prompt_order"][0]["order"]}
    await add(home, {"version": 1, "type": "full", "data": inner}, "p.json")
    assert [each.id for each in Library(home.folder).preset("p").prompts][:2] == ["b", "a"]


async def test_only_the_new_personas_of_a_file_are_added(home):
    await add(home, personas(Mika="A nurse."))
    first = await add(home, personas(Mika="A nurse.", Ren="A pilot."))
    assert [(o.id, o.unchanged) for o in (first, *first.further)] == [
        ("mika", True),
        ("ren", False),
    ]


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ({"name": "ChatML", "input_sequence": "", "output_sequence": ""}, "instruct template"),
        ({"name": "ChatML", "story_string": "{{description}}"}, "context template"),
        ({"instruct": {}, "context": {}, "sysprompt": {}}, "formatting templates"),
        ({"name": "Writer", "content": "Write."}, "system prompt"),
        ({"name": "R1", "prefix": "<think>", "suffix": "", "separator": ""}, "reasoning template"),
        ({"temp": 1, "top_p": 1, "rep_pen": 1.1}, "text-completion preset"),
        ({"main_prompt": "Write.", "temperature": 1}, "old versions"),
        ({"name": "Default", "qrList": []}, "quick replies"),
        ({"name": "Azure", "main_text_color": "red"}, "theme"),
        ({"name": "Party", "members": ["a.png"], "chats": []}, "group"),
        ({"power_user": {}, "oai_settings": {}}, "settings file"),
        ({"api_key_openai": "SECRET"}, "API keys"),
        ({"name": "x", "content": "import 'y'", "buttons": []}, "Tavern Helper"),
        ([{"text": "Sorry", "value": -100, "id": "1"}], "logit bias"),
        (personas(), "is empty"),
        (preset(*map(str, range(MAX_PROMPTS))), "at most 1000 prompts"),
    ],
)
async def test_a_file_that_is_not_taken_is_named_for_what_it_is(home, data, named):
    outcome = await add(home, data)
    assert outcome.id is None and named in outcome.error.render("en")
    assert outcome.error.render("zh") != outcome.error.render("en")
