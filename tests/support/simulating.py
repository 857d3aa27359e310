"""A small simulated world, and a model that plays each role as it is told."""

import inspect
import json
import re

from tests.harness import TAVERN
from tests.rig.model import Reply, ToolCall
from tests.rig.responders import prompt_text

ACTORS = ("ann", "cole", "dee", "eve", "fay")


def write_world(home, at="worlds/manor"):
    """Each secret holds a token that names its keeper."""
    files = {
        "WORLD.md": "---\nname: The Manor\n---\nA manor in the rain.",
        "entries/well.md": "---\nkeys: [well]\n---\nThe well is dry. lore0well",
        "agent-context/simulator.leader/context.md": "The butler did it with plot0token.",
        "agent-context/rp.writer/context.md": "Short sentences.",
        "simulation/runs/current.md": "The hall.",
        "simulation/runs/ticks/000000-initial-state/prose.md": "It is raining.",
        "simulation/entities/box/entity.md": "```yaml\ndisplayName: A box\n```",
        "simulation/entities/box/state.md": "It holds box0token.",
        "simulation/subjects/sleuth/subject.md": "---\nname: Sleuth\nkind: player\n---\n",
        "simulation/subjects/sleuth/soul.md": "I am a sleuth. soul0sleuth",
    }
    for name in ACTORS:
        for file, text in {
            "subject.md": f"---\nname: {name.title()}\n---\nShe hides secret0{name}.",
            "soul.md": f"I am {name}. soul0{name}",
            "mind.md": f"mind0{name}",
            "events.jsonl": json.dumps({"text": f"I came here. event0{name}"}),
            "memory.jsonl": json.dumps({"topic": "rain", "view": f"belief0{name}"}),
        }.items():
            files[f"simulation/subjects/{name}/{file}"] = text
    for name, text in files.items():
        home.write(f"{at}/{name}", text)


def role_of(body):
    """`plan_tick`, `act`, `rule_tick`, `sketch_scene`, `write`, or None in ordinary play."""
    if isinstance(forced := body.get("tool_choice"), dict):
        return forced["function"]["name"]
    return "write" if re.search("## (Brief|提纲)\n", prompt_text(body)) else None


def actor_of(body):
    return re.search(r"You are (\w+)", prompt_text(body))[1].lower()


def packets(*names, text="Someone knocks."):
    return [{"subject": name, "perceives": text} for name in names]


def change(subject, domain, value, field=None, quote="So it goes", **more):
    target = {"subject": subject, "op": "replace", "domain": domain, "field": field}
    return target | {"value": value, "confidence": 1, "quote": quote} | more


class Company:
    """Each role's answer is a value, or a function of the request."""

    def __init__(self, model):
        self._model, self._ordinary = model, model.responder
        model.responder = self._respond
        self.plan_tick = {"happens": "Rain.", "packets": packets("ann")}
        self.act = {"does": "nods", "says": "Good evening.", "thinks": "Not now."}
        self.rule_tick = {"ruling": "So it goes.", "brief": "Ann nods.", "title": "A nod"}
        self.write = lambda _: f"Prose {len(self.asked('write'))}."

    def asked(self, role):
        return [prompt_text(r.body) for r in self._model.requests if role_of(r.body) == role]

    async def _respond(self, body):
        if (role := role_of(body)) is None or not hasattr(self, role):
            return self._ordinary(body)
        answer = getattr(self, role)
        answer = answer(body) if callable(answer) else answer
        answer = await answer if inspect.isawaitable(answer) else answer
        return Reply("", [ToolCall(role, answer)]) if isinstance(answer, dict) else answer


def company_for(home, model):
    write_world(home)
    home.configure(embedding={"base_url": model.url, "name": "vectors"})
    return Company(model)


def simulation(game):
    return game.stage.table(TAVERN).current.view.simulation


def events(game, subject="ann"):
    return [event.text for event in simulation(game).subjects[subject].events]
