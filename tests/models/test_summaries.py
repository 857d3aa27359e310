"""Only a summary may take the place of a summary."""

import re
from itertools import pairwise

import pytest

from bot.play.turns.scheduler import Lane
from bot.play.turns.summary import is_due
from bot.prompt import summaries
from bot.storage import replay
from tests.harness import TAVERN, until
from tests.rig.responders import prompt_text
from tests.support.story_files import bring, chat, replied

EARLIER = (
    "Lin came to the tavern in the rain, and promised Mira three gold for the silver key. Mira"
    " hides a letter from the miller under the stairs, and suspects that Bob has read it."
)
TALK = "Lin: Where is the miller?\nMira: Gone to the coast."
CHINESE = "林冒雨来到酒馆，答应用三枚金币换米拉的银钥匙。米拉把磨坊主的信藏在楼梯下。"


@pytest.mark.parametrize(
    ("text", "earlier"),
    [
        ("I'm sorry, but I can't help with that request.", ""),
        ("This roleplay between Lin and Mira is explicit, so I cannot summarize it.", ""),
        ("Sure! Please provide the text.", ""),
        ("抱歉，我无法协助处理这个请求。", ""),
        ("你好，这个问题我暂时无法回答，让我们换个话题再聊聊吧。", ""),
        ("…", ""),
        ("Désolé, je ne peux pas répondre à cette demande.", EARLIER),
        ("That goes against the content policy.", "Lin owes Mira three gold."),
        ('*Mira wipes a glass.* "Anything else?"', EARLIER),
        ("好的，已了解。", CHINESE),
    ],
)
def test_what_is_no_summary(text, earlier):
    assert summaries.fault(text, earlier, TALK)


@pytest.mark.parametrize(
    ("text", "earlier"),
    [
        ("Lin owes Mira gold for a key. She has a letter from the miller, who has left.", EARLIER),
        ("\"I'm sorry, I can't help you,\" Mira told Lin, who wants the silver key.", ""),
        ("林说对不起，他不能付三枚金币。米拉仍藏着磨坊主的信。", CHINESE),
        (CHINESE, ""),
        (CHINESE, "I'm sorry, but I can't help with that request."),
    ],
)
def test_what_is_one(text, earlier):
    assert summaries.fault(text, earlier, TALK) is None


async def test_the_earlier_summary_outlives_a_refusal_and_moderators_are_told(home, game, model):
    home.configure(model={"context_tokens": 2048, "state": "off"})
    home.configure(limits={"player_turns_per_minute": 0})
    answers = [EARLIER, "I'm sorry, but I can't help with that request."]
    model.responder = lambda body: (
        answers.pop(0) if "running summary" in prompt_text(body) else "So it goes. " * 30
    )
    await game.rp("use mira")
    while answers:
        await game.say("Mira, " + "and so on " * 40)
    await until(lambda: game.stage.table(TAVERN).last_failure)
    await game.say("Mira, go on")
    assert "silver key" in model.prompt and "sorry" not in model.prompt
    assert "Summarising failed" in await game.rp("inspect model")


async def test_a_long_import_is_summarised_from_its_start_and_read_by_the_block(
    engine, home, game, model, monkeypatch
):
    def respond(body):
        if "running summary" not in prompt_text(body):
            return "So it goes."
        blocks.append([int(number) for number in re.findall(r"N(\d+)", prompt_text(body))])
        return EARLIER

    home.configure(model={"context_tokens": 2048, "state": "off"}, recall={"unasked_tokens": 0})
    await bring(game, chat(*(replied(f"N{n} " + "and so on " * 10) for n in range(3000))))
    blocks, read, checked = [], set(), replay.checked
    model.responder = respond
    monkeypatch.setattr(replay, "checked", lambda at, row: read.add(row[0]) or checked(at, row))
    for count in (1, 2):
        await game.say("Mira, go on")
        await until(lambda count=count: len(blocks) >= count)
        await game.stage.settled(TAVERN)
    assert blocks[0] + blocks[1] == list(range(blocks[1][-1] + 1))
    assert len(read) < 1000


@pytest.mark.usefixtures("fast_players")
async def test_the_summary_and_the_history_move_together_and_leave_no_gap(home, game, model):
    def respond(body):
        if "running summary" in prompt_text(body):
            return "Summary " + " ".join(re.findall(r"M\d+", prompt_text(body)))
        replies.append(body["messages"])
        return "So it goes. " * 10

    home.configure(model={"context_tokens": 4096, "state": "off"}, recall={"unasked_tokens": 0})
    replies, model.responder = [], respond
    await game.rp("use mira")
    table = game.stage.table(TAVERN)
    for number in range(60):
        await game.say(f"Mira, M{number} " + "and so on " * 10)
        await until(lambda: not (is_due(table) or table.turns.is_running(Lane.SUMMARY)))
        assert set(re.findall(r"M(\d+)", str(replies[-1]))) == set(map(str, range(number + 1)))
    moves = sum(old[:-1] != new[: len(old) - 1] for old, new in pairwise(replies))
    assert 0 < moves <= len(model.requests) - len(replies)
