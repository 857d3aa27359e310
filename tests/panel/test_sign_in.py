"""Links and sign-ins, from the command that makes one to the page that revokes it."""

import asyncio
import re

import pytest

from bot import clock
from bot.api import OPERATOR, UserError
from bot.api.sign_ins import Grant, SignIns
from tests.panel.rig import GROUP, GWEN, LIN, OTHER_GROUP, OTTO, SERVER
from tests.rig.discord import Permission
from tests.rig.discord.guild import Role
from tests.rig.official_qq import SECRET, OfficialQQ
from tests.rig.patience import PATIENCE


def link_in(text):
    return re.search(r"http://\S+/sign-in/[0-9a-f]{40}", text)[0]


def revocations(reply):
    return re.findall(r'action="(/sign-ins/[0-9a-f]{64}/revoke)"', reply.html)


async def test_the_operator_signs_in_once_by_a_printed_link_in_an_empty_home(lone_panel):
    code, output = await lone_panel.home.cli("panel", "--link")
    assert code == 1 and "No panel is running" in output

    preview, first, second = [await lone_panel.stranger() for _ in range(3)]
    code, output = await lone_panel.home.cli("panel", "--link")
    link = link_in(output)
    assert code == 0 and link != link_in(lone_panel.log) and link.startswith(lone_panel.address)
    for _ in range(2):
        assert "Use it here?" in (await preview.get(link)).text
    assert (await preview.get("/servers")).status == 401

    replies = await asyncio.gather(*(c.post(link, allow_redirects=False) for c in (first, second)))
    spent, refused = sorted(replies, key=lambda reply: reply.status)
    assert (spent.status, refused.status) == (303, 401) and "has been used" in refused.text
    cookie = spent.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
    token = re.search("=([0-9a-f]{40})", cookie)[1]
    stored = (lone_panel.home.folder / "data/sign-ins").iterdir()
    assert not any(token in file.name + file.read_text() for file in stored)

    winner = first if spent is replies[0] else second
    assert "No story has begun" in (await winner.get("/servers")).text
    lone_panel.process.terminate()
    assert await lone_panel.process.wait() == 0
    await lone_panel.start()
    assert (await winner.get("/servers")).status == 200
    await winner.post("/sign-out")
    again = {"Cookie": cookie.partition(";")[0]}
    assert (await preview.get("/servers", headers=again)).status == 401


def test_links_and_sign_ins_expire_and_neither_passes_for_the_other(tmp_path):
    sign_ins, start = SignIns(tmp_path), clock.now()
    late, timely = (sign_ins.new_link(Grant(OPERATOR)) for _ in range(2))
    assert sign_ins.find(timely) is None
    token = sign_ins.spend(timely, "")
    assert sign_ins.link(token) is None
    with clock.read_from(lambda: start + 11 * 60_000):
        assert sign_ins.find(token)
        with pytest.raises(UserError, match="10 minutes old"):
            sign_ins.spend(late, "")
    with clock.read_from(lambda: start + 169 * 3600_000):
        assert sign_ins.find(token) is None
    assert not any((tmp_path / "data/sign-ins").iterdir())


def test_a_flood_of_links_stays_bounded_and_signs_nobody_out(tmp_path):
    sign_ins = SignIns(tmp_path)
    token = sign_ins.spend(sign_ins.new_link(Grant(OPERATOR)), "")
    links = [sign_ins.new_link(Grant(OPERATOR)) for _ in range(50)]
    assert len(sign_ins.visible_to(Grant(OPERATOR))) == 20
    assert sign_ins.find(token) and sign_ins.link(links[-1])


async def test_a_qq_moderator_gets_a_link_in_private_and_loses_the_panel_with_the_role(panel, qq):
    assert "Only a moderator" in await panel.rp("settings panel", LIN)
    await qq.private_message(LIN, "/rp settings panel")
    assert "in the group that you moderate" in (await qq.next_in_private(LIN)).text

    assert "/sign-in/" not in await panel.rp("设置 面板")
    message = (await qq.next_in_private(GWEN)).text
    assert "panel.public_url" in message
    gwen = await panel.signed_in(link_in(message))
    front = await gwen.get("/")
    assert front.status == 200 and front.url.path.startswith(f"/servers/{SERVER}")

    qq.world.roles[GROUP, GWEN] = "member"
    assert "no longer moderate" in (await gwen.post("/sign-ins/others/revoke")).text
    assert (await gwen.get(f"/servers/{SERVER}")).status == 403
    await qq.close()
    async with asyncio.timeout(PATIENCE):
        while (reply := await gwen.post("/sign-ins/others/revoke")).status != 503:
            assert reply.status == 403
    assert "cannot be checked" in reply.text


async def test_a_moderator_revokes_only_their_own_and_the_operator_anyones(panel):
    operator, gwen, phone = await panel.operator(), await panel.moderator(), await panel.moderator()
    otto = await panel.moderator(OTTO, OTHER_GROUP)
    page = await gwen.get("/sign-ins")
    (phones,) = revocations(page)
    assert "Otto" not in page.text and len(revocations(await operator.get("/sign-ins"))) == 3
    assert (await otto.post(phones)).status == 404
    await otto.post("/sign-ins/others/revoke")
    assert (await phone.get("/sign-ins")).status == 200

    assert "Revoked." in (await gwen.post(phones)).text
    assert (await phone.get("/sign-ins")).status == 401
    unused = panel.link(GWEN)
    await operator.post("/sign-ins/others/revoke")
    statuses = [(await each.get("/sign-ins")).status for each in (operator, gwen, otto)]
    assert statuses == [200, 401, 401] and (await phone.post(unused)).status == 401


async def test_on_discord_the_panel_has_only_the_channels_that_one_moderates_now(
    home, discord, lone_panel
):
    lone_panel.command = "run"
    hall, crypt = discord.channels[:2]
    crypt.denied = Permission.VIEW_CHANNEL
    keepers = Role("Keepers", 0)
    discord.guild.roles[keepers.id] = keepers
    await lone_panel.start()
    await discord.ready()
    for channel in (hall, crypt):
        await discord.slash(channel, discord.guild.owner, "rp use", "mira")
    answer = await discord.slash(hall, discord.moderator, "rp settings panel")
    assert answer.ephemeral
    web, server = await lone_panel.signed_in(link_in(answer.text)), f"discord:{discord.guild.id}"
    front = (await web.get(f"/servers/{server}")).text
    assert f"#{hall.name}" in front and f"#{crypt.name}" not in front
    assert (await web.get(f"/channels/discord:{hall.id}")).status == 200
    assert (await web.get(f"/channels/discord:{crypt.id}")).status == 404

    discord.moderator.roles = [keepers]
    assert (await web.post("/sign-ins/others/revoke")).status == 403
    await discord.slash(hall, discord.owner, "rp settings set", "moderatorRole", keepers.mention)
    assert (await web.post("/sign-ins/others/revoke")).status == 200
    del discord.guild.members[discord.moderator.id]
    assert (await web.post("/sign-ins/others/revoke")).status == 403


async def test_official_qq_cannot_be_asked_again_so_its_sign_in_lasts_an_hour(home, lone_panel):
    async with OfficialQQ() as official:
        official.registered = lone_panel.address
        home.configure(official_qq=official.settings | {"registered_urls": [lone_panel.address]})
        lone_panel.command, lone_panel.environment = "run", {"QQ_APP_SECRET": SECRET}
        await lone_panel.start()
        await official.ready()
        await official.ask(None, "OWNER", "/rp status")
        assert "privately" in (await official.ask("GROUP", "OWNER", "/rp settings panel")).text
        web = await lone_panel.signed_in(link_in((await official.next("OWNER")).text))
        assert (await web.get("/")).status == 200
    everyones = SignIns(home.folder).visible_to(Grant(OPERATOR))
    assert [each.expires - each.began for each in everyones] == [3600_000]


async def test_the_terminal_gets_the_operators_link_while_a_panel_runs(home, lone_panel):
    _, output = await home.cli("chat", stdin="/rp settings panel\n")
    assert "No panel is running" in output
    await lone_panel.operator()
    _, output = await home.cli("chat", stdin="/rp settings panel\n")
    web = await lone_panel.signed_in(link_in(output))
    assert (await web.get("/servers")).status == 200
