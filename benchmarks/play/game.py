"""Playing a game's script, with a moderator who accepts whatever each notice offers.

A script has `steps`. Each is `{who: post, …}`, or has a `command` or a `whisper`, whose first
item is who gives it.
"""

import asyncio
import json
import re
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from benchmarks.play.answers import Recorder, Recording
from benchmarks.play.venues import BYSTANDER, venue
from tests.harness import Home, Server
from tests.rig.model import ModelServer

GAMES = Path(__file__).with_name("games")
_SPEAKER = re.compile(r"\A【[^】]*】")  # On QQ, it heads the replies of a cast.
_ROLL = re.compile("^🎲.*", re.MULTILINE)
_QUIET_SECONDS = 0.3
_UNFINISHED = """
    SELECT (SELECT count(*) FROM outbox) + (SELECT count(waiting_at) FROM stories)
    + (SELECT count(*) FROM settings WHERE key IN ('redo', 'tick'))
"""


@dataclass
class Played:
    script: dict
    model: Recording
    entries: list = field(default_factory=list)  # Their bodies, on every branch.
    transcript: list = field(default_factory=list)  # The channel, step by step.
    notices: list = field(default_factory=list)  # For each step, those beside its replies.
    presses: list = field(default_factory=list)
    public: str = ""  # All that a member who never played can get the bot to show.
    sheets: dict = field(default_factory=dict)  # As that member sees them, by subject.


async def play(name, record_in=None):
    script = yaml.safe_load((GAMES / f"{name}.yaml").read_text("utf-8"))
    answers, names = GAMES / f"{name}.jsonl", script["cast"]
    model = Recorder(answers, names, record_in) if record_in else Recording(answers, names)
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.program = (str(Path(__file__).with_name("seeded.py")),)
        for path, text in script.get("files", {}).items():
            home.write(path, text)
        async with (
            ModelServer(model.respond) as endpoint,
            venue(script["platform"], home, script["players"]) as table,
        ):
            patient = {"timeout_seconds": 3600, "stall_seconds": 3600}
            home.configure(model={"base_url": endpoint.url, "name": "recorded", **patient})
            home.configure(**script.get("settings", {}))
            server = Server(home)
            try:
                await server.start()
                await table.ready()
                played = await _Session(home, table, Played(script, model)).play()
            finally:
                await server.kill()
            assert "Traceback" not in server.log, server.log
    return played


class _Session:
    def __init__(self, home, table, played):
        self._home, self._table, self._played = home, table, played

    async def play(self):
        played = self._played
        for number, step in enumerate(played.script["steps"], 1):
            played.model.step = number
            await self._take(step)
        rows = self._home.query("SELECT id, body FROM entries ORDER BY seq")
        played.entries = [json.loads(body) for body in dict(rows).values()]
        ask = self._table.command
        for subject in played.script["expect"].get("sheets", ()):
            played.sheets[subject] = await ask(BYSTANDER, "state show", subject)
        turns = {body["turn_number"] for body in played.entries if body["kind"] == "finalized"}
        seen = [await ask(BYSTANDER, "turn show", turn) for turn in sorted(turns)]
        for secret in played.script["expect"].get("secrets", ()):
            seen.append(await ask(BYSTANDER, "recall", secret["words"]))
        played.public += "\n".join((await ask(BYSTANDER, "state show"), *seen))
        return played

    async def _take(self, step):
        table, played = self._table, self._played
        before, answer = {message.id for message in table.shown()}, None
        if "command" in step:
            answer = await table.command(*step["command"])
            played.transcript.append(f"{step['command'][0]}: /rp {_spaced(step['command'][1:])}")
            if answer and not any(message.text == answer for message in table.shown()):
                played.transcript.append(f"(in private) » {answer}")
        elif "whisper" in step:
            private = await table.whisper(*step["whisper"])
            played.transcript.append(f"(in private) {_spaced(step['whisper'])}\n{private}")
        else:
            for who, text in step.items():
                await table.say(who, text)
                played.transcript.append(f"{who}: {text}")
                await asyncio.sleep(0.1)  # So that they arrive in this order.
        await self._settled()
        new = [message for message in table.shown() if message.id not in before]
        played.transcript += [f"» {message.text}" for message in new]
        played.public += "\n".join(message.text for message in new)
        rows = self._home.query("SELECT body FROM entries WHERE kind IN ('replied', 'said')")
        prose = _letters(" ".join(json.loads(body).get("text", "") for (body,) in rows))
        told = (m for m in new if _letters(_ROLL.sub("", _SPEAKER.sub("", m.text))) not in prose)
        notices = [m for m in told if m.text not in (answer or "")]
        played.notices.append([message.text for message in notices])
        presses = [await table.accept(notice) for notice in notices]
        played.presses.append(sum(presses))
        if any(presses):
            await self._settled()
            decided = [m.text for m in table.shown() if m.id not in before and m not in new]
            played.transcript += [f"(accepted) » {text}" for text in decided]
            played.public += "\n".join(decided)

    async def _settled(self):
        model, quiet_since, seen = self._played.model, time.monotonic(), None
        while time.monotonic() - quiet_since < _QUIET_SECONDS:
            await asyncio.sleep(0.05)
            now = self._table.shown(), len(model.exchanges)
            is_working = model.busy or (
                self._home.query(_UNFINISHED)[0][0] and not model.unanswered
            )
            if is_working or now != seen:
                quiet_since, seen = time.monotonic(), now


def _letters(text):
    """Leaves out the marks of Markdown, which a platform may show in its own way."""
    return "".join(filter(str.isalnum, text))


def _spaced(words):
    return " ".join(map(str, words))
