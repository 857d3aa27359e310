"""Files through a real `talekeep run`, against the Discord and OneBot stand-ins."""

import pytest

from bot.chat import Upload
from bot.downloads import fetch
from bot.i18n import UserError
from tests.harness import GM, LIN
from tests.rig.discord.messages import File
from tests.rig.world import ActionError
from tests.support.story_files import chat, jsonl, replied, rows, said, zipped

GROUP, OWNER, PLAYER = 700, 1, 2
CHAT = chat(said("Is the ferry running?"), said("hush", is_system=True), replied("At dawn."))


async def test_discord(home, discord, server):
    await server.start()
    await discord.ready()
    tavern, moderator = discord.channels[1], discord.moderator
    done = await discord.slash(tavern, moderator, "rp library import", File("ferry.jsonl", CHAT))
    assert "story “ferry”" in done.text and done.ephemeral
    assert home.query("SELECT channel FROM stories") == [(f"discord:{tavern.id}",)]
    await discord.slash(tavern, moderator, "rp story resume", "ferry")
    page = await discord.slash(tavern, moderator, "rp story export")
    (file,) = page.messages[0].files
    assert file.name == "ferry.html" and b"At dawn." in file.data and b"hush" not in file.data
    whole = await discord.slash(tavern, moderator, "rp story export", "jsonl", True)
    assert whole.ephemeral and rows(whole.messages[0].files[0].data)[2]["mes"] == "hush"

    card = await discord.slash(tavern, moderator, "rp library export", "mira")
    assert card.ephemeral and card.messages[0].files[0].name == "mira.png"
    done = await discord.slash(tavern, moderator, "rp library import", card.messages[0].files[0])
    assert "persona Mira (mira)" in done.text and not (home.folder / "personas").exists()
    assert home.query("SELECT count(DISTINCT server) FROM assets") == [(1,)]
    page = await discord.slash(tavern, moderator, "rp story export")
    assert b"data:image/png" in page.messages[0].files[0].data

    many = zipped({f"{n}.jsonl": chat(said(f"Day {n}")) for n in range(40)})
    done = await discord.slash(tavern, moderator, "rp library import", File("all.zip", many))
    assert "Imported: 40" in done.text
    assert done.messages[-1].files[0].data.decode().count("✓") == 40


async def test_qq(home, qq, server):
    async def ask(content, user=OWNER, **details):
        await qq.group_message(GROUP, user, content, **details)
        return (await qq.next_in_group(GROUP)).text

    async def file(name):
        return [await qq.file(f"{name}.jsonl", chat(said(name)))]

    await server.start()
    await qq.connect()
    qq.world.roles[GROUP, OWNER] = "owner"
    ferry = await qq.group_message(GROUP, PLAYER, [await qq.file("ferry.jsonl", CHAT)])
    assert "Only a moderator" in await ask("/rp import", PLAYER, reply_to=ferry)
    assert "story “ferry”" in await ask("/rp library import", reply_to=ferry)
    await qq.group_message(GROUP, OWNER, await file("before"))
    assert "故事“before”" in await ask("/rp 导入")
    assert "Now send the file" in await ask("/rp import")
    await qq.group_message(GROUP, PLAYER, await file("a stranger's"))
    assert "story “after”" in await ask(await file("after"))

    qq.downloads_open.clear()
    await qq.group_message(GROUP, OWNER, await file("slow"))
    await qq.group_message(GROUP, OWNER, "/rp import")
    assert "ferry" in await ask("/rp story resume ferry")
    assert await ask("Mira, still there?", PLAYER) == "Reply 1."
    assert "is being imported" in await ask("/rp import", reply_to=ferry)
    assert "is being imported" in await ask("/rp library edit mira prompt A miller.")
    qq.downloads_open.set()
    assert "story “slow”" in (await qq.next_in_group(GROUP)).text

    assert "left out: 1" in await ask("/rp story export markdown")
    assert await ask("/rp story export secrets") == "Sent to you privately."
    public, private = qq.world.uploads
    assert (public.group, public.name, b"hush" in public.data) == (GROUP, "ferry.md", False)
    assert (private.user, private.name, b"hush" in private.data) == (OWNER, "ferry.html", True)
    qq.world.failures["upload_private_file"] = [ActionError(1200, "not a friend")]
    assert "Add the bot as a friend" in await ask("/rp story export jsonl secrets")
    qq.world.failures["upload_group_file"] = [ActionError(1200, "no room")]
    assert "could not be sent" in await ask("/rp story export") and len(qq.world.uploads) == 2

    assert await ask("/rp library export saltmarch") == "Sent to you privately."
    assert (qq.world.uploads[-1].user, qq.world.uploads[-1].name) == (OWNER, "saltmarch.json")

    qq.world.failures["get_private_file_url"] = [ActionError(1200, "no packet service")]
    await qq.private_message(3, await file("inline"))
    await qq.private_message(3, "/rp import")
    assert "story “inline”" in (await qq.next_in_private(3)).text
    assert home.query("SELECT server FROM stories WHERE title = 'inline'") == [("qq:private:3",)]


async def test_a_download_stops_at_its_cap_whatever_size_was_stated(qq):
    await qq.file("big", b" " * (2**20 + 1))
    with pytest.raises(UserError, match="larger than 1 MiB"):
        await fetch(f"{qq.world.file_origin}/file-0", 1)
    with pytest.raises(UserError, match="HTTP 404"):
        await fetch(f"{qq.world.file_origin}/gone", 1)


async def test_nothing_is_fetched_for_a_player_or_past_the_limit(game):
    async def refuse(_):
        raise AssertionError

    for person, size, expected in [(LIN, 1, "Only a moderator"), (GM, 2**30, "than 100 MiB")]:
        (answer,) = await game.say("/rp import", person, upload=Upload("a", size, refuse))
        assert expected in answer


async def test_only_the_terminal_may_name_a_path(home, game):
    assert "Now send the file" in await game.rp(f"import {home.write('a.jsonl', CHAT)}")
    assert not home.query("SELECT * FROM stories")


async def upload(game, name, data):
    async def fetch(_):
        return data

    return "\n".join(await game.say("/rp import", GM, upload=Upload(name, len(data), fetch)))


async def test_a_longer_copy_of_the_story_in_play_takes_effect_at_once(game):
    await upload(game, "ferry.jsonl", CHAT)
    await game.rp("story resume ferry")
    await upload(game, "ferry.jsonl", CHAT + jsonl(said("And back?"), replied("At dusk.")))
    assert "At dusk." in await game.rp("tree")
