"""Where a game's model answers come from: its recording, or files that a model fills in."""

import asyncio
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tests.rig.model import HttpError, Reply, ToolCall


@dataclass
class Answer:
    step: int
    asker: str
    text: str = ""
    calls: list = field(default_factory=list)  # Each is a name and its arguments.

    @property
    def reply(self):
        return Reply(self.text, [ToolCall(*call) for call in self.calls])


def asker_of(body, names):
    """Tells whose request it is: a persona's or an actor's name, or else the role."""
    system = body["messages"][0]["content"]
    forced = body.get("tool_choice", {}).get("function", {}).get("name", "")
    roles = {"plan_tick": "plan", "rule_tick": "ruling", "roleplay_finalize_turn": "sidecar"}
    named = [name for name in names if name in system[:30]]
    return roles.get(forced) or max(named, key=len, default="writer")


def read(path):
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [Answer(**json.loads(line)) for line in lines]


class Recording:
    """Gives each asker its answers of the present step, in order."""

    def __init__(self, path, names):
        self.step = 0
        self.exchanges = []  # Each request's body, with its answer.
        self.unanswered = []
        self.busy = 0
        self._names = names
        self._left = read(path)

    async def respond(self, body):
        asker = asker_of(body, self._names)
        answer = next((a for a in self._left if (a.step, a.asker) == (self.step, asker)), None)
        if answer:
            self._left.remove(answer)
        elif not (answer := await self._ask(body, asker)):
            self.unanswered.append((self.step, asker))
            return HttpError(401, "the recording has no answer to this request")
        self.exchanges.append((body, answer))
        return answer.reply

    async def _ask(self, body, asker):
        return None


class Recorder(Recording):
    """Parks each request that the recording lacks in a file, and adds the answer that comes.

    The request is `<folder>/<role>/<n>.request.json`, and its answer `<n>.answer.json` beside it:
    `{"text": "…", "calls": [["tool", {…}]]}`. Leader, writer and cast have a folder each, so that
    they can be played by models that do not see one another's requests.
    """

    def __init__(self, path, names, folder):
        super().__init__(path, names)
        self._path, self._folder, self._asked = path, Path(folder), 0

    async def _ask(self, body, asker):
        self._asked, self.busy = self._asked + 1, self.busy + 1
        role = {"plan": "leader", "ruling": "leader", "writer": "writer"}.get(asker, "cast")
        request = self._folder / role / f"{self._asked:03}.request.json"
        request.parent.mkdir(parents=True, exist_ok=True)
        shown = {key: body[key] for key in ("messages", "tools", "tool_choice") if key in body}
        request.write_text(json.dumps(shown, ensure_ascii=False), "utf-8")
        given = request.with_name(request.name.replace("request", "answer"))
        while not given.exists():
            await asyncio.sleep(0.2)
        answer = Answer(self.step, asker, **json.loads(given.read_text("utf-8")))
        with self._path.open("a", encoding="utf-8") as file:
            print(json.dumps(asdict(answer), ensure_ascii=False), file=file)
        self.busy -= 1
        return answer
