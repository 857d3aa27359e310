"""A channel on each platform, as its players use it and see it."""

import asyncio
from dataclasses import dataclass

from benchmarks.serving import OWNER
from tests.rig import segments
from tests.rig.discord.messages import File
from tests.support.media import opus, tone

_ASIDE = "((still here))"  # No part of the story, and never answered.


@dataclass(frozen=True)
class Seen:
    """A message from the bot."""

    versions: list[str]
    private: bool
    removed: bool
    finished: bool  # Once shown as more than a draft.
    id_lost: bool = False  # In a crash, so that the bot can never take it down.


class Room:
    speaks_unasked = True

    async def let_the_bot_speak(self):
        """For a platform on which it may only answer."""


class QQRoom(Room):
    def __init__(self, qq, number):
        self._qq, self._group, self._player = qq, 700 + number, 100 + number
        self.channel = f"qq:group:{self._group}"

    async def say(self, text):
        await self._qq.group_message(self._group, self._player, text)

    async def show(self, text, png):
        content = [segments.text(text), await self._qq.image(png)]
        await self._qq.group_message(self._group, self._player, content)

    async def say_aloud(self):
        await self._qq.group_message(self._group, self._player, [self._qq.record(tone())])

    async def command(self, name, *arguments, by_player=False):
        """What the bot says next in the group."""
        user, role = (self._player, "member") if by_player else (OWNER, "owner")
        before = len(self._qq.texts(self._group))
        await self._qq.group_message(self._group, user, _typed(name, arguments), role=role)
        return await _whatever_follows(lambda: self._qq.texts(self._group)[before:])

    async def decide(self, accept):
        await self.command("review", "accept" if accept else "reject", "all --yes")

    def seen(self):
        standing = self._qq.world.messages
        return [
            Seen([sent.text], sent.group is None, sent.message_id not in standing, finished=True)
            for sent in self._qq.sent
            if sent.group == self._group or sent.user == self._player
        ]


class OfficialQQRoom(Room):
    speaks_unasked = False

    def __init__(self, official, number):
        self._official, self._group, self._player = official, f"GROUP{number}", f"PLAYER{number}"
        self._owner = f"OWNER{number}"
        official.roles[self._owner] = "owner"
        self._pressed = set()
        self.channel = f"official_qq:group:{self._group}"

    async def say(self, text):
        await self._official.say(self._group, self._player, text)

    async def show(self, text, png):
        files = [self._official.image(png)]
        await self._official.say(self._group, self._player, text, attachments=files)

    async def say_aloud(self):
        files = [self._official.voice(tone())]
        await self._official.say(self._group, self._player, "", attachments=files)

    async def let_the_bot_speak(self):
        await self.say(_ASIDE)

    async def command(self, name, *arguments, by_player=False):
        """What the bot says next in the group."""
        if name == "whisper":  # Its answer needs a window in the private chat.
            await self._official.say(None, self._player, _ASIDE)
        before, user = len(self._in_group()), self._player if by_player else self._owner
        await self._official.say(self._group, user, _typed(name, arguments))
        return await _whatever_follows(lambda: [sent.text for sent in self._in_group()[before:]])

    async def decide(self, accept):
        """By the button on the newest card. Buttons stay on a card that has been decided."""
        label = "Accept" if accept else "Reject"
        for sent in reversed(self._in_group()):
            if label in sent.buttons and sent.id not in self._pressed:
                self._pressed.add(sent.id)
                await self._official.say(None, self._owner, _ASIDE)  # The answer may be private.
                await self._official.press(sent, self._owner, label)
                return

    def seen(self):
        recalled = set(self._official.recalled)
        return [
            Seen([sent.text], sent.chat != self._group, sent.id in recalled, True, sent.repeated)
            for sent in self._official.sent
            if sent.chat in (self._group, self._player, self._owner)
        ]

    def _in_group(self):
        return [sent for sent in self._official.sent if sent.chat == self._group]


class DiscordRoom(Room):
    def __init__(self, discord, number):
        self._discord = discord
        self._room = discord.add_channel(f"room-{number}")
        self._player = discord.add_player(f"player-{number}")
        self.channel = f"discord:{self._room.id}"

    async def say(self, text):
        await self._discord.say(self._room, self._player, text)

    async def show(self, text, png):
        await self._discord.say(self._room, self._player, text, files=[File("map.png", png)])

    async def say_aloud(self):
        await self._discord.say_aloud(self._room, self._player, opus())

    async def command(self, name, *arguments, by_player=False):
        user = self._player if by_player else self._discord.moderator
        return (await self._discord.slash(self._room, user, f"rp {name}", *arguments)).text

    async def decide(self, accept):
        """By the button on the newest card."""
        await asyncio.sleep(self._discord.settle)
        label = "Accept" if accept else "Reject"
        for message in reversed(self._discord.messages(self._room)):
            if any(button.label == label for button in message.buttons):
                await self._discord.click(message, self._discord.moderator, label)
                return

    def seen(self):
        dm = self._discord.open_dm(self._player)
        return [
            Seen(
                message.revisions or [""],
                private=message.ephemeral or message.channel is dm,
                removed=message.deleted,
                finished=message.had_buttons or not message.webhook,
            )
            for message in self._discord.everything(self._room) + self._discord.everything(dm)
            if message.author.bot
        ]


def _typed(name, arguments):
    return " ".join(("/rp", name, *arguments))


async def _whatever_follows(new_texts):
    while not (texts := new_texts()):
        await asyncio.sleep(0.05)
    return "\n".join(texts)
