"""`bot.api`, as a program uses it: with no platform, and no commands."""

import asyncio
import inspect
from importlib import resources

import pytest

import bot.api
from bot.api import NotAllowed, TurnState, UserError, open_home
from bot.api.operations import Operations
from bot.chat import Person
from tests.harness import BOB, GM, LIN, TAVERN
from tests.rig.model import HttpError
from tests.support.proposals import PROSE, change, finalized

SABLE, WREN = Person("web:1", "Sable"), Person("web:2", "Wren")

# What a player may do. Every other operation must refuse one.
OPEN_TO_PLAYERS = {
    "story": {"status", "spending", "transcript", "erase"},
    "turns": {"say", "settled", "retry", "extend", "swipe", "swipe_greeting", "undo"},
    "whispers": {"send", "split", "channel_for"},
    "dice": {"roll"},
    "directing": {"last_whisper", "player_opening"},
    "catching_up": {"recap", "quests", "timeline"},
    "facts": {"sheet", "of_turn"},
    "cast": {"members", "minors", "own_character"},
    "lore": {"entries"},
    "personas": {"profile"},
    "library": {"personas"},
    "shelves": {"portrait"},
    "simulation": {"join", "role", "leave"},
    "recall": {"search", "around"},
    "order": {"show", "join", "next", "ping_me"},
    "characters": {"offered", "take", "take_from"},
    "values": {"of_cast"},
    "scripts": {"unfold"},
}


@pytest.fixture
async def talekeep(home):
    home.write("personas/ann.yaml", "name: Ann\nnick_name: [Annie]\nprompt: A baker.\n")
    async with open_home(home.folder) as opened:
        await opened.channel("study").story.use("ann")
        yield opened


def operations(channel):
    for group, members in vars(channel).items():
        if isinstance(members, Operations):
            for name, method in inspect.getmembers(members, inspect.iscoroutinefunction):
                if not name.startswith("_"):
                    yield group, name, method


async def test_a_player_is_refused_all_that_is_not_meant_for_players(talekeep):
    allowed = []
    for group, name, method in operations(talekeep.channel("study", SABLE)):
        if name not in OPEN_TO_PLAYERS.get(group, ()):
            parameters = inspect.signature(method).parameters.values()
            try:
                await method(*("ann" for each in parameters if each.default is each.empty))
            except NotAllowed:
                continue
            allowed.append(f"{group}.{name}")
    assert allowed == []


async def test_a_turn_is_played_reviewed_and_undone(talekeep, model):
    moderator, sable = talekeep.channel("study"), talekeep.channel("study", SABLE)
    model.will(finalized(change("goals.current", "sell the bakery")))
    assert [reply.text for reply in await sable.turns.say("Who are you?")] == [PROSE]
    (review,) = await moderator.reviews.pending()
    (decision,) = await moderator.reviews.decide([review.id], accept=True)
    (facts,) = (await moderator.facts.sheet()).facts.values()
    assert decision.is_made and facts["/goals/current"].value == "sell the bakery"
    assert (await sable.facts.sheet()).facts == {}  # A persona's goals are its own.

    assert (await moderator.turns.undo()).turn == 1
    status = await sable.story.status()
    assert (status.turns, status.turn_state) == (0, TurnState.IDLE)
    assert (await moderator.facts.sheet()).facts == {}


async def test_a_whisper_is_read_only_by_its_player(talekeep, model):
    sable, wren = talekeep.channel("study", SABLE), talekeep.channel("study", WREN)
    await wren.turns.say("Good evening.")
    model.will("The QUINCE is safe.")
    assert (await sable.whispers.send("ann", "I hid the QUINCE.")).text == "The QUINCE is safe."
    for reader, knows in [(sable, True), (wren, False), (talekeep.channel("study"), False)]:
        read = [await reader.story.transcript(), await reader.recall.search("QUINCE")]
        assert ["QUINCE" in repr(each) for each in read] == [knows, knows]


async def test_a_failed_reply_is_an_error_whose_details_are_for_moderators(talekeep, model):
    model.will(*[HttpError(401, "Incorrect API key")] * 2)
    told = []
    for person in (SABLE, bot.api.OPERATOR):
        with pytest.raises(UserError) as caught:
            await talekeep.channel("study", person).turns.say("Hello?")
        told.append(caught.value.text.render("en"))
    assert ["key" in text for text in told] == [False, True]


async def test_a_persona_is_served_with_its_prompts_and_state(home, model):
    card = """\
        name: Ann
        nick_name: [Annie]
        prompt: A baker.
        statePersistence: true
        outputFormat:
          mood: {description: How she feels}
          message: {description: What she says, reply: true}
    """
    home.write("personas/ann.yaml", card)
    async with open_home(home.folder) as talekeep:
        channel = talekeep.channel("study")
        await channel.story.use("ann")
        model.will('{"mood": "floury", "message": "Fresh today."}')
        await channel.turns.say("Any bread?")
        profile, prompts = await channel.personas.profile("ann"), await channel.personas.prompts()
        assert profile.nicknames == ("Annie",) and profile.output_format
        assert prompts.system == model.messages[0]["content"] and "floury" in prompts.volatile
        assert await channel.personas.state() == {"mood": "floury"}


async def test_subscribers_hear_what_was_saved_until_they_leave(talekeep, model):
    heard, channel = [], talekeep.channel("study")
    talekeep.subscribe(lambda _: 1 / 0)
    unsubscribe = talekeep.subscribe(heard.append)

    async def topics(operation):
        heard.clear()
        await operation
        await asyncio.sleep(0)
        assert all(each.place == channel.place for each in heard)
        return {topic for each in heard for topic in each.topics}

    model.will(finalized(change("appearance.hair", "short")))
    assert await topics(channel.turns.say("Hello.")) == {"messages", "facts"}
    assert await topics(channel.settings.set("speakers", "2")) == {"settings"}
    assert await topics(channel.library.edit_card("ann", "prompt", "A smith.")) == {"library"}
    assert await topics(channel.cast.add("mira")) >= {"cast"}
    assert "story" in await topics(channel.turns.undo())
    assert await topics(channel.facts.sheet()) == set()
    unsubscribe()
    assert await topics(channel.turns.say("Ann, hello.")) == set()


async def test_what_a_program_does_in_a_platforms_channel_is_posted_later(home, game):
    await game.rp("use mira")
    await game.say("Mira, hello", by=BOB)
    await game.stop()
    async with open_home(home.folder) as talekeep:
        assert await talekeep.places() == [TAVERN]
        assert (await talekeep.channel(TAVERN, LIN).story.transcript())[-1].text == "Reply 1."
        await talekeep.channel(TAVERN, GM).turns.say("Mira, a room?")
    assert game.shown[-1] == "Reply 1."
    await game.start()
    await game.stage.settled(TAVERN)
    assert game.shown[-1] == "Reply 2."


async def test_a_programs_own_mistakes_are_named_and_change_nothing(talekeep, tmp_path):
    with pytest.raises(ValueError, match="has a prefix"):
        talekeep.channel("study", Person("ann", "Not the baker"))
    with pytest.raises(ValueError, match="'zh'"):
        talekeep.channel("study", language="zh-CN")
    with pytest.raises(ValueError, match="'server'"):
        await talekeep.channel("study").recall.set_scope("everything")
    with pytest.raises(FileNotFoundError, match="is no folder"):
        await open_home(tmp_path / "typo").__aenter__()
    assert not (tmp_path / "typo").exists()


def test_a_record_is_whole_however_it_is_dumped():
    record = bot.api.Change(subject="ann", op="add", path="inventory.gold", value=3)
    assert bot.api.Change(**record.model_dump(exclude_unset=True)) == record


def test_the_package_is_typed_and_has_the_names_that_it_offers():
    assert resources.files("bot").joinpath("py.typed").is_file()
    assert [name for name in bot.api.__all__ if not hasattr(bot.api, name)] == []
