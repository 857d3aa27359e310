"""Any mix of turns, reviews, writes, moves and restarts: only the current branch counts."""

import asyncio
import contextlib
import dataclasses
import re
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from bot.prompt.builder import PromptBuilder
from bot.storage import replay
from bot.story.view import View
from tests.harness import BOB, TAVERN, Game, Home, ScriptedModel
from tests.support.proposals import change, event, evidence, finalized

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


class Campaign(RuleBasedStateMachine):
    """Every reply has its own mark, R1, R2…, and puts it in each fact that it proposes."""

    def __init__(self):
        super().__init__()
        self.runner, self.resources = asyncio.Runner(), contextlib.AsyncExitStack()
        self.run = self.runner.run
        model = self.run(self.resources.enter_async_context(ScriptedModel()))
        model.responder = self.respond
        home = Home(Path(self.resources.enter_context(tempfile.TemporaryDirectory())))
        home.configure(model={"base_url": model.url, "name": "scripted"})
        self.game, self.marks = Game(home), 0
        self.resources.push_async_callback(self.game.stop)
        self.run(self.game.rp("use default"))

    def teardown(self):
        self.run(self.resources.aclose())
        self.runner.close()

    def respond(self, _):
        self.marks += 1
        mark = f"R{self.marks}"
        backed = {"evidence": evidence(f"{mark} said")}
        changes = [change(path, mark, **backed) for path in ("location", f"goals.{mark}")]
        return finalized(*changes, text=f"{mark} said.", events=[event(mark, **backed)])

    def rp(self, command):
        answer = self.run(self.game.rp(command))
        assert "went wrong" not in answer and "damaged" not in answer, command
        return answer

    @property
    def table(self):
        return self.game.stage.table(TAVERN)

    @rule()
    def turn(self):
        self.run(self.game.say("Narrator, go on"))

    @rule()
    def talk(self):
        self.run(self.game.say("Nice weather.", by=BOB))

    @rule(verb=st.sampled_from(["accept", "reject", "amend"]))
    def review(self, verb):
        self.rp("review list")
        self.rp(f"review {verb} 1" + ' {"value": "amended"}' * (verb == "amend"))

    @rule(value=st.integers(1, 3), before=st.sampled_from(["null", "1"]))
    def write(self, value, before):
        self.rp(f'state set {{"path": "/inventory/gold", "value": {value}, "from": {before}}}')

    @rule(
        move=st.sampled_from(
            ["retry", "swipe", "swipe 1", "undo", "turn continue", "turn edit No."]
        )
    )
    def rewind(self, move):
        gold = self.table.scene().view.books.state.value("default", "/inventory/gold")
        talk = self.talk_heard()
        self.rp(move)
        assert self.table.scene().view.books.state.value("default", "/inventory/gold") == gold
        assert self.talk_heard() == talk

    @rule(
        command=st.sampled_from(["tree {}", "story fork {}", "story fork before {}"]),
        back=st.integers(1, 9),
    )
    def jump(self, command, back):
        self.rp("tree")
        self.rp(command.format(max(0, self.table.story.length - back)))

    @rule(command=st.sampled_from(["checkpoint", "archive", "story clone", "story resume 1"]))
    def keep_house(self, command):
        self.rp(command)

    @rule()
    def restart(self):
        self.run(self.game.start())
        self.rp("status")

    def talk_heard(self):
        return sum(line.body.text == "Nice weather." for line in self.table.scene().view.history)

    @invariant()
    def everything_follows_from_the_branch(self):
        story, scene = self.table.story, self.table.scene()
        read = self.table.services.database.run(replay.since, story, 0)
        from_root = View()
        for entry in (branch := self.run(read)):
            from_root.apply(entry)
        assert scene.view.books == from_root.books
        prompt = PromptBuilder(scene, NOON).prompt().messages
        assert (
            prompt
            == PromptBuilder(dataclasses.replace(scene, view=from_root), NOON).prompt().messages
        )

        spoken = " ".join(entry.body.text for entry in branch if entry.body.kind == "replied")
        visible = f"{prompt} {scene.view.books.state} {scene.view.books.reviews}"
        assert set(re.findall(r"R\d+", visible)) <= set(re.findall(r"R\d+", spoken))


TestCampaign = Campaign.TestCase
TestCampaign.settings = settings(max_examples=25, stateful_step_count=30)
