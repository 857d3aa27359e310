"""Scenarios as files: checking, drafting, importing and exporting them."""

import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from bot.chat import Upload
from bot.library.catalog import Library
from bot.library.validate import validate
from bot.play.simulation import staging
from bot.story.simulation.guard import Guard, Secret
from bot.text.words import is_chinese
from tests.harness import CELLAR, GM, LIN, TAVERN
from tests.support.simulating import change, packets, write_world
from tests.support.tavern import zipped

ANN = "worlds/manor/simulation/subjects/ann"
SKETCH = {"title": "Night Train", "place": "The last carriage.", "opening": "The lamps go out."}
SKETCH |= {"playerName": "Rider", "playerSoul": "I woke here.", "danger": "The bridge is down."}
SKETCH |= {"npcName": "Guard", "npcSoul": "I clip tickets.", "npcSecret": "He is a ghost."}


@pytest.fixture
def files(game, monkeypatch):
    """Those that commands answer with."""
    sent, respond = [], game._respond

    async def noting(response):
        sent.extend([response.file] if response.file else [])
        await respond(response)

    monkeypatch.setattr(game, "_respond", noting)
    return sent


async def upload(game, name, data, at=TAVERN):
    async def fetch(_):
        return data

    return "\n".join(await game.say("/rp import", GM, at, upload=Upload(name, len(data), fetch)))


def checked(home):
    return "\n".join(line.render("en") for line in validate(Library(home.folder), "en").lines)


@pytest.mark.parametrize(("world", "language"), [("cold-pass", "en"), ("xueling", "zh")])
async def test_the_bundled_mysteries_are_complete_and_play(home, company, game, world, language):
    assert "Errors: 0, warnings: 0, hints: 0" in checked(home)
    assert await game.rp(f"sim setup {world}") == (
        f"Checking the world “{world}”.\nReady. Begin with /rp sim start {world}."
    )
    assert (await game.rp("sim start")).count("•") == 4
    await game.rp("sim join", LIN)
    assert len(await game.rp("sim me", LIN)) > 50
    simulation = game.stage.table(TAVERN).current.view.simulation
    company.plan_tick = {"packets": packets(*(subject.id for subject in simulation.actors))}
    assert (await game.say("…"))[-1] == "Prose 1." and len(company.asked("act")) == 5
    leader = company.asked("plan_tick")[0]
    assert is_chinese(leader) == (language == "zh") and leader.count("- [plot.") == 9


def test_validate_names_each_fault_at_its_line(home):
    write_world(home)
    assert "Errors: 0, warnings: 0, hints: 0" in checked(home)
    home.write(f"{ANN}/soul.md", "")
    home.write(f"{ANN}/events.jsonl", '\n{"text": "a", "tick": 3}\n{"text": "torn')
    home.write(f"{ANN}/memory.jsonl", '{"topic": "a", "view": "b"}\n{"topic": "A", "view": "c"}')
    report = checked(home)
    assert all(at in report for at in ("soul.md:1", "events.jsonl:3", "memory.jsonl:2"))
    assert "Errors: 2, warnings: 1" in report


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_read_the_same_however_they_were_saved(home, encoding):
    write_world(home)
    clean = staging.read(Library(home.folder).world("manor"), [])
    for file in filter(Path.is_file, (home.folder / "worlds").rglob("*")):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert staging.read(Library(home.folder).world("manor"), []) == clean


@pytest.mark.parametrize(
    ("text", "caught"),
    [
        ("It seems he buried the ring beneath the old oak.", True),
        ("Try swordfish!", True),
        ("A ticket to Lisbon lies there.", True),
        ("据说他把戒指埋在老槐树下面了。", True),
        ("There is an old oak, and he wears a ring.", False),
        ("院里有棵老槐树。", False),
    ],
)
def test_the_guard_knows_a_secret_by_its_words(text, caught):
    secrets = [
        Secret("a", "He buried the ring beneath the old oak, and fled to Lisbon. Say SWORDFISH."),
        Secret("b", "他把戒指埋在老槐树下面，连夜逃走。"),
    ]
    assert bool(Guard(secrets, (), "ann", ()).repeated_in(text)) is caught
    assert not Guard(secrets, (), "ann", [text]).repeated_in(text)


@pytest.mark.parametrize(("world", "written"), [("", "night-train"), ("saltmarch", "saltmarch")])
async def test_setup_lists_what_is_missing_and_shows_a_draft_first(company, game, world, written):
    company.sketch_scene = SKETCH
    assert (await game.rp(f"sim setup {world}")).count("Missing:") == 5
    assert "no draft" in await game.rp("sim draft --yes")
    preview = await game.rp("sim draft a night train")
    assert f"[worlds/{written}/simulation/subjects/guard/soul.md]\nI clip tickets." in preview
    assert "Rider" not in await game.rp(f"sim start {written}")
    assert f"/rp sim start {written}" in await game.rp("sim draft --yes")
    assert "The lamps go out." in await game.rp("sim start")
    await game.say("Narrator, the chapel?")
    leader = company.asked("plan_tick")[0]
    assert "The bridge is down." in leader and ("tidal marsh" in leader) == bool(world)


async def test_an_export_is_a_manuscript_or_a_folder_that_plays_on(company, game, files):
    await game.rp("sim start manor")
    company.rule_tick |= {"changes": [change("box", "entity", "Ann", "holder")], "note": "Noted."}
    await game.say("Narrator, I knock.")
    for command in ("sim export", "sim export folder", "story export markdown"):
        await game.rp(command)
    manuscript, folder, story = (file.data for file in files)
    assert manuscript == b"# The Manor\n\nIt is raining.\n\n## 1. A nod\n\nProse 1.\n"
    assert b"Prose 1." in story and b"So it goes" not in story and b"holder" not in story
    read = zipfile.ZipFile(io.BytesIO(folder)).read
    assert b"So it goes." in read("simulation/runs/ticks/000001-a-nod/report.md")
    assert b'entity.holder = "Ann"' in read("simulation/entities/box/state.md")
    assert (
        json.loads(read("simulation/subjects/ann/events.jsonl").splitlines()[1])["tick"] == "000001"
    )

    assert b"lore0well" in read("entries/well.md") and b"in the rain" in read("WORLD.md")
    assert "/rp sim start saved" in await upload(game, "saved.zip", folder)
    assert "unchanged: 1" in (await upload(game, "saved.zip", folder)).lower()
    assert "Prose 1." in await game.rp("sim start saved", at=CELLAR)
    here, there = (game.stage.table(at).current.view.simulation for at in (TAVERN, CELLAR))
    assert there.number == 1 and "Noted." in there.setting.memory
    of_this_story = {"events": {"__all__": {"actions"}}}
    for key, subject in here.subjects.items():
        assert subject.model_dump(exclude=of_this_story) == there.subjects[key].model_dump(
            exclude=of_this_story
        )


async def test_a_project_needs_no_world_file_and_brings_its_lorebook(home, company, game):
    write_world(home, "project")
    shutil.rmtree(home.folder / "project/entries")
    (home.folder / "project/WORLD.md").unlink()
    home.write("project/lorebook/place/well/index.md", "---\ntitle: well\nicon: x\n---\nzdeep")
    home.write("project/manuscript/one.md", "Chapter one.")
    home.write("project/agent-context/rp.writer/generated.md", "Suggestions.")
    code, output = await home.cli("import", "project", "--json")
    assert "not use: agent-context/rp.writer/generated.md, manuscript/" in output
    assert code == 0 and [(o["id"], o["lore_entries"]) for o in json.loads(output)] == [
        ("project", 1)
    ]
    shutil.move(home.folder / "project", home.folder / "worlds/dropped")
    assert "Errors: 0, warnings: 0, hints: 0" in checked(home)
    for world, at in (("project", TAVERN), ("dropped", CELLAR)):
        await game.rp(f"sim start {world}", at=at)
        await game.say("Narrator, the well?", at=at)
    assert ["zdeep" in text for text in company.asked("plan_tick")] == [True, True]


async def test_a_zip_cannot_write_outside_its_world(home, game):
    members = {"simulation/subjects/a/soul.md": "I am.", "simulation/C:/x.md": "no"}
    answer = await upload(game, "p.zip", zipped(members | {"simulation/../../../x.md": "no"}))
    assert "/rp sim start p" in answer and "C:/x.md is left out" in answer
    assert all("worlds/p/" in file.as_posix() for file in home.folder.parent.rglob("x.md"))


@pytest.mark.skipif("SAMPLES" not in os.environ, reason="SAMPLES is not set")
async def test_the_neurobook_template(home, company, game):
    source = Path(os.environ["SAMPLES"], "neurobook")
    assert (await home.cli("import", str(source)))[0] == 0
    shutil.copytree(source, home.folder / "worlds/dropped", copy_function=shutil.copyfile)
    assert "Errors: 0, warnings: 0, hints: 0" in checked(home)
    company.plan_tick = {"packets": packets("sample-npc", text="有人敲门。")}
    for world, at in (("neurobook", TAVERN), ("dropped", CELLAR)):
        assert "Ready" in await game.rp(f"sim setup {world}", at=at)
        await game.rp("sim start", at=at)
        assert "Prose" in (await game.say("旁白，我敲门。", at=at))[-1]
    assert "布劳尔" in company.asked("act")[0] and "全知秘密档" not in company.asked("act")[0]


async def test_a_project_without_a_world_file_can_be_edited(home, company, game):
    (home.folder / "worlds/manor/WORLD.md").unlink()
    await game.rp("library edit manor well It is zfull.")
    await game.rp("sim start manor")
    await game.say("Narrator, the well?")
    assert "zfull" in company.asked("plan_tick")[0]


async def test_a_project_made_by_hand_is_read_as_it_was_meant(home):
    members = {
        "world.md": "A manor.",
        "entries/well.md": "---\nkeys: [well\n---\nDry.",
        "simulation/subjects/ann/Subject.md": "---\ncontrolledBy: human\n---\nShe did it.",
        "simulation/subjects/ann/SOUL.md": "I am.",
        "simulation/subjects/ann/mind.md.txt": "Worried.",
        "simulation/subjects/ann/events.json": '{"text": "I came."}',
        "simulation/subjects/ann/memory.jsonl": '{"topic": "a", "view": "b", "aliases": "c，d"}',
        "simulation/subjects/lin/subject.md": "---\nkind: 玩家\n---\n",
        "simulation/runs/ticks/9-dusk/prose.md": "Dusk.",
        "simulation/runs/ticks/10-night/prose.md": "Night.",
    }
    home.write("p.zip", zipped(members))
    warnings = "\n".join(
        json.loads((await home.cli("import", "p.zip", "--json"))[1])[0]["warnings"]
    )
    for told in ("Rename it to mind.md", "Rename it to events.jsonl", "controlledBy", "well.md"):
        assert told in warnings
    staged = staging.read(world := Library(home.folder).world("p"), [])
    ann, lin = staged.subjects
    assert (ann.secrets, ann.soul, ann.memory[0].aliases) == ("She did it.", "I am.", ("c", "d"))
    assert lin.played and world.core == "A manor." and staging.opening_of(staged) == "Night."


async def test_a_draft_draws_on_a_cards_migration_notes(company, game):
    company.sketch_scene = SKETCH
    members = {
        "simulation/subjects/a/soul.md": "I am.",
        "reference/silly-tavern/eve/simulation-migration/notes.md": "zmigrate",
        "reference/silly-tavern/eve/raw.md": "zraw",
    }
    assert "not use: reference/" in await upload(game, "p.zip", zipped(members))
    await game.rp("sim setup p")
    await game.rp("sim draft")
    [request] = company.asked("sketch_scene")
    assert "zmigrate" in request and "zraw" not in request
