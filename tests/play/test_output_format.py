"""Structured replies."""

import json

import pytest

from tests.harness import CELLAR
from tests.rig.model import Stream

CARD = """\
name: Pip
outputFormat:
  mood: {description: How you feel}
  desire: {type: number}
  awake: {type: boolean}
  message: {reply: true}
"""
GOOD = {"mood": "glad", "desire": 60, "awake": True, "message": "Hello."}


def good(**changes):
    return json.dumps({k: v for k, v in (GOOD | changes).items() if v is not ...})


@pytest.fixture
def start(home, game):
    async def start(extra="", card=CARD):
        home.write("personas/p.yaml", card + extra)
        await game.rp("use p")

    return start


@pytest.mark.parametrize(
    "output",
    [
        good(),
        f"Here it is:\n```json\n{good()}\n```",
        f"Using {{mood}}: {good()}",
        good(desire="60", awake="true", extra=1),
        good(message=..., reply="Hello."),
        good(message=None, text="Hello."),
        good()[:-1] + ",",
        f"<think>{good(message='no')}</think>{good()}",
    ],
)
async def test_the_reply_field_is_all_that_players_see(start, game, model, output):
    await start()
    model.will(output)
    assert await game.say("Pip") == ["Hello."]
    assert game.drafts == []
    await game.say("Pip, again")
    assert json.loads(model.requests[1].body["messages"][2]["content"]) == GOOD


@pytest.mark.parametrize(
    "bad",
    [
        '<think>x</think>{"mood":"glad"}',
        "Just prose.",
        good(desire="high"),
        good(desire=True),
        good(awake=1),
        good(mood=None),
        good(message=...),
        good(message=..., thought="a secret"),
        '{"a":' * 3000,
        Stream([good()[:-5], b'data: {"choices": [{"finish_reason": "length"}]}\n\n']),
    ],
    ids=range(10),
)
async def test_a_bad_reply_is_retried_and_never_stored(start, game, model, bad):
    await start()
    model.will(bad, good(), good())
    assert await game.say("Pip") == ["Hello."]
    assert "not delivered" in model.messages[-1]["content"]
    await game.say("Pip, again")
    assert len(model.messages) == 4 and "not delivered" not in model.prompt


async def test_a_lone_string_is_taken_for_the_reply(start, game, model):
    await start(card="name: Pip\noutputFormat: {n: {type: number}, say: {reply: true}}")
    model.will('{"n": 1, "speech": "Hello."}')
    assert await game.say("Pip") == ["Hello."]


@pytest.mark.parametrize(("retries", "calls"), [("0", 1), ("'2'", 3), ("-1", 2), ("many", 2)])
async def test_when_retries_run_out_the_reply_is_dropped(start, game, model, retries, calls):
    await start(f"outputFormatRetries: {retries}")
    (notice,) = await game.say("Pip")
    assert "cannot answer" in notice and len(model.requests) == calls
    assert "outputFormat" in await game.rp("inspect model")


async def test_silence_sends_nothing_and_its_state_outlives_a_restart(start, game, model):
    await start("statePersistence: true")
    model.will(good(mood="sulking", message=""), good())
    assert await game.say("Pip") == []
    await game.start()
    await game.say("Pip, sorry")
    assert '{"mood": "sulking", "desire": 60, "awake": true}' in model.messages[-1]["content"]


@pytest.mark.parametrize("extra", ["", "statePersistence: true\nbudgets: {currentState: 0}"])
async def test_state_is_not_offered_unasked_or_past_its_budget(start, game, model, extra):
    await start(extra)
    model.will(good(), good())
    await game.say("Pip")
    await game.say("Pip")
    assert "glad" not in model.messages[-1]["content"]


async def test_a_custom_prompt_replaces_the_notes_and_keeps_the_skeleton(start, game):
    await start("outputFormatPrompt: Use this shape, please.")
    system = await game.rp("inspect system")
    assert "Use this shape" in system and '"desire": 0' in system and "How you feel" not in system


async def test_a_channel_overrides_the_card(start, game, model):
    await start("clientSideJsonRendering: true")
    await game.rp("use p", at=CELLAR)
    await game.rp("settings set clientSideJsonRendering false", at=CELLAR)
    model.will(good(), good())
    assert json.loads((await game.say("Pip"))[0]) == GOOD
    assert await game.say("Pip", at=CELLAR) == ["Hello."]

    await game.rp("settings set disableOutputFormat true")
    await game.start()
    assert await game.say("Pip") == ["Reply 3."]
    assert "JSON" not in model.prompt and "glad" not in model.prompt


@pytest.mark.parametrize(
    ("output", "shown"),
    [
        ('{"message": "last", "response": "Hello."}', ["Hello."]),
        ('```json\n{"msg": "Hello."}\n```', ["Hello."]),
        ('{"reply": ""}', ["Reply 2."]),
        ("", ["Reply 2."]),
        ('{sighs} Fine, "text": "no"', ['{sighs} Fine, "text": "no"']),
        ('{"reply": "Hello."} *waves*', ["Hello. *waves*"]),
        ('Pip: Hello, <at id="2">Lin</at>.', ["Hello, @Lin."]),
    ],
)
async def test_without_a_format_json_is_unwrapped(start, game, model, output, shown):
    await start(card="name: Pip\noutputFormat: {mood: {description: no reply field}}")
    model.will(output)
    assert await game.say("Pip") == shown
    assert not any(draft.startswith(("{", "`")) for draft in game.drafts)
