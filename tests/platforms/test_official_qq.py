"""Official QQ, through a real process and a stand-in for its platform."""

import asyncio
import json

import httpx
import pytest

from bot.chat import Unreachable
from bot.i18n import UserError
from bot.platforms.qq.official import inbound, markup, windows
from bot.platforms.qq.official.connection import check
from bot.play.intake.queue import MOST_IN_LINE
from bot.settings.home import load_home
from tests.harness import until
from tests.rig.model import Stream
from tests.rig.official_qq import MESSAGES, SECRET
from tests.support.proposals import PROSE, change, finalized, trust

GROUP, OWNER, LIN = "GROUP", "OWNER", "LIN"


def long_reply(parts):
    return "\n\n".join(f"Part {n}. " + "word " * 250 for n in range(1, parts + 1))


@pytest.fixture
def play(official, server):
    async def play():
        await server.start()
        await official.ready()
        assert "Ann" in (await official.ask(GROUP, OWNER, "/rp use ann")).text

    return play


async def received(official, count, chat=GROUP):
    return [await official.next(chat) for _ in range(count)]


async def restart(official, server):
    await server.kill()
    await official.hang_up()
    await server.start()
    await official.ready()


async def test_a_group_and_a_private_chat_play(play, official, model, server):
    await play()
    assert "Only a moderator" in (await official.ask(GROUP, LIN, "/rp off")).text
    model.will(long_reply(3))
    asked = await official.say(GROUP, LIN, "a story &lt;please&gt;")
    parts = await received(official, 3)
    assert [(p.body["msg_id"], p.body["msg_seq"]) for p in parts] == [(asked, n) for n in (1, 2, 3)]
    assert "Lin: a story <please>" in model.prompt

    await official.say(GROUP, LIN, "a story &lt;please&gt;", id=asked)
    own = {"id": "BOT", "bot": True, "member_openid": "BOT"}
    await official.say(GROUP, "BOT", "Ann echoes", kind="GROUP_MESSAGE_CREATE", author=own)
    await official.say(GROUP, LIN, "just talk", kind="GROUP_MESSAGE_CREATE")
    await official.dispatch("GROUP_AT_MESSAGE_CREATE", {"content": "a private word"})
    as_documented = {"member_openid": "00AB12CD"}
    assert (await official.ask(GROUP, "", "hello", author=as_documented)).text == "Reply 2."
    assert "just talk" in model.prompt and "QQ-12CD: hello" in model.prompt
    assert "echoes" not in model.prompt

    await official.ask(GROUP, OWNER, "/rp undo")
    await until(lambda: official.recalled)
    await official.ask(None, LIN, "/rp 使用 ann")
    assert (await official.ask(None, LIN, "你好")).text == "Reply 3."
    assert official.refused == [] and await server.stop() == 0
    assert "a private word" not in server.log and SECRET not in server.log


async def test_what_a_window_cannot_take_follows_the_next_message(play, official, model, server):
    await play()
    model.will(long_reply(12))
    await official.say(GROUP, LIN, "go on at length")
    parts = await received(official, 5)
    assert "Parts left: 7" in parts[-1].text and "Parts left" not in parts[-2].text
    assert "Ann" in (await official.ask(GROUP, LIN, "/rp status")).text
    parts += await received(official, 4)
    await asyncio.sleep(0.2)  # For the last part's progress to be saved.
    await restart(official, server)
    await official.say(GROUP, LIN, "and then?")
    parts += await received(official, 4)
    starts = [f"Part {n}" for n in range(1, 13)] + ["Reply 2"]
    assert [part.text.partition(".")[0] for part in parts] == starts


async def test_late_lost_and_interrupted_replies_arrive_once(play, official, model, server):
    await play()
    thinking = asyncio.Event()
    model.will(Stream([thinking, "Late."]))
    await official.say(GROUP, LIN, "slowly")
    official.expire_windows()
    thinking.set()
    await until(lambda: official.refused)
    official.expire_token()
    await official.say(GROUP, LIN, "well?")
    assert [part.text for part in await received(official, 2)] == ["Late.", "Reply 2."]

    official.lose_answers = 1
    assert (await official.ask(GROUP, LIN, "again")).text == "Reply 3."
    await until(lambda: 40054005 in official.refused and official.heartbeats)
    await official.hang_up()
    assert (await official.ask(GROUP, LIN, "while you were away")).text == "Reply 4."
    assert [greeting["op"] for greeting in official.greetings] == [2, 6]

    model.will(Stream([asyncio.Event()]), "After the crash.")
    await official.say(GROUP, LIN, "one more")
    await until(lambda: len(model.requests) == 5)
    await restart(official, server)
    assert (await official.next(GROUP)).text == "After the crash."


async def test_a_part_in_flight_at_a_kill_is_not_shown_twice(home, play, official, model, server):
    await play()
    model.will(long_reply(2))
    official.stalls[GROUP] = asyncio.Event()
    first = await official.ask(GROUP, LIN, "go on")
    await server.kill()
    official.stalls.pop(GROUP).set()
    await restart(official, server)
    assert (await official.next(GROUP)).text.startswith("Part 2") and first.repeated
    await until(lambda: not home.query("SELECT 1 FROM outbox"))
    await official.ask(GROUP, OWNER, "/rp undo")
    await until(lambda: official.recalled)
    assert official.recalled == ["sent-2"]


async def test_silent_chats_give_up_only_when_too_many_wait(home, official, monkeypatch):
    monkeypatch.setattr(windows, "_PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(windows, "_MOST_CHATS_WAITING", 1)
    chats = windows.Windows(load_home(home.folder).settings.official_qq)
    lin, bob = map(inbound.private_place, (LIN, "BOB"))
    waiting = asyncio.create_task(chats.wait(lin, None, "Late."))
    await asyncio.sleep(0.05)
    chats.release(lin, window := chats.open(lin, "msg_id", "hello"))
    assert await waiting is window
    waits = [chats.wait(place, None, "Late.") for place in (bob, inbound.private_place("CY"))]
    with pytest.raises(Unreachable):
        await asyncio.gather(*waits)


async def test_a_flooded_group_is_told_once_and_commands_get_through(home, play, official):
    await play()
    official.stalls[GROUP] = stall = asyncio.Event()
    await official.ask(GROUP, LIN, "/rp status")  # It holds up the group's queue.
    for number in range(MOST_IN_LINE + 20):
        await official.say(GROUP, LIN, f"noise {number}", kind="GROUP_MESSAGE_CREATE")
    await official.say(GROUP, OWNER, "/rp story new Calm")
    assert "Ann" in (await official.ask("ANOTHER", OWNER, "/rp use ann")).text
    stall.set()
    assert "busy" in (await official.next(GROUP)).text
    await until(lambda: home.query("SELECT 1 FROM stories WHERE title = 'Calm'"))
    assert "busy" not in (await official.next(GROUP)).text
    assert home.query("SELECT count(*) FROM entries WHERE kind = 'said'") == [(MOST_IN_LINE,)]


async def test_links_mentions_and_secrets_do_not_get_through(home, play, official, model):
    home.configure(official_qq={"registered_urls": [official.registered]})
    await play()
    model.will(f"<qqbot-at-everyone /> See https://evil.net/x or {official.registered}")
    assert (await official.ask(GROUP, LIN, "links")).text == (
        f"＜qqbot-at-everyone /> See evil·net/x or {official.registered}"
    )
    model.will("Read notes.md first.", "Some forbidden words.")
    assert (await official.ask(GROUP, LIN, "files")).text == "Read notes·md first."
    assert "Ann" in (await official.ask(GROUP, LIN, "swear")).text

    assert "within the hour" in (await official.ask(GROUP, OWNER, "/rp inspect system")).text
    await official.ask(None, LIN, "hello")
    await official.ask(None, OWNER, "hello")
    assert "A baker" in (await official.next(OWNER)).text
    await official.say(None, OWNER, "((a new window))")
    assert "privately" in (await official.ask(GROUP, OWNER, "/rp inspect system")).text
    assert "A baker" in (await official.next(OWNER)).text
    assert not any("A baker" in sent.text for sent in official.sent if sent.chat != OWNER)


async def test_a_long_answer_to_a_command_gives_way_to_the_story(home, play, official):
    home.configure(limits={"open_library_in_private": True})
    home.write("personas/ann.yaml", "name: Ann\nprompt: " + "bread " * 1400 + "THE END")
    await play()
    await official.ask(None, LIN, "/rp use ann")
    await official.say(None, LIN, "/rp inspect system")
    assert "Parts left" in (await received(official, 4, LIN))[-1].text
    assert (await official.ask(None, LIN, "hello")).text == "Reply 1."
    await until(lambda: any("THE END" in sent.text for sent in official.sent))
    assert official.refused == []


async def test_a_card_is_imported_and_exported(play, official):
    await play()
    assert "send the file" in (await official.ask(None, LIN, "/rp library import")).text
    card = official.attachment("bea.json", b'{"name": "Bea", "description": "A beekeeper."}')
    assert "Bea" in (await official.ask(None, LIN, "", attachments=[card])).text
    sent = await official.ask(None, LIN, "/rp library export bea")
    exported = official.files[sent.body["media"]["file_info"]]
    assert sent.body["msg_type"] == 7 and len(exported) > 100 and official.refused == []


async def test_the_operator_erases_a_player_and_hands_on_a_story(home, play, official):
    await play()
    await official.ask(GROUP, LIN, "my address")
    assert "Messages: 1" in (await home.cli("erase", f"official_qq:{LIN}", "--yes"))[1]
    (story,) = json.loads((await home.cli("stories", "--json"))[1])
    await official.ask(GROUP, OWNER, "/rp story new")
    assert (await home.cli("hand", story["id"], "official_qq:group:ANOTHER"))[0] == 0
    await official.ask("ANOTHER", OWNER, f"/rp story resume {story['id']}")
    assert (await official.ask("ANOTHER", LIN, "hello")).text == "Reply 2."


async def test_a_button_is_obeyed_only_for_a_moderator(keeping_state, play, official, model):
    await play()
    model.will(finalized(change("questFlags.king", "dead", reason="![x](y) <@all>")))
    assert (await official.ask(GROUP, LIN, "the king?")).text == PROSE
    card = await official.next(GROUP)
    assert list(card.buttons) == ["Accept", "Reject", "Item 1"] and "](" not in card.text
    assert "<@" not in card.text
    assert "Only a moderator" in (await official.press(card, LIN, "Accept")).text
    official.roles = {"NEW": "admin"}
    assert "Only a moderator" in (await official.press(card, OWNER, "Accept")).text
    official.member_lookup = False
    assert "/rp review accept" in (await official.press(card, "NEW", "Accept")).text
    assert "dead" not in (await official.ask(GROUP, "NEW", "/rp state show")).text
    assert "Accepted by" in (await official.press(card, "NEW", "Accept")).text
    await until(lambda: len(official.acknowledged) == 4)


async def test_text_commands_stand_in_for_refused_keyboards(keeping_state, play, official, model):
    official.keyboards = False
    await play()
    model.will(finalized(trust()), finalized(change("questFlags.king", "dead")))
    await official.ask(GROUP, LIN, "trust me")
    card = await official.next(GROUP)
    command = card.text.partition("Accept: ")[2].splitlines()[0]
    assert "Accepted by" in (await official.ask(GROUP, OWNER, command)).text
    await official.ask(GROUP, LIN, "the king?")
    command = "/rp review accept" + (await official.next(GROUP)).text.split("review accept")[1][:2]
    assert "Accepted by" in (await official.ask(GROUP, OWNER, command)).text
    assert official.refused == [40034012]


async def test_it_runs_beside_onebot_and_discord_and_opens_no_route(
    home, play, official, qq, discord
):
    official.intents = MESSAGES  # It may not have buttons, and must do without.
    await play()
    await discord.ready()
    assert "Ann" in (await discord.slash(discord.channels[1], discord.owner, "rp use", "ann")).text
    await qq.connect()
    async with httpx.AsyncClient(trust_env=False) as client:
        for path in ("qq/", "qq/webhook"):
            url = f"http://127.0.0.1:{home.settings['onebot']['port']}/{path}"
            assert (await client.post(url, json={"op": 13})).status_code == 404
    assert (await official.ask(GROUP, LIN, "hello")).text == "Reply 1."


@pytest.mark.parametrize(
    ("fault", "sentence", "connections"),
    [({}, "QQ refused official_qq.app_id", 0), ({"close_with": 4915}, "banned", 1)],
)
async def test_a_refusal_is_a_sentence_and_no_loop(home, official, fault, sentence, connections):
    vars(official).update(fault)
    code, output = await home.cli("run", env={} if fault else {"QQ_APP_SECRET": "wrong-secret"})
    assert code == 1 and sentence in output and "Traceback" not in output
    assert len(official.greetings) == connections


async def test_a_check_names_the_bot_or_the_fault(home, official):
    settings = load_home(home.folder).settings.official_qq
    assert await check(settings, SECRET) == "Keeper"
    official.address_listed = False
    with pytest.raises(UserError, match="IP allow-list"):
        await check(settings, SECRET)
    with pytest.raises(UserError, match="QQ refused"):
        await check(settings, "wrong")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("去www.a.cn看看", "去www·a·cn看看"),
        ("https://example.com.evil.net/", "example·com·evil·net/"),
        ("example.com/a", "example.com/a"),
        ("relationship.bob.trust is 0.5, and 1 < 2", "relationship.bob.trust is 0.5, and 1 < 2"),
        ("<@all> @everyone", "＜@all> ＠everyone"),
    ],
)
def test_only_links_and_tags_are_rewritten(text, shown):
    assert markup.plain(text, ["https://example.com/"]) == shown
