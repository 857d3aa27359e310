"""The logs of Pi, Claude Code and Codex."""

import json

import pytest

from bot.transfer import reading, unpacking
from bot.transfer.projects import same_folder
from tests.harness import TAVERN, until
from tests.support.story_files import (
    STAMP,
    bring,
    bring_all,
    jsonl,
    pi_entry,
    pi_log,
    pi_message,
    spoken,
    warned,
)

ASKED = pi_message("a", None, "user", "Where is the key?")
ANSWERED = pi_message("b", "a", "assistant", [{"type": "text", "text": "Under the mat."}])
MORE = pi_message("c", "b", "user", "Which mat?")


def text(words, kind="text"):
    return {"type": kind, "text": words}


async def test_parent_links_become_branches(home, game, model):
    log = pi_log(
        ASKED,
        pi_entry("m", "a", "model_change", modelId="x"),
        pi_message("t", "m", "assistant", [{"type": "toolCall", "name": "look"}]),
        pi_message("r", "t", "toolResult", [text("tool output")]),
        pi_message("x", "r", "assistant", [{"type": "thinking", "thinking": "hm"}, text("Lost.")]),
        pi_message("y", "x", "user", "Really?"),
        ANSWERED,
        pi_entry("n", "b", "session_info", name="The key"),
    )
    outcome = await bring(game, log)
    assert (outcome.kind, outcome.name, outcome.warnings) == ("log", "The key", [])
    assert await spoken(game) == [("User", "Where is the key?"), ("Pi", "Under the mat.")]
    assert home.query("SELECT project FROM stories") == [("/srv/harbour",)]
    assert "Lost." in await game.rp("swipe 1")
    await game.say("Pi, look again")
    assert "Lost." in model.prompt and "tool output" not in model.prompt


@pytest.mark.parametrize(
    "sign",
    [
        pi_entry("s", "b", "custom", customType="pi-roleplay-state", data={"characterId": "alice"}),
        pi_message(
            "s", "b", "toolResult", [], details={"roleplayCommit": {"characterId": "alice"}}
        ),
    ],
)
async def test_a_roleplay_log_keeps_its_character(game, sign):
    await bring(game, pi_log(ASKED, ANSWERED, sign))
    assert game.stage.table(TAVERN).card.id == "alice"
    assert (await spoken(game))[1] == ("爱丽丝", "Under the mat.")


async def test_claude_code(home, game):
    def line(role, content, **fields):
        session = {"sessionId": "c1", "cwd": "C:\\Harbour", "timestamp": STAMP}
        return {"type": role, "message": {"role": role, "content": content}} | session | fields

    log = jsonl(
        {"type": "file-history-snapshot", "snapshot": {}},
        line("user", "Caveat", isMeta=True),
        line("user", "<command-name>/clear</command-name>"),
        line("user", "This session is being continued from a previous conversation that…"),
        line("user", "Earlier, in brief", isCompactSummary=True),
        line("user", "<bash-input>env</bash-input>"),
        line("user", "<bash-stdout>KEY=1</bash-stdout><bash-stderr></bash-stderr>"),
        line("user", [text("<system-reminder>\nTodos\n</system-reminder>")]),
        line("user", "<ide_opened_file>tide.py</ide_opened_file> Fix the tide table", uuid="1"),
        line("assistant", [text("API Error: 529")], isApiErrorMessage=True),
        line("user", [text("[Request interrupted by user for tool use]")]),
        line("user", "Fix the tide table", uuid="1"),
        line("assistant", [{"type": "tool_use", "name": "Read"}]),
        line("user", [{"type": "tool_result", "content": "rows"}]),
        line("assistant", [text("An aside")], isSidechain=True),
        line("assistant", [text("Fixed.")]),
    )
    assert (await bring(game, log)).name == "Fix the tide table"
    assert await spoken(game) == [("User", "Fix the tide table"), ("Claude", "Fixed.")]
    assert home.query("SELECT project FROM stories") == [("C:\\Harbour",)]


async def test_codex_and_its_subthreads(game):
    def log(thread):
        def item(role, *blocks):
            payload = {"type": "message", "role": role, "content": blocks}
            return {"type": "response_item", "timestamp": STAMP, "payload": payload}

        return jsonl(
            {"type": "session_meta", "payload": {"id": thread, "session_id": "root", "cwd": "/x"}},
            item("developer", text("Rules", "input_text")),
            item("user", text("<environment_context>…", "input_text")),
            item("user", text('<image name="a">', "input_text"), text("Why?", "input_text")),
            item("user", text("<turn_aborted>\nThe user…\n</turn_aborted>", "input_text")),
            {"type": "event_msg", "payload": {"type": "agent_message", "message": "Because."}},
            item("assistant", text("Because.", "output_text")),
        )

    assert (await bring(game, log("root"))).id != (await bring(game, log("child"))).id
    assert await spoken(game) == [("User", "Why?"), ("Codex", "Because.")]


async def test_a_grown_log_extends_its_story_and_never_undoes_play(engine, game):
    first = await bring(game, pi_log(ASKED), resume=False)
    grown = await bring(game, pi_log(ASKED, ANSWERED), "moved.jsonl")
    assert (grown.id, grown.messages, grown.unchanged) == (first.id, 2, False)
    await game.say("Pi, thank you")
    played = await spoken(game)
    again = await bring(game, pi_log(ASKED, ANSWERED, MORE), resume=False)
    await game.say("Pi, and the door?")
    assert (await spoken(game))[:-2] == played
    await game.rp(warned(again).partition("/rp ")[2].partition(" goes")[0])
    assert (await spoken(game))[-1] == ("User", "Which mat?")


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (b"{oops\n" + jsonl(MORE), "Line 4 is not"),
        (jsonl(ANSWERED), "line 4 has no id, or one that is taken"),
        (jsonl(MORE | {"parentId": "z"}), "line 4 names a parent"),
    ],
)
async def test_a_bad_file_is_reported_and_its_earlier_import_kept(game, rest, expected):
    await bring(game, pi_log(ASKED, ANSWERED))
    outcome = await bring(game, pi_log(ASKED, ANSWERED) + rest)
    assert expected in outcome.error.render("en") and len(await spoken(game)) == 2


async def test_a_file_is_read_again_only_by_another_parser(game, monkeypatch):
    log, read = pi_log(ASKED, ANSWERED), reading.read
    first = await bring(game, log)
    monkeypatch.setattr(reading, "read", lambda _, *rest: read(log + jsonl(MORE), *rest))
    assert (await bring(game, log)).unchanged
    monkeypatch.setattr(reading, "PARSER_VERSION", reading.PARSER_VERSION + 1)
    assert (await bring(game, log)).id == first.id and len(await spoken(game)) == 3


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("C:\\Games\\Harbour\\", "c:/games/Harbour", True),
        ("\\\\?\\D:\\x", "d:\\x", True),
        ("\\\\nas\\share\\x", "//NAS/share/x/", True),
        ("/srv/harbour/", "/srv/harbour", True),
        ("/srv/Harbour", "/srv/harbour", False),
        ("C:\\Harbour", "C:\\Harbour\\docs", False),
    ],
)
def test_spellings_of_a_folder(one, other, same):
    assert same_folder(one, other) is same_folder(other, one) is same


async def test_only_one_projects_logs_are_taken(game):
    files = {"a": pi_log(ASKED, cwd="C:\\Harbour"), "b": pi_log(ASKED, id="s2"), "c": b"{}"}
    given = [unpacking.in_memory(*pair) for pair in files.items()]
    assert [o.file for o in await bring_all(game, given, project="c:/harbour/")] == ["a"]


async def test_an_operator_hands_a_story_to_a_group(home, qq, server, model):
    home.write("logs/a.jsonl", pi_log(ASKED, ANSWERED))
    await home.cli("import", "logs", "--project", "/srv/harbour/")
    (story,) = json.loads((await home.cli("stories", "--json"))[1])
    assert (story["channel"], story["project"]) == ("terminal:local", "/srv/harbour")
    await server.start()
    await qq.connect()
    assert (await home.cli("hand", story["id"], "qq:group:700"))[0] == 0
    await qq.group_message(700, 1, f"/rp story resume {story['id']}", role="owner")
    await qq.next_in_group(700)
    await qq.group_message(700, 2, "Pi, where?")
    await until(lambda: model.requests)
    assert "Under the mat." in model.prompt
    code, output = await home.cli("hand", story["id"], "discord:5", "--server", "6")
    assert code == 1 and "qq:group:700 is playing this story" in output


def committed(id, parent, **lists):
    details = {"roleplayCommit": {"characterId": "alice"} | lists}
    return pi_message(id, parent, "toolResult", [], details=details)


def moves_to(place, **fields):
    return [{"op": "replace", "path": "/location", "value": place} | fields]


async def test_a_roleplay_log_brings_its_state_branch_by_branch(home, game, model):
    hair = {"op": "replace", "target": {"domain": "appearance", "field": "hair.length"}}
    by_hand = {"characterId": "alice", "source": "manual", "stateChanges": moves_to("the inn")}
    entries = [
        ASKED,
        ANSWERED,
        committed(
            "c",
            "b",
            events=[{"kind": "find", "summary": "Alice found the key.", "observedBy": ["alice"]}],
            stateChanges=[
                hair | {"value": "short"},
                {"op": "add", "path": "/inventory/gold", "value": 3},
                {"op": "add", "path": "/inventory/-", "value": "rope"},
                {"op": "replace", "path": "/canon/x", "value": 1},
            ],
            memories=[{"summary": "I hid zkey myself.", "retrievalKeys": ["mat"]}, "nonsense"],
        ),
        pi_entry("d", "c", "custom", customType="pi-roleplay-commit", data=by_hand),
        pi_message("e", "d", "user", "And now?"),
        pi_message("f", "e", "assistant", "To the roof."),
        committed("g", "f", changes=moves_to("the roof")),
        pi_message("h", "e", "assistant", "To the cellar."),
    ]
    evidence = [{"source": "assistant", "quote": "the cellar"}]
    commit = {"stateChanges": moves_to("the cellar", evidence=evidence)}
    data = {"characterId": "alice", "commit": commit}
    last = pi_entry("i", "h", "custom", customType="pi-roleplay-sidecar", data=data)
    assert "left out: 2" in warned(await bring(game, pi_log(*entries)))
    assert "the inn" in await game.rp("state show")

    await bring(game, pi_log(*entries, last))
    await game.start()
    assert await game.rp("state show") == (
        "【爱丽丝】\n• appearance — hair length: short\n• location — the cellar"
        "\n• inventory — gold: 3, rope"
    )
    assert "found the key" in await game.rp("scene timeline")
    assert '"the cellar"' in await game.rp("inspect state")
    await game.rp("swipe 1")
    assert "the roof" in await game.rp("state show")
    await game.rp("undo")
    await game.say("爱丽丝, the mat?")
    assert "the inn" in model.prompt and "zkey" in model.prompt
    assert (await home.cli("verify"))[0] == 0
