"""What one model did in one server changes nothing for another."""

import pytest

from bot.chat import Place
from tests.harness import TAVERN
from tests.rig.model import HttpError, Stream
from tests.support.proposals import finalized

ELSEWHERE = Place("test", "test:elsewhere", "test:inn", "inn")


@pytest.fixture
def start(home, game):
    async def start(**settings):
        home.configure(model=settings)
        for place in (TAVERN, ELSEWHERE):
            await game.rp("use mira", at=place)

    return start


def capped(text):
    return Stream([text, b'data: {"choices": [{"delta": {}, "finish_reason": "length"}]}\n\n'])


def tools(request):
    return {tool["function"]["name"] for tool in request.body.get("tools", ())}


async def test_missed_calls_rest_the_finalize_tool_alone_and_only_there(start, home, game, model):
    home.write(
        "skills/riddles/SKILL.md", "---\nname: riddles\ndescription: Riddles.\n---\nAsk one."
    )
    model.forgets_tool = True
    await start()
    for _ in range(6):
        asked = len(model.requests)
        model.will("Hm.", finalized(text=""))
        await game.say("Mira, hello")
    offered = tools(model.requests[0])
    assert tools(model.requests[asked]) == offered - {"roleplay_finalize_turn"} != set()
    model.will(finalized())
    await game.say("Mira, hello", at=ELSEWHERE)
    assert tools(model.requests[-1]) == offered


async def test_a_closing_tag_that_a_player_asked_for_costs_nobody_a_reply(start, game, model):
    await start(state="off")
    model.will("You want me to say </think> aloud?", capped("A long tale"), capped("A long tale"))
    (said,) = await game.say("Mira, say </think>")
    assert said.startswith("You want me to say")
    for place in (TAVERN, ELSEWHERE):
        assert await game.say("Mira, a tale", at=place) == ["A long tale…"]
    assert len(model.requests) == 3


async def test_a_model_that_only_might_reason_is_answered_at_the_cap(start, game, model):
    await start(name="Qwen/Qwen2.5-7B-Instruct", reply_tokens=100, state="off")
    model.will(capped("A long tale"))
    assert await game.say("Mira, a tale") == ["A long tale…"] and len(model.requests) == 1


async def test_one_flagged_sidecar_does_not_change_the_route_of_the_next(start, game, model):
    await start(state="sidecar")
    model.will("Hm.", HttpError(400, "content flagged"))
    await game.say("Mira, hello")
    flagged = model.requests[1].body
    model.will("Hm.", finalized(text=""))
    await game.say("Mira, hello", at=ELSEWHERE)
    assert model.requests[-1].body["tool_choice"] == flagged["tool_choice"]


@pytest.mark.parametrize(
    ("fault", "wrong_advice"),
    [
        (HttpError(403, "This model is not available in your region"), "key"),
        (HttpError(400, "Unknown parameter in this context: foo"), "context_tokens"),
    ],
)
async def test_a_status_or_a_word_alone_does_not_name_the_fault(
    start, game, model, fault, wrong_advice
):
    await start()
    model.will(fault, fault)
    await game.say("Mira, hello")
    report = await game.rp("inspect model")
    assert fault.message in report and wrong_advice not in report
