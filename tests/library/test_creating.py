"""Making personas and worlds in the chat, with the model's help and without."""

import asyncio
import io

import pytest
from PIL import Image

from bot.chat import Place, Upload
from tests.harness import GM, LIN, PRIVATE, TAVERN
from tests.rig.discord.messages import File
from tests.rig.model import HttpError, Reply, ToolCall
from tests.support.story_files import zipped

ELSEWHERE = Place("test", "test:other", "test:other")
CARD = {
    "description": "Not this, since there is one.",
    "prompt": "You drowned the BAILIFF.",
    "Personality": ["Gruff.", "Counts under his breath."],
    "greeting": "*Tom leans on his pole.* Crossing?",
    "nicknames": '["Tommo", "Polesman"]',
}
WORLD = {
    "core": "The tide comes twice a night.",
    "entries": [
        {"name": "Eel Weir", "keys": ["weir"], "text": "[[Weir]] A bell hangs here."},
        {"name": "Eel Weir", "keys": "traps", "text": "[[Traps]]"},
        {"name": "No text"},
        "nonsense",
    ],
}


def drafted(parts):
    return Reply("", [ToolCall("write_draft", parts)])


def picture(colour="red", size=(40, 60)):
    Image.new("RGB", size, colour).save(output := io.BytesIO(), "JPEG")
    return output.getvalue()


def upload(name, data):
    async def fetch(_):
        return data

    return Upload(name, len(data), fetch)


def library(game):
    return game.stage.table(TAVERN).library


async def test_a_persona_made_from_a_few_words_plays_at_once_on_its_server_alone(game, model):
    assert "/rp use old-tom" in await game.rp("library create Old Tom: a ferryman")
    assert model.requests == []
    await game.rp("use old-tom")
    assert await game.say("Old Tom, a crossing?") and "a ferryman" in model.prompt
    assert "already one called Old Tom" in await game.rp("create old tom: again")
    assert "Old Tom" not in await game.rp("list", at=ELSEWHERE)


async def test_the_name_is_told_from_the_words(game):
    cases = {
        "Grimble Greedy goblin, and proud": ("Grimble", "Greedy goblin, and proud"),
        '"the grey man" who waits': ("the grey man", "who waits"),
        "Ann of the Mill, a baker": ("Ann of the Mill", "a baker"),
        "Lady Vex": ("Lady Vex", ""),
        "Bo a cook who has one rule: no eels": ("Bo", "a cook who has one rule: no eels"),
        "阿青，卖花的少女": ("阿青", "卖花的少女"),
        "角色 老周 摆渡人：话少": ("老周", "摆渡人：话少"),
        "../../x ---\nid: mira\n<!-- notes -->": ("../../x", "---\nid: mira\n<!-- notes -->"),
        "🦊 a fox": ("🦊", "a fox"),
        "default nobody": ("default", "nobody"),
    }
    for line, (name, words) in cases.items():
        await game.rp(f"create {line}")
        assert (name, words) in [(c.name, c.description) for c in library(game).cards()], line
    assert library(game).persona("default", "en").file is None
    assert "at most 80" in await game.rp(f"create {'x' * 81}")


async def test_a_draft_is_saved_only_as_a_moderator_accepts_it(game, model):
    await game.rp("create Tom a ferryman")
    model.will(drafted(CARD))
    shown = await game.rp("library draft tom make him guilty")
    assert "BAILIFF" in shown and "Not this" not in shown
    assert "make him guilty" in model.prompt and "a ferryman" in model.prompt
    assert library(game).persona("tom", "en").prompt == ""

    await game.start()  # It outlasts a restart.
    assert "Only a moderator" in await game.rp("library draft tom accept", LIN)
    assert "These can: prompt" in await game.rp("library draft tom edit hat red")
    assert "changed since" in await game.rp("library draft tom accept#0123")
    await game.rp("起草 tom 修改 开场白：Fare first.")
    await game.rp("library draft tom edit personality -")
    await game.rp("library edit tom nicknames Mine")
    assert "Saved in Tom: prompt, greeting." in await game.rp("library draft tom accept")
    tom = library(game).persona("tom", "en")
    assert (tom.description, tom.prompt, tom.personality) == ("a ferryman", CARD["prompt"], "")
    assert (tom.greetings, tom.nicknames) == (("Fare first.",), ("Mine",))
    assert "No draft" in await game.rp("library draft tom accept")
    assert len(model.requests) == 1


async def test_a_failed_draft_says_so_and_keeps_the_last(game, model):
    await game.rp("创建 阿青 卖花的少女")
    model.will(drafted({"nothing": 1}), drafted(CARD), *[HttpError(401, "bad key")] * 2)
    assert "Tommo, Polesman" in await game.rp("draft 阿青") and "主持人" in model.prompt
    assert "Nothing could be drafted" in await game.rp("draft 阿青")
    assert "已为阿青保存" in await game.rp("起草 阿青 确认")
    assert "every part" in await game.rp("draft 阿青")
    assert "operator's own" in await game.rp("draft mira", at=PRIVATE)


async def test_a_world_is_made_drafted_and_edited_in_plain_words(game, model):
    await game.rp("use default")
    assert "/rp story world salt-fen" in await game.rp("create world Salt Fen: A marsh.")
    await game.rp("story world salt-fen")
    model.will(drafted(WORLD))
    await game.rp("library draft salt-fen")
    await game.rp("library draft salt-fen edit entry2 no keys here")
    assert "needs keys" in await game.rp("library draft salt-fen accept")
    await game.rp("起草 salt-fen 修改 条目2 Eel Weir, traps: [[Traps]]")
    await asyncio.gather(*(game.rp("library draft salt-fen accept") for _ in range(2)))
    await game.rp("库 编辑 salt-fen 新建 磨坊，mill：[[Mill]]")
    await game.say("The weir, the traps and the mill?", mentions_bot=True)
    for text in ("A marsh.\n\nThe tide comes twice a night.", "[[Weir]]", "[[Traps]]", "[[Mill]]"):
        assert model.prompt.count(text) == 1

    await game.rp("library edit salt-fen core A desert.")
    await game.rp("library edit salt-fen 磨坊 keys: wheel, flour")
    await game.rp("library edit salt-fen eel-weir 启用：否")
    world = library(game).world("salt-fen")
    assert world.core == "A desert." and "A desert." in await game.rp("library edit salt-fen")
    assert (world.by_id["磨坊"].keys, world.by_id["磨坊"].body()) == (
        ("wheel", "flour"),
        "[[Mill]]",
    )
    assert not world.by_id["eel-weir"].enabled


@pytest.mark.parametrize(
    "entry", [{"text": "[[Open]]", "secret": "[[Hidden]]"}, {"text": "[[Hidden]]", "secret": True}]
)
async def test_a_drafted_entry_can_hold_a_secret(game, model, entry):
    await game.rp("use default")
    await game.rp("create world Fen: A marsh.")
    await game.rp("story world fen")
    model.will(drafted({"entries": [{"name": "Inn", "keys": ["loft"], **entry}]}))
    assert "\nSecret: [[Hidden]]" in await game.rp("library draft fen")
    await game.rp("library draft fen accept")
    await game.say("I climb to the loft.")
    assert "earned it.) Inn: [[Hidden]]" in model.prompt and model.prompt.count("(Secret:") == 1
    assert entry["text"] in model.prompt
    await game.rp("library edit fen inn-secret secret: no")
    await game.say("I search the loft.")
    assert "[[Hidden]]" in model.prompt and "(Secret:" not in model.prompt


async def test_editing_the_operators_core_makes_a_copy_with_its_entries(game):
    await game.rp("library edit saltmarch 核心 All is dry.")
    ours, theirs = (
        game.stage.services.library.world("saltmarch"),
        library(game).world("saltmarch"),
    )
    assert theirs.core == "All is dry." != ours.core and theirs.by_id.keys() == ours.by_id.keys()


async def test_a_picture_becomes_the_portrait(game):
    await game.say("/rp create Tom a ferryman", GM, upload=upload("a.jpg", picture(size=(3000, 9))))
    assert Image.open(library(game).persona("tom", "en").avatar).size == (1024, 3)
    (said,) = await game.say("/rp create Bo a cook", GM, upload=upload("a.png", b"no picture"))
    assert "Bo is ready" in said and "not a PNG" in said
    assert "next message" in await game.rp("library portrait bo /etc/hostname")
    await game.say("/rp 头像 mira", GM, upload=upload("b.jpg", picture("blue", (7, 7))))
    assert Image.open(library(game).persona("mira", "en").avatar).size == (7, 7)
    await game.say("/rp 头像 mira", GM, upload=upload("c.jpg", picture("green", (8, 8))))
    assert Image.open(library(game).persona("mira", "en").avatar).size == (8, 8)
    assert "errors: 0" in (await game.rp("validate")).lower()


async def test_our_own_worlds_and_cards_are_uploaded_with_their_files(game):
    async def send(name, data):
        return (await game.say("/rp import", GM, upload=upload(name, data)))[0]

    alone = "\ufeff---\r\nname: Salt Fen\r\n---\r\nA marsh.\r\n".encode()
    assert "Salt Fen" in await send("WORLD (1).md", alone)
    assert library(game).world("salt-fen").core == "A marsh."
    assert "Imported: 0" in await send("WORLD.md", alone)
    files = {
        "worlds/moor/WORLD.md": b"Heather.",
        "worlds/moor/entries/places/cairn.md": b"---\nkeys: cairn\n---\nStones.",
        "personas/bo.yaml": b"name: Bo\nprompt: A cook.\nworlds: moor\navatar: bo.jpg",
        "personas/bo.jpg": picture(),
        "personas/cy/CHARACTER.md": b"---\nname: Cy\navatar: ../bo.jpg\n---\nA smith.",
        "personas/cy/examples.md": b"Cy: Hot work.",
    }
    said = await send("mine.zip", zipped(files))
    assert "Imported: 3" in said and "failed: 0" in said.lower() and "/rp sim" not in said
    bo, cy = (library(game).persona(key, "en") for key in ("bo", "cy"))
    assert Image.open(bo.avatar).size == (40, 60)
    assert (cy.avatar, cy.examples) == (None, "Cy: Hot work.")
    (moor,) = library(game).worlds_of(library(game).persona("bo", "en"))
    assert [entry.body() for entry in moor.entries] == ["Stones."]


async def test_forms_buttons_and_a_picture_on_discord(discord, server, model):
    await server.start()
    await discord.ready()
    channel, gm = discord.channels[1], discord.moderator
    form = await discord.slash(channel, gm, "rp library create")
    made = await discord.submit(form.modal, {"name": "Old Tom", "text_description": "A ferryman."})
    model.will(drafted(CARD))
    draft = await discord.click(made.messages[-1], gm, "Draft the rest")
    assert draft.ephemeral and "BAILIFF" in draft.text
    form = await discord.click(draft.messages[-1], gm, "Edit and accept")
    saved = await discord.submit(form.modal, {"text_greeting": "Fare first.", "nicknames": ""})
    assert "Saved in Old Tom: prompt, personality, greeting." in saved.text
    assert "No draft" in (await discord.click(draft.messages[-1], gm, "Accept")).text
    await discord.slash(channel, gm, "rp use", "old-tom")
    assert (await discord.next_message(channel)).content == "Fare first."

    arguments = ("Lady Vex", "a spy", "persona", File("vex.jpg", picture()))
    made = await discord.slash(channel, gm, "rp library create", *arguments)
    assert "Lady Vex's portrait" in made.text
    await discord.slash(channel, gm, "rp library create", "Salt Fen", "A marsh.", "world")
    form = await discord.slash(channel, gm, "rp library edit", "salt-fen", "core")
    assert "Saved “core”" in (await discord.submit(form.modal, {"text0": "A desert."})).text


async def test_on_qq_a_draft_is_private_and_a_picture_may_follow(qq, server, model):
    async def ask(content):
        await qq.group_message(700, 1, content)
        return (await qq.next_in_group(700)).text

    await server.start()
    await qq.connect()
    qq.world.roles[700, 1] = "owner"
    assert "/rp 库 起草 阿青" in await ask("/rp 创建 阿青 卖花的少女")
    model.will(drafted(CARD))
    assert await ask("/rp 库 起草 阿青") == "已私聊发给你。"
    assert "已为阿青保存" in await ask("/rp 库 起草 阿青 确认")
    assert "发送图片" in await ask("/rp 库 头像 阿青")
    assert "阿青的头像" in await ask([await qq.file("qing.jpg", picture())])


async def test_in_the_terminal_a_portrait_is_a_path(home):
    (home.folder / "my tom.jpg").write_bytes(picture())
    lines = ("create Tom a ferryman", "portrait tom lost.jpg", "portrait tom 'my tom.jpg'")
    code, shown = await home.cli("chat", stdin="".join(f"/rp {line}\n" for line in lines))
    assert code == 0 and "could not be read" in shown and "Tom's portrait" in shown
