"""A table on each platform's stand-in, behind the same few verbs."""

import contextlib
from dataclasses import dataclass

from tests.harness import free_port
from tests.rig.discord import Discord
from tests.rig.onebot import OneBot

MODERATOR, BYSTANDER = "gm", "bystander"
_TOKEN = "rig-token"


@dataclass(frozen=True)
class Shown:
    """One of the bot's messages that everyone can read now."""

    id: int
    text: str


class OnDiscord:
    def __init__(self, discord, players):
        self._discord, self._channel = discord, discord.channels[1]
        self._people = {name: discord.add_player(name) for name in (*players, BYSTANDER)}
        self._people[MODERATOR] = discord.moderator

    async def ready(self):
        await self._discord.ready()

    async def say(self, who, text):
        await self._discord.say(self._channel, self._people[who], text)

    async def command(self, who, path, *arguments):
        person = self._people[who]
        return (await self._discord.slash(self._channel, person, f"rp {path}", *arguments)).text

    async def whisper(self, who, persona, text):
        return await self.command(who, "whisper", persona, text)

    def shown(self):
        bots = (m for m in self._discord.messages(self._channel) if m.author.bot)
        return [Shown(message.id, message.text) for message in bots]

    async def accept(self, notice):
        """Tells whether it had anything to accept."""
        message = next(m for m in self._discord.messages(self._channel) if m.id == notice.id)
        labels = [
            b.label for b in message.buttons if b.label.startswith(("Accept", "同意", "全部同意"))
        ]
        if labels:
            await self._discord.click(message, self._people[MODERATOR], labels[0])
        return bool(labels)


class OnQQ:
    GROUP = 700

    def __init__(self, qq, players):
        self._qq = qq
        self._people = {name: n for n, name in enumerate((MODERATOR, BYSTANDER, *players), 20001)}
        qq.world.names |= {number: name for name, number in self._people.items()}
        qq.world.roles[self.GROUP, self._people[MODERATOR]] = "owner"

    async def ready(self):
        await self._qq.connect()

    async def say(self, who, text):
        await self._qq.group_message(self.GROUP, self._people[who], text)

    async def command(self, who, path, *arguments):
        before = len(self._qq.sent)
        await self.say(who, " ".join(("/rp", path, *map(str, arguments))))
        while not any(sent.group for sent in self._qq.sent[before:]):
            await self._qq.next_in_group(self.GROUP, 60)
        return "\n".join(sent.text for sent in self._qq.sent[before:])

    async def whisper(self, who, persona, text):
        await self._qq.private_message(self._people[who], f"/rp whisper {persona} {text}")
        return (await self._qq.next_in_private(self._people[who], None)).text

    def shown(self):
        standing = (s for s in self._qq.sent if s.group and s.message_id in self._qq.world.messages)
        return [Shown(sent.message_id, sent.text) for sent in standing]

    async def accept(self, notice):
        if is_waiting := "👍" in notice.text:
            moderator = self._people[MODERATOR]
            await self._qq.group_message(self.GROUP, moderator, "通过", reply_to=notice.id)
        return is_waiting


@contextlib.asynccontextmanager
async def venue(platform, home, players):
    home.write(".env", f"ONEBOT_TOKEN={_TOKEN}\nDISCORD_TOKEN={_TOKEN}\n")
    if platform == "discord":
        async with Discord(timeout=3600) as discord:
            home.configure(
                discord={"api_base": discord.api_base, "gateway_url": discord.gateway_url}
            )
            yield OnDiscord(discord, players)
            assert discord.violations == []
    else:
        port = free_port()
        home.configure(onebot={"port": port, "send_gap_seconds": 0})
        async with contextlib.AsyncExitStack() as stack:
            qq = OneBot(f"ws://127.0.0.1:{port}/onebot/v11/ws", _TOKEN)
            stack.push_async_callback(qq.close)
            yield OnQQ(qq, players)
