"""Every registered command and every button, tried by those who must get nowhere with it."""

import dataclasses
import itertools
import json
import re

import pytest

from bot.chat import Capabilities, Person, Place, Upload
from bot.commands.command import Invocation, Who
from bot.commands.dispatcher import Caller, Dispatcher
from bot.commands.registry import COMMANDS
from bot.i18n import Text
from tests.harness import BOB, GM, LIN, PRIVATE, TAVERN, Game
from tests.support.proposals import change, finalized, trust

RIVAL = Person("test:8", "Rival", moderator=True)
ELSEWHERE = Place("test", "test:elsewhere", "test:hall", "hall")
# A command that is opened to players has to be added here, by someone who has thought about it.
READING = {"story lore", "help", "status", "list", "state show", "turn show", "recall"}
THEIR_OWN = {"me name", "me describe", "me forget", "whisper", "sim join", "sim leave", "sim me"}
THEIR_OWN |= {"me use", "me import", "roll", "scene order"}
FACT = json.dumps({"path": "/location", "value": "the moon"})
READING |= {"scene recap", "scene quests", "scene timeline", "scene unfold", "state vars"}
READING |= {"memory around"}


class Scene(Game):
    """A story with something for every command to act on. PRIVY marks what players may not see,
    and LOCAL what is for its server alone."""

    capabilities = Capabilities(actions=True, forms=True, edits=True)

    def __init__(self, home):
        super().__init__(home)
        self.buttons = set()

    async def deliver(self, message, progress):
        self.buttons |= {action.command for action in message.actions}
        await super().deliver(message, progress)

    async def _respond(self, response):
        self.buttons |= {action.command for action in response.actions}
        if response.form:
            self.buttons.add(f"{response.form.command} {FACT}")
            self.shown += [field.text for field in response.form.fields]
        if response.file:
            self.shown.append(response.file.data.decode(errors="replace"))
        await super()._respond(response)

    async def answer(self, how, caller, what):
        self.shown.clear()
        await how(Dispatcher(self.stage), caller, what, self._respond)
        await self.stage.settled(caller.place)
        return "\n".join(self.shown)

    async def suggestions(self, caller, command):
        dispatcher, names = Dispatcher(self.stage), [p.name for p in command.parameters]
        return str([await dispatcher.suggest(caller, command, name, {}) for name in names])

    def invocations(self, command):
        """Each argument in turn takes each value that names something of this story's."""
        values = [self.story, self.review, BOB.id, "ann", "1", "all", "yes", "server", FACT]
        values += ["moderatorRole", TAVERN.channel, "everywhere", "hair"]
        typed = [p for p in command.parameters if p.type is not Upload]
        yield Invocation(command, {})
        for parameter, other in itertools.product(typed, ("yes", "ann") if typed[1:] else ("",)):
            rest = {p.name: (*p.choices, other)[0] for p in typed}
            # Whoever names a persona after the story's id is shown that name again.
            for value in parameter.choices or values[parameter.wording == "new_name" :]:
                yield Invocation(command, rest | {parameter.name: value})

    def holdings(self):
        """All that the tavern's server has, and the operator's files."""
        query, folder = self._home.query, self._home.folder
        ours = f"in (select id from stories where server = '{TAVERN.server}')"
        scopes = (f"server:{TAVERN.server}", f"channel:{TAVERN.channel}", f"memo:{TAVERN.channel}")
        return (
            query(f"select * from entries where story {ours} order by story, seq"),
            query(f"select * from stories where id {ours}"),
            query(f"select * from edits where story {ours}"),
            query(f"select * from channels where id = '{TAVERN.channel}'"),
            query(f"select * from assets where server = '{TAVERN.server}'"),
            query(f"select * from settings where scope in {scopes}"),
            {f: f.read_bytes() for f in folder.rglob("*") if f.is_file() and "data" not in f.parts},
        )


@pytest.fixture
async def scene(home, model, forked_work):
    home.configure(model={"state": "inline"})
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\nfirst_mes: Hi\n")
    home.write("personas/cole.yaml", "name: Cole\nprompt: A smith.\n")
    model.responder = lambda _: finalized(
        change("location", f"room {len(model.requests)}"), trust()
    )
    scene = Scene(home)
    await scene.rp("library edit ann prompt A PRIVY baker.")
    for command in ("use ann", "story note PRIVY note", "settings set speakers 2"):
        await scene.rp(command)
    await scene.rp("whisper ann PRIVY whisper", BOB)
    await scene.say("Ann, your LOCAL hair", BOB)
    await scene.rp("retry", BOB)
    story = scene.stage.table(TAVERN).current
    scene.story, scene.review = story.id, list(story.view.books.reviews)[-1]
    forms = (f"review amend {scene.review}", "state set", "library edit ann prompt", "turn repair")
    for command in ("review accept all", f"story erase {BOB.id}", *forms):
        await scene.rp(command)
    await scene.rp("me forget", BOB)
    prompt = await scene.rp("inspect")
    assert all(mark in prompt for mark in ("PRIVY baker", "PRIVY note", "LOCAL"))
    yield scene
    await scene.stop()


def test_what_is_open_to_players_is_known():
    assert {c.path for c in COMMANDS if c.who is Who.ANYONE} == READING | THEIR_OWN


async def test_a_player_gets_nowhere(scene):
    caller, before = Caller(TAVERN, LIN), scene.holdings()
    for command in (c for c in COMMANDS if c.path not in THEIR_OWN):
        assert "PRIVY" not in await scene.suggestions(caller, command)
        for invocation in scene.invocations(command):
            answer = await scene.answer(Dispatcher.invoke, caller, invocation)
            assert "PRIVY" not in answer, invocation
            if command.who is Who.MODERATOR:
                assert answer == Text("command.moderators_only", path=command.path).render("en")
        assert scene.holdings() == before, command.path
    for button in sorted(scene.buttons):
        assert "PRIVY" not in await scene.answer(Dispatcher.press, caller, button)
        assert scene.holdings() == before, button


async def test_a_players_own_commands_leave_others_alone(scene):
    theirs = [row for row in scene.holdings()[0] if "LOCAL" in str(row) or "PRIVY" in str(row)]
    for command in (c for c in COMMANDS if c.path in THEIR_OWN):
        for invocation in scene.invocations(command):
            answer = await scene.answer(Dispatcher.invoke, Caller(TAVERN, LIN), invocation)
            assert "PRIVY" not in answer, invocation
    assert theirs and all(row in scene.holdings()[0] for row in theirs)


@pytest.mark.parametrize("home_ground", [ELSEWHERE, PRIVATE])
async def test_another_servers_moderator_gets_nowhere(scene, model, home_ground):
    caller, before, buttons = Caller(home_ground, RIVAL), scene.holdings(), sorted(scene.buttons)
    model.requests.clear()
    for command in COMMANDS:
        for step in ("story pause off", "use ann", "story new"):
            await scene.rp(step, RIVAL, home_ground)
        await scene.say("Ann", RIVAL, home_ground)
        seen = await scene.suggestions(caller, command)
        assert scene.story not in seen
        for invocation in scene.invocations(command):
            seen += await scene.answer(Dispatcher.invoke, caller, invocation)
        assert "PRIVY" not in seen and "LOCAL" not in seen, command.path
        assert scene.holdings() == before, command.path
    # A button names its channel, and whoever presses it brings their own server's rights.
    forged = Caller(dataclasses.replace(home_ground, channel=TAVERN.channel), RIVAL)
    for button, presser in itertools.product(buttons, (caller, forged)):
        scene.shown.clear()
        await Dispatcher(scene.stage).press(presser, button, scene._respond)
        assert not re.search("PRIVY|LOCAL", str(scene.shown)) and scene.holdings() == before, button
    assert not re.search("PRIVY|LOCAL", str([request.body for request in model.requests]))
    assert scene.stage.table(TAVERN).place == TAVERN


async def test_the_same_buttons_work_for_its_own_moderator(scene):
    kinds = {re.sub(r"^@\S+ ", "", button).split()[0] for button in scene.buttons if button}
    assert kinds >= {"swipe", "retry", "turn", "review", "story", "me", "state", "library"}
    before = scene.holdings()
    await scene.answer(Dispatcher.press, Caller(TAVERN, GM), f"review accept {scene.review} --yes")
    assert scene.holdings() != before
