"""Ticks: who is asked what, what is kept, and what a rewind or a failure leaves."""

import asyncio
import io
import json
import re
import zipfile
from dataclasses import replace

import pytest

from bot.play.simulation import reports
from bot.story.entries import Replied, read, stored
from bot.story.roster import Roster
from bot.story.simulation.records import Belief, Part, Reveal, Subject, Ticked
from bot.story.simulation.running import Simulation
from bot.story.view import View
from bot.text.tokens import estimate
from bot.transfer.simulation import folder, manuscript
from tests.harness import BOB, GM, LIN, PRIVATE, TAVERN, until
from tests.rig.model import HttpError
from tests.rig.responders import prompt_text
from tests.support.simulating import (
    ACTORS,
    actor_of,
    change,
    events,
    packets,
    role_of,
    simulation,
)


async def test_each_role_is_sent_its_own_part(engine, begun, company, game, model):
    company.act |= {"mind": "Afraid.", "remember": [{"topic": "Rain", "view": "It hides tracks."}]}
    company.rule_tick |= {"witnessed": packets("ann", text="The door holds."), "note": "Keep this."}
    assert await game.say("I knock on the well.") == ["The scene unfolds…", "Prose 1."]
    assert [role_of(r.body) for r in model.requests] == ["plan_tick", "act", "rule_tick", "write"]
    tokens = [
        set(re.findall(r"[a-z]+0[a-z]+", company.asked(role)[0]))
        for role in ("plan_tick", "act", "rule_tick", "write")
    ]
    leaders = {"plot0token", "box0token", "lore0well", *(f"secret0{name}" for name in ACTORS)}
    assert tokens == [leaders, {"soul0ann", "mind0ann", "event0ann", "belief0ann"}, leaders, set()]
    assert "Short sentences." in model.prompt and "Sleuth: I knock on the well." in model.prompt
    assert "Not now." not in company.asked("rule_tick")[0]

    await game.rp("story checkpoint")
    await game.start()
    await game.say("Again.")
    actor = company.asked("act")[1]
    assert "Someone knocks. → Ann: nods “Good evening.” → The door holds." in actor
    assert "Afraid." in actor and "It hides tracks." in actor and "belief0ann" not in actor
    assert "Keep this." in company.asked("plan_tick")[1]
    assert "Prose 1." in await game.rp("recall prose", LIN)
    report = await game.rp("sim report 1")
    assert "So it goes." in report and "thought: Not now." in report and "Ticks so far: 2" in report


async def test_five_actors_are_asked_at_once(begun, company, game, model):
    everyone = asyncio.Barrier(5)

    async def act(_):
        await asyncio.wait_for(everyone.wait(), 10)
        return {"does": "waits"}

    company.plan_tick, company.act = {"packets": packets(*ACTORS)}, act
    assert (await game.say("Hello."))[-1] == "Prose 1." and len(model.requests) == 3 + 5


async def test_calls_are_capped_and_each_role_has_its_model(home, company, game, model):
    roles = {"leader": "wise", "writer": "fluent"}
    home.configure(models={"wise": {"name": "w"}, "fluent": {"name": "f"}})
    home.configure(simulation={"max_calls": 5, "models": roles})
    company.plan_tick = {"packets": packets(*ACTORS)}
    await game.rp("sim start manor")
    await game.say("Narrator, I look round.")
    assert [r.body["model"] for r in model.requests] == ["w", "scripted", "scripted", "w", "f"]


async def test_code_throws_the_dice(begun, company, game):
    company.plan_tick["checks"] = [{"attempt": "climb", "dice": "3d1+2", "target": 5}, "junk"]
    late = {"checks": [{"attempt": "flee", "dice": "d20", "target": 21}]}
    answers = iter([late, company.rule_tick])
    company.rule_tick = lambda _: next(answers)
    await game.say("I climb.")
    first, second = company.asked("rule_tick")
    assert "climb: 3d1+2 gave 5, needing 5: success" in first
    assert re.search(r"flee: d20 gave \d+, needing 21: failure", second)


async def test_a_repeated_secret_is_caught_unless_it_is_revealed(begun, company, game):
    company.plan_tick = {"packets": packets("ann", text="A knock. Cole hides secret0cole.")}
    company.rule_tick["brief"] = "Ann nods. The butler did it with a spoon. It holds box0token."
    await game.say("Hello.")
    assert '{"ann": ["cole.1"]}' in company.asked("plan_tick")[1]
    assert company.asked("act")[0].endswith("A knock.")
    assert company.asked("write")[0].endswith("Ann nods.")
    assert "box.2 → players" in await game.rp("sim report")
    company.rule_tick["reveals"] = [{"secret": "[box.2]", "to": "players"}]
    await game.say("I open the box.")
    del company.rule_tick["reveals"]
    await game.say("I look again.")
    for brief in company.asked("write")[1:]:
        assert brief.endswith("Ann nods. It holds box0token.")


async def test_nothing_is_invented_for_a_player(begun, company, game):
    company.plan_tick = {"packets": packets("sleuth")}
    company.rule_tick["changes"] = [change("sleuth", "goals", "revenge", "main")]
    company.write = 'Sleuth says, "Hello there." Rain falls. "I did it," Sleuth says. Ann gasps.'
    prose = (await game.say("I say: hello there"))[-1]
    assert prose.split() == [
        "Sleuth",
        "says,",
        '"Hello',
        'there."',
        "Rain",
        "falls.",
        "Ann",
        "gasps.",
    ]
    assert not company.asked("act") and "revenge" not in await game.rp("review list")


async def test_state_passes_the_validator_and_secrets_go_to_moderators(begun, company, game):
    company.rule_tick["ruling"] = "So it goes, for zreason."
    company.rule_tick["changes"] = [
        change("box", "entity", "zholder", "holder"),
        change("Ann", "mind", "zurge", "urge"),
        change("ann", "relationship", "zhate", "Cole"),
        change("ann", "location", "nowhere", quote="never said"),
        change("sleuth", "conditions", "zpoison", "blood", hidden=True),
        change("sleuth", "inventory", 1, "lamp", quote="for zreason"),
    ]
    shown = await game.say("I take the lamp.")
    shown += [await game.rp(c, LIN) for c in ("state show", "turn show", "status", "recall lamp")]
    shown.append(await game.rp("tree"))
    assert "lamp: 1" in shown[-5] and not re.search(r"\bz[a-z]{4}", "\n".join(shown))
    assert "zhate" in await game.rp("review list") and "✅" in await game.rp("review accept 1")
    everything = await game.rp("inspect state")
    assert all(word in everything for word in ("zholder", "zurge", "zpoison", "zhate"))
    assert "nowhere" not in everything and "zhate" not in await game.rp("state show", LIN)
    await game.rp('state set {"subject": "A box", "path": "/entity/lid", "value": "zopen"}')
    assert "zopen" not in await game.rp("state show", LIN)
    await game.say("Next.")
    assert 'box: entity.holder = "zholder"' in company.asked("plan_tick")[1]
    assert "zurge" in company.asked("act")[1] and "zhate" not in company.asked("act")[1]


async def test_retry_swipe_undo_and_fork(begun, company, game):
    company.rule_tick["changes"] = [change("sleuth", "location", "cellar")]
    await game.say("I knock.")
    assert "only a moderator" in await game.rp("retry", LIN)
    assert "cannot be continued" in await game.rp("turn continue")
    company.act = {"does": "flees"}
    company.rule_tick["changes"] = [change("sleuth", "location", "roof")]
    assert "Prose 2." in await game.rp("retry")
    assert "nods" not in company.asked("act")[1] and "cellar" not in company.asked("plan_tick")[1]
    assert events(game)[1:] == ["Someone knocks. → Ann: flees"] and simulation(game).number == 1
    assert "roof" in await game.rp("state show")
    await game.rp("swipe 1")
    assert "nods" in events(game)[1] and "cellar" in await game.rp("state show")
    await game.rp("turn edit Other words.")
    assert "nods" in events(game)[1] and "cellar" in await game.rp("state show")
    await game.rp("story fork")
    await game.say("On the fork.")
    assert simulation(game).number == 2
    for _ in range(2):
        await game.rp("undo")
    assert len(events(game)) == 1 and "cellar" not in await game.rp("state show")


@pytest.mark.parametrize("role", ["plan_tick", "act", "rule_tick", "write"])
async def test_a_failed_tick_writes_nothing_and_keeps_the_actions(home, begun, company, game, role):
    sound, before = getattr(company, role), home.query("SELECT count(*) FROM entries")[0][0]
    setattr(company, role, HttpError(401) if role == "write" else "not JSON")
    assert "Your actions are kept" in (await game.say("I knock."))[-1]
    assert home.query("SELECT count(*) FROM entries") == [(before + 1,)]
    setattr(company, role, sound)
    assert "Prose" in await game.rp("retry", LIN) and "I knock." in company.asked("write")[-1]


async def test_recall_is_by_meaning_and_incremental(home, company, game, model):
    lines = [f'{{"text": "Day {n} passed."}}' for n in range(40)]
    home.write("worlds/manor/simulation/subjects/ann/events.jsonl", "\n".join(lines))
    company.plan_tick = {"packets": packets("ann", text="Day 7 passed.")}  # The same vector.
    await game.rp("sim start manor")
    await game.say("Narrator?")
    recalled = re.findall(r"- Day (\d+)", company.asked("act")[0])
    assert {"7", "38", "39"} < set(recalled) and len(recalled) == 8
    model.embedding_requests.clear()
    await game.say("Again.")
    sent = [text for request in model.embedding_requests for text in request.body["input"]]
    assert not any("Day 8" in text for text in sent) and any("Ann: nods" in t for t in sent)


async def test_without_embeddings_it_stops_unless_keywords_are_chosen(home, begun, game, model):
    broken = {"base_url": f"{model.url}/gone", "name": "broken"}
    del home.settings["embedding"]
    home.configure(embeddings={"other": broken})
    await game.start()
    assert "recall: keywords" in (await game.say("Hello."))[-1] and not model.requests
    await game.rp("settings set embedding other")
    assert re.search("cannot recall.*broken", await game.rp("retry", LIN))
    home.configure(simulation={"recall": "keywords"})
    await game.start()
    assert "Prose 1." in await game.rp("retry", LIN)


async def test_a_card_becomes_a_subject_without_her_lorebook(home, company, game):
    prompt = "'{{char}} owes {{user}} gold'"
    home.write("personas/gus.yaml", f"name: Gus\nworlds: [manor]\nprompt: {prompt}\nmacros: true")
    await game.rp("use mira")
    await game.rp("sim start manor")
    assert "the subject “gus”" in await game.rp("sim add gus")
    company.plan_tick = {"packets": packets("gus", text="Someone asks about the well.")}
    company.act = lambda body: {"says": actor_of(body)}
    await game.say("Mira, the well?")
    (asked,) = company.asked("act")
    assert "Gus owes the stranger gold" in asked and "lore0well" not in asked


async def test_ordinary_play_goes_on_with_the_prose_and_no_secret(company, game, model):
    await game.rp("use mira")
    await game.rp("sim start manor")
    company.rule_tick["changes"] = [change("ann", "location", "place0ann")]
    await game.say("Mira, hello")
    await game.rp("sim stop")
    await game.say("Mira, what was that?")
    assert "Prose 1." in model.prompt and not re.search("[a-z]0[a-z]|So it goes", model.prompt)


async def test_an_edited_action_starts_the_tick_afresh(begun, company, game):
    hold = asyncio.Event()
    company.write = lambda _: hold.wait()
    await game.post("I knock.", id="m-edit")
    await until(lambda: company.asked("write"))
    company.write = "Afresh."
    await game.stage.revise(TAVERN, "m-edit", "I ring.")
    await game.stage.settled(TAVERN)
    assert game.shown[-1] == "Afresh." and events(game, "sleuth") == ["Sleuth: I ring."]


async def test_a_large_world_keeps_within_the_context(home, company, game, model):
    home.configure(model={"context_tokens": 8000})
    plot = "\n".join(f"- Matter {n} is long. " + "word " * 40 for n in range(400))
    home.write(
        "worlds/manor/agent-context/simulator.leader/context.md", f"{plot}\n- The attic key."
    )
    long = "so on " * 900
    home.write("worlds/manor/WORLD.md", long * 3)
    home.write("worlds/manor/simulation/subjects/ann/soul.md", long * 9)
    company.plan_tick = {"happens": long, "packets": packets(*ACTORS, text=long)}
    company.act = dict.fromkeys(("does", "says", "mind"), long)
    company.rule_tick = dict.fromkeys(("ruling", "brief", "scene", "note"), long)
    company.write = long
    await game.rp("sim start manor")
    for _ in range(3):
        await game.say(f"Narrator, the attic key? {long}")
    sizes = [
        estimate(prompt_text(r.body) + json.dumps(r.body.get("tools"))) for r in model.requests
    ]
    assert (
        len(sizes) == 24
        and max(sizes) <= 6000
        and "] - The attic key." in company.asked("plan_tick")[2]
    )


async def test_a_tick_replays_with_every_text_erased(begun, company, game):
    company.act |= {"remember": [{"topic": "Lin", "view": "Kind."}]}
    await game.say("I knock.")
    story = game.stage.table(TAVERN).current
    branch = await reports.read_branch(game.stage.services.database, story.id, story.head)

    def erased(value, key=""):
        if isinstance(value, dict):
            return {name: erased(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [erased(item) for item in value]
        return "" if isinstance(value, str) and key not in ("kind", "id", "subject") else value

    view = View()
    branch = [replace(entry, body=read(erased(stored(entry.body)), 1)) for entry in branch]
    for entry in branch:
        if not isinstance(entry.body, Replied):
            view.simulation.apply(entry.body, view.roster)
    assert view.simulation.number == 1 and view.simulation.subjects["ann"].memory == ()
    assert folder(view, branch, "$", "en", None) and "knock" not in manuscript(view, branch)


async def test_a_password_whispered_to_one_subject_is_hers_alone(begun, company, game):
    await game.say("I arrive.")
    assert "Good evening." in await game.rp("whisper ann zpassword", LIN, PRIVATE)
    assert "Good evening." in await game.rp("whisper ann", LIN)
    assert "Good evening." not in await game.rp("whisper ann", BOB)
    company.plan_tick = {"packets": packets("ann", "cole")}
    await game.rp("sim tick a day passes")
    knowing = [text for text in company.asked("act")[2:] if "zpassword" in text]
    assert len(knowing) == 1 and "You are Ann" in knowing[0]
    assert "zpassword" not in "".join(company.asked("rule_tick") + company.asked("write"))
    await game.rp("undo")
    await game.rp("undo", LIN)
    assert "zpassword" not in "".join(events(game))


async def test_a_role_whose_player_has_left_can_be_taken(begun, game):
    assert "not free" in await game.rp("sim join sleuth", BOB)
    assert "moderator" in await game.rp("sim leave sleuth", BOB)
    await game.rp("sim leave sleuth", GM)
    assert "Bob plays Sleuth" in await game.rp("sim join sleuth", BOB)
    assert list(simulation(game).players) == [BOB.id]


async def test_a_failed_whisper_to_the_cast_holds_up_no_tick(home, company, game, model):
    for name in ("Ida", "Joy"):
        home.write(f"personas/{name.lower()}.yaml", f"name: {name}\nprompt: A maid.")
    for command in ("use ida", "cast add joy", "sim start manor"):
        await game.rp(command)
    model.will(HttpError(400))
    await game.rp("whisper joy psst", LIN)
    assert (await game.say("Ida, I knock."))[-1] == "Prose 1."


@pytest.mark.parametrize(
    ("action", "perceived"),
    [
        ("Ann, zrude!", "He says: “Ann, zrude!”"),
        ('I bow and say "you are zrude".', "You are zrude."),
    ],
)
async def test_subjects_forget_a_deleted_action(begun, company, game, action, perceived):
    company.plan_tick = {"packets": packets("ann", text=perceived) + packets("cole", text="Ann!")}
    await game.say(action, id="m-rude")
    await game.rp("story checkpoint")
    assert "zrude" in await game.rp("sim me", LIN)
    await game.stage.revise(TAVERN, "m-rude", "")
    await game.start()
    company.plan_tick = {"packets": packets("ann", "cole")}
    await game.say("I wait.")
    later = "".join(company.asked("act")[2:])
    assert "zrude" not in later + await game.rp("sim me", LIN)
    assert "event0ann" in later and "Ann! → Cole: nods" in later
    story = game.stage.table(TAVERN).current
    branch = await reports.read_branch(game.stage.services.database, story.id, story.head)
    exported = zipfile.ZipFile(io.BytesIO(folder(story.view, branch, "$", "en", None)))
    assert not any(b"zrude" in exported.read(n) for n in exported.namelist() if "subjects/" in n)


async def test_revealing_a_thing_reveals_nothing_else_of_that_name(home, company, game):
    for name in ("note", "ann", "plot"):
        home.write(f"worlds/manor/simulation/entities/{name}/entity.md", f"It says thing0{name}.")
    company.rule_tick["note"] = "Keep this."
    await game.rp("sim start manor")
    for _ in range(2):
        await game.say("Narrator, I read.")
    ids = re.findall(r"^- \[(\S+)\] ", company.asked("plan_tick")[1], re.MULTILINE)
    assert {"note.1", "ann.1", "plot.1"} < set(ids) and len(set(ids)) == len(ids)


def test_a_long_run_keeps_a_bounded_past():
    running = Simulation(subjects={"ann": Subject(id="ann", name="Ann")})
    for n in range(1, 251):
        views = [
            Belief(topic=topic, view="So.")
            for topic in ("rain", *(f"{n}{c}" for c in "abcdefghij"))
        ]
        told = (Reveal(secret=f"note.{n - 1}", to="ann"), Reveal(secret="plot.1", to="ann"))
        parts = (Part(subject="ann", beliefs=views),)
        running.apply(Ticked(turn="", number=n, note="Hm.", parts=parts, reveals=told), Roster())
    topics = [belief.topic for belief in running.subjects["ann"].memory]
    assert len(topics) == 2000 and "rain" in topics and "1a" not in topics
    assert len(running.reveals) == 200 and running.reveals[0].secret == "plot.1"
