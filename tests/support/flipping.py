"""Flips one bit of a played database, and then does all that an operator and a moderator would."""

import contextlib
import logging
import random
import re
import secrets
import shutil
import sqlite3
from dataclasses import dataclass, field
from types import SimpleNamespace
from unittest import mock

from typer.testing import CliRunner

from bot import clock
from bot.chat import Place
from bot.cli.main import app
from bot.i18n import UserError
from bot.metering import journal
from bot.play.turns import generation, sidecar
from bot.storage import ledger
from tests.harness import BOB, LIN, Game, Home

MARK = "QUINCE"  # Every message of Lin's has it, so that it shows wherever their words do.
_NOON = 1_767_268_800_000
_PAGE, _TABLE_LEAF = 4096, 0x0D
_ENTRIES = "SELECT seq, parent, id, kind, at, audience, body, hash FROM entries WHERE story = '{}'"


def talekeep(home, *arguments):
    env = {"TALEKEEP_HOME": str(home.folder)}
    result = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
    return result.exit_code, result.output


@dataclass
class Played:
    home: Home
    data: bytes
    places: dict[str, Place]  # By story.
    entries: dict[str, list]


@dataclass
class Outcome:
    hit: set[str]  # The stories whose own rows held the bit.
    noticed: bool = False
    changed: set[str] = field(default_factory=set)  # In a restored backup.
    named: set[str] = field(default_factory=set)
    recovered: int = 0
    begun_again: int = 0
    needed_restore: bool = False
    faults: list[str] = field(default_factory=list)


@contextlib.contextmanager
def seeded(seed):
    """Fixes the ids and times that are stored, so that the same play gives the same file."""
    chance = random.Random(seed)
    ids = SimpleNamespace(token_hex=lambda size: chance.randbytes(size).hex())
    stopwatch = SimpleNamespace(monotonic=lambda: 0.0)
    with (
        clock.read_from(lambda: _NOON),
        mock.patch.object(journal, "_GATHERING_SECONDS", 3600),  # Or timing would order its rows.
        mock.patch.object(ledger, "secrets", ids),
        mock.patch.object(generation, "time", stopwatch),
        mock.patch.object(sidecar, "time", stopwatch),
    ):
        yield


async def play(home, stories, turns):
    """The stories take turns, so that their rows share pages as on a real server."""
    game = Game(home)
    places = [Place("test", f"test:s{n % 2}", f"test:c{n}", f"c{n}") for n in range(stories)]
    for place in places:
        await game.rp("use mira", at=place)
        await game.rp("settings set speakers 2", at=place)
    for turn in range(turns):
        for place in places:
            await game.say(f"Mira, I live at {turn} {MARK} street. 我住在那里。", at=place)
            if turn % 3 == 0:
                await game.say(f"Mira, a copper coin for room {turn}", BOB, place)
                await game.rp(
                    f'state set {{"path": "/location", "value": "room {turn}"}}', at=place
                )
            if turn % 5 == 1:
                await game.rp("retry", at=place)
            if turn % 10 == 2:
                await game.rp("story checkpoint", at=place)
    await game.stop()
    by_channel = {place.channel: place for place in places}
    ids = {story: by_channel[at] for story, at in home.query("SELECT id, channel FROM stories")}
    data = (home.folder / "data/talekeep.db").read_bytes()
    return Played(home, data, ids, {story: home.query(_ENTRIES.format(story)) for story in ids})


def seeded_bits(data, count, seed):
    """Empty space is left out, since a flip there would test nothing."""
    blanked = re.sub(rb"\0{16,}", lambda run: b"-" * len(run[0]), data)
    used = [at for at, byte in enumerate(data) if byte == blanked[at]]
    chance = random.Random(seed)
    return [(chance.choice(used), chance.randrange(8)) for _ in range(count)]


def stories_at(played, offset):
    """Those of the row at this byte or, in a page's header, of all the page's rows."""
    start = offset - offset % _PAGE
    page, within = played.data[start : start + _PAGE], offset - start
    if page[0] != _TABLE_LEAF:
        return set()
    count = int.from_bytes(page[3:5])
    cells = [int.from_bytes(page[8 + 2 * n : 10 + 2 * n]) for n in range(count)]
    if cells and within >= min(cells):
        end = min((cell for cell in cells if cell > within), default=_PAGE)
        page = page[max(cell for cell in cells if cell <= within) : end]
    return {story for story in played.places if story.encode() in page}


async def flip(played, offset, bit, scratch):
    data = bytearray(played.data)
    data[offset] ^= 1 << bit
    return await survive(played, bytes(data), stories_at(played, offset), scratch)


async def survive(played, data, hit, scratch):
    home, elsewhere, outcome = Home(scratch / "damaged"), Home(scratch / "restored"), Outcome(hit)
    for name in ("talekeep.yaml", ".env"):
        shutil.copy(played.home.folder / name, home.folder)
    home.write("data/talekeep.db", data)
    backup = scratch / "backup.zip"
    with _watching_the_log(outcome.faults):
        try:
            _back_up_and_restore(played, home, elsewhere, backup, outcome)
            if await _play_on(played, home, outcome):
                outcome.needed_restore = True
                talekeep(home, "restore", backup, "--replace")
                outcome.faults += await _play_on(played, home, outcome)
        except Exception as error:
            logging.getLogger(__name__).exception("%r", error)
    for path in (home.folder, elsewhere.folder):
        shutil.rmtree(path)
    backup.unlink(missing_ok=True)
    return outcome


def _back_up_and_restore(played, home, elsewhere, backup, outcome):
    code, said = talekeep(home, "verify")
    outcome.noticed = bool(code)
    outcome.named = {story for story in played.places if f"Story {story}" in said}
    said += talekeep(home, "backup", backup)[1]
    code, restored = talekeep(elsewhere, "restore", backup)
    outcome.faults += ["story text was printed"] * (MARK in said + restored)
    for story, entries in played.entries.items():
        if code or sorted(elsewhere.query(_ENTRIES.format(story))) != sorted(entries):
            outcome.changed.add(story)
    outcome.faults += ["a sound story was lost"] * bool(outcome.changed - outcome.hit)
    for story in () if code else outcome.changed - outcome.named:
        rows = set(elsewhere.query(_ENTRIES.format(story))) ^ set(played.entries[story])
        outcome.faults.append(f"a changed story was not named: {rows}")


async def _play_on(played, home, outcome):
    """Gives what still does not work, in each channel and then in an erasure."""
    game, failures = Game(home), []
    game._ids = iter(lambda: secrets.token_hex(8), None)  # An id seen before would be passed over.
    try:
        await game.start()
        for story, place in played.places.items():
            if not await _is_answered(game, place):
                await game.rp("story recover", at=place)
                if await _is_answered(game, place):
                    outcome.recovered += 1
                elif await _begins_again(game, place):
                    outcome.begun_again += 1
                else:
                    failures.append("a channel cannot start again")
                if story not in outcome.hit and not outcome.noticed:
                    failures.append("a sound story stopped")
        await game.rp("me forget everywhere", LIN, place)
    except UserError:
        return ["the bot does not start"]
    finally:
        await game.stop()
    return failures + ["words were not erased"] * _has_words(
        home, played.places.keys() - outcome.hit
    )


async def _is_answered(game, place):
    said = await game.say("Mira, what now?", BOB, place)
    return any(text.startswith("Reply") for text in said)


async def _begins_again(game, place):
    for command in ("story new", "use mira"):
        await game.rp(command, at=place)
    return await _is_answered(game, place)


def _has_words(home, stories):
    query = f"SELECT story FROM entries NOT INDEXED WHERE instr(body, '{MARK}')"
    try:
        return not stories.isdisjoint(story for (story,) in home.query(query))
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return True


@contextlib.contextmanager
def _watching_the_log(faults):
    class Watcher(logging.Handler):
        def emit(self, record):
            if record.exc_info:
                faults.append(f"traceback: {self.format(record)}")
            elif MARK in record.getMessage():
                faults.append("story text was logged")

    logging.getLogger().addHandler(watcher := Watcher())
    try:
        yield
    finally:
        logging.getLogger().removeHandler(watcher)
