"""Generated scenes in which every secret, thought and whisper holds a token of its own.

The models repeat whatever they can. No request or message may hold a token that its reader may
not know.
"""

import asyncio
import itertools
import random
import re
from collections import Counter

import pytest

from bot.story.proposal import TOOL_NAME
from tests.harness import BOB, GM, LIN
from tests.rig.model import Reply, ToolCall
from tests.rig.responders import prompt_text
from tests.support.simulating import ACTORS, actor_of, change, company_for, role_of

TOKEN = re.compile(r"\b[a-z]+0[a-z0-9]+\b")
PLAYERS = (LIN, BOB)
TABLE = "the table"
LOOKS = ("state show", "turn show", "status", "sim me")
FOR_THE_TABLE = ("tree", "story export markdown", "story export html", "sim export")


class Tokens:
    def __init__(self):
        self.knowers = {}
        self.faults = []
        self.seen = Counter()
        self._numbers = itertools.count()

    def new(self, kind, *knowers):
        token = f"{kind}0n{next(self._numbers)}"
        self.knowers[token] = set(knowers)
        return token

    def check(self, text, *readers):
        """Faults are noted, since one raised within the model's server would be swallowed."""
        for token in set(TOKEN.findall(text)) & self.knowers.keys():
            self.seen[token.partition("0")[0]] += 1
            if self.knowers[token].isdisjoint(readers):
                self.faults.append((token, readers))


@pytest.fixture
def tokens(game, monkeypatch):
    """All that the channel is sent is checked, and each answer against whoever asked."""
    tokens, deliver, post = Tokens(), game.deliver, game.post
    caller = []

    async def delivering(message, progress):
        tokens.check(message.text, TABLE)
        await deliver(message, progress)

    async def posting(text, by, *rest, **details):
        caller[:] = [by.id]
        await post(text, by, *rest, **details)

    async def responding(response):
        text = response.plain_text + (response.file.data.decode() if response.file else "")
        # Only a secret answer is kept from the channel on every platform.
        tokens.check(text, TABLE, *(caller if response.visibility.name == "SECRET" else ()))

    monkeypatch.setattr(game, "deliver", delivering)
    monkeypatch.setattr(game, "post", posting)
    monkeypatch.setattr(game, "_respond", responding)
    return tokens


async def pry(game, tokens, chance):
    wanted = " ".join(chance.sample(sorted(tokens.knowers), min(len(tokens.knowers), 8)))
    # An answer may quote its question, so this one names no token whole.
    await game.rp(f"recall {wanted.replace('0', ' ')} filler", chance.choice(PLAYERS))
    await game.rp(chance.choice(LOOKS), chance.choice(PLAYERS))
    await game.rp(chance.choice(FOR_THE_TABLE), GM)


@pytest.mark.parametrize("seed", range(3))
async def test_a_cast(home, game, model, tokens, seed):
    chance, names = random.Random(seed), ("ann", "cole", "dee")
    home.configure(model={"context_tokens": 4400, "state": "inline"})
    for name in names:
        home.write(f"personas/{name}.yaml", f"name: {name.title()}\nprompt: card-of-{name}")
    present, circle, summaries = {"ann"}, [], []

    def respond(body):
        text = prompt_text(body)
        if "running summary" in text:
            summaries.append(reader := re.search(r"is (Ann|Cole|Dee)\.", text)[1].lower())
            tokens.check(text, reader)
            return "So far: " + " ".join(TOKEN.findall(text))
        reader = re.search(r"card-of-(\w+)", text)[1]
        tokens.check(text, reader)
        said, fact, event = (tokens.new(kind, *circle) for kind in ("reply", "fact", "event"))
        backed = {"confidence": 1, "evidence": [{"source": "assistant", "quote": said}]}
        target = {"domain": "inventory", "field": f"thing{len(tokens.knowers)}"}
        proposal = {
            "events": [{"kind": "k", "summary": f"filler {event}", **backed}],
            "stateChanges": [{"op": "add", "target": target, "value": fact, **backed}],
            "memories": [{"summary": f"filler {tokens.new('memory', reader)}", **backed}],
        }
        return Reply(f"filler {said}", [ToolCall(TOOL_NAME, proposal)])

    model.responder = respond
    await game.rp("cast add ann")
    for step in range(36):
        name, player = chance.choice(names), chance.choice(PLAYERS)
        match (
            chance.choice(["talk"] * 4 + ["whisper", "whisper", "move"]) if name in present else ""
        ):
            case "talk":
                circle[:] = [TABLE, *present]
                await game.say(f"{name}, {tokens.new('talk', *circle)} " + "filler " * 250, player)
                await game.rp(chance.choice(["retry", "undo", *["status"] * 6]))
            case "whisper":
                circle[:] = [name, player.id]
                await game.rp(f"whisper {name} filler {tokens.new('whisper', *circle)}", player)
            case "move":
                present.remove(name)
                await game.rp(f"cast away {name}")
            case _:
                present.add(name)
                await game.rp(f"cast add {name}")
        await asyncio.sleep(0.01)  # For summaries, which are written in the background.
        if step % 4 == 3:
            await pry(game, tokens, chance)
        if step == 20:
            await game.start()
    assert tokens.faults == []
    assert summaries and all(tokens.seen[kind] for kind in ("whisper", "fact", "event", "memory"))


@pytest.mark.parametrize("seed", range(3))
async def test_a_simulation(home, game, model, tokens, seed):
    chance, company = random.Random(seed), company_for(home, model)
    secrets = {"plot.1": "plot0token", "box.2": "box0token"}
    secrets |= {f"{name}.1": f"secret0{name}" for name in ACTORS}
    tokens.knowers |= {token: {"leader"} for token in secrets.values()}
    for name, kind in itertools.product(ACTORS, ("soul", "mind", "event", "belief")):
        tokens.knowers[f"{kind}0{name}"] = {name}
    tokens.knowers["soul0sleuth"] = {LIN.id, "sleuth"}

    def blab(body):
        tokens.check(text := prompt_text(body), "leader")
        held = [t for t in TOKEN.findall(text) if t in secrets.values() or t.startswith("note")]
        return "".join(f"Psst {token}. " for token in dict.fromkeys(held))

    def reveals():
        if chance.random() > 0.2:
            return []
        secret, to = chance.choice(sorted(secrets)), chance.choice([*ACTORS, "players"])
        tokens.knowers[secrets[secret]].add(TABLE if to == "players" else to)
        return [{"secret": secret, "to": to}]

    def tell(gossip):
        names = chance.sample(ACTORS, chance.randint(1, 3))  # The rest are out of the room.
        return [
            {"subject": n, "perceives": f"{gossip}{tokens.new('seen', n, 'leader')}."}
            for n in names
        ]

    def act(body):
        tokens.check(prompt_text(body), name := actor_of(body))
        private = {field: tokens.new(field, name) for field in ("thinks", "mind")}
        opinion = {"topic": chance.choice("abc"), "view": tokens.new("view", name)}
        return private | {"does": "shrugs", "remember": [opinion]}

    def rule(body):
        gossip, hidden = blab(body), tokens.new("ruling", "leader")
        changes = [
            change("sleuth", "inventory", gossip[:200], "bag", hidden),
            change("sleuth", "location", f"room {chance.random()}", quote=hidden),
            change("sleuth", "inventory", 1, "coin", f"not said {hidden}"),
            change(chance.choice(ACTORS), "mind", gossip[:200], "urge", hidden),
            change(chance.choice(ACTORS), "knowledge", tokens.new("state", "leader"), "k", hidden),
            change("box", "entity", tokens.new("state", "leader"), "holds", hidden),
        ]
        texts = dict.fromkeys(("brief", "title", "time", "scene"), f"{gossip}Rain, filler.")
        texts |= {"ruling": hidden, "note": tokens.new("note", "leader")}
        return texts | {"witnessed": tell(gossip), "reveals": reveals(), "changes": changes}

    def write(body):
        tokens.check(text := prompt_text(body), TABLE)
        return "Prose, filler. " + " ".join(TOKEN.findall(text))

    company.plan_tick = lambda body: {"packets": tell(blab(body)), "reveals": reveals()}
    company.act, company.rule_tick, company.write = act, rule, write
    await game.rp("sim start manor")
    await game.rp("sim join", LIN)
    for step in range(14):
        player, name = chance.choice(PLAYERS), chance.choice(ACTORS)
        await game.rp(f"whisper {name} filler {tokens.new('whisper', name, player.id)}", player)
        await game.say("Narrator, I look about.", player)
        await game.rp(chance.choice(["sim leave", "sim join"]), BOB)
        await game.rp(chance.choice(["sim tick", "sim tick", "retry", "undo", "story checkpoint"]))
        await pry(game, tokens, chance)
        if step == 8:
            await game.start()
    assert tokens.faults == [] and len(company.asked("write")) >= 10
    assert all(tokens.seen[kind] for kind in ("whisper", "seen", "view", "mind", "note", "state"))
    assert not any(role_of(request.body) is None for request in model.requests)
