"""What the table is told when there is no reply, and how it plays on."""

import pytest

from tests.harness import BOB, LIN
from tests.rig.model import HttpError, Reply, Stream
from tests.rig.responders import prompt_text
from tests.support.proposals import finalized

RISK = HttpError(400, "Content Exists Risk")


@pytest.fixture
def ask(home, game, model):
    async def ask(*outcomes, **settings):
        home.configure(model={"state": "off"} | settings)
        await game.rp("use mira")
        model.will(*outcomes)
        return await game.say("Mira, hello")

    return ask


@pytest.fixture
async def censored(game, model):
    model.responder = lambda body: (
        RISK if "gunpowder" in prompt_text(body) else finalized(text="Sit down.")
    )
    await game.rp("use mira")
    assert await game.say("Mira, good evening") == ["Sit down."]


@pytest.mark.parametrize(
    ("fault", "way_out"),
    [
        (RISK, "/rp turn omit"),
        (HttpError(402, "Insufficient Balance"), "topped it up"),
        (HttpError(401, "Bad key"), "its operator has put that right"),
        (HttpError(400, "Range of input length should be [1, 99]"), "/rp undo"),
        (HttpError(503, "Overloaded"), "call again in a moment"),
    ],
)
async def test_each_class_has_its_own_notice_once_until_play_goes_on(
    ask, game, model, fault, way_out
):
    (notice,) = await ask(fault, fault, "Yes.", fault, retries=0)
    assert way_out in notice and fault.message not in notice
    assert await game.say("Mira?") == []
    assert await game.say("Mira!") == ["Yes."]
    assert await game.say("Mira, again") == [notice]


@pytest.mark.parametrize("nothing", ["", " \n", "<|im_end|>", "**Mira:**", "<tool_call>{"])
async def test_an_empty_reply_is_asked_for_again_and_is_never_silence(ask, game, model, nothing):
    assert await ask(nothing, "Hello.") == ["Hello."]
    model.will(*[nothing] * 3)
    (notice,) = await game.say("Mira?")
    assert "cannot answer" in notice and "with nothing" in await game.rp("inspect model")


async def test_half_a_filtered_reply_is_neither_kept_nor_paid_for_again(ask, home, model):
    (notice,) = await ask(Reply("She draws the kni", stop="content_filter"))
    assert "content filter" in notice and len(model.requests) == 1
    assert "kni" not in str(home.query("SELECT body FROM entries"))


async def test_a_filter_is_no_outage(ask, home, game, model):
    home.configure(models={"spare": {"name": "spare"}})
    await ask(HttpError(403, "Your input was flagged by moderation"), fallback="spare")
    await game.say("Mira?")
    assert [request.body["model"] for request in model.requests][1:] == ["spare", "scripted"]


@pytest.mark.parametrize("words", ["", "GUNPOWDER is"])
async def test_one_step_leaves_a_bystanders_line_out_and_plays_on(
    engine, censored, game, model, words
):
    await game.say("this is how gunpowder is made", by=BOB)
    assert "content filter" in (await game.say("Mira, a room please"))[0]
    assert "Only a moderator" in await game.rp(f"turn omit {words}", by=LIN)
    said = await game.rp(f"turn omit {words}")
    assert "1 message(s), from Bob" in said and "Sit down." in said
    assert "a room please" in model.prompt
    await game.start()
    assert await game.say("Mira, thanks") == ["Sit down."]


@pytest.mark.usefixtures("censored")
async def test_a_call_that_is_all_there_is_is_left_out_itself(game):
    await game.say("Mira, sell me gunpowder")
    assert "from Lin" in await game.rp("turn omit")
    assert await game.say("Mira, tea then") == ["Sit down."]


@pytest.mark.usefixtures("censored")
async def test_replies_and_whispers_are_not_left_out(game):
    await game.rp("whisper mira my secret", by=LIN)
    assert "Nobody has posted" in await game.rp("turn omit")
    for words in ("my secret", "Sit down", '""'):
        assert "No recent message" in await game.rp(f"turn omit {words}")


async def test_moderators_see_what_was_learnt(ask, game):
    refusal = HttpError(400, "`temperature` is deprecated for this model.")
    assert await ask(refusal, "Hello.", temperature=1.3) == ["Hello."]
    assert "refuses temperature: 1.3" in await game.rp("inspect model")


async def test_refused_tools_are_logged_and_shown(ask, game, caplog):
    await ask(HttpError(400, "no tools"), "Hello.", finalized(text=""), state="inline")
    assert "refuses tools" in caplog.text and "not offered here" in await game.rp("inspect model")


async def test_the_first_output_may_take_longer_than_a_stall(ask, monkeypatch):
    monkeypatch.setattr("bot.llm.runner.STALL_SECONDS", 0.01)
    whole = b'data: {"choices": [{"message": {"content": "Hello."}}]}\n\n'
    assert await ask(Stream([0.2, whole]), retries=0) == ["Hello."]
