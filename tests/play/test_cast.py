"""Several personas in one story, each knowing only what she witnessed."""

import asyncio
import json

import pytest

from bot.chat import Place, Quote
from bot.story.proposal import TOOL_NAME
from tests.harness import BOB, CELLAR, GM, LIN, PRIVATE, until
from tests.rig.model import HttpError, Reply, ToolCall
from tests.rig.responders import prompt_text
from tests.support.tavern import add, card

GROUP, OWNER, PLAYER = 700, 1, 2


@pytest.fixture
def cards(home):
    for name in ("Ann", "Ann Lee", "Cole", "Dee"):
        home.write(
            f"personas/{name[-3:].lower()}.yaml", f"name: {name}\nprompt: card-of-{name[-3:]}"
        )


@pytest.fixture
async def cast(cards, game):
    for persona in ("ann", "ole", "dee", "lee"):
        await game.rp(f"cast add {persona}")


def speakers(model, since=0):
    systems = [request.body["messages"][0]["content"] for request in model.requests[since:]]
    return [system.partition("card-of-")[2][:3] for system in systems]


def stating(text, domain, value, field=None, op="replace"):
    evidence = [{"source": "assistant", "quote": text}]
    change = {"op": op, "target": {"domain": domain, "field": field}, "value": value}
    event = {"kind": "k", "summary": f"event {value}", "confidence": 1, "evidence": evidence}
    lists = {"stateChanges": [change | {"confidence": 1, "evidence": evidence}], "events": [event]}
    return Reply(text, [ToolCall(TOOL_NAME, lists)])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Dee, and you, Ann?", ["Dee", "Ann"]),
        ("Ann Lee, come here", ["Lee"]),
        ("Cole Dee Ann Lee, Ann", ["ole", "Dee", "Lee"]),
        ("also deep coleslaw", []),
    ],
)
async def test_those_addressed_answer_in_order_up_to_the_cap(cast, game, model, line, expected):
    assert len(await game.say(line)) == len(expected) and speakers(model) == expected
    assert all(prompt_text(request.body).count("card-of-") == 1 for request in model.requests)


async def test_a_quote_or_a_bare_mention_finds_its_persona(cast, game, model):
    model.will("Dee speaks.", "Cole speaks.")
    await game.say("Dee and Cole?")
    assert "Dee: Dee speaks." in model.messages[-1]["content"]
    await game.say("go on", mentions_bot=True)
    await game.say("really?", quote=Quote("Dee", "Dee speaks.", ours=True))
    assert speakers(model, 2) == ["ole", "Dee"]
    await game.say("and that?", quote=Quote("Bot", "Dee speaks.", ours=True))
    assert "(> Dee: Dee speaks.): and that?" in model.prompt
    await game.say("and this?", quote=Quote("Cole", "Long forgotten.", ours=True))
    assert speakers(model)[-1] == "ole"


@pytest.mark.parametrize(("banter", "expected"), [("off", ["Ann"]), ("on", ["Ann", "ole", "Dee"])])
async def test_personas_cannot_set_each_other_off_without_end(cast, game, model, banter, expected):
    await game.rp(f"settings set banter {banter}")
    model.will(*["Cole, Dee, Ann Lee and Ann!"] * 9)
    await game.say("Ann?")
    assert speakers(model) == expected


async def test_macros_are_each_cards_own(home, game, model):
    for name in ("Alma", "Bert"):
        await add(
            home, card(name, description="{{char}} owes {{user}} gold; {{group}}; {{persona}}")
        )
    await game.rp("cast add alma")
    await game.rp("cast add bert")
    await game.say("Bert?")
    assert "Bert owes Lin gold; Bert, Alma" in model.prompt
    await game.rp("me name Kael", LIN)
    await game.rp("me describe A tall ranger", LIN)
    assert "Choose another" in await game.rp("me name kael", BOB) + await game.rp(
        "me name Alma", BOB
    )
    await game.say("Bert?")
    assert "Bert owes Kael gold; Bert, Alma; A tall ranger" in model.prompt
    assert "Kael: Bert?" in model.messages[-1]["content"]


async def test_she_knows_nothing_from_before_she_joined_or_while_away(home, cards, game, model):
    home.configure(model={"state": "inline"})
    await game.rp("use ann")
    model.will(stating("I keep it well.", "inventory", "zearly", "note"))
    await game.say("Ann, zbefore")
    await game.rp("cast add dee")
    await game.rp("cast away dee")
    model.will(stating("Into the cellar.", "location", "zcellar"))
    assert len(await game.say("Ann and Dee, zaway", id="away")) == 2
    await game.rp("cast back dee")
    await game.start()
    model.will(*[stating("Nothing to it.", "conditions", "zshared", "mood")] * 2)
    await game.say("Dee?", quote=Quote("Lin", "Ann and Dee, zaway", False, "away"))
    secrets = ("zbefore", "zearly", "zaway", "zcellar")
    assert not any(word in model.prompt for word in secrets)
    await game.say("Ann?")
    assert all(word in model.prompt for word in (*secrets, "zshared"))
    assert "zcellar" in await game.rp("state show", BOB)


async def test_a_whisper_stays_between_two(home, cast, game, model):
    home.configure(model={"state": "inline"})
    await game.start()
    model.will(stating("zreply it is.", "inventory", ["zitem"], "bag"))
    assert "zreply" in await game.rp("whisper ann zwhisper", LIN)
    model.will(stating("zreply again.", "knowledge", "zknown", "who"))
    await game.rp("whisper Ann zwhisper again", LIN)
    assert "1. 🔒 a secret" in game.shown[-1] + game.shown[-2]
    await game.rp("review accept 1")
    assert "zknown" in await game.rp("inspect state")
    assert "zreply again" in await game.rp("whisper ann", LIN)

    model.will(stating("A rope, too.", "inventory", "rope", "bag", op="add"))
    seen = await game.say("Ann, what now?", BOB)
    assert "zwhisper" in model.prompt and "zitem" in model.prompt
    model.will(stating("Nothing to it.", "conditions", "calm", "mood"))
    seen += [*await game.say("Dee?", BOB), model.prompt]
    for command in (
        "state show",
        "turn show 1",
        "turn show 3",
        "recall zwhisper zreply",
        "whisper ann",
    ):
        seen.append((await game.rp(command, BOB)).replace("zwhisper zreply", ""))
    seen += [await game.rp("tree"), await game.rp("status", BOB)]
    assert [
        text for text in seen if "z" + "whisper" in text or "zreply" in text or "zitem" in text
    ] == []


async def test_rewinds_pass_over_other_peoples_whispers(cast, game, model):
    model.will("first", "zanswer", "second")
    await game.say("Ann?", BOB)
    await game.rp("whisper dee zask", LIN)
    assert "second" in await game.rp("retry", BOB)
    await game.say("Dee?", GM)
    assert model.prompt.index("second") < model.prompt.index("Dee?") and "zanswer" in model.prompt
    await game.rp("undo")
    await game.rp("undo", BOB)
    assert "taken back" in await game.rp("undo", LIN)
    await game.say("Dee?")
    assert "zask" not in model.prompt and "second" not in model.prompt


async def test_retry_takes_the_last_reply_and_undo_the_whole_turn(cast, game, model):
    model.will("a1", "d1", "d2")
    await game.say("Ann and Dee?")
    await game.rp("cast away dee")
    await game.rp("cast away ole")
    assert "d2" in await game.rp("retry", LIN) and speakers(model) == ["Ann", "Dee", "Dee"]
    assert "d1" in await game.rp("swipe 1", LIN)
    await game.rp("cast back ole")
    await game.say("Cole?")
    assert "Ann: a1\nDee: d1" in model.prompt
    await game.rp("undo")
    await game.rp("undo", LIN)
    await game.say("Cole?")
    assert "a1" not in model.prompt and "Dee?" not in model.prompt


async def test_a_failed_speaker_is_taken_up_again_and_a_failed_whisper_is_private(
    cast, game, model
):
    model.will("a1", HttpError(401, "no"))
    assert "cannot answer" in (await game.say("Ann, Dee?"))[-1]
    await game.rp("retry", LIN)
    assert speakers(model) == ["Ann", "Dee", "Dee"]
    model.will(HttpError(401, "no"))
    assert len(await game.say("/rp whisper dee psst")) == 1


async def test_a_private_chat_reaches_the_group(cast, game, model):
    await game.say("hello all")
    await game.start()
    assert "Reply 1" in await game.rp("whisper dee psst", LIN, PRIVATE)
    assert "hello all" in model.prompt and len(model.requests) == 1
    assert "Reply" not in await game.rp("whisper dee psst", BOB, PRIVATE)


async def test_each_has_her_own_summary(home, cast, game, model):
    home.configure(model={"context_tokens": 2400})
    await game.start()
    await game.rp("whisper ann zsecret", LIN)
    for number in range(12):
        await game.say(f"Ann, Dee: {number} " + "word " * 150)
        await asyncio.sleep(0.02)
    requests = [prompt_text(request.body) for request in model.requests]
    summaries = [text for text in requests if "running summary" in text]
    assert {("zsecret" in text, "is Ann." in text) for text in summaries} >= {
        (True, True),
        (False, False),
    }
    assert not any(
        "zsecret" in text for text in requests if "card-of-Dee" in text or "is Dee." in text
    )


async def test_on_discord_each_has_her_name_and_a_whisper_is_ephemeral(
    cards, discord, server, model
):
    await server.start()
    await discord.ready()
    channel, player = discord.channels[1], discord.players[0]
    for persona in ("ann", "dee"):
        await discord.slash(channel, discord.moderator, "rp cast add", persona)
    await discord.say(channel, player, "Dee, Ann?")
    assert [(await discord.next_message(channel)).author.name for _ in "12"] == ["Dee", "Ann"]
    model.will("*leans in* zreply")
    answer = await discord.slash(channel, player, "rp whisper", "ann", "zsecret")
    assert answer.ephemeral and "*leans in* zreply" in answer.text
    export = await discord.slash(channel, discord.moderator, "rp story export", "markdown")
    public = [message.content for message in discord.messages(channel)]
    public += [file.data.decode() for message in export.messages for file in message.files]
    assert "Dee, Ann?" in public[-1] and not any("zsecret" in t or "zreply" in t for t in public)


async def test_on_qq_a_whisper_works_from_a_private_chat(cards, qq, server, model):
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, OWNER, "/rp 阵容 添加 ann", role="owner")
    await qq.group_message(GROUP, PLAYER, "Ann?")
    await until(lambda: "Reply 1." in qq.texts(GROUP))
    await qq.private_message(PLAYER, "/rp 悄悄话 ann zsecret")
    assert "Reply 2." in (await qq.next_in_private(PLAYER)).text
    assert "Ann?" in model.prompt and "Reply 2." not in json.dumps(qq.texts(GROUP))


async def test_other_stories_keep_their_audiences(cards, game, model):
    for command in ("use ann", "cast add dee", "cast away dee"):
        await game.rp(command)
    await game.say("Ann, the password is zswordfish")
    for command in ("use dee", "cast add ann", "memory scope server"):
        await game.rp(command, at=CELLAR)
    for name, knows in (("Dee", False), ("Ann", True)):
        model.will(Reply("", [ToolCall("recall_memory", {"entities": ["password", "is"]})]), "Hm.")
        await game.say(f"{name}, tell me", at=CELLAR)
        assert ("zswordfish" in model.prompt) is knows


async def test_a_typed_whisper_finds_the_longest_name_and_outlasts_her_leaving(cast, game, model):
    await game.say("hello all")
    await game.rp("whisper Ann Lee, psst", LIN, PRIVATE)
    assert speakers(model) == ["Lee"] and "you): psst" in model.prompt
    assert "Ann, Cole" in await game.rp("whisper Nobody psst", LIN, PRIVATE)
    model.delay = 0.2
    whispering = asyncio.create_task(game.rp("whisper dee psst", LIN))
    await until(lambda: len(model.requests) == 2)
    await game.rp("cast away dee")
    assert "Reply" in await whispering


async def test_a_removed_lead_stays_out_and_a_character_is_recalled_by_name(cast, game, model):
    await game.rp("me name Kael", LIN)
    await game.say("Ann, I buried the apples")
    assert "apples" in await game.rp("recall Kael", BOB)
    await game.rp("cast remove ann")
    assert "Cole" in (await game.rp("status")).splitlines()[0]
    await game.rp("story new")
    assert "ann" not in await game.rp("cast list")


async def test_an_imported_group_turn_rewinds_like_any_other(home, cards, game, model):
    lines = [
        {"name": "Lin", "is_user": True, "mes": "zasked"},
        {"name": "Ann", "mes": "zann"},
        {"name": "Dee", "mes": "zone", "swipes": ["zone", "ztwo"], "swipe_id": 0},
    ]
    path = home.write("chat.jsonl", "\n".join(map(json.dumps, lines)))
    (story,) = json.loads((await home.cli("import", "--json", str(path)))[1])
    here = Place("test", "terminal:local", "terminal:local")
    await game.rp(f"story resume {story['id']}", at=here)
    assert "ztwo" in await game.rp("swipe 2", at=here)
    await game.rp("retry", at=here)
    assert speakers(model) == ["Dee"] and "zann" in model.prompt
    await game.rp("undo", at=here)
    await game.say("Ann?", at=here)
    assert "zann" not in model.prompt and "Reply 1" not in model.prompt


async def test_one_who_fails_holds_up_nobody(cast, game, model):
    model.will(HttpError(401, "no"))
    assert (await game.say("Ann, Cole?"))[-1] == "Reply 2."
    assert await game.say("Dee?", BOB) == ["Reply 3."] and speakers(model) == ["Ann", "ole", "Dee"]
    await game.say("Ann?")
    assert speakers(model, 3) == ["Ann"]
