"""Players who speak through PluralKit or Tupperbox, and other bots on Discord."""

import asyncio
import dataclasses
import itertools

import pytest

from bot.chat import Capabilities, Person
from bot.play.intake import reposts
from tests.harness import BOB, GM, LIN, TAVERN, until
from tests.rig.discord.guild import User
from tests.rig.discord.messages import Message
from tests.rig.model import Stream

HOLD = 0.4


class Proxy:
    """What a proxy bot does, step by step."""

    def __init__(self, game):
        self._game = game
        self._ids = (f"p{n}" for n in itertools.count())

    async def post(self, text, by=LIN, **details):
        await self._game.post(text, by, id=(message := next(self._ids)), **details)
        return message

    async def repost(self, name, text):
        return await self.post(text, Person(f"test:hook/{name}", name, bot=True), relayed=True)

    async def delete(self, message):
        await self._game.stage.revise(TAVERN, message, "")

    async def replies(self):
        await self._game.stage.settled(TAVERN)
        shown, self._game.shown = self._game.shown, []
        return shown

    async def say(self, original, name, text, by=LIN, delete_first=False, after=None):
        message = await self.post(original, by)
        await (until(after) if after else asyncio.sleep(0.02))
        if delete_first:
            await self.delete(message)
        self.last = await self.repost(name, text)
        if not delete_first:
            await self.delete(message)
        return await self.replies()


@pytest.fixture
async def proxy(home, game):
    home.write("personas/mira.yaml", "name: Mira\nprompt: An innkeeper.\n")
    game.capabilities = Capabilities(draft_interval=0.0, proxy_hold=HOLD)
    await game.rp("use mira")
    game.shown.clear()
    return Proxy(game)


def talk(model):
    text = "\n".join(m["content"] for m in model.messages[1:] if m["role"] == "user")
    return [line for line in text.splitlines() if line.startswith(("Kael", "Lin", "Bob", "Nia"))]


@pytest.mark.parametrize("delete_first", [False, True])
async def test_a_first_post_is_answered_once_as_the_character(proxy, game, model, delete_first):
    model.will(Stream(["Hello, ", 0.05, "Lin."]), "Hello, Kael.")
    asked = lambda: model.requests  # noqa: E731
    replies = await proxy.say("k: Mira, hello", "Kael", "Mira, hello", LIN, delete_first, asked)
    assert replies == ["Hello, Kael."] and not any("Hello, L" in d for d in game.drafts)
    assert talk(model) == ["Kael: Mira, hello"]
    await game.start()
    await game.say("Mira?", BOB)
    assert talk(model) == ["Kael: Mira, hello", "Bob: Mira?"]
    assert "k:" not in await game.rp("tree")


@pytest.mark.parametrize("delete_first", [False, True])
@pytest.mark.parametrize("form", ["k: {}", "[{}]", "{} -k", "{}", "!k {}"])
async def test_a_known_tag_needs_one_call(proxy, model, form, delete_first):
    await proxy.say(form.format("I come in"), "Kael", "I come in")
    assert not model.requests
    asked = lambda: model.requests  # noqa: E731
    replies = await proxy.say(form.format("Mira?"), "Kael", "Mira?", LIN, delete_first, asked)
    assert replies == ["Reply 1."] and len(model.requests) == 1
    assert talk(model) == ["Kael: I come in", "Kael: Mira?"]
    await proxy.say(form.format("Mira!"), "Kael", "Mira!")
    assert talk(model) == ["Kael: I come in", "Kael: Mira?", "Kael: Mira!"]


async def test_a_plain_message_waits_out_the_hold_with_the_model_at_work(proxy, game, model):
    model.will(Stream(["Good ", 0.05, "evening."]))
    await proxy.post("Mira, hello")
    await until(lambda: model.requests)
    await asyncio.sleep(0.1)
    assert game.shown == game.drafts == []
    assert await proxy.replies() == ["Good evening."] and len(model.requests) == 1


async def test_a_player_who_stops_proxying_is_answered_as_themselves(proxy, model, monkeypatch):
    monkeypatch.setattr("bot.play.intake.reposts._EXPECTED_SECONDS", HOLD)
    await proxy.say("I come in", "Kael", "I come in")
    await proxy.post("Mira, it is me")
    assert await proxy.replies() == ["Reply 2."]
    assert talk(model) == ["Kael: I come in", "Lin: Mira, it is me"]
    await proxy.post("Mira, still me")
    assert await proxy.replies() == ["Reply 3."]


async def test_only_the_repost_decides_whether_she_is_called(proxy, model):
    assert await proxy.say("Mira> I sit down", "Kael", "I sit down") == []
    assert await proxy.say("k: ((Mira, brb))", "Kael", "((Mira, brb))") == []
    assert await proxy.say("k:// Mira, brb", "Kael", "// Mira, brb") == []
    assert len(await proxy.say("/k Mira, ale", "Kael", "Mira, ale")) == 1
    assert talk(model) == ["Kael: I sit down", "Kael: Mira, ale"]


async def test_a_repost_after_the_reply_gets_no_second_one(proxy, game, model):
    assert await proxy.say("k: Mira?", "Kael", "Mira?", after=lambda: game.shown) == ["Reply 1."]
    await game.say("Mira!", BOB)
    assert talk(model) == ["Kael: Mira?", "Bob: Mira!"]


async def test_characters_stay_apart_and_outlive_a_rename(proxy, game, model):
    await proxy.post("k: yes", LIN)
    await proxy.post("n: yes", BOB)
    await proxy.repost("Kael", "yes")
    await proxy.repost("Nia", "yes")
    await proxy.say("x: I am Kael", "Kael", "I am Kael", BOB)
    await game.start()
    await proxy.say("k: Mira?", "Kael the Bold", "Mira?")
    first, second, third, last = talk(model)
    assert (first, second, last) == ("Kael the Bold: yes", "Nia: yes", "Kael the Bold: Mira?")
    assert third.startswith("Kael #") and "earlier called Kael" in model.prompt


async def test_one_message_can_hold_two_characters(proxy, model):
    message = await proxy.post("k: Mira, ale\nn: and bread")
    await proxy.repost("Kael", "Mira, ale")
    await proxy.repost("Nia", "and bread")
    await proxy.delete(message)
    assert len(await proxy.replies()) == 1
    await proxy.post("Mira?", BOB)
    await proxy.replies()
    assert talk(model) == ["Kael: Mira, ale", "Nia: and bread", "Bob: Mira?"]


async def test_the_repost_can_be_edited_and_deleted(proxy, game, model):
    await proxy.say("k: I steal it", "Kael", "I steal it")
    await game.stage.revise(TAVERN, proxy.last, "I buy it")
    await proxy.say("k: oops", "Kael", "oops", delete_first=True)
    await proxy.delete(proxy.last)
    await game.say("Mira?", BOB)
    assert talk(model) == ["Kael: I buy it", "Bob: Mira?"]


async def test_limits_rights_and_erasure_follow_the_account(home, proxy, game, model):
    home.configure(limits={"player_turns_per_minute": 3})
    await game.start()
    await game.rp("me describe Tall, with a scar", LIN)
    await proxy.replies()
    assert len(await proxy.say("k: Mira, my secret", "Kael", "Mira, my secret")) == 1
    assert "Tall, with a scar" in model.prompt
    assert "moderator" in await game.rp("retry", BOB)
    assert "Reply" in await game.rp("retry", LIN)
    await proxy.replies()
    assert len(await proxy.say("n: Mira, two", "Nia", "Mira, two")) == 1
    await game.rp("undo", LIN)
    assert game.stage.table(TAVERN).current.view.turns == 1
    await proxy.replies()
    (notice,) = await proxy.say("z: Mira, four", "Zed", "Mira, four")
    assert "Reply" not in notice
    await game.rp("me forget yes", LIN)
    await game.stop()
    assert home.query("select distinct player from usage") == [(LIN.id,)]
    assert not any("secret" in str(row) for row in home.query("select body from entries"))


async def test_a_feed_is_context_whatever_it_calls_itself(proxy, game, model):
    await game.rp("settings set answerAll true")
    await game.rp("settings set joinIn 1")
    await proxy.replies()
    for name in ("Gwen", "Kael", "News"):
        await proxy.repost(name, "Mira, read this")
        await proxy.repost(name, "/rp off")
    assert await proxy.replies() == [] and not model.requests
    await proxy.say("g: hello", "Boss", "hello", dataclasses.replace(GM, name="Gwen"))
    assert "News: Mira, read this" in model.prompt and "a moderator" not in model.prompt


async def test_on_discord(home, discord, server, model):
    home.write("personas/mira.yaml", "name: Mira\nprompt: An innkeeper.\n")
    home.configure(discord={"proxy_hold_seconds": 3})
    await server.start()
    await discord.ready()
    tavern, player = discord.channels[1], discord.players[0]
    await discord.slash(tavern, discord.moderator, "rp use", "mira")

    model.will("Hello, stranger.", "Hello, Kael.")
    original = await discord.say(tavern, player, "k: Mira, hello")
    await until(lambda: model.requests)
    await discord.proxy_say(tavern, "Kael", "Mira, hello", replacing=original)
    reply = await discord.next_message(tavern)
    assert reply.revisions == ["Hello, Kael."] and talk(model) == ["Kael: Mira, hello"]

    roll = {"title": "Mira's luck", "fields": [{"name": "Total", "value": "17"}]}
    discord._world.post(Message(tavern, User("Avrae", bot=True)), {"embeds": [roll]})
    await discord.say(tavern, player, "!roll d20 Mira")
    await discord.say(tavern, player, "((Mira is slow today))")
    original = await discord.say(tavern, player, "k: ale, please", reply_to=reply)
    quote = f"> [Reply to](<https://discord.com/channels/1/2/{reply.id}>) @Mira\n> Hello\n"
    await discord.proxy_say(tavern, "Kael", f"{quote}ale, please", replacing=original)
    assert (await discord.next_message(tavern)).content == "Reply 3."
    assert "Avrae: Mira's luck\n  Total: 17" in model.prompt
    assert talk(model) == ["Kael: Mira, hello", "Kael (> Mira: Hello, Kael.): ale, please"]
    assert "d20" not in model.prompt and "slow" not in model.prompt
    assert "Only a moderator" in (await discord.slash(tavern, player, "rp off")).text


async def test_a_reproxy_renames_the_line_and_keeps_its_player(home, proxy, model, monkeypatch):
    monkeypatch.setattr(reposts, "_PAIRING_SECONDS", 0.5)
    assert await proxy.say("k: Mira, ale", "Kael", "Mira, ale")
    first = proxy.last
    await asyncio.sleep(0.6)
    await proxy.post("pk;reproxy Juno")
    await proxy.repost("Juno", "Mira, ale")
    await proxy.delete(first)
    assert await proxy.replies() == []
    await proxy.post("Mira, and me?", BOB)
    await proxy.replies()
    assert [message["content"] for message in model.messages[1:2]] == ["Juno: Mira, ale"]
    assert model.prompt.count("Mira, ale") == 1
    erased = (await home.cli("erase", LIN.id, "--yes"))[1]
    assert "Messages: 1" in erased


async def test_a_tag_that_is_edited_in_makes_the_line_a_character_s(
    proxy, game, model, monkeypatch
):
    monkeypatch.setattr(reposts, "_PAIRING_SECONDS", 0.5)
    message = await proxy.post("Mirra, ale")
    await asyncio.sleep(0.6)
    await game.stage.revise(TAVERN, message, "k: Mira, ale")
    await proxy.repost("Kael", "Mira, ale")
    await proxy.delete(message)
    assert await proxy.replies() == ["Reply 1."]
    assert model.prompt.count(", ale") == 1 and "Kael: Mira, ale" in model.prompt
