"""Play through a real llama.cpp server, known only by its address, as an operator's own is.

The first run downloads SmolLM2 135M (269 MB) from Hugging Face.
"""

import asyncio
import json
import sys

import pytest

from bot.i18n import UserError
from bot.llm import listing
from bot.llm.embedded.weights import find_weights
from bot.llm.runner import ModelRunner
from bot.prompt.scene import FINALIZE
from bot.settings.home import load_home
from tests.harness import API_KEY, TAVERN

TINY, CONTEXT = "HuggingFaceTB/SmolLM2-135M-Instruct", 2048


@pytest.fixture
async def llama_server(tmp_path):
    try:
        weights = await asyncio.to_thread(find_weights, TINY, tmp_path, lambda _: None)
    except UserError as error:
        if "cannot be downloaded" not in str(error):
            raise
        pytest.skip(f"{TINY} cannot be downloaded here")
    pipe = asyncio.subprocess.PIPE
    with (tmp_path / "llama.log").open("wb") as log:
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "bot.llm.embedded.server", stdin=pipe, stdout=pipe, stderr=log
        )
    try:
        wanted = {"file": str(weights), "key": API_KEY, "context": CONTEXT, "threads": 1}
        child.stdin.write(json.dumps(wanted).encode() + b"\n")
        lines = (line.decode().split() async for line in child.stdout)
        yield await anext(f"{words[1]}/v1" async for words in lines if words[:1] == ["listening"])
    finally:
        child.kill()
        await child.wait()


async def test_a_turn_is_played_and_its_sidecar_proposes_in_the_right_shape(
    home, llama_server, game, monkeypatch
):
    answers, extract = [], ModelRunner.extract

    async def overheard(*arguments):
        answers.append(await extract(*arguments))
        return answers[-1]

    monkeypatch.setattr(ModelRunner, "extract", overheard)
    # A model this small lists the same event for ever, unless repeating itself costs it something.
    # It also copies out its `<notes>`, which leaves no reply, unless it may not begin the tag.
    restraints = {"dry_multiplier": 1.5, "logit_bias": [["<", False]]}
    sampling = {"temperature": 0, "extra_body": restraints}
    model = {"base_url": llama_server, "context_tokens": CONTEXT, "reply_tokens": 24}
    home.configure(model=model | sampling | {"state": "sidecar"})
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await game.rp("use ann")
    # Its words vary with the processor, and may still run into the cap. Then it gets another turn.
    for said in ("here are 3 coins for a loaf.", "I hand you a key.", "let us go to the mill."):
        await game.say(f"Ann, {said}")
        view = game.stage.table(TAVERN).current.view
        if not (line := view.books.audit[-1]).attempt.error:
            break

    assert view.turns == line.turn and view.history[-1].body.text
    assert (line.source, line.attempt.route, line.attempt.error) == ("sidecar", "schema", "")
    proposal, lists = json.loads(answers[-1].arguments), FINALIZE.schema["properties"]
    assert set(FINALIZE.schema["required"]) <= proposal.keys() <= lists.keys()
    for name, items in proposal.items():
        assert all(set(lists[name]["items"]["required"]) <= item.keys() for item in items)

    settings = load_home(home.folder).settings.model
    assert await listing.context_of(settings, API_KEY, []) == listing.Context(CONTEXT, "llama_cpp")
