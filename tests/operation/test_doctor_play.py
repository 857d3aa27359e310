"""`talekeep doctor --play`, and what plain `doctor` says of routes, contexts and plugins."""

import json
import os

import pytest

from bot.app.doctor import examine
from bot.app.doctor.trial import try_out
from bot.settings.home import load_home
from bot.story.proposal import TOOL_NAME
from tests.harness import API_KEY, free_port
from tests.rig.listing import DescribedServer
from tests.rig.model import HttpError, Reply, ToolCall
from tests.rig.proxy import Proxy, far
from tests.rig.responders import Tokens, prompt_text
from tests.support.proposals import proposal

CUT, PAID = "She cuts her hair short.", "She takes the 3 coins."


class Innkeeper(DescribedServer):
    """Plays the scene from what each request holds. Its fields make it a worse model or server."""

    def __init__(self):
        super().__init__(self._respond)
        self.calls_tools = self.takes_tools = self.quotes = self.remembers = self.caches = True
        self.context = None  # Past this it cuts a prompt, as Ollama does.
        self.instead = {}  # The changes that it proposes for a line, in place of the right ones.
        self._last = ""

    def _respond(self, body):
        text = prompt_text(body)
        if "one word" in text:
            return "ready"
        if isinstance(body.get("tool_choice"), dict) or "response_format" in body:
            facts = self._facts(next((line for line in (CUT, PAID) if line in text), ""))
            if not self.takes_tools:
                return (
                    HttpError(400, "tools are not supported")
                    if "tools" in body
                    else json.dumps(facts)
                )
            return Reply("", [ToolCall(TOOL_NAME, facts)])
        if "tools" in body and not self.takes_tools:
            return HttpError(400, "tools are not supported")
        if "my horse called" in text:
            line = "Juniper, of course." if self.remembers and "Juniper" in text else "I forget."
        else:
            line = PAID if "I count 3 coins" in text else CUT
        calls = self.calls_tools and "tools" in body
        return Reply(line, [ToolCall(TOOL_NAME, self._facts(line))] * calls)

    def _facts(self, line):
        quote = line if self.quotes else "Nobody said this."
        if line in self.instead:
            return proposal(*(each | {"quote": quote} for each in self.instead[line]))
        change = {
            CUT: {"subject": "Odile", "op": "replace", "path": "appearance.hair", "value": "short"},
            PAID: {
                "subject": "Tam",
                "op": "remove",
                "path": "inventory.coins",
                "value": "3",
                "to": "Odile",
            },
        }.get(line)
        return proposal(change | {"quote": quote}) if change else proposal()

    def tokens(self, request, reply):
        """Only a system text of 1,024 tokens or more is cached, as at OpenAI."""
        system = prompt_text({"messages": request.chat["messages"][:1]})
        was_seen, self._last = system == self._last, system
        cached = len(system) // 4 if self.caches and was_seen and len(system) >= 4096 else 0
        return Tokens(min(request.size // 4, self.context or 10**9), 100, cached)


@pytest.fixture
async def innkeeper(empty_home):
    async with Innkeeper() as server:
        model = {"base_url": server.url, "name": "keeper", "api_key_env": "MODEL_API_KEY"}
        empty_home.configure(model=model)
        empty_home.write(".env", f"MODEL_API_KEY={API_KEY}\n")
        yield server


async def lines(findings, language="en"):
    return [f"{each.level} {each.part}: {each.text.render(language)}" async for each in findings]


async def played(home):
    loaded = load_home(home.folder)
    return await lines(try_out(loaded, loaded.settings.model, None), loaded.settings.language)


def having(level, found):
    return [line for line in found if line.startswith(level)]


async def test_a_capable_model_passes_and_the_home_is_left_alone(empty_home, innkeeper):
    empty_home.configure(model={"price": {"input": 0, "output": 10}}, currency="€")
    empty_home.configure(limits={"allowed_servers": ["1"], "daily": {"overall": {"calls": 1}}})
    code, output = await empty_home.cli("doctor", "--play")
    assert code == 0 and output.endswith("No problems found.\n"), output
    for expected in (
        f"“{CUT}”",
        "The haircut was recorded.",
        "in both purses",
        "named Juniper",
        "facts need no second request",
        "requests 1, ",
        "That is €0.0010 a turn",
        "was read whole",
        "Caching works",
    ):
        assert expected in output
    assert (
        not list(empty_home.folder.rglob("*.db")) and not (empty_home.folder / "personas").exists()
    )


@pytest.mark.parametrize(
    ("flaw", "level", "expected"),
    [
        ({"calls_tools": False}, "note", ["never called its tool"]),
        ({"takes_tools": False}, "note", ["refuses tools for this model"]),
        ({"caches": False}, "note", ["No cached tokens"]),
        ({"quotes": False}, "problem", ["haircut was not recorded. What the", "no real quote"]),
        ({"remembers": False}, "problem", ["did not name Juniper"]),
        ({"context": 4096}, "problem", ["silently cuts prompts", "context_tokens to 4096"]),
    ],
)
async def test_each_miss_is_named_with_its_fix(empty_home, innkeeper, flaw, level, expected):
    vars(innkeeper).update(flaw)
    found = await played(empty_home)
    assert all(text in "\n".join(having(level, found)) for text in expected), found
    assert bool(having("problem", found)) == (level == "problem"), found


def sets(subject, path, value):
    return {"subject": subject, "op": "replace", "path": path, "value": value}


def purses(**held):
    return [sets(name, "inventory.coins", str(coins)) for name, coins in held.items()]


@pytest.mark.parametrize(
    ("line", "changes", "level", "expected"),
    [
        (CUT, [sets("Odile", "appearance.apron", "cut short")], "problem", "was not recorded"),
        (CUT, [sets("Odile", "appearance.hair", "long, black")], "problem", "does not say"),
        (CUT, [sets("Odile", "appearance.hair", "not yet cut")], "problem", "does not say"),
        (CUT, [sets("Odile", "appearance.发型", "齐耳")], "fine", "haircut was recorded"),
        (PAID, purses(Odile=17, Tam=8), "problem", "has 17 coins and the guest 8"),
        (PAID, purses(Odile=8, Tam=23), "problem", "recorded wrongly"),
        (PAID, purses(Odile=8), "fine", "in both purses"),  # The other half is inferred.
        (PAID, [sets("Odile", "inventory.keys", "8")], "problem", "was not recorded"),
    ],
)
async def test_only_the_right_facts_pass(empty_home, innkeeper, line, changes, level, expected):
    innkeeper.instead[line] = changes
    found = await played(empty_home)
    assert expected in "\n".join(having(f"{level} facts", found)), found


async def test_a_chinese_scene_is_played_to_its_end(empty_home, innkeeper):
    empty_home.configure(language="zh", model={"state": "off"})
    innkeeper.responder = lambda body: "它叫栗子。" if "叫什么" in prompt_text(body) else "好。"
    found = await played(empty_home)
    assert not having("problem", found) and "马“栗子”" in "\n".join(found), found
    assert "铜钱" in prompt_text(innkeeper.requests[1].body)


async def test_claudes_wire_passes_too(empty_home, innkeeper):
    empty_home.configure(model={"api": "anthropic"})
    found = await played(empty_home)
    assert not having("problem", found) and "Caching works" in found[-1], found
    assert all(request.is_messages for request in innkeeper.requests)


async def test_a_failure_is_not_hidden_by_the_fallback(empty_home, innkeeper, model):
    empty_home.configure(language="zh", models={"spare": {"base_url": model.url, "name": "spare"}})
    empty_home.configure(model={"fallback": "spare"})
    innkeeper.responder = lambda _: HttpError(402, f"no credit for {API_KEY}")
    (finding,) = await played(empty_home)
    assert finding.startswith("problem 回复: 第 1 回合没有得到回复") and "余额不足" in finding
    assert API_KEY not in finding and not model.requests


async def test_another_model_is_chosen_by_name(empty_home, innkeeper):
    empty_home.configure(models={"deep": {"name": "deep-keeper", "state": "off"}})
    code, output = await empty_home.cli("doctor", "--model", "deep")
    assert code == 0 and "records no facts" in output, output
    assert innkeeper.requests[-1].body["model"] == "deep-keeper"


async def test_a_context_beyond_the_servers_is_named_without_playing(empty_home, innkeeper):
    innkeeper.is_ollama("keeper", 4096)
    (problem,) = having("problem", await lines(examine(load_home(empty_home.folder))))
    assert "4,096 tokens, but context_tokens is 16,000. It silently cuts" in problem
    empty_home.configure(model={"context_tokens": 4096})
    assert not having("problem", await lines(examine(load_home(empty_home.folder))))


async def test_a_retired_name_gets_the_nearest_that_are_listed(empty_home, innkeeper):
    innkeeper.lists("unrelated", "keeper-2", "keeper-embedding")
    innkeeper.responder = lambda _: HttpError(404, "The model does not exist")
    found = await lines(examine(load_home(empty_home.folder)))
    assert "nearest names are keeper-2, unrelated." in "\n".join(having("note", found))


async def test_routes_and_plugins_are_shown(empty_home, innkeeper, tmp_path):
    (info := tmp_path / "site/mine-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1")
    points = "[talekeep.plugins]\nsound = builtins:id\nbroken = no_such_module:start\n"
    (info / "entry_points.txt").write_text(points)
    stopped = f"socks5://127.0.0.1:{free_port()}"
    async with Proxy("http", "gwen", "hunter22") as proxy:
        near = {"base_url": innkeeper.url, "name": "keeper"}
        empty_home.configure(model={"base_url": far(innkeeper.url)})
        empty_home.configure(models={"near": near, "cut": near | {"proxy": stopped}})
        empty_home.configure(plugins=["sound", "broken", "absent"])
        path = [info.parent, *filter(None, [empty_home.environment().get("PYTHONPATH")])]
        env = {"PYTHONPATH": os.pathsep.join(map(str, path)), "http_proxy": proxy.url}
        code, output = await empty_home.cli("doctor", env=env)
    through = f"through http://127.0.0.1:{proxy.port}, from HTTP_PROXY: model (far.invalid)."
    assert code == 1 and through in output and "model: keeper answers" in output, output
    assert "Reached directly: models.near (127.0.0.1)" in output and "hunter22" not in output
    assert f"{stopped}, from models.cut.proxy: models.cut (127.0.0.1). Nothing listens" in output
    problems = "\n".join(having("PROBLEM  plugins", output.splitlines()))
    assert "no_such_module" in problems and "absent" in problems and "sound loads" in output
