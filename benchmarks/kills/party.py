"""The people in one channel. They play on from one life of the bot to the next."""

import asyncio
import itertools

from tests.rig.discord.errors import UsageError
from tests.support.media import picture

_POLL_SECONDS = 0.1
_NUDGE_POLLS = 5
_PATIENCE_POLLS = 300  # Counted only while the bot is up.
_LETTER = "a letter"


class Party:
    def __init__(self, room, kind, home, chance, report):
        self.room, self.kind = room, kind
        self._home, self._chance, self._report = home, chance, report
        self._numbers = itertools.count(1)
        self._replies_owed = 0
        self._polls = 0
        self._silent = False  # They wait, so that only the bot can take up what a kill left.

    async def gather(self):
        if self.kind == "simulation":
            await self.room.command("sim start", "manor")
            await self.room.command("sim join", by_player=True)
        else:
            await self.room.command("use", "ann")
        if self.kind == "cast":
            await self.room.command("cast add", "bea")
            await self.room.command("cast add", "narrator")

    async def play(self):
        """Until cancelled."""
        moves = {self._speak: 8, self._decide: 3, self._retry: 2, self._swipe: 1, self._undo: 1}
        moves[self._tick if self.kind == "simulation" else self._whisper] = 2
        moves |= {self._show: 2, self._say_aloud: 1}
        if self.kind != "simulation":
            moves[self._direct] = 5
        self._silent = self._silent or self._chance.random() < 0.7
        while True:
            if self._silent:
                await self.wait_for_the_bot()
            self._silent = self._chance.random() < 0.6
            (move,) = self._chance.choices(list(moves), list(moves.values()))
            self._report.counts[f"moves: {move.__name__.strip('_')}"] += 1
            try:
                await move()
            except UsageError:  # The button went as it was being pressed.
                continue
            await asyncio.sleep(self._chance.uniform(0.05, 0.3))

    async def wait_for_the_bot(self):
        while owed := self._owed():
            self._polls += 1
            if self._polls > _PATIENCE_POLLS:
                self._report.broken.append(f"{self.room.channel}: waited in vain for {owed}")
                break
            if _LETTER in owed and self._polls % _NUDGE_POLLS == 0:
                await self.room.let_the_bot_speak()
            await asyncio.sleep(_POLL_SECONDS)
        self._polls, self._replies_owed, self._silent = 0, 0, False

    async def _speak(self):
        called = ("Ann", "Bea", "Ann and Bea") if self.kind == "cast" else ("Ann",)
        await self.room.say(f"{self._chance.choice(called)}, word {next(self._numbers)}")

    async def _show(self):
        colour = tuple(self._chance.randbytes(3))
        await self.room.show(f"Ann, picture {next(self._numbers)}", picture(colour))

    async def _say_aloud(self):
        await self.room.say_aloud()

    async def _direct(self):
        """Runs one of the commands that write an entry of their own."""
        number = next(self._numbers)
        commands = [
            ("scene narrate", f"Bell {number} rings, [[d20]] times."),
            ("scene say", "ann", f"Line {number}."),
            ("scene cue", "ann"),
            ("scene draw",),
            ("scene order", f"Ann {number}, Orc 5"),
            ("scene order", "next"),
            ("roll", "2d6"),
            ("memory pin", f"Pin {number} holds."),
            ("memory unpin", "1"),
            ("memory summary", "ann", f"Summary {number}."),
        ]
        if self.kind == "cast":
            commands += [("cast minor", "Ogre"), ("cast rename", f"Ogre: Grik {number}")]
        await self.room.command(*self._chance.choice(commands))

    async def _whisper(self):
        await self.room.command("whisper", "ann", f"word {next(self._numbers)}", by_player=True)

    async def _tick(self):
        await self.room.command("sim tick")

    async def _decide(self):
        await self.room.decide(accept=self._chance.random() < 0.7)

    async def _retry(self):
        await self.wait_for_the_bot()
        before = self._standing()[0]
        if "Writing it again" in await self.room.command("retry"):
            self._replies_owed, self._silent = before + 1, True

    async def _swipe(self):
        await self.room.command("swipe", "previous")

    async def _undo(self):
        await self.room.command("undo")

    def _owed(self):
        replies, unsent, waiting_since, promised = self._standing()
        debts = {"a retry": replies < self._replies_owed, _LETTER: unsent}
        # The bot may have taken a retry on, although a kill kept its answer from the party.
        debts |= {"a reply": waiting_since, "a promised retry": promised}
        return ", ".join(name for name, is_owed in debts.items() if is_owed)

    def _standing(self):
        return self._home.query(
            f"""SELECT (SELECT count(*) FROM entries WHERE story = s.id AND kind = 'replied'),
            (SELECT count(*) FROM outbox WHERE channel = s.channel), waiting_at,
            (SELECT count(*) FROM settings WHERE scope = 'memo:' || s.channel AND key = 'redo')
            FROM stories s WHERE channel = '{self.room.channel}'"""
        )[0]
