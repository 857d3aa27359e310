"""Drawing the scene, a character and a portrait, and the checks of all that is set up."""

import asyncio
import json
from pathlib import Path

import pytest
from aiohttp import web

from bot.i18n import UserError
from bot.settings.home import load_home
from tests.harness import LIN, TAVERN, until
from tests.support.media import colour_of
from tests.support.proposals import change, evidence, finalized

WORKFLOW = {
    "3": {"class_type": "KSampler", "inputs": {"seed": 5, "steps": 20, "positive": ["6", 0]}},
    "5": {"class_type": "EmptyLatentImage", "inputs": {"width": "%width%", "height": 512}},
    "6": {"class_type": "CLIPTextEncode", "inputs": {"text": "best quality, %prompt%"}},
}


@pytest.fixture
def comfy(home, services, ann):
    home.configure(drawing={"api": "comfyui", "base_url": services.root, "workflow": "flow.json"})


async def test_drawing_is_off_until_set_up_and_is_for_moderators(game):
    await game.rp("use ann")
    assert "not set up" in await game.rp("scene draw")
    assert "Only a moderator" in await game.rp("scene draw", by=LIN)


async def test_the_scene_is_drawn_from_what_the_table_knows(game, painter, services, model, home):
    home.configure(drawing={"style": "in ink"})
    await game.rp("use ann")
    await game.rp("state set Ann location the floury kitchen")
    model.will("The oven glows.")
    await game.say("Ann, I step into the bakery")
    hidden = change("location", "the cellar", subject="Lin", evidence=evidence("to the cellar"))
    model.will(finalized(hidden, text="Go to the cellar."), "A baker at a glowing oven")
    await game.rp("whisper ann I am the smuggler", by=LIN)
    assert "Drawn" in await game.rp("scene draw at dusk")
    for known in ("step into the bakery", "oven glows", "A baker.", "floury kitchen", "at dusk"):
        assert known in model.prompt
    assert not any(secret in model.prompt for secret in ("smuggler", "cellar", "spy"))
    assert services.drawn == [
        {"model": "brush", "prompt": "A baker at a glowing oven, in ink", "size": "1536x1024"}
    ]
    assert [colour_of(each) for each in game.pictures] == ["teal"]
    await game.stage.services.meter.flush()
    assert home.query("select money from usage where model = 'brush'") == [(0.04,)]

    await game.say("Ann, a likeness?")
    assert "[picture: A baker at a glowing oven]" in model.prompt
    await game.rp("undo")
    await game.rp("undo")
    await game.say("Ann, well?")
    assert "glowing oven" not in model.prompt


async def test_a_name_draws_that_character(game, painter, services, model):
    await game.rp("use ann")
    await game.rp("绘图 ann")
    assert "Ann alone" in model.prompt and services.drawn[0]["size"] == "1024x1536"


async def test_a_new_persona_gets_a_portrait(game, painter, model):
    await game.rp("library create Bo Peep")
    assert "Say how they look" in await game.rp("scene draw portrait bo-peep")
    assert "Bo" in await game.rp("scene draw portrait Bo Peep tall and grey")
    await game.rp("use bo-peep")
    table = game.stage.table(TAVERN)
    assert "tall and grey" in model.prompt
    assert colour_of(Path(table.persona("bo-peep").avatar).read_bytes()) == "teal"


async def test_play_goes_on_while_one_picture_is_drawn(game, painter, services):
    await game.rp("use ann")
    services.open.clear()
    first = asyncio.create_task(game.rp("scene draw"))
    await until(lambda: services.drawn)
    assert "still being drawn" in await game.rp("scene draw")
    assert (await game.say("Ann?"))[0].startswith("Reply")
    services.open.set()
    assert "Drawn" in await first and len(game.pictures) == 1


async def test_a_cap_in_money_holds_for_pictures(game, painter, services, home):
    home.configure(model={"price": {"input": 0}}, limits={"daily": {"server": {"money": 0.05}}})
    await game.rp("use ann")
    assert "Drawn" in await game.rp("scene draw")
    assert "Drawn" not in await game.rp("scene draw") and len(services.drawn) == 1
    home.configure(drawing={"price": None})
    with pytest.raises(UserError, match=r"drawing.*needs a price"):
        load_home(home.folder)


@pytest.mark.parametrize(
    ("status", "answer", "advice"),
    [
        (200, {"data": [{"url": "http://127.0.0.1:9/a.png"}]}, "response_format: b64_json"),
        (200, {"data": [{"b64_json": "bm8="}]}, "talekeep doctor"),
        (400, {"error": {"code": "moderation_blocked", "message": "safety system"}}, "filter"),
        (401, {"error": {"message": "Incorrect API key"}}, "talekeep doctor"),
    ],
)
async def test_a_failure_names_its_fix(game, painter, services, status, answer, advice):
    await game.rp("use ann")
    services.failures.append(web.json_response(answer, status=status))
    assert advice in await game.rp("scene draw") and game.pictures == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_comfyui_runs_the_operators_workflow(game, comfy, services, model, home, encoding):
    home.write("flow.json", json.dumps(WORKFLOW).encode(encoding))
    await game.rp("use ann")
    model.will('A sign that reads "%seed%" \\')
    await game.rp("scene draw")
    await game.rp("scene draw")
    first, second = services.drawn
    assert first["6"]["inputs"]["text"] == 'best quality, A sign that reads "%seed%" \\'
    assert first["5"]["inputs"] == {"width": 1216, "height": 512}
    assert first["3"]["inputs"]["seed"] != second["3"]["inputs"]["seed"]
    assert colour_of(game.pictures[0]) == "teal"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (None, "is missing"),
        ('{"nodes": [], "links": [], "version": 0.4}', "Export (API)"),
        (json.dumps(WORKFLOW).replace("%prompt%", "a cat"), "%prompt%"),
    ],
)
async def test_a_workflow_of_no_use_says_why(game, comfy, home, text, advice):
    if text:
        home.write("flow.json", text)
    await game.rp("use ann")
    assert advice in await game.rp("scene draw")


async def test_doctor_tries_each_part_and_draws_nothing(
    home, qq, sighted, hearing, voiced, painter, services, model
):
    code, output = await home.cli("doctor")
    assert code == 0, output
    for finding in (
        "scripted sees pictures",
        "ears answers",
        "mouth (ann)",
        "No picture was drawn",
    ):
        assert finding in output
    assert services.drawn == []
    model.responder = lambda _: "I see nothing."
    services.failures.append(web.Response(status=404))
    code, output = await home.cli("doctor")
    assert code == 1 and "did not see a test picture" in output and "hearing.base_url" in output


async def test_a_model_that_declines_or_a_stop_ends_a_drawing(game, painter, services, model):
    await game.rp("use ann")
    model.will("I'm sorry, but I can't help with that.")
    assert "declined" in await game.rp("scene draw a fight") and services.drawn == []
    services.open.clear()
    drawing = asyncio.create_task(game.rp("scene draw portrait of the old king"))
    await until(lambda: services.drawn)
    await game.rp("off")
    assert "dropped" in await drawing and game.pictures == []
